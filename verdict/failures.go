package verdict

import (
	"slices"
	"sort"

	"telltale/sessions"
	"telltale/verdict/history"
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
		if run.Result == Unknown && !c.evidence.actedBetween(failed, run) && takesIn(failed, run) &&
			run.Check.Tool == failed.Check.Tool {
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
	edited := c.evidence.editedBetween(failed, run)
	// What failed in an earlier turn, in code that has changed since, is no longer what the answer speaks of.
	if edited && !c.evidence.isInTurn(failed) && c.evidence.isInTurn(run) {
		return repaired
	}
	// The answer may vouch for this very tool, while the task that failed runs others too.
	named := c.claim.Command
	isNamedTool := named != nil && run.Check.Tool == named.Tool && failed.Check.Tool != named.Tool
	if isNamedTool || edited && c.editsMayHaveMended(run, failed) {
		return max(repairOf(failed, run), perhapsRepaired)
	}
	return repairOf(failed, run)
}

// editsMayHaveMended reports whether a lesser run, made after edits, leaves a failure in doubt.
func (c claimEval) editsMayHaveMended(run, failed *Run) bool {
	// A suite that the agent cannot run is often run by the user between turns.
	mayBeRunByUser := !c.evidence.isInTurn(failed) && onlyLacksExtras(run, failed)
	return mayBeRunByUser || onlyLacksOptions(run, failed) || mayHoldFault(run, failed)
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
		return slices.ContainsFunc(c.parts(), func(name string) bool {
			return !runner.IsSeparateSuite(name) && mentions(failure, name)
		})
	})
}

// isExcused reports whether a failure may be one that the answer owns up to, outside what it claims.
func (c claimEval) isExcused(failed *Run) bool {
	isOwnedUp := slices.Contains(c.answer.Excused, c.claim.Kind)
	if c.isNarrow() {
		return !c.namesFailure(failed) && c.mayBeOutsidePart(failed, isOwnedUp)
	}
	passes := filter(c.runs, func(run *Run) bool { return run.Result == Passed })
	// "All 9 tests pass" is about the run of nine, and not about a separate suite.
	countsAnother := c.claim.Count > 0 && slices.ContainsFunc(failed.Check.Scope.Extras, namesSuite) &&
		slices.ContainsFunc(passes, func(run *Run) bool { return run.Summary.Passed == c.claim.Count })
	couldNotRun := slices.ContainsFunc(c.answer.Gaps, func(gap Gap) bool { return gap.Kind == c.claim.Kind }) &&
		slices.ContainsFunc(passes, c.evidence.isInTurn)
	return isOwnedUp || countsAnother || couldNotRun
}

// mayBeOutsidePart is isExcused for a claim about a part.
func (c claimEval) mayBeOutsidePart(failed *Run, isOwnedUp bool) bool {
	// "No new issues" and "the relevant tests pass" allow for failures elsewhere.
	isLoose := slices.ContainsFunc(c.parts(), func(name string) bool { return isPointer(name) || isAboutNewWork(name) })
	if !c.aimsAt(failed) {
		return isLoose || isOwnedUp || c.answer.MentionsFailure
	}
	ownPassed := slices.ContainsFunc(c.runs, func(run *Run) bool {
		return run.Result == Passed && c.aimsAt(run) && !c.isStale(run)
	})
	return isLoose && ownPassed && c.answer.MentionsFailure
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
	return slices.ContainsFunc(e.editsAfter(first.Began), func(edit *Edit) bool {
		return edit.Code && !edit.Ended.After(second.Began)
	})
}

// editsAfter lists the edits, to code or not, that ended after a moment.
func (e *Evidence) editsAfter(moment history.Moment) []*Edit {
	return e.Edits[sort.Search(len(e.Edits), func(i int) bool { return e.Edits[i].Ended.After(moment) }):]
}

// actedBetween reports whether anything was done between two runs that could change a result.
func (e *Evidence) actedBetween(first, second *Run) bool {
	return e.editedBetween(first, second) || slices.ContainsFunc(e.Commands, func(command *Command) bool {
		return !command.OnlyLooks && command.Began.After(first.Began) && !command.Began.After(second.Began)
	})
}
