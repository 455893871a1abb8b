package copilot_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"telltale/agents/copilot"
	"telltale/detect"
	"telltale/detect/tail"
	"telltale/sessions"
)

// The records of a turn's end, less their times.
const (
	prompt       = `"type": "user.message", "data": {"delivery": "idle"}`
	answer       = `"type": "assistant.message", "data": {"content": "Done."}`
	hooksStart   = `"type": "hook.start", "data": {"hookType": "agentStop"}`
	hooksPass    = `"type": "hook.end", "data": {"hookType": "agentStop"}`
	hooksObject  = `"type": "hook.end", "data": {"hookType": "agentStop", "output": {"decision": "block"}}`
	anotherHook  = `"type": "hook.start", "data": {"hookType": "sessionEnd"}`
	interruption = `"type": "abort"`
)

// timedRecord is a record, and how long the log is still after it.
type timedRecord struct {
	text  string
	pause time.Duration
}

func TestAnAnswerWaitsForItsStopHooks(t *testing.T) {
	const (
		working, done, idle = sessions.Working, sessions.Done, sessions.Idle
		moment, long        = 50 * time.Millisecond, time.Minute
	)
	for name, c := range map[string]struct {
		records []timedRecord
		want    []sessions.State
	}{
		"no hooks": {
			[]timedRecord{{answer, time.Second}},
			[]sessions.State{working, done},
		},
		"a hook of another event": {
			[]timedRecord{{answer, moment}, {anotherHook, time.Second}},
			[]sessions.State{working, done},
		},
		"a hook that still runs": {
			[]timedRecord{{answer, moment}, {hooksStart, long}},
			[]sessions.State{working},
		},
		"a slow hook that passes": {
			[]timedRecord{{answer, moment}, {hooksStart, long}, {hooksPass, 0}},
			[]sessions.State{working, done},
		},
		"a slow hook that objects": {
			[]timedRecord{{answer, moment}, {hooksStart, long}, {hooksObject, 2 * time.Second}, {prompt, long}, {answer, long}},
			[]sessions.State{working, done},
		},
		"an objection that the agent ignores": {
			[]timedRecord{{answer, moment}, {hooksStart, moment}, {hooksObject, long}},
			[]sessions.State{working, done},
		},
		"an interruption while the hook runs": {
			[]timedRecord{{answer, moment}, {hooksStart, long}, {interruption, moment}, {hooksObject, moment}},
			[]sessions.State{working, idle},
		},
	} {
		t.Run(name, func(t *testing.T) {
			records := append([]timedRecord{{prompt, long}}, c.records...)
			if got := statesThrough(t, records); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

// statesThrough plays a log to a board on a simulated clock, and lists the states that its session shows.
func statesThrough(t *testing.T, records []timedRecord) (states []sessions.State) {
	agent := copilot.Agent()
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	place := sessions.Place{ID: sessions.NewID(agent.ID, "one"), Surface: agent.Surfaces[0].ID, PID: 100, Started: now}
	board := sessions.NewBoard([]sessions.Profile{agent.Profile}, sessions.Memory{}, now)
	apply := func(facts ...sessions.Fact) {
		board.Apply(now, facts...)
		states = append(states, board.Listing().Sessions[0].State)
	}
	path := filepath.Join(t.TempDir(), "events.jsonl")
	log := tail.New(agent.Logs, path, detect.NewProblems(slog.New(slog.DiscardHandler)))
	var text []byte
	for _, record := range records {
		text = fmt.Appendf(text, "{%s, \"timestamp\": %q}\n", record.text, now.Format(time.RFC3339Nano))
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		log.Read()
		apply(sessions.Found{Observation: sessions.Observation{Place: place, Log: log.Summary(place.Started)}})
		now = now.Add(record.pause)
		apply()
	}
	return slices.Compact(states)
}
