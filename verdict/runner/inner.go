package runner

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/sessions"
)

// A task, a script, a git hook or a wrapper may run any check. This file finds those checks in the output:
// by the commands that it announces, by the steps that a hook manager lists, and by the tools' own summaries.

// announcement is a command line that a task printed before it ran it.
type announcement struct {
	steps []shell.Command
	// isLast is set if nothing was printed after it.
	isLast bool
}

var announcing = sync.OnceValue(func() *regexp.Regexp {
	const (
		prompt = `(?:\[[\w:./@ -]+\] |[\w@/.-]+[: ][\w:-]+:? ?)?[$>+] ` // npm, bun, mise, turbo, pnpm and set -x
		task   = `task: \[[\w:-]+\] `
		tox    = `[\w.-]+: commands\[\d+\]> `
		nox    = `nox > `
	)
	return regexp.MustCompile(`^(?:` + prompt + `|` + task + `|` + tox + `|` + nox + `)`)
})

// announcements lists the commands in a task's output. Make and just print them bare.
func announcements(output string, host shell.Command) (found []announcement) {
	const longest, most = 400, 60
	printsBare := isOneOf(host.Name, "make", "gmake", "just")
	output = strings.TrimSpace(output)
	for text := range strings.Lines(output) {
		text = strings.TrimRight(text, " \r\n")
		if len(text) > longest || len(found) == most {
			continue
		}
		// Nx shows a task that passed by its command alone.
		if command, passed := strings.CutPrefix(text, "✔  nx run "); passed {
			text = "> nx run " + command
		}
		prompt := ""
		if containsAny(text, "$ ", "> ", "+ ", "task: ") {
			prompt = announcing().FindString(text)
		}
		isBare := printsBare && startsWithTool(text)
		if prompt == "" && !isBare {
			continue
		}
		if steps, err := shell.Parse(text[len(prompt):], shell.Env{Dir: host.Dir}); err == nil {
			found = append(found, announcement{steps: steps, isLast: strings.HasSuffix(output, text)})
		}
	}
	return found
}

func startsWithTool(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if strings.Contains(word, "=") {
			continue
		}
		name := word[strings.LastIndexByte(word, '/')+1:]
		_, known := knownProgram(shell.Command{Name: name})
		return known || IsPython(name) || isOneOf(name, "cd", "uv", "poetry", "npx", "bundle")
	}
	return false
}

// announcedChecks lists the checks of one kind among the announced commands.
// It also reports whether any of them is run so that its failure would be lost.
func announcedChecks(announced []announcement, kind sessions.Check) (checks []Check, statusHidden bool) {
	for _, a := range announced {
		for _, step := range a.steps {
			for _, check := range Recognise(step) {
				if check.Kinds[0] == kind && !check.Vague && !check.inert {
					checks = append(checks, check)
					statusHidden = statusHidden || step.Status == shell.Hidden || check.lenient
				}
			}
		}
	}
	return checks, statusHidden
}

var hookStep = sync.OnceValue(func() *regexp.Regexp {
	const (
		preCommit = `(?P<name>\S.*?)\.{3,}(?P<result>Passed|Failed)`
		marked    = `(?P<result>✔️?|✓|🥊|✖|\[COMPLETED\]|\[FAILED\]) +(?P<name>[\w:-]+)(?: \([\d.]+ seconds\)| --[\w -]+)`
	)
	return regexp.MustCompile(`^(?:` + preCommit + `|` + marked + `)$`)
})

// hookResult reads the list of steps that pre-commit, lefthook or lint-staged prints. It is "" if none is of the kind.
func hookResult(output string, kind sessions.Check) (result Result) {
	for _, needle := range []string{"...Passed", "...Failed", " seconds)", "[COMPLETED]", "[FAILED]"} {
		for text := range linesWith(output, needle) {
			match := hookStep().FindStringSubmatch(text)
			if match == nil {
				continue
			}
			name, mark := match[1]+match[4], match[2]+match[3]
			// Names such as "check test file names" and "python tests naming" run no tests.
			if kindsInName(name) != setOf(kind) || len(NameWords(name)) > 3 || containsAny(name, "nam", "commit") {
				continue
			}
			if isOneOf(mark, "Failed", "🥊", "✖", "[FAILED]") {
				return Failed
			}
			result = Passed
		}
	}
	return result
}

