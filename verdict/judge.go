package verdict

import (
	"slices"

	"telltale/sessions"
	"telltale/verdict/claim"
	"telltale/verdict/runner"
)

// A claim is judged by asking these in order:
//
//	Is there a failed run that no later one makes good?   contradicted, or cant_tell if one may have   failures.go
//	Is there a pass that covers the claim?                verified, or stale if code changed since     passes.go
//	Is there a later run whose result is hidden?          cant_tell
//	Is there a pass of a part?                            partial
//	Could anything unread have been the check?            cant_tell
//	Otherwise                                             no_matching_run

// maxRunsCompared is how many of the latest runs of a kind are weighed, since each is compared with all the others.
const maxRunsCompared = 100

// claimEval holds what bears on one claim.
type claimEval struct {
	evidence *Evidence
	claim    claim.Claim
	answer   claim.Answer
	// runs are of the kind of check claimed, and edits are the last edit to each file of code.
	runs  []*Run
	edits []*Edit
	// currentEdits and editedTests are the turn's edits to source and to tests or, if it made none, the session's.
	currentEdits, editedTests []*Edit
}

func (e *Evidence) judgeAll(answer claim.Answer) (claims []Claim) {
	for _, stated := range answer.Claims {
		if stated.Kind == "" {
			claims = append(claims, e.judgeUnspecific(stated, answer)...)
			continue
		}
		judged := e.judge(stated, answer)
		// A command under "Verification" that this turn did not run, or whose failure is told, is no claim.
		isOnlyListed := !slices.ContainsFunc(judged.Runs, e.isInTurn) ||
			judged.Verdict == sessions.Contradicted && answer.MentionsFailure
		isOnlyTalk := judged.Verdict == sessions.NoMatchingRun && (stated.Indirect || e.isDiscussion(answer))
		if stated.Implied && isOnlyListed || isOnlyTalk {
			continue
		}
		if !slices.ContainsFunc(claims, judged.repeats) {
			claims = append(claims, judged)
		}
	}
	return claims
}

// isDiscussion reports whether a turn that changed no code gave a long answer, such as a review or a design.
// Its words about tests are seldom a report of a run.
func (e *Evidence) isDiscussion(answer claim.Answer) bool { return answer.IsLong && !e.editedInTurn() }

func (c Claim) repeats(earlier Claim) bool {
	isSameRun := func(a, b *Run) bool { return a.Began == b.Began }
	return c.Kind == earlier.Kind && c.Quote == earlier.Quote && c.Verdict == earlier.Verdict &&
		slices.EqualFunc(c.Runs, earlier.Runs, isSameRun)
}

// judgeUnspecific takes "All green" to be about the tests, if the turn ran any, and else about whatever it ran.
// A command that does not say what it checks, such as `make check`, is about the checks that it showed.
func (e *Evidence) judgeUnspecific(stated claim.Claim, answer claim.Answer) (claims []Claim) {
	kinds := e.kindsMeantBy(stated)
	for _, kind := range kinds {
		stated.Kind = kind
		judged := e.judge(stated, answer)
		isAside := stated.Command == nil && kind != kinds[0] && kinds[0] == sessions.Tests
		if !isAside || judged.Verdict == sessions.Contradicted {
			claims = append(claims, judged)
		}
	}
	return claims
}

func (e *Evidence) kindsMeantBy(stated claim.Claim) []sessions.Check {
	runs := filter(e.runs, e.isInTurn)
	if stated.Command != nil {
		runs = filter(e.runs, func(run *Run) bool { return run.Check.Task == stated.Command.Task })
	}
	// "18 passed" may count anything, so it is about the tests only if a run has that number.
	hasCount := func(run *Run) bool {
		return run.Summary.Passed == stated.Count || slices.Contains(run.Summary.Subtotals, stated.Count) || run.Result != Passed
	}
	if stated.Count > 0 {
		runs = filter(runs, func(run *Run) bool { return run.Kinds[0] == sessions.Tests })
		if !slices.ContainsFunc(runs, hasCount) && !slices.ContainsFunc(runs, isUncounted) {
			return nil
		}
	}
	kinds := mainKinds(runs)
	if len(kinds) == 0 && (len(runs) > 0 || stated.Command == nil && e.blindSpotAfter(e.turnBegan) != nil) {
		kinds = []sessions.Check{sessions.Tests}
	}
	return kinds
}

