package verdict

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// Judgement sums the evidence up for the session's row and card.
func (e *Evidence) Judgement() sessions.Judgement {
	var judgement sessions.Judgement
	if worst, claimed := e.Worst(); claimed {
		judgement.Verdict, judgement.Claim = worst.Verdict, worst.Kind
		if len(worst.Runs) > 0 {
			judgement.Basis = basisOf(worst.Runs[0])
		}
	}
	if judgement.Verdict == sessions.Contradicted {
		judgement.Warning = sessions.ClaimContradicted
	}
	for _, run := range slices.Backward(e.runs) {
		if run.Kinds[0] != sessions.Tests || run.Command.At.Before(e.Began) {
			continue
		}
		changed := slices.ContainsFunc(e.Edits, func(edit *Edit) bool { return edit.Code && edit.ended.after(run.began) })
		edited := slices.ContainsFunc(e.Edits, func(edit *Edit) bool { return edit.Code && !edit.At.Before(e.Began) })
		if !changed && (run.Result == Passed || run.Result == Failed) {
			judgement.Tests = sessions.TestResult(run.Result)
		}
		if edited && run.Result == Failed && judgement.Warning == "" {
			judgement.Warning, judgement.Basis = sessions.TestsFailing, basisOf(run)
		}
		break
	}
	return judgement
}

func basisOf(run *Run) sessions.Basis {
	input := gjson.AppendJSONString([]byte(`{"command":`), run.Command.Line)
	return sessions.Basis{Command: sessions.Filter(append(input, '}')).Command, Reason: "The run " + string(run.Result) + "."}
}

// Counts gives the run's numbers in words, as in "3 failed, 41 passed". It is empty if the run printed none.
func (r *Run) Counts() string {
	if !r.counted {
		return ""
	}
	return fmt.Sprint(r.passed, " passed")
}

// MakesClaims reports whether a message holds anything to judge. It needs no log.
func MakesClaims(message string) bool {
	stated, _ := readAnswer(message)
	return len(stated) > 0
}
