package verdict

import (
	"regexp"
	"slices"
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

// passedInSilence reads `tsc 2>&1 | head` with no output. A line that is one pipe surely ran its first command.
func (f finished) passedInSilence(run *Run) bool {
	if f.Status != transcript.Succeeded || f.Cut || !f.isSilent(run) || strings.Contains(f.line, "||") {
		return false
	}
	step := f.steps[run.began.step]
	return step.Piped && !step.Background && !isTimed(step) && f.viewOf(run.began.step) == wholeView && !strings.Contains(f.line, "2>&-") &&
		every(f.steps, func(c shell.Command) bool { return len(c.Redirects) == 0 }) &&
		every(f.steps[:run.began.step], func(c shell.Command) bool { return c.Name == "cd" }) &&
		every(f.steps[run.began.step+1:], func(c shell.Command) bool { return shell.Listed("head tail cat", c.Name) })
}

// isSilent reports whether a run is of tools that print only complaints, and printed none. A package script still prints its two-line heading.
func (f finished) isSilent(run *Run) bool {
	onlyComplains := func(c check) bool {
		return !c.inert && slices.Contains([]string{"go build", "go vet", "staticcheck", "tsc", "vue-tsc", "eslint", "flake8"}, c.tool)
	}
	output := strings.TrimSpace(f.Output)
	if !run.task {
		return output == "" && onlyComplains(run.check)
	}
	script, _ := shell.Parse(f.taskScript(), shell.Env{})
	return !run.vague && strings.Count(output, "\n") == 1 && len(script) > 0 && every(script, func(c shell.Command) bool {
		found := recognise(c)
		return len(found) == 1 && onlyComplains(found[0]) && len(c.Redirects) == 0
	})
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
	echoed := readSigns(text, check{task: true, kinds: kindsOf(anyCheck)})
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