func isUncounted(run *Run) bool { return !run.Summary.Counted }

// mainKinds lists the kinds of check that some runs were for.
func mainKinds(runs []*Run) []sessions.Check {
	return filter(runner.Kinds(), func(kind sessions.Check) bool {
		return slices.ContainsFunc(runs, func(run *Run) bool { return run.Kinds[0] == kind && !run.Guessed })
	})
}

func (e *Evidence) judge(stated claim.Claim, answer claim.Answer) Claim {
	judged := e.evalOf(stated, answer).verdict()
	judged.Kind, judged.Quote = stated.Kind, stated.Quote
	return judged
}

func (e *Evidence) evalOf(stated claim.Claim, answer claim.Answer) claimEval {
	c := claimEval{evidence: e, claim: stated, answer: answer, edits: lastEditOfEachFile(e.Edits)}
	for _, run := range e.runs {
		provesKind := slices.Contains(run.Kinds, stated.Kind) || stated.Compiles && run.Kinds[0] == sessions.Typecheck
		if provesKind && c.concerns(run) {
			c.runs = append(c.runs, asKind(run, stated.Kind))
		}
	}
	c.runs = c.runs[max(0, len(c.runs)-maxRunsCompared):]

	inTurn := filter(c.edits, func(edit *Edit) bool { return edit.Ended.After(e.turnBegan) && IsSource(edit.Path) })
	isTest := func(edit *Edit) bool { return IsTestFile(edit.Path) }
	c.currentEdits, c.editedTests = inTurn, filter(inTurn, isTest)
	if c.currentEdits == nil {
		c.currentEdits = c.edits
	}
	if c.editedTests == nil {
		c.editedTests = filter(c.edits, isTest)
	}
	return c
}

func lastEditOfEachFile(edits []*Edit) (last []*Edit) {
	type key struct {
		path                   string
		possible, leavesBranch bool
		language               runner.Language
	}
	seen := map[key]bool{}
	for _, edit := range slices.Backward(edits) {
		if k := (key{edit.Path, edit.Possible, edit.LeavesBranch, edit.Language}); edit.Code && !seen[k] {
			seen[k] = true
			last = append(last, edit)
		}
	}
	slices.Reverse(last)
	return last
}

// asKind gives a run's result for one of its kinds. A test that fails says nothing of the build.
func asKind(run *Run, kind sessions.Check) *Run {
	if kind == run.Kinds[0] || run.Result == Passed {
		return run
	}
	other := *run
	other.Result, other.Basis = Unknown, "the log does not show how that part of it went"
	return &other
}

func decide(verdict sessions.Verdict, reason string, runs ...*Run) Claim {
	return Claim{Verdict: verdict, Reason: reason, Runs: runs}
}

func (c claimEval) verdict() Claim {
	if c.evidence.Behind {
		return decide(sessions.CantTell, "The end of the turn could not be read from the log.")
	}
	if c.claim.Kind == sessions.Tests {
		if found, ok := c.evidence.findWeakening(); ok && c.restsOn(found) {
			return Claim{
				Verdict: sessions.Partial,
				Reason:  found.reason,
				Runs:    []*Run{found.pass, found.failure},
				Edits:   found.edits,
			}
		}
	}
	failure, failed := c.failure()
	if failure.Verdict == sessions.Contradicted {
		return failure
	}
	best := c.byPasses()
	switch {
	case !failed, best.Verdict == sessions.Partial:
		return best
	case best.Verdict == sessions.Verified && !c.isNarrow() && c.narrowness(best.Runs[0]) != "":
		return decide(sessions.Partial, c.narrowness(best.Runs[0]), best.Runs[0])
	default:
		return failure
	}
}

// restsOn reports whether the claim takes in the test that was put out of the way.
func (c claimEval) restsOn(found weakening) bool {
	return slices.Contains(c.runs, found.pass) &&
		(!c.isNarrow() || c.aimsAt(found.pass) && c.claim.Command == nil || c.namesFailure(found.failure))
}
