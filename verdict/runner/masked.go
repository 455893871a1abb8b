package runner

import (
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
)

// These are the ways to prove a pass whose exit status is hidden, as by `| tail`. None applies if a failure was printed.

// printedPass reports whether the tool's own summary proves a pass.
func (l Line) printedPass(run *Run, all []*Run, exit exitStatus) bool {
	summary, step := run.Summary, l.Steps[run.Step]
	if summary.passing == nil || !l.ended() || step.Background || l.otherCommandMayPrint(run.Step) {
		return false
	}
	if summary.Counted && summary.Passed == 0 || !l.eachRivalPassed(run, all) {
		return false
	}
	seen := l.viewOf(run.Step)
	if l.Outcome.Cut {
		return exit.isZero() && !run.Check.lenient
	}
	mayBeCutShort := summary.seen[runPassed] == 0 && hasTimeout(step) && !exit.isZero()
	return !mayBeCutShort && summaryIsFinal(run, step, seen)
}

// summaryIsFinal reports whether a passing line that is in view rules out a failure that is not.
func summaryIsFinal(run *Run, step shell.Command, seen view) bool {
	summary, passing := run.Summary, run.Summary.passing
	isTests := run.Check.Kinds[0] == sessions.Tests
	switch {
	case seen.hidden, seen.lacksEnd && (!passing.isLast || run.Check.IsTask()):
		return false
	case seen.lacksStart && passing.isBelowFailures, !seen.isWhole() && mayFailOutOfSight(run, step):
		return false
	case seen.greps != nil && (passing.failingForm == "" || !seen.keeps(passing.failingForm)):
		return false
	case passing.isAmbiguous && isTests && !summary.Counted:
		return false // The line that was cut off may have said that no test ran.
	default:
		return true
	}
}

// mayFailOutOfSight reports whether a run's output can end with its passing line after a failure further up.
func mayFailOutOfSight(run *Run, step shell.Command) bool {
	summary := run.Summary
	// A build that ignores failures ends with "BUILD SUCCESS" whatever its tests did.
	ignoresFailures := run.Check.lenient && summary.passing.kinds == anyKind && !summary.Counted
	return summary.interleaved || ignoresFailures || goesOnAfterFailure(step)
}

// eachRivalPassed reports whether there is a passing line for every run of the line that prints such lines.
func (l Line) eachRivalPassed(run *Run, all []*Run) bool {
	rivals := 0
	for _, other := range all {
		if other.Check.Kinds[0] == run.Check.Kinds[0] && run.printsLike(other) && !other.Check.traits.has(onlyComplains) {
			rivals++
		}
	}
	if rivals == 0 || run.Summary.seen[runPassed] > rivals {
		return true
	}
	return run.Summary.seen[partPassed] > rivals && !hasComplaints(l.Outcome.Output) && l.surelyRan(run.Step)
}

// goesOnAfterFailure reports whether a command runs several projects' checks, and ends with no summary of them all.
func goesOnAfterFailure(command shell.Command) bool {
	switch {
	case command.Args.Has("--workspaces", "--ws", "--no-bail", "--keep-going"), slices.Contains(command.Args, "-ws"):
		return true
	case command.Name == "dotnet", command.Name == "mix":
		return slices.Contains(command.Args, "test")
	case command.Name == "pnpm":
		return command.Args.Has("-r", "--recursive")
	default:
		return command.Name == "make" && command.Args.Has("-k")
	}
}

// taskRunnerSaysPassed reads the end of a task's output, where its runner would have reported a failure.
func (l Line) taskRunnerSaysPassed(run *Run, all []*Run) bool {
	seen := l.viewOf(run.Step)
	if !run.Check.IsTask() || !seen.showsEnd() || seen.lacksErrors || l.Outcome.Cut || run.Summary.seen[taskFailed] > 0 {
		return false
	}
	// One line speaks for all the tasks of a command.
	steps := map[int]bool{}
	for _, other := range all {
		if other.Check.IsTask() && l.isNamed(other) {
			steps[other.Step] = true
		}
	}
	if run.Summary.seen[taskPassed] >= max(len(steps), 1) && l.ended() && !l.otherCommandMayPrint(run.Step) {
		return true
	}
	return l.runnerKeptQuiet(run)
}

// runnerKeptQuiet reports whether a task runner that always reports a failure ran its task, and reported none.
func (l Line) runnerKeptQuiet(run *Run) bool {
	step := l.Steps[run.Step]
	speaksUp := run.Check.traits.has(reportsFailure) && !step.Args.Has("--silent", "--quiet", "-q") && !goesOnAfterFailure(step)
	printed := strings.Count(strings.TrimSpace(l.Outcome.Output), "\n") > 0
	return speaksUp && printed && l.surelyRan(run.Step) && !hasComplaints(l.Outcome.Output)
}

// passedInSilence reads `tsc 2>&1 | head` with no complaint in its output. However few lines are kept, one would show.
func (l Line) passedInSilence(run *Run) bool {
	seen := l.viewOf(run.Step)
	if seen.hidden || seen.lacksErrors || l.Outcome.Cut || !l.surelyRan(run.Step) || l.keepsTooFewLines(run.Step) {
		return false
	}
	switch {
	case l.echoFollowsPass(run.Step):
		return false // The echo would have given a pass away.
	case run.Check.traits.has(silentOnPass):
		// Tests may print anything, so only silence is sure to hide no failure.
		return seen.greps == nil && strings.TrimSpace(l.Outcome.Output) == ""
	case run.Check.IsTask():
		return seen.showsEnd() && l.endsWithSilentTools(run)
	case seen.greps != nil:
		return run.Check.Tool == "go test" && dropsOnlyPasses(seen) && !hasComplaints(l.Outcome.Output)
	default:
		return run.Check.traits.has(onlyComplains) && !hasComplaints(l.Outcome.Output)
	}
}

func (l Line) echoFollowsPass(step int) bool {
	return !l.Steps[step].Piped && step+1 < len(l.Steps) && l.Steps[step+1].Name == "echo" && strings.Contains(l.Text, "&& echo")
}

// dropsOnlyPasses finds `go test ./... | grep -v ^ok`, which leaves nothing but failures.
func dropsOnlyPasses(seen view) bool {
	onlyDrops := every(seen.greps, func(g grep) bool { return g.inverted })
	return onlyDrops && !seen.lacksEnd && seen.keeps(goFailure) && seen.keeps("FAIL")
}

// keepsTooFewLines reports whether a head or tail may have kept only the blank lines and headings around a complaint.
func (l Line) keepsTooFewLines(step int) bool {
	const fewest = 3
	for i := step; i+1 < len(l.Steps) && l.Steps[i].Piped; i++ {
		if filter := l.Steps[i+1]; isOneOf(filter.Name, "head", "tail") && lineLimit(filter) < fewest {
			return true
		}
	}
	return false
}

// endsWithSilentTools reports whether the last thing printed announces tools that print only complaints.
func (l Line) endsWithSilentTools(run *Run) bool {
	announced := announcements(l.Outcome.Output, l.Steps[run.Step])
	if len(announced) == 0 {
		return false
	}
	last := announced[len(announced)-1]
	own, _ := announcedChecks([]announcement{last}, run.Check.Kinds[0])
	return last.isLast && len(own) > 0 && every(last.steps, func(step shell.Command) bool {
		checks := Recognise(step)
		return len(checks) == 1 && checks[0].traits.has(onlyComplains) && !checks[0].inert && len(step.Redirects) == 0
	})
}
