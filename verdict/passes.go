package verdict

import (
	"slices"
	"strings"

	"telltale/sessions"
	"telltale/verdict/claim"
	"telltale/verdict/history"
	"telltale/verdict/runner"
)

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
	hidden, promising := with(Unknown), latest(c.runs, c.mightHaveSettled)
	isOutOfDate := part != nil && c.isStale(part)
	switch {
	case promising != nil:
		return unknownResult(promising)
	case hidden != nil && part == nil && empty == nil, hidden != nil && isOutOfDate && hidden.Began.After(part.Began):
		return unknownResult(hidden)
	case isOutOfDate && c.evidence.blindSpotAfter(part.Began) == nil:
		return c.freshness(part)
	case part != nil:
		return c.partial(part)
	case empty != nil:
		return decide(sessions.Partial, "The run checked nothing: "+empty.Basis+".", empty)
	default:
		return c.withoutRuns()
	}
}

// mightHaveSettled reports whether a run whose result is hidden would have verified the claim, had it passed.
func (c claimEval) mightHaveSettled(run *Run) bool {
	return run.Result == Unknown && !run.NotStarted && !run.Guessed && c.shortfall(run) == "" && !c.isStale(run)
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
	if c.claim.Kind == sessions.Lint && build != nil && strings.Contains(strings.ToLower(build.Command.Output), "linting") {
		return decide(sessions.CantTell, "The log does not show what the build's linter found.", build)
	}
	return decide(sessions.NoMatchingRun, "The log holds no such run.")
}

// mayBeTheCheck reports whether a command of the turn that is not understood could be what the claim rests on.
func (c claimEval) mayBeTheCheck(command *Command) bool {
	if command.OnlyLooks || !command.Began.After(c.evidence.turnBegan) {
		return false
	}
	if len(command.Runs) == 0 && runner.ResemblesResult(command.Output, c.claim.Kind) {
		return true
	}
	switch c.claim.Kind {
	case sessions.Tests:
		return slices.ContainsFunc(c.claim.Names, isByHand) || lineMentions(command, "doctest", "selftest", "self-test")
	case sessions.Build:
		return true // Running a program builds it, and there is no end to the tools that build.
	default:
		return lineMentions(command, "lint", "check", "analy", "valid", "fmt", "format", "style", "-tidy")
	}
}

func lineMentions(command *Command, hints ...string) bool {
	line := strings.ToLower(command.Line)
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(line, hint) })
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
