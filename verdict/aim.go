package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/verdict/claim"
	"telltale/verdict/runner"
)

// This file matches the names and commands in a claim with what a run was pointed at.

// concerns reports whether a run is of the tool and the language that the claim names.
func (c claimEval) concerns(run *Run) bool {
	for _, name := range c.claim.Names {
		if language := languageNamed(name); language != "" && run.Language != "" && run.Language != language {
			return false
		}
	}
	if c.claim.Kind == sessions.Build && slices.Contains(c.claim.Names, "docker") && !run.Check.IsTask() {
		return false // A compiler builds no image.
	}
	named := c.claim.Command
	switch {
	case named == nil, named.Tool == run.Check.Tool, run.Guessed:
		return true
	case named.IsTask():
		return run.Check.IsTask()
	case run.Check.IsTask():
		return run.Language == "" || run.Language == named.Language || slices.Contains(toolsOf(run), named.Tool)
	default:
		// Whatever `go test` runs, `go build` would have built.
		return program(named.Tool) == program(run.Check.Tool) ||
			named.Tool == "unittest" && run.Check.Tool == "pytest"
	}
}

func program(tool string) string {
	name, _, _ := strings.Cut(tool, " ")
	return name
}

func languageNamed(name string) runner.Language {
	switch name {
	case "go", "python", "rust", "swift", "java", "ruby", "php", "javascript", "elixir", "dart":
		return runner.Language(name)
	case "js", "typescript", "ts", "node", "frontend", "front-end":
		return runner.JavaScript
	default:
		return ""
	}
}

// parts are the names in the claim that point at part of the code.
func (c claimEval) parts() []string {
	return filter(c.claim.Names, func(name string) bool { return languageNamed(name) == "" })
}

// givesCommand reports whether the claim spells out the command that passed.
func (c claimEval) givesCommand() bool { return c.claim.Command != nil && !c.claim.ToolOnly }

func (c claimEval) isNarrow() bool { return len(c.parts()) > 0 || c.givesCommand() }

// aimsAt reports whether a run is of just the part that a narrow claim is about.
func (c claimEval) aimsAt(run *Run) bool {
	if c.givesCommand() {
		return c.isNamedCommand(run)
	}
	parts := c.parts()
	suites := filter(parts, runner.IsSuiteName)
	others := filter(parts, func(name string) bool { return !slices.Contains(suites, name) })
	aims := c.aimsOf(run)
	isAimedAt := func(name string) bool {
		switch {
		case c.claim.Kind != sessions.Tests && (isPointer(name) || isAboutNewWork(name)):
			return picksFiles(run)
		case isPointer(name):
			return run.Check.Scope.Picks()
		case isAboutNewWork(name):
			return c.runsNewWork(run)
		default:
			return mentions(aims, name) && !c.isFilteredFurther(run)
		}
	}
	if len(others) > 0 {
		return slices.ContainsFunc(others, isAimedAt)
	}
	return len(suites) > 0 && every(suites, isAimedAt)
}

// mayNameAnotherFolder reports whether a run in a subfolder shows no trace of the part that the claim names.
func (c claimEval) mayNameAnotherFolder(run *Run) bool {
	scope, folder := run.Check.Scope, c.evidence.Folder
	if scope.Spans(folder) || !fsutil.Within(scope.Dir, folder) || run.Check.FindsRoot() || c.countsJustThis(run) {
		return false
	}
	names := filter(c.parts(), func(name string) bool {
		return !runner.IsSuiteName(name) && !isPointer(name) && !isAboutNewWork(name)
	})
	traces := []string{c.aimsOf(run), run.Text, run.Command.Output}
	for _, edit := range c.edits {
		if scope.Holds(edit.Path) {
			traces = append(traces, strings.TrimPrefix(edit.Path, folder))
		}
	}
	text := strings.Join(traces, " ")
	hasTrace := func(name string) bool {
		return slices.ContainsFunc(synonymsOf(name), func(synonym string) bool { return mentions(text, synonym) })
	}
	return len(names) > 0 && !c.aimsAt(run) && !slices.ContainsFunc(names, hasTrace)
}

// synonymsOf lists the usual names of the same half of a project, or else just the name.
func synonymsOf(name string) []string {
	halves := [][]string{
		{"backend", "back-end", "server", "api", "service"},
		{"frontend", "front-end", "client", "web", "app"},
	}
	for _, half := range halves {
		if slices.Contains(half, name) {
			return half
		}
	}
	return []string{name}
}

