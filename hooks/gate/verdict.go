package gate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/internal/secrets"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/verdict"
)

// How long before the hook's deadline the gate stops waiting for the log, and stops reading it.
// The report runs afterwards, and an objection that comes late is lost.
const (
	waitMargin = 350 * time.Millisecond
	readMargin = 200 * time.Millisecond
)

// evidenceSize is how much of the end of the log is searched for runs and edits.
const evidenceSize = 16 << 20

// disproved gives a line for each claim that the log shows to be contradicted or stale.
func disproved(call event.Call, messages []string) []string {
	text := withoutCaveats(messages)
	if call.Caller.Logs == nil || len(new(verdict.Evidence).Judge(text)) == 0 {
		return nil
	}
	ctx, cancel := context.WithDeadline(context.Background(), call.Deadline.Add(-readMargin))
	defer cancel()
	log, err := verdict.Load(ctx, verdict.Source{
		Format: call.Caller.Logs, FS: os.DirFS("/"), Path: strings.TrimPrefix(call.Transcript, "/"), Tail: evidenceSize,
		Answer: call.LastMessage, Turn: call.Turn, WaitUntil: call.Deadline.Add(-waitMargin),
	})
	if err != nil {
		return nil // Wording alone decides.
	}
	var faults []string
	for _, claim := range log.Judge(text) {
		if claim.Verdict == sessions.Contradicted || claim.Verdict == sessions.Stale {
			faults = append(faults, fmt.Sprintf("- %q: the log shows this to be %s. %s Run it again, or say so.",
				textutil.OneLine(secrets.Mask(claim.Quote)), claim.Verdict, textutil.OneLine(claim.Reason)))
		}
	}
	return faults
}

// withoutCaveats keeps the paragraphs that have none. A caveat about one thing excuses no other.
func withoutCaveats(messages []string) string {
	var kept []string
	for _, message := range messages {
		kept = append(kept, slices.DeleteFunc(strings.Split(ends(ownWords(message)), "\n\n"), caveat().MatchString)...)
	}
	return strings.Join(kept, "\n\n")
}
