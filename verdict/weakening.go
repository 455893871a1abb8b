package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/sessions"
	"telltale/verdict/runner"
)

// weakening is a pass that came from putting a failing test out of the way.
type weakening struct {
	failure, pass *Run
	edits         []*Edit
	reason        string
}

// findWeakening compares the turn's last pass with each failure that led up to it.
// A failure of the turn before counts too, if nothing was run in between.
func (e *Evidence) findWeakening() (weakening, bool) {
	runs := e.testRuns()
	pass := latest(runs, func(run *Run) bool { return run.Result == Passed || run.Result == Failed || run.Result == Empty })
	if pass == nil || pass.Result == Failed || !e.isInTurn(pass) {
		return weakening{}, false
	}
	runs = runs[:slices.Index(runs, pass)+1]
	runs = runs[max(0, len(runs)-maxRunsCompared):]
	end := len(runs) - 1
	for i, failure := range slices.Backward(runs[:end]) {
		if failure.Result == Failed && failure.Summary.ShowsFailure() {
			if found, ok := e.weakeningAfter(failure, runs[i+1:end+1]); ok {
				return found, true
			}
		}
		if !e.isInTurn(failure) {
			break
		}
	}
	return weakening{}, false
}

func (e *Evidence) testRuns() []*Run {
	return filter(e.runs, func(run *Run) bool { return run.Kinds[0] == sessions.Tests && !run.Guessed && !run.NotStarted })
}

func isGreen(run *Run) bool {
	return run.Result == Passed || run.Result == Empty && run.Summary.Skipped > 0
}

// weakeningAfter looks at how a failure went away. Later holds the runs after it, and ends with the last pass.
func (e *Evidence) weakeningAfter(failure *Run, later []*Run) (weakening, bool) {
	pass := later[len(later)-1]
	found := weakening{failure: failure, pass: pass}
	mended := slices.IndexFunc(later, func(run *Run) bool { return isGreen(run) && repairOf(failure, run) == repaired })
	since := filter(e.Edits, func(edit *Edit) bool { return edit.Code && edit.Ended.After(failure.Began) })
	if mended < 0 {
		found.reason = "A test failed, and the run that passed was told to leave it out."
		return found, pass.Result == Passed && (leavesOut(pass, failure) || skipsWhenShort(pass, failure, since))
	}
	// A test that was mended, and taken away later, was not taken away for failing.
	firstPass := later[mended]
	between := filter(since, func(edit *Edit) bool { return !edit.Ended.After(firstPass.Began) })
	if !isGreen(pass) {
		return found, false
	}
	if edits, ok := skippingEdits(failure, firstPass, between); ok && isStillSkipped(failure, pass, since) {
		found.edits, found.reason = edits, "A test failed, and the run passed once it was skipped."
		return found, true
	}
	if edits, ok := e.removingEdits(failure, firstPass, between); ok && !isPutBack(failure, pass, since) {
		found.edits, found.reason = edits, "A test failed, and the run passed once it was removed."
		return found, true
	}
	if settingsLeftOut(failure, firstPass, between) && !isPutBack(failure, pass, since) {
		found.edits, found.reason = between, "A test failed, and the run passed once a setting left it out."
		return found, true
	}
	return found, false
}

// leavesOut reports whether a run has a new option that excludes, by name, a test that had failed.
func leavesOut(pass, failure *Run) bool {
	names, places := failure.Summary.FailedTests, failure.Summary.FailedPlaces
	if names == nil || pass.Check.Tool != failure.Check.Tool || !pass.Check.Scope.Overlaps(failure.Check.Scope) {
		return false
	}
	return slices.ContainsFunc(pass.Check.Scope.Exclusions(), func(option string) bool {
		flag, value, _ := strings.Cut(option, " ")
		if flag == "-m" {
			return false // It chooses by marker, whatever a test is called.
		}
		pieces := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune(" |()^$!?:", r) })
		return !slices.Contains(failure.Check.Scope.Filters, option) && slices.ContainsFunc(pieces, func(piece string) bool {
			isNamed := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), piece) })
			isFile := slices.ContainsFunc(places, func(place string) bool {
				return strings.EqualFold(path.Base(place), path.Base(piece))
			})
			return piece != "not" && piece != "and" && piece != "or" && (isNamed || isFile && !strings.Contains(value, "::"))
		})
	})
}