func runsGitHooks(command shell.Command) bool {
	return command.Name == "git" && len(command.Args) > 0 && isOneOf(command.Args[0], "commit", "push") &&
		!slices.Contains(command.Args, "--no-verify")
}

// mayHostChecks reports whether a command that names no check could still have run some.
func mayHostChecks(command shell.Command) bool {
	return runsGitHooks(command) || !IsInformative(command) && !asksForHelp(command)
}

// isInlineCode reports whether a program is written out in the command line, and so may print whatever its author likes.
func isInlineCode(command shell.Command) bool {
	return command.Input != "" || command.Args.Has("-c", "-e") && (IsPython(command.Name) || command.Name == "node")
}

// hostCheck stands for a command that names no check.
func hostCheck(command shell.Command) Check {
	check := Check{Tool: command.Name, Task: command.Name, Vague: true, Scope: Scope{Dir: command.Dir}}
	if runsGitHooks(command) {
		check.Tool = "git " + command.Args[0]
		return check
	}
	// What it was given may have chosen among the tests.
	for _, arg := range command.Args {
		if strings.Contains(arg, "/") || LanguageOf(arg) != "" || isOneOf(arg, "-k", "-run", "-t", "--filter", "--grep") {
			check.Scope.Filters = append(check.Scope.Filters, arg)
		}
	}
	return check
}

// innerRuns gives a run for each kind of check that a host shows, or may hide, other than the kinds already taken.
func (l Line) innerRuns(host Check, step int, taken kindSet) (runs []*Run) {
	command := Unwrap(l.Steps[step])
	announced := announcements(l.Outcome.Output, command)
	handedOn := kindsHandedOn(l.Steps[step])
	for _, kind := range (anyKind &^ taken).list() {
		run := &Run{Check: host, Step: step, Summary: summarise(l.Outcome.Output, kind, "")}
		run.Check.Kinds, run.Check.Vague = []sessions.Check{kind}, true
		run.Inner, run.Check.lenient = announcedChecks(announced, kind)
		if len(run.Inner) == 1 && !run.Inner[0].IsTask() {
			run.Check.Scope.Filters = slices.Concat(host.Scope.Filters, run.Inner[0].Scope.Filters)
		}
		switch {
		case handedOn&setOf(kind) != 0:
			run.Guessed = true
		case typesIntoTerminal(command):
			continue
		case isInlineCode(l.Steps[step]) && !runsGitHooks(command):
			if kind != sessions.Tests || !l.isHomeMadeTest(host, step) {
				continue
			}
			run.Guessed = true
		case run.Inner != nil:
			run.Check.Vague = false
		case run.Summary.distinctive && !slices.ContainsFunc(l.Steps, l.echoesAPass), hookResult(l.Outcome.Output, kind) != "":
		case l.mayHide(host, step), kind == sessions.Tests && l.isHomeMadeTest(host, step):
			run.Guessed = true
		default:
			continue
		}
		runs = append(runs, run)
	}
	return runs
}

// isHomeMadeTest reports whether some program of the agent's own speaks of passing, in no runner's words.
func (l Line) isHomeMadeTest(host Check, step int) bool {
	command := l.Steps[step]
	isOwnProgram := isScript(Unwrap(command)) || isInlineCode(command) || slices.Contains(command.Args, "run")
	return host.Kinds == nil && isOwnProgram && !runsGitHooks(command) &&
		containsAny(l.Outcome.Output, "PASS", "passed", "Passed", "✓", "✅")
}

// mayHide reports whether a command may have run checks of which the log shows nothing.
func (l Line) mayHide(host Check, step int) bool {
	command := Unwrap(l.Steps[step])
	if !runsGitHooks(command) {
		return len(host.Kinds) == len(Kinds()) || mayRunAnything(command) ||
			isOneOf(command.Name, "pre-commit", "prek", "lefthook", "act")
	}
	// Git alone says little, so a hook is suspected only where there is a trace of one.
	return l.Outcome.Cut ||
		containsAny(l.Outcome.Output, "husky", "lefthook", "lint-staged", "Running pre-", "pre-commit checks", "pre-push checks")
}
