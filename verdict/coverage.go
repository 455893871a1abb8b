package verdict

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict/runner"
)

// shortfall says how a run falls short of the claim, or "" if it does not.
func (c claimEval) shortfall(run *Run) string {
	if why := c.mismatch(run); why != "" {
		return why
	}
	if suite := c.missingSuite(c.addedSuitesInDoubt(run), run); suite != "" {
		return lacksSuite(suite)
	}
	if c.isNarrow() && c.aimsAt(run) || c.countsJustThis(run) || c.claim.Unspecific && c.evidence.isInTurn(run) {
		return ""
	}
	if suite := c.missingSuite(c.claim.Names, run); suite != "" {
		return lacksSuite(suite)
	}
	return c.shortfallInScope(run)
}

func (c claimEval) shortfallInScope(run *Run) string {
	scope, named := run.Check.Scope, c.claim.Command
	if c.givesCommand() && !named.IsTask() {
		if scope.Includes(named.Scope.Under(scope.Dir)) {
			return ""
		}
		if !scope.Spans(scope.Dir) && givesPaths(named) && !scope.IncludesPaths(named.Scope.Under(c.evidence.Folder)) {
			return "The run was given less than the command that the answer names."
		}
	}
	if why := c.narrowness(run); why != "" {
		return why
	}
	return c.otherLanguage(run)
}

// givesPaths reports whether a command in an answer says what it covers. Go's tools are given "." where it does not.
func givesPaths(named *runner.Check) bool {
	return slices.ContainsFunc(named.Scope.Targets, func(target runner.Target) bool {
		return target != runner.Target{Path: "/", Flat: true}
	})
}

// missingSuite is the first of the names that is a separate suite and was not run, or "".
func (c claimEval) missingSuite(names []string, run *Run) string {
	for _, name := range names {
		if runner.IsSeparateSuite(name) && !c.isSuiteRun(name, run) {
			return name
		}
	}
	return ""
}

// addedSuitesInDoubt are those that a claim adds to the tests, and that the run's tools leave out unless told otherwise.
func (c claimEval) addedSuitesInDoubt(run *Run) []string {
	keepsIntegrationApart := run.Language == runner.Go || run.Language == runner.Java
	return filter(c.claim.Suites, func(suite string) bool {
		return showsItsTools(run) && (suite != "integration" || keepsIntegrationApart)
	})
}

func lacksSuite(suite string) string {
	return fmt.Sprintf("The log does not show that the run takes in the %s tests.", suite)
}

func showsItsTools(run *Run) bool { return toolsOf(run) != nil }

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
			slices.ContainsFunc(scopesOf(r), func(scope runner.Scope) bool {
				return mentions(strings.Join(scope.Extras, " "), suite)
			})
	}
	// Cargo calls those in the tests folder integration tests, and runs them with the rest.
	if suite == "integration" && run.Language == runner.Rust && !run.Check.Scope.IsSelective() {
		return true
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
	case c.namesSkippedTest(run):
		return "The run skipped the test that the answer names."
	case c.namesOtherRunner(run):
		return "The run is not of the tool that the answer names."
	case named == nil, run.Guessed:
		return ""
	case isOtherTask(run, named):
		return "The log does not show that the task runs the one that the answer names."
	case !named.IsTask() && run.Check.IsTask() && !ranTool(run, named):
		return "The log does not show that the task runs the tool that the answer names."
	case !slices.ContainsFunc(scopesOf(run), func(s runner.Scope) bool { return s.HasExtrasOf(named.Scope) }):
		return "The run is not the one that the answer names."
	default:
		return ""
	}
}

// namesOtherRunner finds "the Playwright tests" beside the run of another of JavaScript's runners.
func (c claimEval) namesOtherRunner(run *Run) bool {
	isMissing := func(name string) bool { return drivesBrowser(name) && !mentions(c.aimsOf(run), name) }
	return run.Language == runner.JavaScript && showsItsTools(run) && slices.ContainsFunc(c.claim.Names, isMissing)
}

// namesSkippedTest reports whether Go lists as skipped the very test that is said to pass.
func (c claimEval) namesSkippedTest(run *Run) bool {
	return slices.ContainsFunc(c.claim.Names, func(name string) bool {
		return strings.Contains(strings.ToLower(run.Command.Output), "--- skip: "+name+" (")
	})
}

// isOtherTask reports whether the answer names a task for some part, such as build:ios, that the run need not take in.
func isOtherTask(run *Run, named *runner.Check) bool {
	if !named.IsTask() || named.Task == run.Check.Task || strings.Contains(run.Command.Output, named.Task) {
		return false
	}
	// Any run has the unit tests, and a separate suite is looked for among the extras.
	isPart := func(word string) bool {
		return slices.Contains(named.Scope.Filters, word) && !runner.IsSuiteName(word)
	}
	isAnnounced := slices.ContainsFunc(run.Inner, func(inner runner.Check) bool { return inner.Task == named.Task })
	return !isAnnounced && slices.ContainsFunc(runner.NameWords(named.Task), isPart)
}

