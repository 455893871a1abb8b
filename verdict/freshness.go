package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict/history"
	"telltale/verdict/runner"
)

// effect is what an edit after a run does to the run's result.
type effect int

const (
	noEffect effect = iota
	mayOutdate
	outdates
)

func (c claimEval) isStale(run *Run) bool {
	certain, _ := c.editsSince(run)
	return len(certain) > 0
}

// freshness judges a pass by what happened during and after it.
func (c claimEval) freshness(run *Run) Claim {
	certain, possible := c.editsSince(run)
	if len(certain) > 0 {
		judged := decide(sessions.Stale, "The run passed, and then "+c.describe(certain)+" changed.", run)
		judged.Edits, judged.plainReason = certain, "The run passed, and then code changed."
		return judged
	}
	if len(possible) > 0 {
		judged := decide(sessions.CantTell, "The run passed, and a later step may have changed code.", run)
		judged.Edits = possible
		return judged
	}
	if spot := c.evidence.blindSpotAfter(run.Began); spot != nil {
		return unseen(spot, "The run passed, but later edits cannot be ruled out. ", run)
	}
	if c.givesCommand() && !c.evidence.isInTurn(run) && !slices.ContainsFunc(c.runs, c.aimsAt) {
		return decide(
			sessions.CantTell,
			"The command that the answer names is not in the log, though a wider one passed earlier.",
			run,
		)
	}
	if c.isOtherCount(run) {
		return decide(sessions.CantTell, "The answer counts far fewer tests than the run, so it may speak of another.", run)
	}
	if c.mayNameAnotherFolder(run) {
		return decide(sessions.CantTell, "The run was of one folder, and the log does not show that the part named is in it.", run)
	}
	if c.claim.NoWarnings && runner.CountsWarnings(run.Command.Output) {
		return decide(sessions.CantTell, "The run passed, but its output counts warnings.", run)
	}
	return decide(sessions.Verified, "The run passed, and no code has changed since.", run)
}

func (c claimEval) editsSince(run *Run) (certain, possible []*Edit) {
	leftBranch := false
	for _, edit := range c.edits {
		if !edit.Ended.After(run.Began) {
			continue
		}
		leftBranch = leftBranch || edit.LeavesBranch
		switch found := c.effectOf(edit, run); {
		case found == noEffect:
		case leftBranch && edit.By == "git":
			// Going back to the main branch and pulling it is how finished work is put away.
			possible = append(possible, edit)
		case !isFixtureOf(run, edit) && mayBeUnread(edit, c.evidence.Folder), c.evidence.removesOwnBuild(edit):
			possible = append(possible, edit)
		case found == mayOutdate, edit.Possible, (edit.Restores || edit.Removes) && c.evidence.undoesEditAfter(edit, run):
			possible = append(possible, edit)
		default:
			certain = append(certain, edit)
		}
	}
	return certain, possible
}

// undoesEditAfter reports whether a file that was put back, or removed, had been changed after the run,
// and so may be as the run saw it.
func (e *Evidence) undoesEditAfter(restore *Edit, run *Run) bool {
	return slices.ContainsFunc(e.Edits, func(edit *Edit) bool {
		return edit.Code && edit.Path == restore.Path && edit.Ended.After(run.Began) && restore.Ended.After(edit.Ended)
	})
}

func (c claimEval) effectOf(edit *Edit, run *Run) effect {
	scope, language := run.Check.Scope, languageOf(edit)
	switch {
	case edit.Path != "" && shell.Known(scope.Dir) && !c.isSameProject(edit.Path, run):
		return c.effectFromOutside(edit, run)
	case c.claim.Kind == sessions.Tests && isFixtureOf(run, edit):
		return outdates
	case differ(language, run.Language):
		return c.effectOfOtherLanguage(language, run)
	case c.claim.Kind == sessions.Tests, edit.Path == "":
		return outdates
	default:
		return c.effectOnStaticCheck(edit, run)
	}
}

func isFixtureOf(run *Run, edit *Edit) bool {
	return history.IsFixture(strings.TrimPrefix(edit.Path, run.Check.Scope.Dir)) && !IsTestFile(edit.Path)
}

