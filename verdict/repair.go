package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/verdict/runner"
)

// This file compares two runs, to see whether a pass of the later would make a failure of the earlier good.

// repairOf says how far a pass of run would make good an earlier failure.
func repairOf(failed, run *Run) repair {
	isSameTool := isSameCheck(run.Check, failed.Check)
	isSameFolder := run.Check.Scope.Dir == failed.Check.Scope.Dir
	switch {
	case isSameTool && isSameFolder && run.Check.Scope.Includes(failed.Check.Scope):
		return repaired
	case run.Guessed:
		return perhapsRepaired
	case differ(run.Language, failed.Language), areOtherLinters(run, failed):
		return unrepaired
	case passedWhatFailed(run, failed), isSameFolder && isTaskSpeltOut(run, failed):
		return repaired
	case !takesIn(run, failed):
		return repairByNarrower(failed, run)
	case areRivalTools(run, failed), mayBeLessThanTask(run, failed):
		return perhapsRepaired
	case !run.Check.IsTask() && isSameTool, isSameFolder, sharesTool(run, failed):
		return repaired
	default:
		return perhapsRepaired // A project's task need not run those of its subfolders.
	}
}

// isSameCheck takes `npm test` and `pnpm test` for the same.
func isSameCheck(a, b runner.Check) bool { return a.Tool == b.Tool || a.IsTask() && a.Task == b.Task }

// differ reports whether two languages are both known, and not the same.
func differ(a, b runner.Language) bool { return a != "" && b != "" && a != b }

// areOtherLinters reports whether a run is of another linter than the one that failed, for which it does not answer.
func areOtherLinters(run, failed *Run) bool {
	return failed.Kinds[0] == sessions.Lint && run.Check.Tool != failed.Check.Tool && !run.Check.IsTask() && !failed.Check.IsTask()
}

// areRivalTools reports whether two runs are of different tools for one job, such as mypy and Pyright, which need not agree.
// JavaScript's runners each have their own tests. In other languages, any of them runs the same ones.
func areRivalTools(run, failed *Run) bool {
	kind := failed.Kinds[0]
	if !showsItsTools(run) || !showsItsTools(failed) || run.Kinds[0] != kind {
		return false
	}
	return !haveCommonTool(run, failed) && (kind == sessions.Lint || kind == sessions.Typecheck || failed.Language == runner.JavaScript)
}

// mayBeLessThanTask reports whether a tool was run by itself after a task failed that is not known to run it.
// For tests that is enough, since a project has one set of them. Its build and lint have many steps.
func mayBeLessThanTask(run, failed *Run) bool {
	isOwnLinter := run.Summary.ShowsPass() && failed.Summary.ShowsFailure() && run.Language == failed.Language
	hasSteps := failed.Kinds[0] == sessions.Lint || failed.Kinds[0] == sessions.Build
	return hasSteps && failed.Check.IsTask() && !run.Check.IsTask() && !sharesTool(run, failed) && !isOwnLinter
}

// isTaskSpeltOut reports whether a tool was given just the files that a failed task had been.
func isTaskSpeltOut(run, failed *Run) bool {
	files := failed.Check.Scope.Filters
	return failed.Check.IsTask() && !run.Check.IsTask() && files != nil && run.Check.Scope.Filters == nil &&
		every(files, func(file string) bool { return IsSource(file) && strings.Contains(run.Text, file) })
}

// scopesOf gives a run's own scope, and those of the commands that it announced.
func scopesOf(run *Run) []runner.Scope {
	scopes := []runner.Scope{run.Check.Scope}
	for _, inner := range run.Inner {
		if !inner.IsTask() {
			scopes = append(scopes, inner.Scope)
		}
	}
	return scopes
}

// takesIn reports whether a run does all that an earlier one did, by their arguments.
func takesIn(run, failed *Run) bool {
	return slices.ContainsFunc(scopesOf(run), func(ours runner.Scope) bool {
		return slices.ContainsFunc(scopesOf(failed), ours.Includes)
	})
}

func sharesTool(run, failed *Run) bool {
	return haveCommonTool(run, failed) && (!run.Check.IsTask() || run.Inner != nil)
}

func haveCommonTool(a, b *Run) bool {
	others := toolsOf(b)
	return slices.ContainsFunc(toolsOf(a), func(tool string) bool { return slices.Contains(others, tool) })
}