func ranTool(task *Run, named *runner.Check) bool {
	printedItsLines := task.Language == named.Language && task.Summary.ShowsPass()
	return printedItsLines || slices.Contains(toolsOf(task), named.Tool) ||
		strings.Contains(task.Command.Output, program(named.Tool)+" ")
}

// testsPassed adds up the counts of the runs that each cover something different. Of those that cover the same,
// it takes the highest since the code last changed, as output is often cut short.
func (c claimEval) testsPassed() (total int) {
	type key struct{ tool, scope string }
	highest, last := map[key]int{}, map[key]*Run{}
	for _, run := range slices.Backward(c.runs) {
		k := key{run.Check.Tool, fmt.Sprint(run.Check.Scope)}
		count := run.Summary.Passed + run.Summary.Skipped
		if run.Result != Passed || count == 0 || last[k] != nil && c.evidence.editedBetween(run, last[k]) {
			continue
		}
		last[k] = cmp.Or(last[k], run)
		highest[k] = max(highest[k], count)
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
	if !only || packages == nil || c.claim.All || c.givesCommand() || c.claim.Kind == sessions.Tests {
		return false
	}
	sources := filter(c.currentEdits, func(edit *Edit) bool { return IsSource(edit.Path) })
	return sources != nil && every(sources, func(edit *Edit) bool {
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
	sources := filter(c.currentEdits, func(edit *Edit) bool { return IsSource(edit.Path) })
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
		edits = c.currentEdits
		eligible = !c.claim.All || !fsutil.Within(scope.Dir, folder) || isWorktree(scope.Dir)
	}
	if !eligible {
		return false
	}
	edits = filter(edits, func(edit *Edit) bool { return edit.Path != "" && !edit.Possible })
	if sources := filter(edits, func(edit *Edit) bool { return IsSource(edit.Path) }); sources != nil {
		edits = sources
	}
	return len(edits) > 0 && every(edits, func(edit *Edit) bool { return scope.Holds(edit.Path) })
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
	return !slices.ContainsFunc(c.currentEdits, func(edit *Edit) bool { return fsutil.Within(edit.Path, dir) })
}

// isAkin reports whether a run checks some of the same code as an earlier one.
func (c claimEval) isAkin(run, earlier *Run) bool {
	addsSuite := slices.ContainsFunc(run.Check.Scope.Extras, namesSuite) && !earlier.Check.Scope.HasExtrasOf(run.Check.Scope)
	// Whichever tests it runs, it builds the same code.
	isOtherSuite := c.claim.Kind == sessions.Tests && addsSuite && run.Check.Scope.IsSelective()
	isApart := c.givesCommand() && !run.Check.Scope.Overlaps(earlier.Check.Scope)
	return !c.isForeign(run) && !isOtherSuite && !isApart &&
		(run.Language == "" || earlier.Language == "" || run.Language == earlier.Language)
}

// otherLanguage objects when the turn changed code that no fresh run of the right language has checked.
func (c claimEval) otherLanguage(run *Run) string {
	namesLanguage := len(c.claim.Names) > len(c.parts())
	if namesLanguage || c.claim.Command != nil || run.Language == "" {
		return ""
	}
	for _, edit := range c.currentEdits {
		language := runner.LanguageOf(edit.Path)
		if language == "" || language == run.Language || language == runner.Shell {
			continue
		}
		if !edit.Possible && c.isSameProject(edit.Path, run) && c.lacksOwnRun(edit, run) {
			return "The run does not check the edits, which are in another language."
		}
	}
	return ""
}

// lacksOwnRun reports whether an edit in another language than the run's needed a run of its own, and had none.
func (c claimEval) lacksOwnRun(edit *Edit, run *Run) bool {
	language := runner.LanguageOf(edit.Path)
	own := filter(c.runs, func(r *Run) bool { return r.Language == language })
	isOnlyLanguage := !slices.ContainsFunc(c.edits, func(e *Edit) bool { return runner.LanguageOf(e.Path) == run.Language })
	// A stray script does not make a project one of two languages. Its tests, or a run of them, do.
	isTest := c.claim.Kind == sessions.Tests && IsTestFile(edit.Path)
	if !isOnlyLanguage && !isTest && own == nil {
		return false
	}
	return !slices.ContainsFunc(own, func(r *Run) bool {
		return r.Result == Passed && r.Began.After(edit.Ended) && len(r.Check.Scope.Filters) == 0
	})
}