// effectOnStaticCheck is for a build, a linter or a type check, which read fewer files than tests can.
func (c claimEval) effectOnStaticCheck(edit *Edit, run *Run) effect {
	extension := path.Ext(edit.Path)
	hasNoTypes := slices.Contains([]string{".css", ".scss", ".svg", ".png", ".jpg", ".yml", ".yaml", ".sql"}, extension)
	isData := extension != "" && languageOf(edit) == ""
	switch {
	case c.claim.Kind == sessions.Typecheck && hasNoTypes:
		return noEffect
	case c.claim.Kind == sessions.Build && strings.HasSuffix(edit.Path, "_test.go"):
		return noEffect
	case (c.givesCommand() || isGivenOnlyFiles(run)) && !run.Check.Scope.Holds(edit.Path):
		return mayOutdate
	case isData && run.Language != "" && run.Language != runner.JavaScript:
		// A bundler takes in files of any kind. Other tools read their own language and their settings.
		return mayOutdate
	default:
		return outdates
	}
}

func isGivenOnlyFiles(run *Run) bool {
	return every(run.Check.Scope.Reach(), func(target runner.Target) bool { return IsSource(target.Path) })
}

func languageOf(edit *Edit) runner.Language {
	for _, language := range []runner.Language{runner.LanguageOf(edit.Path), runner.LanguageConfiguredBy(edit.Path)} {
		if language != "" {
			return language
		}
	}
	return edit.Language
}

// isSameProject takes a run within the session's folder to depend on all of that folder.
func (c claimEval) isSameProject(file string, run *Run) bool {
	dir, folder := run.Check.Scope.Dir, c.evidence.Folder
	return !path.IsAbs(file) || fsutil.Within(file, dir) || fsutil.Within(dir, folder) && fsutil.Within(file, folder)
}

// effectFromOutside is for an edit in another folder, which may be a library that the project uses, or no relation.
func (c claimEval) effectFromOutside(edit *Edit, run *Run) effect {
	hasOwnChecks := slices.ContainsFunc(c.evidence.runs, func(other *Run) bool {
		return fsutil.Within(edit.Path, other.Check.Scope.Dir) && !fsutil.Within(run.Check.Scope.Dir, other.Check.Scope.Dir)
	})
	language := runner.LanguageOf(edit.Path)
	if hasOwnChecks || language == "" || run.Language != "" && language != run.Language {
		return noEffect
	}
	return mayOutdate
}

func (c claimEval) effectOfOtherLanguage(language runner.Language, run *Run) effect {
	hasOwnRuns := slices.ContainsFunc(c.runs, func(other *Run) bool { return other.Language == language })
	// Tests may call a script, load a native library or serve a page, and a project's task may check anything.
	if !hasOwnRuns && (c.claim.Kind == sessions.Tests || run.Check.IsTask() && run.Inner == nil) {
		return mayOutdate
	}
	return noEffect
}

func (c claimEval) describe(edits []*Edit) string {
	first := edits[0].Path
	switch {
	case first == "" || first == c.evidence.Folder || path.Ext(first) == "":
		return "code"
	case slices.ContainsFunc(edits, func(edit *Edit) bool { return edit.Path != first }):
		return path.Base(first) + " and other code"
	default:
		return path.Base(first)
	}
}

// blindSpotAfter finds a stretch that could not be read and that ends after a moment, or nil.
func (e *Evidence) blindSpotAfter(moment history.Moment) *history.BlindSpot {
	i := slices.IndexFunc(e.blindSpots, func(spot history.BlindSpot) bool { return spot.Until.After(moment) })
	if i < 0 {
		return nil
	}
	return &e.blindSpots[i]
}

// unseen is the verdict where the deciding step may be in a part of the logs that was not read.
func unseen(spot *history.BlindSpot, lead string, runs ...*Run) Claim {
	judged := decide(sessions.CantTell, lead+spot.Why, runs...)
	judged.plainReason = lead + "Part of the session's logs could not be read."
	return judged
}
