package runner

import (
	"fmt"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Line is a command line with what came of it.
type Line struct {
	Text string
	// Dir is where it started, and Steps are its commands.
	Dir   string
	Steps []shell.Command
	// Outcome's output has no colour.
	Outcome transcript.Outcome
}

// Runs lists the checks that the line ran, each with its result.
func (l Line) Runs() []*Run {
	runs := l.namedRuns()
	runs = append(runs, l.unnamedRuns(runs)...)
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Step - b.Step })
	for _, run := range runs {
		run.Result, run.Basis = l.result(run, runs)
		run.NotStarted = run.Basis == didNotStart
		if l.Steps[run.Step].Remote {
			// A container's working folder is taken for the project's.
			run.Check.Scope = run.Check.Scope.mapPaths(
				func(file string) string { return strings.Replace(file, shell.Unknown, l.Dir, 1) },
			)
		}
	}
	for _, run := range runs {
		if run.Result == Unknown && run.Inner != nil && !run.Check.lenient && !run.Summary.ShowsFailure() &&
			l.taskPassed(run, runs) {
			run.Result, run.Basis = Passed, "the task that ran it passed"
		}
	}
	return runs
}

// taskPassed reports whether a check that a task ran on the way, as a build runs tsc, belongs to a task that passed.
func (l Line) taskPassed(inner *Run, all []*Run) bool {
	return !l.isNamed(inner) && slices.ContainsFunc(all, func(task *Run) bool {
		return task.Step == inner.Step && task.Result == Passed && l.isNamed(task)
	})
}

// namedRuns are those whose kind the command line gives.
func (l Line) namedRuns() (runs []*Run) {
	const most = 64
	for i, step := range l.Steps {
		for _, check := range Recognise(step) {
			if len(check.Kinds) == len(Kinds()) || len(runs) >= most {
				continue
			}
			// A build such as `mvn package` can succeed with no tests, or with their failures ignored.
			if at := slices.Index(check.Kinds, sessions.Tests); at > 0 {
				testing := check
				testing.Kinds = []sessions.Check{sessions.Tests}
				check.Kinds = slices.Delete(slices.Clone(check.Kinds), at, at+1)
				runs = append(runs, l.newRun(check, i), l.newRun(testing, i))
				continue
			}
			runs = append(runs, l.newRun(check, i))
		}
	}
	return runs
}

func (l Line) newRun(check Check, step int) *Run {
	run := &Run{Check: check, Step: step}
	if !check.IsTask() {
		run.Summary = summarise(l.Outcome.Output, check.Kinds[0], check.Language)
		return run
	}
	run.Summary = summarise(l.Outcome.Output, check.Kinds[0], "")
	inner, statusHidden := announcedChecks(announcements(l.Outcome.Output, Unwrap(l.Steps[step])), check.Kinds[0])
	run.Inner, run.Check.lenient = inner, check.lenient || statusHidden
	return run
}

// unnamedRuns are those that a task, script or hook ran beyond what its name says.
// Output does not say which step printed it, so each kind goes to the likeliest host.
func (l Line) unnamedRuns(named []*Run) []*Run {
	var taken kindSet
	for _, run := range named {
		taken |= setOf(run.Check.Kinds[0])
	}
	host, step := Check{}, -1
	best := 0
	for i := range l.Steps {
		candidate, likelihood := l.hostAt(i)
		if likelihood > best {
			host, step, best = candidate, i, likelihood
		}
	}
	if step < 0 {
		return nil
	}
	return l.innerRuns(host, step, taken)
}

// hostAt says how likely a step is to run checks that it does not name. It is 0 for one that cannot.
func (l Line) hostAt(step int) (host Check, likelihood int) {
	const (
		anyProgram = iota + 1
		namedTask
		gitHook
		opaqueTask
	)
	command := Unwrap(l.Steps[step])
	checks := Recognise(command)
	switch {
	case len(checks) > 0 && len(checks[0].Kinds) == len(Kinds()):
		return checks[0], opaqueTask
	case len(checks) > 0 && checks[0].IsTask():
		return checks[0], namedTask
	case len(checks) == 0 && kindsHandedOn(l.Steps[step]) != 0:
		return hostCheck(command), opaqueTask
	case len(checks) > 0, !mayHostChecks(command):
		return Check{}, 0
	case runsGitHooks(command):
		return hostCheck(command), gitHook
	case mayRunAnything(command):
		return hostCheck(command), opaqueTask
	default:
		return hostCheck(command), anyProgram
	}
}

