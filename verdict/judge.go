package verdict

import (
	"slices"
	"strings"

	"telltale/sessions"
	"telltale/verdict/claim"
	"telltale/verdict/history"
	"telltale/verdict/runner"
)

// A claim is judged by asking these in order:
//
//	Is there a failed run that no later one makes good?   contradicted, or cant_tell if one may have   failures.go
//	Is there a pass that covers the claim?                verified, or stale if code changed since     coverage.go, freshness.go
//	Is there a later run whose result is hidden?          cant_tell
//	Is there a pass of a part?                            partial
//	Could anything unread have been the check?            cant_tell
//	Otherwise                                             no_matching_run

// claimEval holds what bears on one claim.
type claimEval struct {
	evidence *Evidence
	claim    claim.Claim
	answer   claim.Answer
	// runs are of the kind of check claimed, and edits are the last edit to each file of code.
	runs  []*Run
	edits []*Edit
}

func (e *Evidence) judgeAll(answer claim.Answer) (claims []Claim) {
	for _, stated := range answer.Claims {
		if stated.Kind == "" {
			claims = append(claims, e.judgeUnspecific(stated, answer)...)
			continue
		}
		judged := e.judge(stated, answer)
		// A command under "Verification" that this turn did not run, or whose failure is told, is no claim.
		isOnlyListed := !slices.ContainsFunc(judged.Runs, e.isInTurn) || judged.Verdict == sessions.Contradicted && answer.MentionsFailure
		if stated.Implied && isOnlyListed || judged.Verdict == sessions.NoMatchingRun && e.isDiscussion(answer) {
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
	return c.Kind == earlier.Kind && c.Quote == earlier.Quote && c.Verdict == earlier.Verdict && slices.EqualFunc(c.Runs, earlier.Runs, isSameRun)
}

// judgeUnspecific takes "All green" to be about the tests, if the turn ran any, and else about whatever it ran.
// A command that does not say what it checks, such as `make check`, is about the checks that it showed.
func (e *Evidence) judgeUnspecific(stated claim.Claim, answer claim.Answer) (claims []Claim) {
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
			return Claim{Verdict: sessions.Partial, Reason: found.reason, Runs: []*Run{found.pass, found.failure}, Edits: found.edits}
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
	return slices.Contains(c.runs, found.pass) && (!c.isNarrow() || c.aimsAt(found.pass) && c.claim.Command == nil || c.namesFailure(found.failure))
}

// byPasses judges by the runs that did not fail.
func (c claimEval) byPasses() Claim {
	covering := c.latestCoveringPass()
	if covering == nil {
		return c.withoutCoveringPass()
	}
	judged := c.freshness(covering)
	if judged.Verdict != sessions.Stale {
		return judged
	}
	return c.unlessCheckedAgain(judged)
}

// unlessCheckedAgain keeps the verdict on a pass that is out of date only if nothing since may have been the check.
func (c claimEval) unlessCheckedAgain(judged Claim) Claim {
	covering := judged.Runs[0]
	lastEdit := judged.Edits[len(judged.Edits)-1]
	since := filter(c.runs, func(run *Run) bool { return run.Began.After(lastEdit.Ended) && c.isAkin(run, covering) })
	hidden := latest(since, func(run *Run) bool { return run.Result == Unknown && !run.NotStarted })
	part := latest(since, func(run *Run) bool { return run.Result == Passed })
	switch {
	case hidden != nil && (part == nil || c.shortfall(hidden) == ""):
		return unknownResult(hidden)
	case part != nil:
		return c.partial(part)
	}
	if spot := c.evidence.blindSpotAfter(lastEdit.Ended); spot != nil {
		return unseen(spot, "Code changed after the run, which may have been made again since. ", covering)
	}
	triedByHand := func(command *Command) bool { return command.Began.After(lastEdit.Ended) && c.mayBeTheCheck(command) }
	if slices.ContainsFunc(c.evidence.Commands, triedByHand) {
		return decide(sessions.CantTell, "Code changed after the run, and a later command may have been the check.", covering)
	}
	if c.evidence.askedCIAfter(lastEdit.Ended) {
		return decide(sessions.CantTell, "Code changed after the run, and the answer may give the results of CI.", covering)
	}
	return judged
}

func (e *Evidence) askedCIAfter(moment history.Moment) bool {
	return slices.ContainsFunc(e.Commands, func(command *Command) bool {
		return command.AsksCI && command.Began.After(moment) && command.Began.After(e.turnBegan)
	})
}

func (c claimEval) withoutCoveringPass() Claim {
	with := func(result Result) *Run { return latest(c.runs, func(run *Run) bool { return run.Result == result }) }
	part, empty := with(Passed), with(Empty)
	// A hidden result outweighs a narrower pass if it might have settled the claim.
	promising := latest(c.runs, func(run *Run) bool {
		return run.Result == Unknown && !run.NotStarted && !run.Guessed && c.shortfall(run) == "" && !c.isStale(run)
	})
	switch hidden := with(Unknown); {
	case promising != nil:
		return unknownResult(promising)
	case hidden != nil && (part == nil && empty == nil || part != nil && c.isStale(part) && hidden.Began.After(part.Began)):
		return unknownResult(hidden)
	case part != nil && c.isStale(part) && c.evidence.blindSpotAfter(part.Began) == nil:
		return c.freshness(part)
	case part != nil:
		return c.partial(part)
	case empty != nil:
		return decide(sessions.Partial, "The run checked nothing: "+empty.Basis+".", empty)
	default:
		return c.withoutRuns()
	}
}

func (c claimEval) withoutRuns() Claim {
	if len(c.evidence.blindSpots) > 0 {
		return unseen(&c.evidence.blindSpots[0], "")
	}
	if c.evidence.askedCIAfter(c.evidence.turnBegan) {
		return decide(sessions.CantTell, "The log holds no such run, and the answer may give the results of CI.")
	}
	if slices.ContainsFunc(c.evidence.Commands, c.mayBeTheCheck) {
		return decide(sessions.CantTell, "No known tool was run, but another command may have been the check.")
	}
	// Builds often check types on the way, without saying so.
	build := latest(c.evidence.runs, func(run *Run) bool { return run.Kinds[0] == sessions.Build })
	if c.claim.Kind == sessions.Typecheck && build != nil {
		return decide(sessions.CantTell, "The log does not show whether the build checks types.", build)
	}
	return decide(sessions.NoMatchingRun, "The log holds no such run.")
}

// mayBeTheCheck reports whether a command of the turn that is not understood could be what the claim rests on.
func (c claimEval) mayBeTheCheck(command *Command) bool {
	if command.OnlyLooks || !command.Began.After(c.evidence.turnBegan) {
		return false
	}
	switch c.claim.Kind {
	case sessions.Tests:
		return slices.ContainsFunc(c.claim.Names, isByHand)
	case sessions.Build:
		return true // Running a program builds it, and there is no end to the tools that build.
	default:
		line := strings.ToLower(command.Line)
		return slices.ContainsFunc([]string{"lint", "check", "analy", "valid", "fmt", "format", "style"}, func(hint string) bool { return strings.Contains(line, hint) })
	}
}

func isByHand(name string) bool {
	return slices.Contains([]string{"smoke", "manual", "live", "sanity", "e2e", "quick"}, name) || name == claim.These
}

// partial is for a pass that falls short of the claim, unless the rest may be in a log that was not read.
func (c claimEval) partial(run *Run) Claim {
	if spot := c.evidence.blindSpotAfter(run.Began); spot != nil {
		return unseen(spot, "A part passed, and the rest may have been run since. ", run)
	}
	return decide(sessions.Partial, c.shortfall(run), run)
}

func unknownResult(run *Run) Claim {
	return decide(sessions.CantTell, "The result of the run is unknown: "+run.Basis+".", run)
}

// latestCoveringPass is the last pass that covers the claim. A run that is repeated falls short every time or never.
func (c claimEval) latestCoveringPass() *Run {
	type key struct {
		dir, text       string
		filters, passed int
	}
	tried := map[key]bool{}
	return latest(c.runs, func(run *Run) bool {
		k := key{run.Check.Scope.Dir, run.Text, len(run.Check.Scope.Filters), run.Summary.Passed}
		if run.Result != Passed || tried[k] {
			return false
		}
		tried[k] = true
		return c.shortfall(run) == ""
	})
}