func toolsOf(run *Run) (tools []string) {
	for _, check := range append([]runner.Check{run.Check}, run.Inner...) {
		if !check.IsTask() {
			tools = append(tools, check.Tool)
		}
	}
	return tools
}

// passedWhatFailed reports whether a run, however narrow, took in everything that an earlier one named as failing.
func passedWhatFailed(run, failed *Run) bool {
	scope := run.Check.Scope
	places, names := failed.Summary.FailedPlaces, failed.Summary.FailedTests
	hasExtras := slices.ContainsFunc(scopesOf(run), func(s runner.Scope) bool { return s.HasExtrasOf(failed.Check.Scope) })
	// Go lists the packages that passed, and leaves out one whose build tag is missing.
	listsThem := places != nil && every(places, func(place string) bool {
		return slices.Contains(run.Summary.PassedPlaces, place)
	})
	taskListsThem := listsThem && run.Check.IsTask()
	if !hasExtras && !taskListsThem || len(scope.Exclusions()) > 0 {
		return false
	}
	byName := len(scope.NameFilters())
	switch {
	case byName > 0:
		return names != nil && every(names, scope.Selects) && every(places, scope.MayHold)
	case listsThem:
		return !slices.Contains(scope.Filters, "-short")
	default:
		return len(scope.Filters) == 0 && scope.Targets != nil && places != nil && every(places, scope.MayHold) &&
			scope.IsSelective()
	}
}

// repairByNarrower is for a run that does less than the failed one, or something else.
func repairByNarrower(failed, run *Run) repair {
	ours, theirs := run.Check.Scope, failed.Check.Scope
	places, names := failed.Summary.FailedPlaces, failed.Summary.FailedTests
	isApart := func(a runner.Scope) bool {
		return slices.ContainsFunc(scopesOf(failed), func(b runner.Scope) bool { return !a.Overlaps(b) })
	}
	isSameProject := fsutil.Within(ours.Dir, theirs.Dir) || fsutil.Within(theirs.Dir, ours.Dir)
	switch {
	case !isSameProject, slices.ContainsFunc(scopesOf(run), isApart) && failed.Summary.ShowsFailure():
		return unrepaired
	case !ours.HasExtrasOf(theirs) && !run.Check.Vague:
		return unrepaired
	case !every(places, ours.MayHold), !every(names, ours.Selects), len(ours.Exclusions()) > len(theirs.Exclusions()):
		return unrepaired
	case failed.Kinds[0] != sessions.Tests && failed.Summary.ShowsFailure() && places == nil, isOnlyNewIssues(ours):
		return unrepaired
	case failed.Kinds[0] != sessions.Tests && !holdsAllByName(run, failed):
		return unrepaired
	default:
		return perhapsRepaired
	}
}

func isOnlyNewIssues(scope runner.Scope) bool {
	return slices.ContainsFunc(scope.Filters, func(filter string) bool { return strings.HasPrefix(filter, "--new") })
}

// holdsAllByName reports whether the files that a task was handed include those that failed.
func holdsAllByName(run, failed *Run) bool {
	return !run.Check.IsTask() || every(failed.Summary.FailedPlaces, func(place string) bool {
		return strings.Contains(run.Text, path.Base(place))
	})
}

// onlyLacksOptions reports whether a run differs from a failed one just by an option such as -race.
func onlyLacksOptions(run, failed *Run) bool {
	return !slices.ContainsFunc(failed.Check.Scope.Extras, namesSuite) && onlyLacksExtras(run, failed)
}

// onlyLacksExtras also allows for a separate suite that the failed run switched on.
func onlyLacksExtras(run, failed *Run) bool {
	plain := failed.Check.Scope
	plain.Extras = nil
	return run.Check.Scope.Includes(plain) && (run.Language == failed.Language || run.Language == "")
}

// mayHoldFault reports whether a linter or compiler was run on a few files after a failure that does not say where it was.
func mayHoldFault(run, failed *Run) bool {
	return failed.Kinds[0] != sessions.Tests && failed.Summary.FailedPlaces == nil && run.Language == failed.Language &&
		(run.Check.Tool == failed.Check.Tool || run.Check.IsTask() || failed.Check.IsTask()) && !isOnlyNewIssues(run.Check.Scope)
}

func namesSuite(extra string) bool {
	return extra != "-race" && slices.ContainsFunc(runner.NameWords(extra), runner.IsSeparateSuite)
}
