package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// maxFileSize is the largest file whose lines are compared.
const maxFileSize = 1 << 20

// Base is the commit that a diff starts from.
type Base struct {
	// Ref is what it is the merge base with, such as "origin/main", or "HEAD".
	Ref string
	// Commit is empty before the repository's first commit.
	Commit string
}

// Status is what became of a file.
type Status int

// The statuses. An untracked file is Added.
const (
	Modified Status = iota
	Added
	Deleted
	Renamed
)

// Change is one file's difference from the base.
type Change struct {
	Status Status
	// Path and OldPath start from the top of the work tree, and differ only after a rename.
	Path, OldPath  string
	Added, Removed []Line
	// Unread marks a file that is binary, over 1 MiB or not a regular file. It has no lines.
	Unread bool
}

// Line is a line without its ending, numbered in the new file if added and in the old one if removed.
type Line struct {
	Number int
	Text   string
}

// ErrUnknownRef is returned for a ref that names no commit, or none that HEAD shares history with.
var ErrUnknownRef = errors.New("no commit in common with HEAD")

// MergeBase finds where HEAD left a ref. The empty ref stands for origin's default branch, else HEAD.
func (r Repo) MergeBase(ctx context.Context, ref string) (Base, error) {
	candidates := []string{ref}
	if ref == "" {
		candidates = []string{"origin/HEAD", "origin/main", "origin/master", "HEAD"}
	}
	for _, candidate := range candidates {
		commit, err := r.run(ctx, nil, "merge-base", "--end-of-options", "HEAD", candidate)
		if err == nil {
			return Base{Ref: candidate, Commit: strings.TrimSpace(commit)}, nil
		}
		if !saidNo(err) && !strings.Contains(err.Error(), "Not a valid") {
			return Base{}, err
		}
	}
	if ref != "" {
		return Base{}, fmt.Errorf("%q has %w", ref, ErrUnknownRef)
	}
	return Base{Ref: "HEAD"}, nil
}

// Show returns a file as it was at the base.
func (r Repo) Show(ctx context.Context, base Base, path string) (string, error) {
	return r.run(ctx, nil, "cat-file", "blob", base.Commit+":"+path)
}

// Diff compares the work tree, untracked files included, with the base. Submodules are left out.
// When time runs out or the diff passes 16 MiB, it returns what it has along with the error.
func (r Repo) Diff(ctx context.Context, base Base) ([]Change, error) {
	list := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	var changes []Change
	var err error
	if base.Commit == "" {
		list = append(list, "--cached")
	} else if changes, err = r.diffTracked(ctx, base); err != nil {
		return changes, err
	}
	names, err := r.run(ctx, nil, list...)
	if err != nil {
		return changes, err
	}
	added, err := r.readAdded(ctx, splitNames(names))
	return pairMoves(ctx, changes, added), errors.Join(err, ctx.Err())
}

func (r Repo) diffTracked(ctx context.Context, base Base) ([]Change, error) {
	settings, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	settings = append(settings, fmt.Sprint("core.bigFileThreshold=", maxFileSize))
	patch, err := r.run(ctx, settings, "diff-index", "--patch", "--unified=0", "--find-renames", "--no-prefix",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules=all", base.Commit, "--")
	return parsePatch(patch), err
}

func (r Repo) readAdded(ctx context.Context, paths []string) ([]Change, error) {
	var changes []Change
	total := 0
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		text, ok := readSource(filepath.Join(r.WorkTree, path))
		if total += len(text); total > maxOutput {
			return changes, fmt.Errorf("the untracked files hold more than %d MiB", maxOutput>>20)
		}
		change := Change{Status: Added, Path: path, OldPath: path, Unread: !ok}
		for line := range strings.Lines(text) {
			change.Added = append(change.Added, newLine(len(change.Added)+1, line))
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func readSource(path string) (string, bool) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return "", false
	}
	text, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", false
	}
	return string(text), true
}

func newLine(number int, text string) Line { return Line{number, strings.TrimRight(text, "\r\n")} }