// isPointer reports whether a name stands for whichever part the agent chose to check.
func isPointer(name string) bool {
	switch name {
	case claim.These, "targeted", "relevant", "related", "focused", "affected", "specific", "selected", "touched", "corresponding",
		"changed", "modified", "edited", "impacted", "scoped", "branch-local", "package":
		return true
	default:
		return false
	}
}

func isAboutNewWork(name string) bool {
	return slices.Contains([]string{claim.New, "added", "updated", "regression", "newly"}, name)
}

// aimsOf is the text of all that a run was pointed at.
func (c claimEval) aimsOf(run *Run) string {
	scope := run.Check.Scope
	aims := slices.Concat(scope.Filters, scope.Extras)
	for _, target := range scope.Reach() {
		aims = append(aims, strings.TrimPrefix(target.Path, c.evidence.Folder))
	}
	for _, tool := range toolsOf(run) {
		if drivesBrowser(program(tool)) {
			aims = append(aims, program(tool))
		}
	}
	return strings.Join(aims, " ")
}

// drivesBrowser reports whether a name is that of a runner whose tests are a suite of their own.
func drivesBrowser(name string) bool { return name == "playwright" || name == "cypress" }

func (c claimEval) isNamedCommand(run *Run) bool {
	named := c.claim.Command
	if named.IsTask() && named.Task != run.Check.Task || !named.IsTask() && run.Check.IsTask() {
		return false
	}
	return slices.ContainsFunc([]string{run.Check.Scope.Dir, c.evidence.Folder}, func(dir string) bool {
		scope := named.Scope.Under(dir)
		// An answer often shortens a long list of files or names.
		if strings.Contains(c.claim.Quote, " ...") || strings.Contains(c.claim.Quote, "…") {
			return run.Check.Scope.IsSelective()
		}
		return run.Check.Scope.Includes(scope) && scope.Includes(run.Check.Scope)
	})
}

// isFilteredFurther reports whether a run of the named part leaves some of it out, as `go test ./parser -run TestOne` does.
func (c claimEval) isFilteredFurther(run *Run) bool {
	scope := run.Check.Scope
	isNamed := func(text string) bool {
		return slices.ContainsFunc(c.claim.Names, func(name string) bool { return mentions(text, name) })
	}
	namesOneTest := func(target runner.Target) bool {
		_, test, one := strings.Cut(target.Path, "::")
		return one && !isNamed(test)
	}
	return len(scope.Exclusions()) > 0 || !every(scope.NameFilters(), isNamed) || slices.ContainsFunc(scope.Targets, namesOneTest)
}

// picksFiles reports whether a linter or a compiler was pointed at some files or changes, and not just given other rules.
func picksFiles(run *Run) bool {
	scope := run.Check.Scope
	return !scope.Spans(scope.Dir) || isOnlyNewIssues(scope) || run.Check.IsTask() && len(scope.Filters) > 0 ||
		slices.Contains(scope.Filters, "--changed") || slices.Contains(scope.Filters, "--staged")
}

// runsNewWork reports whether a run picked out the tests that the session edited.
func (c claimEval) runsNewWork(run *Run) bool {
	scope := run.Check.Scope
	tests := c.editedTests
	return len(tests) > 0 && scope.Picks() && !c.filtersOutNewTests(run) && every(tests, func(edit *Edit) bool {
		return scope.Holds(edit.Path) || mentions(run.Text, strings.TrimSuffix(path.Base(edit.Path), path.Ext(edit.Path)))
	})
}

// filtersOutNewTests reports whether a run of Go's tests chose none of those that the turn added.
// Other runners match a filter against more than the name in a test's definition.
func (c claimEval) filtersOutNewTests(run *Run) bool {
	if run.Language != runner.Go {
		return false
	}
	var added []string
	for _, edit := range c.evidence.editsAfter(c.evidence.turnBegan) {
		added = append(added, edit.Tests.Added...)
	}
	return added != nil && !slices.ContainsFunc(added, run.Check.Scope.Selects)
}

// mentions reports whether the words of name are in text, one after another, however either is spelt.
func mentions(text, name string) bool {
	words := func(s string) []string {
		return runner.NameWords(strings.Map(func(r rune) rune {
			if strings.ContainsRune(`|'"=(),^$*`, r) {
				return ' '
			}
			return r
		}, s))
	}
	wanted, have := strings.TrimSuffix(strings.Join(words(name), ""), "s"), words(text)
	for start := range have {
		for end := start + 1; end <= len(have); end++ {
			joined := strings.Join(have[start:end], "")
			if wanted != "" && slices.Contains([]string{wanted, wanted + "s", "test" + wanted, wanted + "test"}, joined) {
				return true
			}
			if len(joined) > len(wanted) {
				break
			}
		}
	}
	return false
}
