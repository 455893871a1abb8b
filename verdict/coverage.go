package verdict

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict/claim"
	"telltale/verdict/runner"
)

// concerns reports whether a run is of the tool and the language that the claim names.
func (c claimEval) concerns(run *Run) bool {
	for _, name := range c.claim.Names {
		if language := languageNamed(name); language != "" && run.Language != "" && run.Language != language {
			return false
		}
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
	suites := filter(parts, func(name string) bool { return runner.IsSeparateSuite(name) || name == "unit" })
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
	return strings.Join(aims, " ")
}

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
	tests := filter(c.edits, func(edit *Edit) bool { return IsTestFile(edit.Path) })
	if inTurn := filter(tests, func(edit *Edit) bool { return edit.Ended.After(c.evidence.turnBegan) }); inTurn != nil {
		tests = inTurn
	}
	return len(tests) > 0 && scope.Picks() && every(tests, func(edit *Edit) bool {
		return scope.Holds(edit.Path) || mentions(run.Text, strings.TrimSuffix(path.Base(edit.Path), path.Ext(edit.Path)))
	})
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
		joined := ""
		for _, word := range have[start:] {
			joined += word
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

// shortfall says how a run falls short of the claim, or "" if it does not.
func (c claimEval) shortfall(run *Run) string {
	if why := c.mismatch(run); why != "" {
		return why
	}
	if c.isNarrow() && c.aimsAt(run) || c.countsJustThis(run) || c.claim.Unspecific && c.evidence.isInTurn(run) {
		return ""
	}
	for _, name := range c.claim.Names {
		if runner.IsSeparateSuite(name) && !c.isSuiteRun(name, run) {
			return fmt.Sprintf("The log does not show that the run takes in the %s tests.", name)
		}
	}
	if c.givesCommand() && !c.claim.Command.IsTask() && run.Check.Scope.Includes(c.claim.Command.Scope.Under(run.Check.Scope.Dir)) {
		return ""
	}
	if why := c.narrowness(run); why != "" {
		return why
	}
	return c.otherLanguage(run)
}

// countsJustThis reports whether the claim says no more than the run shows, as "12 tests pass" does after a run of 12.
func (c claimEval) countsJustThis(run *Run) bool {
	count, summary := c.claim.Count, run.Summary
	isCounted := count > 0 && (count == summary.Passed || !summary.Counted && slices.Contains(summary.Subtotals, count))
	// "All 12" can be the twelve that the command picked, but not all that happen to be in some folder.
	return isCounted && (!c.claim.All || len(c.claim.Names) > 0 || run.Check.Scope.Picks())
}

// isSuiteRun reports whether a separate suite was part of a run, or passed on the same code in a run of its own.
func (c claimEval) isSuiteRun(suite string, run *Run) bool {
	shows := func(r *Run) bool {
		return mentions(r.Text, suite) || slices.Contains(r.Summary.Suites, suite) ||
			slices.ContainsFunc(r.Inner, func(inner runner.Check) bool { return mentions(strings.Join(inner.Scope.Extras, " "), suite) })
	}
	return shows(run) || slices.ContainsFunc(c.runs, func(other *Run) bool {
		return other.Result == Passed && shows(other) && len(other.Check.Scope.NameFilters()) == 0 && !c.isStale(other)
	})
}

// mismatch says how a run differs from the count or the command that the claim gives.
func (c claimEval) mismatch(run *Run) string {
	named := c.claim.Command
	switch {
	case c.claim.Count > 0 && run.Summary.Counted && c.claim.Count > c.testsPassed():
		return fmt.Sprintf("The answer counts %d tests, and the log %d.", c.claim.Count, c.testsPassed())
	case named == nil, run.Guessed:
		return ""
	case !named.IsTask() && run.Check.IsTask() && !ranTool(run, named):
		return "The log does not show that the task runs the tool that the answer names."
	case !slices.ContainsFunc(scopesOf(run), func(s runner.Scope) bool { return s.HasExtrasOf(named.Scope) }):
		return "The run is not the one that the answer names."
	default:
		return ""
	}
}

func ranTool(task *Run, named *runner.Check) bool {
	printedItsLines := task.Language == named.Language && task.Summary.ShowsPass()
	return printedItsLines || slices.Contains(toolsOf(task), named.Tool) || strings.Contains(task.Command.Output, program(named.Tool)+" ")
}

// testsPassed adds up the highest count of each different run.
func (c claimEval) testsPassed() (total int) {
	highest := map[[2]string]int{}
	for _, run := range c.runs {
		if key := [2]string{run.Check.Scope.Dir, run.Text}; run.Result == Passed {
			highest[key] = max(highest[key], run.Summary.Passed+run.Summary.Skipped)
		}
	}
	for _, count := range highest {
		total += count
	}
	return total
}

// isOtherCount reports whether a plain claim gives a count that is a fraction of the run's, and is found in no run at all.
func (c claimEval) isOtherCount(run *Run) bool {
	count := c.claim.Count
	if count == 0 || c.isNarrow() || !run.Summary.Counted || count*2 > run.Summary.Passed {
		return false
	}
	return !slices.ContainsFunc(c.runs, func(other *Run) bool {
		return other.Summary.Passed == count || slices.Contains(other.Summary.Subtotals, count)
	})
}

// narrowness says how a run is less than a run of the whole project, or "" if it is not.
func (c claimEval) narrowness(run *Run) string {
	scope, folder := run.Check.Scope, c.evidence.Folder
	switch {
	case c.choseEditedPackages(run), c.leavesOutOnlySuites(run):
		return ""
	case len(scope.Filters) > 0:
		return "The run was filtered, so it covers only part."
	case run.Summary.Counted && run.Summary.Skipped > run.Summary.Passed:
		return "The run skipped most of the tests."
	case scope.Spans(folder) && c.editedElsewhere(run):
		return "The edits are in another checkout than the run."
	case scope.Spans(folder), c.editsMakeItWhole(run), c.isOneOfAllParts(run):
		return ""
	case run.Check.FindsRoot() && fsutil.Within(scope.Dir, folder) && scope.Dir == run.Command.Folder:
		return ""
	case scope.Spans(scope.Dir):
		return "The run was in another folder than the session's, so it may cover only part."
	default:
		return "The run was given only part of the project."
	}
}

// choseEditedPackages reports whether a build, linter or type check was given, by name, the packages that hold every edit.
func (c claimEval) choseEditedPackages(run *Run) bool {
	packages, only := run.Check.Scope.Packages()
	sources := filter(c.currentEdits(), func(edit *Edit) bool { return IsSource(edit.Path) })
	if !only || packages == nil || sources == nil || c.claim.All || c.claim.Kind == sessions.Tests {
		return false
	}
	return every(sources, func(edit *Edit) bool {
		folders := strings.Split(path.Dir(strings.TrimPrefix(edit.Path, c.evidence.Folder)), "/")
		return slices.ContainsFunc(packages, func(name string) bool { return slices.Contains(folders, name) })
	})
}

// leavesOutOnlySuites reports whether a run of "the unit tests" is the whole project but for its separate suites.
func (c claimEval) leavesOutOnlySuites(run *Run) bool {
	scope := run.Check.Scope
	return slices.Equal(c.parts(), []string{"unit"}) && scope.Filters != nil && !scope.Picks() &&
		scope.Spans(c.evidence.Folder) && every(scope.Filters, namesSuite)
}

// isOneOfAllParts reports whether a run is one of several, each of a whole subfolder, that have passed on all the edits.
func (c claimEval) isOneOfAllParts(run *Run) bool {
	isWholeFolder := func(r *Run) bool {
		return !r.Check.Scope.IsSelective() && fsutil.Within(r.Check.Scope.Dir, c.evidence.Folder)
	}
	if !isWholeFolder(run) || c.isNarrow() {
		return false
	}
	parts := filter(c.runs, func(r *Run) bool { return r.Result == Passed && c.evidence.isInTurn(r) && isWholeFolder(r) })
	sources := filter(c.currentEdits(), func(edit *Edit) bool { return IsSource(edit.Path) })
	hasOthers := slices.ContainsFunc(parts, func(r *Run) bool { return !r.Check.Scope.Overlaps(run.Check.Scope) })
	return hasOthers && sources != nil && every(sources, func(edit *Edit) bool {
		return slices.ContainsFunc(parts, func(r *Run) bool { return r.Check.Scope.Holds(edit.Path) && r.Began.After(edit.Ended) })
	})
}

// editsMakeItWhole reports whether a run of part of the session's folder, or of another, covers the project being worked on.
// Only a run that takes in every edit can, and within the folder never for a claim that says "all".
func (c claimEval) editsMakeItWhole(run *Run) bool {
	scope, folder := run.Check.Scope, c.evidence.Folder
	isRootPackage := slices.Equal(scope.Targets, []runner.Target{{Path: folder, Flat: true}})
	eligible := !c.claim.All && (c.claim.Kind != sessions.Tests || isRootPackage)
	edits := c.edits
	if scope.Spans(scope.Dir) {
		edits = c.currentEdits()
		eligible = !c.claim.All || !fsutil.Within(scope.Dir, folder) || isWorktree(scope.Dir)
	}
	edits = filter(edits, func(edit *Edit) bool { return edit.Path != "" && !edit.Possible })
	if sources := filter(edits, func(edit *Edit) bool { return IsSource(edit.Path) }); sources != nil {
		edits = sources
	}
	return eligible && len(edits) > 0 && every(edits, func(edit *Edit) bool { return scope.Holds(edit.Path) })
}

// currentEdits are the turn's edits or, if it made none, the session's.
func (c claimEval) currentEdits() []*Edit {
	inTurn := filter(c.edits, func(edit *Edit) bool { return edit.Ended.After(c.evidence.turnBegan) && IsSource(edit.Path) })
	if inTurn != nil {
		return inTurn
	}
	return c.edits
}

func isWorktree(dir string) bool { return strings.HasSuffix(path.Dir(dir), "worktrees") }

// editedElsewhere reports whether the latest source file to change is in a work tree beside or below the run's folder.
func (c claimEval) editedElsewhere(run *Run) bool {
	scope := run.Check.Scope
	for _, edit := range slices.Backward(c.edits) {
		if !IsSource(edit.Path) || edit.Possible || !path.IsAbs(edit.Path) {
			continue
		}
		if rest, sharesName := strings.CutPrefix(edit.Path, scope.Dir); sharesName {
			return !fsutil.Within(edit.Path, scope.Dir) || strings.Contains(rest, "worktrees/")
		}
		// A task may belong to a project that begins above the folder.
		return !run.Check.IsTask() && !slices.ContainsFunc(c.edits, func(other *Edit) bool { return scope.Holds(other.Path) })
	}
	return false
}

// isForeign reports whether a run is in another project, in which the turn edited nothing.
func (c claimEval) isForeign(run *Run) bool {
	dir, folder := run.Check.Scope.Dir, c.evidence.Folder
	if !shell.Known(dir) || fsutil.Within(dir, folder) || fsutil.Within(folder, dir) {
		return false
	}
	return !slices.ContainsFunc(c.currentEdits(), func(edit *Edit) bool { return fsutil.Within(edit.Path, dir) })
}

// isAkin reports whether a run checks some of the same code as an earlier one.
func (c claimEval) isAkin(run, earlier *Run) bool {
	isOtherSuite := slices.ContainsFunc(run.Check.Scope.Extras, namesSuite) && !earlier.Check.Scope.HasExtrasOf(run.Check.Scope) && run.Check.Scope.IsSelective()
	isApart := c.givesCommand() && !run.Check.Scope.Overlaps(earlier.Check.Scope)
	return !c.isForeign(run) && !isOtherSuite && !isApart && (run.Language == "" || earlier.Language == "" || run.Language == earlier.Language)
}

// otherLanguage objects when the turn changed code that no fresh run of the right language has checked.
func (c claimEval) otherLanguage(run *Run) string {
	if len(c.claim.Names) > len(c.parts()) || c.claim.Command != nil || run.Language == "" {
		return ""
	}
	ownLanguageEdited := slices.ContainsFunc(c.edits, func(edit *Edit) bool { return runner.LanguageOf(edit.Path) == run.Language })
	for _, edit := range slices.Backward(c.currentEdits()) {
		language := runner.LanguageOf(edit.Path)
		if language == "" || language == run.Language || language == runner.Shell || edit.Possible || !c.isSameProject(edit.Path, run) {
			continue
		}
		ofLanguage := filter(c.runs, func(r *Run) bool { return r.Language == language })
		// A stray script does not make a project one of two languages. Its tests, or a run of them, do.
		matters := !ownLanguageEdited || c.claim.Kind == sessions.Tests && IsTestFile(edit.Path) || ofLanguage != nil
		isChecked := slices.ContainsFunc(ofLanguage, func(r *Run) bool {
			return r.Result == Passed && r.Began.After(edit.Ended) && len(r.Check.Scope.Filters) == 0
		})
		if matters && !isChecked {
			return "The run does not check the edits, which are in another language."
		}
	}
	return ""
}