const (
	didNotStart    = "it did not start"
	printedFailure = "it printed a failure"
	anothersFault  = "the failure that was printed may be another command's"
	outsideFault   = "it failed for a reason outside what it checks"
)

func (l Line) result(run *Run, all []*Run) (Result, string) {
	exit := l.exitOf(run, all)
	if listed := l.listedResult(run); listed != "" {
		return listed, "a hook listed its result"
	}
	switch {
	case run.Guessed:
		return Unknown, "the log does not show what it ran"
	case run.Check.inert:
		return Empty, "it only lists or plans"
	case run.Summary.showsNoStart() && !exit.isZero():
		return Unknown, didNotStart
	case run.Summary.seen[otherFault] > 0 && !exit.isZero() && !run.Summary.showsWhatFailed():
		return Unknown, outsideFault
	case run.Summary.ShowsFailure():
		return l.blame(run, all, exit)
	case l.foundNothing(run):
		return Empty, "it found nothing to run"
	case !l.isNamed(run):
		return l.success(run, all, exit)
	case l.failedForOtherReason(run, exit):
		return Unknown, outsideFault
	case exit.known && exit.code != 0:
		return l.failure(run, exit.code)
	default:
		return l.taskResult(run, all, exit)
	}
}

func (l Line) listedResult(run *Run) Result {
	if !run.Check.Vague || run.Guessed || !run.Check.IsTask() || l.otherCommandMayPrint(run.Step) {
		return ""
	}
	return hookResult(l.Outcome.Output, run.Check.Kinds[0])
}

// isNamed reports whether the command is for this kind of check, so that its failure is the check's.
func (l Line) isNamed(run *Run) bool {
	return slices.ContainsFunc(Recognise(l.Steps[run.Step]), func(check Check) bool {
		return len(check.Kinds) < len(Kinds()) && slices.Contains(check.Kinds, run.Check.Kinds[0])
	})
}

// printsLike reports whether two runs print the same kind of lines.
func (r *Run) printsLike(other *Run) bool {
	ours, theirs := r.Language(), other.Language()
	if r == other || ours != theirs && ours != "" && theirs != "" {
		return false
	}
	if r.Check.Kinds[0] == other.Check.Kinds[0] {
		return true
	}
	if r.Step == other.Step && r.Check.Tool == other.Check.Tool {
		return false
	}
	// One compiler's errors stop a build, a linter and a type check alike.
	return r.Summary.ShowsFailure() && other.Summary.ShowsFailure() && !r.Summary.distinctive && !other.Summary.distinctive
}

// blame gives the result of a run whose line printed a failure.
func (l Line) blame(run *Run, all []*Run, exit exitStatus) (Result, string) {
	kind := run.Check.Kinds[0]
	rivals := slices.DeleteFunc(slices.Clone(all), func(other *Run) bool { return !run.printsLike(other) })
	switch {
	case exit.isZero() && (!run.Check.maySwallowFailure() || len(rivals) > 0):
		return Unknown, "it exited 0, and yet a failure was printed"
	case !l.isNamed(run) && l.otherCommandMayPrint(run.Step):
		return Unknown, anothersFault
	case l.mayHaveFailedElsewhere(run, all):
		return Unknown, "it failed, and the log does not show in which check"
	case len(rivals) == 0, exit.known && exit.code != 0:
		return Failed, printedFailure
	case slices.ContainsFunc(rivals, func(other *Run) bool { return other.Check.Kinds[0] != kind }), !run.mayOwnFailure():
		return Unknown, anothersFault
	case slices.ContainsFunc(rivals, run.isOutweighedBy):
		return Unknown, anothersFault
	case slices.ContainsFunc(rivals, (*Run).mayOwnFailure) && run.Summary.showsBothOutcomes():
		return Unknown, anothersFault
	default:
		return Failed, printedFailure
	}
}

