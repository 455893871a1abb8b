package report

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"telltale/internal/git"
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

// Codes lists the finding codes.
func Codes() []Code {
	return []Code{TestSkipped, TestDeleted, TestCommandChanged, CheckDisabled, CIIgnoresFailure}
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
	m := newMask()
	base, err := repo.MergeBase(ctx, ref)
	if errors.Is(err, git.ErrUnknownRef) {
		return err
	}
	var found []Finding
	if err == nil {
		r.Base = m.line(base.Ref)
		changes, diffErr := repo.Diff(ctx, base)
		commands, showErr := changedCommands(ctx, repo, base, changes)
		found, err = slices.Concat(deletedTests(changes), commands, markedLines(ctx, changes)), errors.Join(diffErr, showErr)
		if unread := unreadSources(changes); unread > 0 {
			r.Unread = append(r.Unread, fmt.Sprintf("Some changed source files are too large to search for findings (%d).", unread))
		}
	}
	switch {
	case ctx.Err() != nil:
		r.Unread = append(r.Unread, "Time ran out before the whole diff was read, so findings may be missing.")
	case err != nil:
		r.Unread = append(r.Unread, "The diff could not be read in full: "+m.line(err.Error()))
	}
	if len(found) > maxFindings {
		r.Unread = append(r.Unread, fmt.Sprintf("Only the first %d of %d findings are listed.", maxFindings, len(found)))
	}
	r.Findings = identify(found[:min(len(found), maxFindings)], m)
	return nil
}

// CompareMeanwhile starts Compare before there is a report, so that git runs while the log is read.
func CompareMeanwhile(ctx context.Context, repo git.Repo, ref string) (addTo func(*Report) error) {
	var part Report
	done := make(chan error, 1)
	go func() { done <- part.Compare(ctx, repo, ref) }()
	return func(r *Report) error {
		err := <-done
		r.Base, r.Findings, r.Unread = part.Base, part.Findings, append(r.Unread, part.Unread...)
		return err
	}
}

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
