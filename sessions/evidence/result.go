package evidence

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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
	}
}

func (f finished) result(run *Run, all []*Run) (Result, string) {
	rivals := slices.DeleteFunc(slices.Clone(all), func(other *Run) bool { return other == run || !run.soundsLike(other) })
	exit, known := f.exitOf(run, all)
	switch {
	case run.inert:
		return Empty, "it only lists or plans"
	case run.failed() && slices.ContainsFunc(rivals, func(other *Run) bool { return other.failed() && other.Kinds[0] != run.Kinds[0] }):
		return Unknown, "the failure that was printed may be another command's"
	case run.failed():
		return Failed, "it printed a failure"
	case run.seen[neverStarts] > 0 && (!known || exit != 0), known && (exit == 126 || exit == 127):
		return Unknown, "it did not start"
	case f.foundNothing(run):
		return Empty, "it found nothing to run"
	case known && exit != 0 && run.vague && len(run.Kinds) > 1:
		return Unknown, "it failed, and the log does not show in which check"
	case known && exit != 0:
		return failure(exit)
	case run.task && f.taskFailed():
		return f.blameTask(run, all)
	}
	return f.success(run, known, len(rivals) == 0 || run.seen[passes] > len(rivals))
}

func failure(exit int) (Result, string) {
	const timedOut, signalled = 124, 128
	if exit == timedOut || exit > signalled && exit < 255 {
		return Unknown, fmt.Sprintf("it was stopped, with exit status %d", exit)
	}
	return Failed, fmt.Sprint("exit status ", exit)
}

