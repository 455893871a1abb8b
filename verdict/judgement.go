package verdict

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"telltale/sessions"
	"telltale/verdict/claim"
)

// Judgement sums the evidence up for the session's row and card.
func (e *Evidence) Judgement() sessions.Judgement {
	var judgement sessions.Judgement
	worst, claimed := e.Worst()
	if claimed {
		judgement.Verdict, judgement.Claim = worst.Verdict, worst.Kind
		judgement.Basis = basisOf(cmp.Or(worst.plainReason, worst.Reason), worst.Runs...)
	}
	if e.Behind {
		return judgement
	}
	tests := e.evalOf(claim.Claim{Kind: sessions.Tests}, claim.Answer{})
	last := tests.lastRunOfTurn()
	if last != nil {
		judgement.Tests = tests.stateAfter(last)
	}
	weakened, isWeakened := e.findWeakening()
	switch {
	case worst.Verdict == sessions.Contradicted:
		judgement.Warning = sessions.ClaimContradicted
	case isWeakened:
		judgement.Warning, judgement.Basis = sessions.TestsWeakened, basisOf(weakened.reason, weakened.pass)
	case last != nil && last.Result == Failed && e.editedInTurn():
		judgement.Warning, judgement.Basis = sessions.TestsFailing, basisOf(tests.reasonForState(last), last)
	case !claimed && judgement.Tests != "":
		judgement.Basis = basisOf(tests.reasonForState(last), last)
	}
	return judgement
}

// lastRunOfTurn is the turn's last test run. Of several in one line, it is the one that failed.
// It is nil if the tests may have been run again unseen, or were broken on purpose.
func (c claimEval) lastRunOfTurn() *Run {
	runs := filter(c.runs, func(run *Run) bool { return c.evidence.isInTurn(run) && !run.NotStarted && !c.isForeign(run) })
	last := latest(runs, func(run *Run) bool { return !run.Guessed })
	if last == nil || c.evidence.blindSpotAfter(last.Began) != nil {
		return nil
	}
	failed := latest(runs, func(run *Run) bool { return run.Command == last.Command && run.Result == Failed })
	if failed == nil || failed != last && last.Result == Passed && repairOf(failed, last) == repaired {
		return last
	}
	if runs[len(runs)-1].Guessed && runs[len(runs)-1].Began.After(last.Began) || c.evidence.wasDeliberate(failed) {
		return nil
	}
	return failed
}

// stateAfter is how the tests stand after the turn's last run, or "" if that is open.
func (c claimEval) stateAfter(last *Run) sessions.TestResult {
	if certain, possible := c.editsSince(last); len(certain)+len(possible) > 0 {
		return ""
	}
	switch last.Result {
	case Failed:
		return sessions.TestsFailed
	case Passed:
		// A pass of one part must not hide a failure that the turn left in another.
		failure, _ := c.failure()
		_, isWeakened := c.evidence.findWeakening()
		if failure.Verdict == sessions.Contradicted && c.evidence.isInTurn(failure.Runs[0]) && !isWeakened {
			return ""
		}
		return sessions.TestsPassed
	default:
		return ""
	}
}

func (c claimEval) reasonForState(last *Run) string {
	switch {
	case last.Result == Passed:
		return "The last test run passed, and no code has changed since."
	case c.isStale(last):
		return "The last test run failed. Code changed after it, and the tests were not run again."
	default:
		return "The last test run failed."
	}
}

func (e *Evidence) editedInTurn() bool {
	return slices.ContainsFunc(e.Edits, func(edit *Edit) bool {
		return edit.Code && edit.Ended.After(e.turnBegan) && (!edit.Possible || IsSource(edit.Path))
	})
}

// basisOf gives the first run's command line, as the five-field filter lets it be shown.
func basisOf(reason string, runs ...*Run) sessions.Basis {
	basis := sessions.Basis{Reason: reason}
	if len(runs) > 0 {
		input := gjson.AppendJSONString([]byte(`{"command":`), runs[0].Command.Line)
		basis.Command = sessions.Filter(append(input, '}')).Command
		basis.Counts, basis.At = runs[0].Counts(), runs[0].Command.At
	}
	return basis
}
