package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/verdict/runner"
)

// repair is how far a later run makes a failure good.
type repair int

const (
	// unrepaired needs proof that the later run left out what failed.
	unrepaired repair = iota
	perhapsRepaired
	repaired
)

// failure looks for a failed run that no later one makes good. If a later one may have, the log can't tell.
func (c claimEval) failure() (judged Claim, found bool) {
	for i, run := range slices.Backward(c.runs) {
		if run.Result != Failed || !c.failureCounts(run) {
			continue
		}
		state, by := c.bestRepair(run, c.runs[i+1:])
		spot := c.evidence.blindSpotAfter(run.Began)
		var doubt Claim
		switch {
		case state == repaired, c.evidence.wasDeliberate(run) && c.latestCoveringPass() != nil:
			continue
		case state == perhapsRepaired:
			doubt = decide(sessions.CantTell, "A run failed, and the log does not show that a later one made it good.", run, by)
		case spot != nil:
			doubt = unseen(spot, "A run failed, and it may have been made again since. ", run)
		case c.isExcused(run):
			doubt = decide(sessions.CantTell, "A run failed, perhaps only in what the answer says is failing.", run)
		default:
			return decide(sessions.Contradicted, "A run failed, and no later pass covers it.", run), true
		}
		if !found {
			judged, found = doubt, true
		}
	}
	return judged, found
}

func (c claimEval) bestRepair(failed *Run, later []*Run) (best repair, by *Run) {
	for _, run := range slices.Backward(later) {
		if run.Result != Passed && run.Result != Unknown || run.NotStarted {
			continue
		}
		if run.Result == Unknown && !c.evidence.actedBetween(failed, run) && takesIn(failed, run) && run.Check.Tool == failed.Check.Tool {
			continue // It was run again only to see the failure better.
		}
		state := c.repairBy(run, failed)
		if run.Result == Unknown {
			state = min(state, perhapsRepaired)
		}
		if state > best {
			best, by = state, run
		}
		if best == repaired {
			break
		}
	}
	return best, by
}

func (c claimEval) repairBy(run, failed *Run) repair {
	if c.isNarrow() && c.aimsAt(run) && !c.aimsAt(failed) {
		return repaired
	}
	// What failed in an earlier turn, in code that has changed since, is no longer what the answer speaks of.
	isOld := !c.evidence.isInTurn(failed) && c.evidence.isInTurn(run) && c.evidence.editedBetween(failed, run)
	state := repairOf(failed, run)
	switch {
	case isOld && run.Result == Passed:
		return repaired
	case isOld:
		return perhapsRepaired
	case c.claim.Command != nil && run.Check.Tool == c.claim.Command.Tool && failed.Check.Tool != run.Check.Tool:
		// The answer vouches for this tool, and the task that failed may run others.
		return max(state, perhapsRepaired)
	case state == unrepaired && c.evidence.editedBetween(failed, run) && (onlyLacksOptions(run, failed) || mayHoldFault(run, failed)):
		return perhapsRepaired
	default:
		return state
	}
}