func (f finished) success(run *Run, exitedZero, ownSummary bool) (Result, string) {
	switch {
	case exitedZero && !run.vague && !run.lenient && !(run.task && f.taskHidesStatus()):
		return Passed, "exit status 0"
	case ownSummary && f.printedPass(run):
		return Passed, "it printed a summary with no failure"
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

var statusEcho = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^|&]\s*[;\n])\s*echo "?([A-Za-z][\w :=-]*[ :=])\$\?"?\s*$`)
})

// echoedExit reads the status that `check; echo "exit: $?"` prints.
func (f finished) echoedExit(step int) (exit int, known bool) {
	if step != len(f.steps)-2 || f.steps[step].Piped || f.steps[step].Background || !strings.Contains(f.line, "$?") {
		return 0, false
	}
	match := statusEcho().FindStringSubmatchIndex(f.line)
	if match == nil {
		return 0, false
	}
	// The status is the check's only if it would own that of the line without the echo.
	before, _ := shell.Parse(f.line[:strings.LastIndex(f.line, "echo")], shell.Env{})
	output := strings.TrimSpace(f.Output)
	code, labelled := strings.CutPrefix(output[strings.LastIndexByte(output, '\n')+1:], f.line[match[2]:match[3]])
	exit, err := strconv.Atoi(code)
	if !labelled || err != nil || len(before) != step+1 {
		return 0, false
	}
	return exit, before[step].Status == shell.Owned || before[step].Status == shell.Shared && exit == 0
}

func (f finished) foundNothing(run *Run) bool {
	switch {
	case f.Cut, run.passed > 0, f.viewOf(run.began.step) != wholeView && run.seen[passesSoFar] > 0 || run.speaker == golang && f.viewOf(run.began.step) != wholeView:
		return false
	case run.counted && run.Kinds[0] == sessions.Tests, run.seen[findsNothing] > 0 && run.seen[passesSoFar] == 0:
		return true
	}
	script, _ := shell.Parse(f.taskScript(), shell.Env{})
	return run.task && len(script) > 0 && every(script, func(c shell.Command) bool { return shell.Listed("echo true exit :", c.Name) }) && f.Status == transcript.Succeeded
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

func (f finished) taskFailed() bool {
	for _, needle := range []string{"npm ", "make", "ELIFECYCLE", "error", "rake "} {
		for line := range linesWith(f.Output, needle) {
			if taskFailure().MatchString(line) {
				return true
			}
		}
	}
	return false
}

func (f finished) blameTask(run *Run, all []*Run) (Result, string) {
	if slices.ContainsFunc(all, func(other *Run) bool { return other != run && other.task }) {
		return Unknown, "one of several tasks failed"
	}
	return Failed, "it printed a failure"
}

// printedPass reports whether the output proves a pass with no help from the exit status.
func (f finished) printedPass(run *Run) bool {
	step := f.steps[run.began.step]
	view := f.viewOf(run.began.step)
	switch {
	case f.Status == transcript.Unknown, f.Cut, step.Background, view == noView, run.counted && run.passed == 0, f.hasOtherVoices(run.began.step):
		return false
	case run.seen[passes] > 0 && view != wholeView && run.Kinds[0] == sessions.Tests && !run.counted && run.speaker != java:
		return false // The line that was cut off may have said that no test ran.
	case run.seen[passes] > 0:
		// Only pytest puts the whole result on one line.
		return view != someLines || run.tool == "pytest"
	default:
		return run.seen[passesSoFar] > 0 && view != someLines && !slices.ContainsFunc(step.Via, func(via string) bool { return strings.HasSuffix(via, "timeout") })
	}
}

// view is how much of a run's output reached the log.
type view int

const (
	wholeView view = iota
	lastLines
	someLines
	noView
)

// viewOf follows a run's output down its pipe, or into a file and out again.
func (f finished) viewOf(step int) view {
	seen := wholeView
	for i := step; i < len(f.steps); i++ {
		c := f.steps[i]
		if i > step {
			seen = max(seen, f.filterView(c))
		}
		if file := stdoutFile(c); file != "" {
			if i+1 == len(f.steps) || !readsOnly(f.steps[i+1], file) {
				return noView
			}
		} else if !c.Piped {
			break
		}
	}
	return seen
}

// stdoutFile is where a command's output goes instead of the log. A file that it appends to holds older output too.
func stdoutFile(c shell.Command) string {
	for _, redirect := range c.Redirects {
		if redirect.Stdout && redirect.Append {
			return shell.Unknown
		} else if redirect.Stdout {
			return redirect.Path
		}
	}
	return ""
}

func readsOnly(c shell.Command, file string) bool {
	files := c.Args.Operands("-n", "-c")
	return shell.Listed("cat tail", c.Name) && len(files) == 1 && c.Path(files[0]) == file
}

func (f finished) filterView(c shell.Command) view {
	switch c.Name {
	case "cat", "tee":
		return wholeView
	case "tail":
		return lastLines
	case "head":
		limit, err := strconv.Atoi(strings.TrimLeft(strings.Join(c.Args, ""), "-n"))
		if err == nil && strings.Count(strings.TrimRight(f.Output, "\n"), "\n")+3 < limit {
			return wholeView
		}
		return someLines
	case "grep", "egrep", "rg":
		if patterns := c.Args.Operands(); c.Args.Has("-v") && len(patterns) == 1 && shell.Listed("no_test_files ^? ^\\?", strings.ReplaceAll(patterns[0], " ", "_")) {
			return lastLines
		} else if !c.Args.Has("-o") {
			return someLines
		}
	}
	return noView
}

// hasOtherVoices reports whether something else in the line could have printed a passing summary.
func (f finished) hasOtherVoices(step int) bool {
	for i, c := range f.steps {
		fed := i > 0 && (f.steps[i-1].Piped || readsOnly(c, stdoutFile(f.steps[i-1])))
		switch {
		case i == step, fed, stdoutFile(c) != "", recognise(c) != nil, isQuiet(c):
		case shell.Listed("echo printf", c.Name) && shell.Known(strings.ReplaceAll(strings.Join(c.Args, " "), "="+shell.Unknown, "")):
			if echoed := readSigns(strings.Join(c.Args, " "), check{task: true, kinds: checks()}); echoed.seen[passes]+echoed.seen[passesSoFar] > 0 {
				return true
			}
		case c.Name != "echo" || !strings.Contains(f.line, "$?") && !strings.Contains(f.line, "STATUS"):
			return true
		}
	}
	return false
}

func isQuiet(c shell.Command) bool {
	return c.Name == "" || shell.Listed("cd pushd popd source . set export true : exit sleep mkdir rm cp mv touch ls pwd wc gofmt goimports prettier black", c.Name) ||
		c.Name == "sed" && c.Args.Has("-i") || c.Name == "git" && (c.Args.Has("--stat", "--check") || shell.Listed("status add stash", strings.Join(c.Args[:min(1, len(c.Args))], "")))
}

var escapeCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

func withoutColour(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return escapeCode().ReplaceAllLiteralString(output, "")
}