// maySwallowFailure reports whether a check can fail and exit 0, as scripts and Maven's settings let tests do.
func (c Check) maySwallowFailure() bool {
	return c.lenient || c.Kinds[0] == sessions.Tests && (c.IsTask() || c.Language == Java)
}

// mayHaveFailedElsewhere reports whether a line such as "BUILD FAILED" is all that blames a run, and may be about other work:
// the linter of `gradle build`, or the tests of `gradle assemble && gradle test`.
func (l Line) mayHaveFailedElsewhere(run *Run, all []*Run) bool {
	if run.Summary.showsWhatFailed() {
		return false
	}
	isMainWork := slices.ContainsFunc(Recognise(l.Steps[run.Step]), func(check Check) bool {
		return len(check.Kinds) < len(Kinds()) && check.Kinds[0] == run.Check.Kinds[0]
	})
	return !isMainWork || slices.ContainsFunc(all, func(other *Run) bool {
		return other.Check.Tool != run.Check.Tool && other.Summary.genericFailures > 0 && other.Summary.showsWhatFailed()
	})
}

// isOutweighedBy reports whether a later run of another tool is the likelier source of a failure. One of them must take it.
func (r *Run) isOutweighedBy(other *Run) bool {
	return other.Step > r.Step && other.Check.Tool != r.Check.Tool && other.mayOwnFailure()
}

// mayOwnFailure reports whether what failed is within the run's scope.
func (r *Run) mayOwnFailure() bool {
	places, names := r.Summary.FailedPlaces, r.Summary.FailedTests
	return (places == nil || slices.ContainsFunc(places, r.Check.Scope.MayHold)) &&
		(names == nil || slices.ContainsFunc(names, r.Check.Scope.Selects))
}

func (s Summary) showsBothOutcomes() bool {
	return s.seen[runPassed] > 0 ||
		slices.ContainsFunc(s.FailedPlaces, func(place string) bool { return slices.Contains(s.PassedPlaces, place) })
}

func (l Line) failure(run *Run, exit int) (Result, string) {
	const timedOut, notExecutable, notFound, signalled = 124, 126, 127, 128
	switch {
	case exit == notExecutable, exit == notFound:
		return Unknown, didNotStart
	case exit == timedOut, exit > signalled && exit < 255:
		return Unknown, fmt.Sprintf("it was stopped, with exit status %d", exit)
	case run.Check.Vague && (run.Check.Language == "" || run.Check.IsTask() && !containsAny(l.Outcome.Output, "Assert", "FAIL")):
		return Unknown, "it failed, and the log does not show in what"
	default:
		return Failed, fmt.Sprint("exit status ", exit)
	}
}

// taskResult takes a task runner's word for how its task ended.
func (l Line) taskResult(run *Run, all []*Run, exit exitStatus) (Result, string) {
	if !run.Check.IsTask() || run.Summary.seen[taskFailed] == 0 {
		return l.success(run, all, exit)
	}
	isBlamed := func(r *Run) bool { return slices.Contains(r.Summary.failedTasks, r.Check.Task) }
	others := slices.DeleteFunc(slices.Clone(all), func(other *Run) bool {
		return other.Check.Tool == run.Check.Tool && other.Step == run.Step || !other.Check.IsTask()
	})
	sameName := slices.ContainsFunc(others, func(other *Run) bool { return other.Check.Task == run.Check.Task })
	switch {
	case isBlamed(run) && !sameName, len(others) == 0 && run.Summary.failedTasks == nil, len(others) == 0 && !exit.isZero():
		return Failed, printedFailure
	case exit.isZero(), !isBlamed(run) && slices.ContainsFunc(others, isBlamed):
		return l.success(run, all, exit)
	default:
		return Unknown, anothersFault
	}
}