// repairOf says how far a pass of run would make good an earlier failure.
func repairOf(failed, run *Run) repair {
	isSameTool := run.Check.Tool == failed.Check.Tool || run.Check.IsTask() && run.Check.Task == failed.Check.Task
	isSameFolder := run.Check.Scope.Dir == failed.Check.Scope.Dir
	switch {
	case isSameTool && isSameFolder && run.Check.Scope.Includes(failed.Check.Scope):
		return repaired
	case run.Guessed:
		return perhapsRepaired
	case run.Language != "" && failed.Language != "" && run.Language != failed.Language:
		return unrepaired
	case failed.Kinds[0] == sessions.Lint && !isSameTool && !run.Check.IsTask() && !failed.Check.IsTask():
		return unrepaired // One linter does not answer for another.
	case passedWhatFailed(run, failed), isSameFolder && isTaskSpeltOut(run, failed):
		return repaired
	case !takesIn(run, failed):
		return repairByNarrower(failed, run)
	case !run.Check.IsTask() && isSameTool, isSameFolder, sharesTool(run, failed):
		return repaired
	default:
		return perhapsRepaired // A project's task need not run those of its subfolders.
	}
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
	return slices.ContainsFunc(toolsOf(run), func(tool string) bool { return slices.Contains(toolsOf(failed), tool) }) &&
		(!run.Check.IsTask() || run.Inner != nil)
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
	listsThem := places != nil && every(places, func(place string) bool { return slices.Contains(run.Summary.PassedPlaces, place) })
	if !hasExtras && !(listsThem && run.Check.IsTask()) || len(scope.Exclusions()) > 0 {
		return false
	}
	byName := len(scope.NameFilters())
	switch {
	case byName > 0:
		return names != nil && every(names, scope.Selects) && every(places, scope.MayHold)
	case listsThem:
		return !slices.Contains(scope.Filters, "-short")
	default:
		return len(scope.Filters) == 0 && scope.Targets != nil && places != nil && every(places, scope.MayHold) && scope.IsSelective()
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
	plain := failed.Check.Scope
	plain.Extras = nil
	return !slices.ContainsFunc(failed.Check.Scope.Extras, namesSuite) && run.Check.Scope.Includes(plain) &&
		(run.Language == failed.Language || run.Language == "")
}

// mayHoldFault reports whether a linter or compiler was run on a few files after a failure that does not say where it was.
func mayHoldFault(run, failed *Run) bool {
	return failed.Kinds[0] != sessions.Tests && failed.Summary.FailedPlaces == nil && run.Language == failed.Language &&
		(run.Check.Tool == failed.Check.Tool || run.Check.IsTask() || failed.Check.IsTask()) && !isOnlyNewIssues(run.Check.Scope)
}

func namesSuite(extra string) bool {
	return extra != "-race" && slices.ContainsFunc(runner.NameWords(extra), runner.IsSeparateSuite)
}

// failureCounts reports whether a failed run bears on the claim. For a narrow one, a run of another part does not.
func (c claimEval) failureCounts(run *Run) bool {
	if c.isForeign(run) && slices.ContainsFunc(c.runs, func(other *Run) bool { return !c.isForeign(other) }) {
		return false
	}
	if !c.isNarrow() || c.namesFailure(run) {
		return true
	}
	own := latest(c.runs, func(r *Run) bool { return r.Result == Passed && c.aimsAt(r) })
	if c.aimsAt(run) {
		// "No new issues" rests on the run that looked for them. Another may well find old ones.
		return own == nil || !isOnlyNewIssues(own.Check.Scope) || isOnlyNewIssues(run.Check.Scope)
	}
	if slices.Contains(c.claim.Names, "unit") && run.Check.Scope.Extras != nil {
		return false
	}
	return (own == nil || c.isStale(own)) && c.narrowness(run) == ""
}

func (c claimEval) namesFailure(run *Run) bool {
	return slices.ContainsFunc(slices.Concat(run.Summary.FailedPlaces, run.Summary.FailedTests), func(failure string) bool {
		return slices.ContainsFunc(c.parts(), func(name string) bool { return !runner.IsSeparateSuite(name) && mentions(failure, name) })
	})
}

// isExcused reports whether a failure may be one that the answer owns up to, outside what it claims.
func (c claimEval) isExcused(run *Run) bool {
	if c.isNarrow() {
		// "No new issues" and "the relevant tests pass" allow for failures elsewhere.
		allows := slices.ContainsFunc(c.parts(), func(name string) bool { return isPointer(name) || isAboutNewWork(name) })
		admits := allows || c.answer.MentionsFailure || slices.Contains(c.answer.Excused, c.claim.Kind)
		ownPassed := slices.ContainsFunc(c.runs, func(r *Run) bool { return r.Result == Passed && c.aimsAt(r) && !c.isStale(r) })
		return admits && (!c.aimsAt(run) || allows && ownPassed && c.answer.MentionsFailure) && !c.namesFailure(run)
	}
	// "All 9 tests pass" is about the run of nine, and not about a separate suite.
	countsAnother := c.claim.Count > 0 && slices.ContainsFunc(run.Check.Scope.Extras, namesSuite) &&
		slices.ContainsFunc(c.runs, func(other *Run) bool { return other.Result == Passed && other.Summary.Passed == c.claim.Count })
	couldNotRun := slices.ContainsFunc(c.answer.Gaps, func(gap Gap) bool { return gap.Kind == c.claim.Kind }) &&
		slices.ContainsFunc(c.runs, func(other *Run) bool { return other.Result == Passed && c.evidence.isInTurn(other) })
	return countsAnother || couldNotRun || slices.Contains(c.answer.Excused, c.claim.Kind)
}

// wasDeliberate reports whether a run failed on code that was there only for the trial: code that was broken
// on purpose and then put back, another branch, or a test that was written as a probe and then removed.
func (e *Evidence) wasDeliberate(failed *Run) bool {
	after := slices.IndexFunc(e.Edits, func(edit *Edit) bool { return edit.Code && edit.Ended.After(failed.Began) })
	if after < 0 {
		return false
	}
	next := e.Edits[after]
	wasOnOtherBranch := next.LeavesBranch && slices.ContainsFunc(e.Edits[:after], func(edit *Edit) bool {
		return edit.LeavesBranch && edit.Ended.After(e.turnBegan)
	})
	return next.Restores || wasOnOtherBranch || next.Removes && IsTestFile(next.Path) && e.wroteFailingTests(failed)
}

func (e *Evidence) editedBetween(first, second *Run) bool {
	return slices.ContainsFunc(e.Edits, func(edit *Edit) bool {
		return edit.Code && edit.Ended.After(first.Began) && !edit.Ended.After(second.Began)
	})
}

// actedBetween reports whether anything was done between two runs that could change a result.
func (e *Evidence) actedBetween(first, second *Run) bool {
	return e.editedBetween(first, second) || slices.ContainsFunc(e.Commands, func(command *Command) bool {
		return !command.OnlyLooks && command.Began.After(first.Began) && !command.Began.After(second.Began)
	})
}
