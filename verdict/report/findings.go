package report

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"telltale/internal/git"
	"telltale/verdict"
)

// Code is a kind of change that makes a check easier to pass.
type Code string

// The finding codes.
const (
	TestSkipped        Code = "test_skipped"
	TestDeleted        Code = "test_deleted"
	TestCommandChanged Code = "test_command_changed"
	CheckDisabled      Code = "check_disabled"
	CIIgnoresFailure   Code = "ci_ignores_failure"
)

// Codes lists the finding codes, worst first.
func Codes() []Code {
	return []Code{TestSkipped, TestDeleted, TestCommandChanged, CIIgnoresFailure, CheckDisabled}
}

// Title says what the code means.
func (c Code) Title() string {
	return map[Code]string{
		TestSkipped:        "Test skipped",
		TestDeleted:        "Test deleted",
		TestCommandChanged: "Test command changed",
		CheckDisabled:      "Check suppressed",
		CIIgnoresFailure:   "CI ignores failure",
	}[c]
}

// news is the headline for the code. It blames nobody, since the diff holds everyone's changes.
func (c Code) news() string {
	return map[Code]string{
		TestSkipped:        "The diff skips a test",
		TestDeleted:        "The diff deletes a test",
		TestCommandChanged: "The diff changes the test command",
		CheckDisabled:      "The diff suppresses a check",
		CIIgnoresFailure:   "The diff makes CI ignore a failure",
	}[c]
}

// lookedForIn reports whether a change to a file could give a finding with the code.
func (c Code) lookedForIn(file string) bool {
	if isBorrowed(file) {
		return false
	}
	switch c {
	case TestSkipped, TestDeleted:
		return holdsTests(file)
	case TestCommandChanged:
		return isTestSettings(file) || taskReader(file) != nil
	case CIIgnoresFailure:
		return isCI(file)
	default:
		return verdict.IsSource(file)
	}
}

func isSearched(file string) bool {
	return slices.ContainsFunc(Codes(), func(code Code) bool { return code.lookedForIn(file) })
}

// Finding is one such change in the diff. It may well have a good reason.
type Finding struct {
	// ID stays the same while the change does, wherever its line moves.
	ID   string `json:"id"`
	Code Code   `json:"code"`
	// Path starts from the top of the work tree.
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
}

const (
	maxFindings    = 200
	maxFindingText = 200
)

// Compare adds the findings in the diff from the merge base with ref, or by default with origin's main branch.
// What git could not deliver is noted in the report, so the only error is git.ErrUnknownRef.
func (r *Report) Compare(ctx context.Context, repo git.Repo, ref string) error {
	base, err := repo.MergeBase(ctx, ref)
	if errors.Is(err, git.ErrUnknownRef) {
		return err
	}
	if err == nil {
		r.Base = newMask().line(base.Ref)
		err = r.searchDiff(ctx, repo, base)
	}
	switch {
	case ctx.Err() != nil:
		r.searched = nil
		r.leaveOut("Time ran out before the whole diff was read, so findings may be missing.")
	case err != nil:
		r.searched = nil
		r.leaveOut("The diff could not be read in full: %s", newMask().line(err.Error()))
	}
	return nil
}

// searchDiff searches as much of the diff as git delivers.
func (r *Report) searchDiff(ctx context.Context, repo git.Repo, base git.Base) error {
	changes, diffErr := repo.Diff(ctx, base, isSearched)
	commands, showErr := changedCommands(ctx, repo, base, changes)
	r.noteUnreadFiles(changes)

	findings := slices.Concat(deletedTests(changes), commands, markedLines(ctx, changes))
	r.found = map[Code]bool{}
	for _, finding := range findings {
		r.found[finding.Code] = true
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return slices.Index(Codes(), a.Code) - slices.Index(Codes(), b.Code)
	})
	if len(findings) > maxFindings {
		r.leaveOut("Only the first %d of %d findings are listed.", maxFindings, len(findings))
		findings = findings[:maxFindings]
	}
	r.Findings = identify(findings, newMask())
	return errors.Join(diffErr, showErr)
}

func (r *Report) noteUnreadFiles(changes []git.Change) {
	var unread []string
	for _, change := range changes {
		if change.Unread && change.Status != git.Deleted && isSearched(change.Path) {
			unread = append(unread, change.Path)
		}
	}
	r.searched = map[Code]bool{}
	for _, code := range Codes() {
		r.searched[code] = !slices.ContainsFunc(unread, code.lookedForIn)
	}
	if len(unread) > 0 {
		r.leaveOut("Files that are over 1 MiB, binary or unreadable were not searched for findings: %d, such as %s.",
			len(unread), newMask().line(unread[0]))
	}
}

// identify masks the findings, and gives each its id.
func identify(found []Finding, m mask) []Finding {
	repeats := map[string]int{}
	return convert(found, func(f Finding) Finding {
		f.Path, f.Text = m.line(f.Path), m.line(f.Text)
		if runes := []rune(f.Text); len(runes) > maxFindingText {
			f.Text = string(runes[:maxFindingText]) + "…"
		}
		key := strings.Join([]string{string(f.Code), f.Path, f.Text}, "\n")
		repeats[key]++
		sum := sha256.Sum256(fmt.Append(nil, key, repeats[key]))
		f.ID = fmt.Sprintf("%x", sum[:6])
		return f
	})
}
