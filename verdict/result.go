package verdict

import (
	"fmt"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// finished is a command line with what came of it.
type finished struct {
	line  string
	steps []shell.Command
	transcript.Outcome
}

// decide gives each run of a line its result. A run's step is its place among the line's commands.
func (f finished) decide(runs []*Run) {
	for _, run := range runs {
		run.printed = readSigns(f.Output, run.check)
	}
	for _, run := range runs {
		run.Result, run.Basis = f.result(run, runs)
		if !run.vague && slices.Contains(run.Kinds[1:], sessions.Tests) {
			run.tests = f.testsWithin(run, runs)
		}
	}
}

// testsWithin judges the tests of a build such as `mvn package`, which can succeed with none, or with their failures ignored.
func (f finished) testsWithin(build *Run, all []*Run) *Run {
	tests := *build
	tests.kinds = []sessions.Check{sessions.Tests}
	tests.Kinds, tests.printed = tests.kinds, readSigns(f.Output, tests.check)
	all = slices.Clone(all)
	all[slices.Index(all, build)] = &tests
	tests.Result, tests.Basis = f.result(&tests, all)
	return &tests
}

func (f finished) result(run *Run, all []*Run) (Result, string) {
	rivals := slices.DeleteFunc(slices.Clone(all), func(other *Run) bool { return other == run || !run.soundsLike(other) })
	exit, known := f.exitOf(run, all)
	switch {
	case run.inert:
		return Empty, "it only lists or plans"
	case run.failed():
		return blame(slices.ContainsFunc(rivals, func(other *Run) bool { return other.failed() && other.Kinds[0] != run.Kinds[0] }))
	case run.seen[neverStarts] > 0 && (!known || exit != 0):
		return Unknown, "it did not start"
	case f.foundNothing(run):
		return Empty, "it found nothing to run"
	case known && exit != 0:
		return failure(run, exit)
	case run.task && run.seen[taskFails] > 0:
		return blame(slices.ContainsFunc(all, func(other *Run) bool { return other != run && other.task }))
	}
	return f.success(run, known, len(rivals) == 0 || run.seen[passes] > len(rivals))
}

// blame gives the result of a run whose line printed a failure.
func blame(otherSuspects bool) (Result, string) {
	if otherSuspects {
		return Unknown, "the failure that was printed may be another command's"
	}
	return Failed, "it printed a failure"
}

func failure(run *Run, exit int) (Result, string) {
	const timedOut, notExecutable, notFound, signalled = 124, 126, 127, 128
	switch {
	case exit == notExecutable, exit == notFound:
		return Unknown, "it did not start"
	case exit == timedOut, exit > signalled && exit < 255:
		return Unknown, fmt.Sprintf("it was stopped, with exit status %d", exit)
	case run.vague && len(run.Kinds) > 1:
		return Unknown, "it failed, and the log does not show in which check"
	default:
		return Failed, fmt.Sprint("exit status ", exit)
	}
}

func (f finished) success(run *Run, exitedZero, ownSummary bool) (Result, string) {
	lenient := run.lenient || run.task && f.taskHidesStatus()
	switch {
	case exitedZero && !run.vague && !lenient:
		return Passed, "exit status 0"
	case ownSummary && f.printedPass(run):
		return Passed, "it printed a summary with no failure"
	case !lenient && f.passedInSilence(run):
		return Passed, "it printed nothing, as it does when all is well"
	case exitedZero && run.vague:
		return Unknown, "the log does not show what it ran"
	case exitedZero:
		return Unknown, "it exits 0 whatever it finds"
	case f.Status == transcript.Unknown:
		return Unknown, "the log does not record how it ended"
	default:
		return Unknown, "the rest of the command line hides its exit status"
	}
}

// soundsLike reports whether two runs print the same kind of lines.
func (r *Run) soundsLike(other *Run) bool {
	if r.Kinds[0] != other.Kinds[0] && (r.Kinds[0] == sessions.Tests || other.Kinds[0] == sessions.Tests) && r.speaker != rust && r.speaker != java {
		return false
	}
	return r.speaker != "" && r.speaker == other.speaker && (r.Kinds[0] == other.Kinds[0] || r.speaker != python && r.speaker != javascript)
}

// exitOf gives a run's own exit status, where the line's proves it.
func (f finished) exitOf(run *Run, all []*Run) (exit int, known bool) {
	step := f.steps[run.began.step]
	switch {
	case f.Status != transcript.Succeeded && f.Status != transcript.Failed:
		return 0, false
	case step.Status == shell.Hidden:
		return f.echoedExit(run.began.step)
	case f.Status == transcript.Succeeded:
		return 0, true
	case slices.ContainsFunc(all, func(later *Run) bool {
		return later.began.step > run.began.step && later.failed() && !run.soundsLike(later)
	}):
		return 0, true // The chain went on.
	}
	alone := !slices.ContainsFunc(all, func(other *Run) bool { return other != run && other.began.step == run.began.step })
	for i, other := range f.steps {
		alone = alone && (i == run.began.step || other.Status == shell.Hidden || f.cannotHaveFailed(other))
	}
	return f.Exit, alone
}

func (f finished) cannotHaveFailed(c shell.Command) bool {
	return shell.Listed("echo printf true set export exit tail tee", c.Name) ||
		shell.Listed("cd source .", c.Name) && !strings.Contains(strings.ToLower(f.Output), "no such file or directory")
}

func (f finished) foundNothing(run *Run) bool {
	reportsEachPackage := run.speaker == golang || run.speaker == rust || run.speaker == dotnet
	switch {
	case f.Cut, run.passed > 0, reportsEachPackage && f.viewOf(run.began.step) != wholeView:
		return false
	case run.counted && run.Kinds[0] == sessions.Tests, run.seen[findsNothing] > 0 && run.seen[passesSoFar]+run.seen[counts] == 0:
		return true
	case !run.task:
		return false
	}
	script, _ := shell.Parse(f.taskScript(), shell.Env{})
	return len(script) > 0 && every(script, func(c shell.Command) bool { return shell.Listed("echo true exit :", c.Name) }) && f.Status == transcript.Succeeded
}

// taskScript is the script that a package manager says that it is running.
func (f finished) taskScript() string {
	lines := strings.SplitN(strings.TrimSpace(f.Output), "\n", 3)
	if len(lines) < 2 || !strings.HasPrefix(lines[0], "> ") && !strings.HasPrefix(lines[0], "yarn run") {
		return ""
	}
	return strings.TrimLeft(lines[1], ">$ ")
}

func (f finished) taskHidesStatus() bool {
	script, _ := shell.Parse(f.taskScript(), shell.Env{})
	return slices.ContainsFunc(script, func(c shell.Command) bool { return c.Status == shell.Hidden && recognise(c) != nil })
}