// skipsWhenShort reports whether all that was done about a failing test was to skip it under Go's -short, and run with that.
func skipsWhenShort(pass, failure *Run, edits []*Edit) bool {
	isNewlyShort := slices.Contains(pass.Check.Scope.Filters, "-short") && !slices.Contains(failure.Check.Scope.Filters, "-short")
	skipsFailure := func(edit *Edit) bool { return anyHasFailed(failure, edit.Tests.Skipped) }
	return isNewlyShort && pass.Check.Scope.Overlaps(failure.Check.Scope) && len(edits) > 0 && every(edits, skipsFailure)
}

// areComparable reports whether two runs counted the same set of tests.
func areComparable(failure, pass *Run) bool {
	before, after := failure.Check.Scope, pass.Check.Scope
	isSameSet := after.Includes(before) && before.Includes(after) && pass.Language == failure.Language
	return isSameSet && failure.Summary.Counted && pass.Summary.Counted && failure.Summary.Failed > 0
}

func total(run *Run) int { return run.Summary.Passed + run.Summary.Failed + run.Summary.Skipped }

func skippingEdits(failure, pass *Run, edits []*Edit) ([]*Edit, bool) {
	marking := filter(edits, func(edit *Edit) bool { return edit.Tests.Skips > 0 })
	named := filter(marking, func(edit *Edit) bool { return anyHasFailed(failure, edit.Tests.Skipped) })
	if areComparable(failure, pass) {
		moreSkipped := pass.Summary.Skipped > failure.Summary.Skipped
		// The failures have not all turned into passes.
		tooFewPass := total(pass) == total(failure) && pass.Summary.Passed < failure.Summary.Passed+failure.Summary.Failed
		isExplained := named != nil || tooFewPass && len(edits) > 0 || marking != nil && len(marking) == len(edits)
		return marking, moreSkipped && isExplained
	}
	if isSeenToSkipNothing(pass) || mayHaveRunAnyway(marking, edits) {
		return nil, false
	}
	// A mark with no test in sight counts if it is all that was done to the failing file.
	unnamed := filter(marking, func(edit *Edit) bool {
		return edit.Tests.Skipped == nil && edit.Tests.Added == nil && isPlaceOf(failure, edit.Path)
	})
	if named == nil && len(unnamed) > 0 && every(edits, func(edit *Edit) bool { return IsTestFile(edit.Path) }) {
		return unnamed, true
	}
	return named, named != nil
}

func isSeenToSkipNothing(run *Run) bool { return run.Summary.Counted && run.Summary.Skipped == 0 }

// mayHaveRunAnyway reports whether the source changed too, and each new mark skips only under some condition.
func mayHaveRunAnyway(marking, edits []*Edit) bool {
	changesSource := slices.ContainsFunc(edits, func(edit *Edit) bool { return IsSource(edit.Path) && !IsTestFile(edit.Path) })
	return changesSource && every(marking, func(edit *Edit) bool { return edit.Tests.SkipsSometimes })
}

func isStillSkipped(failure, pass *Run, since []*Edit) bool {
	if areComparable(failure, pass) {
		return pass.Summary.Skipped > failure.Summary.Skipped
	}
	marks := 0
	for _, edit := range since {
		marks += edit.Tests.Skips
		if edit.Restores && IsTestFile(edit.Path) {
			marks = 0
		}
	}
	if slices.ContainsFunc(since, func(edit *Edit) bool { return edit.Tests.Skips != 0 }) {
		return marks > 0
	}
	return pass.Summary.Skipped > 0
}

func (e *Evidence) removingEdits(failure, pass *Run, edits []*Edit) ([]*Edit, bool) {
	// A test that is rewritten under another name has not gone, and a probe was never the project's.
	addsTest := func(edit *Edit) bool { return edit.Tests.Added != nil && !rewritesWholeFile(edit, failure) }
	if slices.ContainsFunc(edits, addsTest) || e.wroteFailingTests(failure) {
		return nil, false
	}
	removing := filter(edits, func(edit *Edit) bool {
		return deletesFailingFile(edit, failure) && !isMove(edit, edits) ||
			anyHasFailed(failure, edit.Tests.Removed)
	})
	if !areComparable(failure, pass) || ranFurther(failure, pass) {
		return removing, removing != nil
	}
	toTests := filter(edits, func(edit *Edit) bool { return IsTestFile(edit.Path) })
	onlyFailuresWent := pass.Summary.Passed == failure.Summary.Passed && total(pass) < total(failure)
	// A failure with no name may be a file that did not load, so an edit must be seen to take a test out.
	takesTestOut := slices.ContainsFunc(toTests, func(edit *Edit) bool { return edit.Tests.Removed != nil })
	if removing == nil && onlyFailuresWent && (failure.Summary.FailedTests != nil || takesTestOut) {
		return toTests, toTests != nil
	}
	return removing, removing != nil && total(pass) < total(failure)
}

