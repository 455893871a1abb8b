package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
)

const labels = `Do not discuss the flagged words or this notice. Give each claim its evidence, or one of these labels:
- VERIFIED: a tool run in this turn or the last showed it. Cite the tool and its output.
- ASSUMED: from earlier state or inference, not checked now.
- UNTESTED: known not to be checked.`

func claimGate(call event.Call) (objection string, err error) {
	var messages []string
	var request string
	switch {
	case call.Name == event.Stop && !call.StopHookActive && switchedOn(call):
		messages, request = []string{call.LastMessage}, "Rewrite your answer."
	case call.Name == event.PreToolUse && call.Earlier.Decision != event.Deny && publishes(call) && switchedOn(call):
		request = "This command is held. Restate those claims in a new message, then run it again."
		messages, err = unanswered(call)
		if err != nil {
			return "", err
		}
	default:
		return "", nil
	}
	faults := faultsIn(call, messages)
	if len(faults) == 0 {
		return "", nil
	}
	_, err = session.Update(call, func(m *session.Memo) { m.Challenged = digest(messages[len(messages)-1]) })
	objection = fmt.Sprintf("Telltale: these claims are not backed up.\n%s\n%s %s", strings.Join(faults, "\n"), request, labels)
	return objection, err
}

func digest(message string) string { return session.Digest(strings.TrimSpace(message)) }

// switchedOn reports whether the repository has a live marker. Without one it costs a few stats.
func switchedOn(call event.Call) bool {
	file, ok := FindMarker(call.Cwd)
	if !ok {
		return false
	}
	ctx, cancel := context.WithDeadline(context.Background(), call.Deadline)
	defer cancel()
	marker, err := file.Load(ctx)
	if err != nil {
		call.Log.Warn("the claim gate's marker was ignored; 'telltale claims' says why", "marker", file.Path())
	}
	return marker.Expires.After(time.Now())
}

// faultsIn gives a line for each claim that the wording or the log does not support.
func faultsIn(call event.Call, messages []string) []string {
	faults := disproved(call, messages)
	for _, message := range messages {
		for _, claim := range unsupported(message, toolNames(call.Agents)) {
			fault := fmt.Sprintf("- %q: no evidence is given.", claim)
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}
