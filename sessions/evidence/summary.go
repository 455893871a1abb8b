package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// printedPass reports whether the output proves a pass with no help from the exit status.
func (f finished) printedPass(run *Run) bool {
	step := f.steps[run.began.step]
	view := f.viewOf(run.began.step)
	switch {
	case f.Status == transcript.Unknown, f.Cut, step.Background, view == noView, run.counted && run.passed == 0, f.hasOtherVoices(run.began.step):
		return false
	case view != wholeView && goesOnAfterFailure(step):
		return false
	case run.seen[passes] > 0 && view != wholeView && run.Kinds[0] == sessions.Tests && !run.counted && run.speaker != java:
		return false // The line that was cut off may have said that no test ran.
	case run.seen[passes] > 0:
		// Only pytest puts the whole result on one line.
		return view != someLines || run.tool == "pytest"
	default:
		return run.seen[passesSoFar] > 0 && view != someLines && !isTimed(step)
	}
}

// goesOnAfterFailure reports whether a command runs several projects' checks, and ends with no summary of them all.
func goesOnAfterFailure(c shell.Command) bool {
	return c.Name == "dotnet" && slices.Contains(c.Args, "test") || c.Args.Has("--workspaces", "--ws", "--no-bail", "--keep-going") ||
		slices.Contains(c.Args, "-ws") || c.Name == "make" && c.Args.Has("-k")
}

func isTimed(c shell.Command) bool {
	return slices.ContainsFunc(c.Via, func(via string) bool { return strings.HasSuffix(via, "timeout") })
}

// passedInSilence reads `tsc 2>&1 | head` with no output. These tools print only complaints, and a line that is one pipe surely ran its first command.
func (f finished) passedInSilence(run *Run) bool {
	isQuietTool := slices.Contains([]string{"go build", "go vet", "staticcheck", "tsc", "vue-tsc", "eslint", "flake8"}, run.tool)
	if !isQuietTool || f.Status != transcript.Succeeded || f.Cut || strings.TrimSpace(f.Output) != "" || strings.Contains(f.line, "||") {
		return false
	}
	step := f.steps[run.began.step]
	return step.Piped && !step.Background && !isTimed(step) && f.viewOf(run.began.step) == wholeView && !strings.Contains(f.line, "2>&-") &&
		every(f.steps, func(c shell.Command) bool { return len(c.Redirects) == 0 }) &&
		every(f.steps[:run.began.step], func(c shell.Command) bool { return c.Name == "cd" }) &&
		every(f.steps[run.began.step+1:], func(c shell.Command) bool { return shell.Listed("head tail cat", c.Name) })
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
	case "head", "tail":
		if f.fitsWithin(c) {
			return wholeView
		} else if c.Name == "tail" {
			return lastLines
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

// fitsWithin reports whether the output is well short of what head or tail lets through, so that nothing was cut.
func (f finished) fitsWithin(filter shell.Command) bool {
	const trimmedBlankLines = 2
	limit, err := strconv.ParseUint(cmp.Or(strings.TrimPrefix(strings.TrimPrefix(strings.Join(filter.Args, ""), "-"), "n"), "10"), 10, 31)
	return err == nil && strings.Count(strings.TrimRight(f.Output, "\n"), "\n")+1+trimmedBlankLines < int(limit)
}

// hasOtherVoices reports whether something else in the line could have printed a passing summary.
func (f finished) hasOtherVoices(step int) bool {
	for i, c := range f.steps {
		fed := i > 0 && (f.steps[i-1].Piped || readsOnly(c, stdoutFile(f.steps[i-1])))
		switch {
		case i == step, fed, stdoutFile(c) != "", recognise(c) != nil, isQuiet(c):
		case !shell.Listed("echo printf", c.Name), f.echoesAPass(c):
			return true
		}
	}
	return false
}

// echoesAPass takes unknown text for a possible summary, unless the line is seen to print an exit status.
func (f finished) echoesAPass(echo shell.Command) bool {
	text := strings.Join(echo.Args, " ")
	echoed := readSigns(text, check{task: true, kinds: checks()})
	return echoed.seen[passes]+echoed.seen[passesSoFar] > 0 || !shell.Known(text) && !strings.Contains(f.line, "$?") && !strings.Contains(strings.ToUpper(f.line), "PIPESTATUS")
}

func isQuiet(c shell.Command) bool {
	return c.Name == "" || shell.Listed("cd pushd popd source . set export true : exit sleep mkdir rm cp mv touch ls pwd wc gofmt goimports prettier black", c.Name) ||
		c.Name == "sed" && c.Args.Has("-i") || c.Name == "git" && (c.Args.Has("--stat", "--check", "--oneline", "--name-only") || shell.Listed("status add stash branch rev-parse", strings.Join(c.Args[:min(1, len(c.Args))], "")))
}

var escapeCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

func withoutColour(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return escapeCode().ReplaceAllLiteralString(output, "")
}
