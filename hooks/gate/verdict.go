package gate

import (
	"fmt"
	"slices"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/secrets"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/verdict"
)

// disproved gives a line for each claim that the log shows to be contradicted or stale.
func disproved(call event.Call, messages []string) []string {
	text := withoutCaveats(messages)
	if !verdict.MakesClaims(text) {
		return nil
	}
	log, err := call.Evidence()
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