func (l Line) success(run *Run, all []*Run, exit exitStatus) (Result, string) {
	believed := !run.Check.Vague && !run.Check.lenient
	if doubt := l.scriptDoubt(run); doubt != "" {
		return Unknown, doubt
	}
	switch {
	case exit.isZero() && believed:
		return Passed, "exit status 0"
	case l.printedPass(run, all, exit):
		return Passed, "it printed a summary with no failure"
	case believed && l.taskRunnerSaysPassed(run, all):
		return Passed, "the task runner reported no failure"
	case believed && l.passedInSilence(run):
		return Passed, "it printed no complaint, as it does when all is well"
	case exit.isZero() && run.Check.Vague:
		return Unknown, "the log does not show what it ran"
	case exit.isZero():
		return Unknown, "it exits 0 whatever it finds"
	case !l.ended():
		return Unknown, "the log does not record how it ended"
	case exit.known:
		return Unknown, "it failed, and the log does not show in which check"
	default:
		return Unknown, "the rest of the command line hides its exit status"
	}
}

func (l Line) foundNothing(run *Run) bool {
	summary := run.Summary
	isTests := run.Check.Kinds[0] == sessions.Tests
	reportsEachPackage := slices.ContainsFunc(summary.languages, func(language Language) bool {
		return slices.Contains([]Language{Go, Rust, DotNet, Swift}, language)
	})
	switch {
	case l.wasLeftOut(run):
		return true
	case l.Outcome.Cut, summary.Passed > 0, reportsEachPackage && !l.viewOf(run.Step).isWhole():
		return false
	case summary.Counted && isTests:
		return true
	case summary.seen[nothingFound] > 0 && l.mayLackEnd(run):
		return false
	case summary.seen[nothingFound] > 0:
		// A task may have found nothing in one package, and passed in another.
		passedElsewhere := run.Check.IsTask() && summary.passing != nil && summary.passing.kinds != anyKind
		return summary.seen[partPassed]+summary.seen[testsRan] == 0 && !passedElsewhere
	default:
		return l.Outcome.Status == transcript.Succeeded && l.didNothing(run)
	}
}

// wasLeftOut reports whether Nx passed over a target, as it does without a word if no project has it.
func (l Line) wasLeftOut(run *Run) bool {
	summary, task := run.Summary, run.Check.Task
	if !strings.HasPrefix(run.Check.Tool, "nx ") || summary.tasksRun == nil || summary.seen[taskFailed] > 0 {
		return false
	}
	// A task may be written as project:target.
	ran := slices.ContainsFunc(summary.tasksRun, func(name string) bool { return task == name || strings.Contains(task, ":"+name) })
	return !ran && l.viewOf(run.Step).showsEnd()
}

// mayLackEnd reports whether a run's output may stop before the point at which it would have shown its tests.
func (l Line) mayLackEnd(run *Run) bool {
	mayHaveTimedOut := hasTimeout(l.Steps[run.Step]) && l.Outcome.Status != transcript.Succeeded
	return l.viewOf(run.Step).lacksEnd || !l.ended() || mayHaveTimedOut
}

// didNothing finds a run that printed nothing where it would have, and a script that only echoes.
func (l Line) didNothing(run *Run) bool {
	output := strings.TrimSpace(l.Outcome.Output)
	if !l.viewOf(run.Step).isWhole() || run.Guessed {
		return false
	}
	if output == "" {
		return run.Check.traits.has(alwaysPrints) && run.Check.Kinds[0] == sessions.Tests
	}
	if !run.Check.IsTask() {
		return false
	}
	if strings.HasPrefix(output, "Scope: ") && !strings.Contains(output, "\n") {
		return true // pnpm found no package with such a script.
	}
	var steps []shell.Command
	for _, a := range announcements(output, l.Steps[run.Step]) {
		// npm's heading, "> shop@1.0.0 test", is no command.
		if len(a.steps) > 0 && !strings.Contains(a.steps[0].Program, "@") {
			steps = append(steps, a.steps...)
		}
	}
	onlyEchoes := every(steps, func(c shell.Command) bool { return isOneOf(c.Name, "echo", "true", "exit", ":") })
	return len(steps) > 0 && onlyEchoes && run.Summary.passes() == 0
}