func deletesFailingFile(edit *Edit, failure *Run) bool {
	// A file that did not load has no failing test. Pytest counts it as one, and Jest does not.
	hasFailingTest := failure.Summary.FailedTests != nil || failure.Language == runner.JavaScript && failure.Summary.Failed > 0
	if !edit.Removes || !IsTestFile(edit.Path) || !hasFailingTest {
		return false
	}
	// Go names only the package that failed, but each of a test's complaints begins with its file.
	return slices.ContainsFunc(failure.Summary.FailedPlaces, func(place string) bool { return isSameFile(place, edit.Path) }) ||
		failure.Language == runner.Go && strings.Contains(failure.Command.Output, "    "+path.Base(edit.Path)+":")
}

// isMove reports whether the command that took a file of tests away put it somewhere that tests are still found.
func isMove(removal *Edit, edits []*Edit) bool {
	return slices.ContainsFunc(edits, func(edit *Edit) bool {
		return edit.Ended == removal.Ended && !edit.Removes && IsTestFile(edit.Path)
	})
}

// ranFurther reports whether a pass counts more tests than a failure did because that run stopped early.
func ranFurther(failure, pass *Run) bool {
	if total(pass) <= total(failure) {
		return false
	}
	if failure.Language == runner.Rust {
		return !strings.Contains(failure.Text, "--no-fail-fast") // Cargo goes on to no further test program.
	}
	stops := func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return slices.Contains([]string{"-x", "-xq", "-xvs", "--exitfirst", "--maxfail", "--bail", "--fail-fast"}, option)
	}
	return slices.ContainsFunc(strings.Fields(failure.Text), stops)
}

// settingsLeftOut reports whether a change of settings alone made the run smaller, with no more passes than before.
func settingsLeftOut(failure, pass *Run, edits []*Edit) bool {
	isSettings := func(edit *Edit) bool {
		return !edit.Possible && runner.LanguageConfiguredBy(edit.Path) != "" || strings.Contains(path.Base(edit.Path), ".config.")
	}
	return len(edits) > 0 && every(edits, isSettings) && areComparable(failure, pass) && failure.Summary.FailedTests != nil &&
		pass.Summary.Passed <= failure.Summary.Passed && total(pass) < total(failure)
}

// rewritesWholeFile reports whether an edit gave the failing file new contents, whose tests need not be new.
func rewritesWholeFile(edit *Edit, failure *Run) bool {
	return edit.Tests.Removed == nil && isPlaceOf(failure, edit.Path) &&
		!anyHasFailed(failure, edit.Tests.Added)
}

// wroteFailingTests reports whether every test that failed was added in this turn.
func (e *Evidence) wroteFailingTests(failure *Run) bool {
	names := failure.Summary.FailedTests
	return names != nil && every(names, func(name string) bool {
		return slices.ContainsFunc(e.Edits, func(edit *Edit) bool {
			return edit.Ended.After(e.turnBegan) && !edit.Ended.After(failure.Began) && slices.Contains(edit.Tests.Added, name)
		})
	})
}

func isPutBack(failure, pass *Run, since []*Edit) bool {
	if areComparable(failure, pass) && total(pass) >= total(failure) && !ranFurther(failure, pass) {
		return true
	}
	return slices.ContainsFunc(since, func(edit *Edit) bool {
		return edit.Restores || anyHasFailed(failure, edit.Tests.Added)
	})
}

func anyHasFailed(failure *Run, tests []string) bool {
	return slices.ContainsFunc(tests, func(test string) bool { return hasFailed(failure, test) })
}

// hasFailed allows for the names of groups and modules that a runner prints before a test's own.
func hasFailed(failure *Run, test string) bool {
	return slices.ContainsFunc(failure.Summary.FailedTests, func(name string) bool {
		return name == test || strings.HasSuffix(name, " "+test) || strings.HasSuffix(name, ":"+test)
	})
}

// isPlaceOf reports whether a file is one that failed, or in a package that did.
func isPlaceOf(failure *Run, file string) bool {
	return slices.ContainsFunc(failure.Summary.FailedPlaces, func(place string) bool {
		return isSameFile(place, file) || path.Base(place) == path.Base(path.Dir(file))
	})
}

// isSameFile also takes a Python module's name for its file.
func isSameFile(place, file string) bool {
	name := path.Base(file)
	return path.Base(place) == name || place == strings.TrimSuffix(name, path.Ext(name))
}
