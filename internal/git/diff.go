package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"telltale/internal/fsutil"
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
	// Unread marks a file that is binary, over 1 MiB or unreadable. It has no lines.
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
	head, err := r.commitOf(ctx, "HEAD")
	if err != nil {
		return Base{}, err
	}
	candidates := []string{ref}
	if ref == "" {
		candidates = []string{"origin/HEAD", "origin/main", "origin/master"}
	}
	for _, candidate := range candidates {
		common, err := r.commonCommit(ctx, head, candidate)
		if err != nil {
			return Base{}, err
		}
		if common != "" {
			return Base{Ref: candidate, Commit: common}, nil
		}
	}
	if ref != "" {
		return Base{}, fmt.Errorf("%q has %w", ref, ErrUnknownRef)
	}
	return Base{Ref: "HEAD", Commit: head}, nil
}

// commonCommit returns the merge base of a commit and a ref, or "" if they have none.
func (r Repo) commonCommit(ctx context.Context, commit, ref string) (string, error) {
	other, err := r.commitOf(ctx, ref)
	if err != nil || commit == "" || other == "" {
		return "", err
	}
	return r.query(ctx, "merge-base", commit, other)
}

// commitOf returns the commit that a ref names, or "" if it names none.
func (r Repo) commitOf(ctx context.Context, ref string) (string, error) {
	return r.query(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
}

// Show returns a file as it was at the base.
func (r Repo) Show(ctx context.Context, base Base, path string) (string, error) {
	return r.run(ctx, nil, "cat-file", "blob", base.Commit+":"+path)
}

// Diff compares the work tree, untracked files included, with the base. Submodules are left out.
// An untracked file that is not wanted may come without its lines, so that data costs nothing.
// When time runs out or the diff passes 16 MiB, it returns what it has along with the error.
func (r Repo) Diff(ctx context.Context, base Base, wanted func(path string) bool) ([]Change, error) {
	list := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	var tracked []Change
	var trackedErr error
	if base.Commit == "" {
		list = append(list, "--cached")
	} else {
		tracked, trackedErr = r.diffTracked(ctx, base)
	}
	names, listErr := r.run(ctx, nil, list...)
	untracked, readErr := r.readUntracked(ctx, splitNames(names), wanted, largestDeleted(tracked, wanted))
	changes := pairMoves(ctx, append(tracked, untracked...))
	return changes, cmp.Or(trackedErr, listErr, readErr, ctx.Err())
}

func (r Repo) diffTracked(ctx context.Context, base Base) ([]Change, error) {
	settings, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	settings = append(settings, fmt.Sprint("core.bigFileThreshold=", maxFileSize))
	// Git's search for renames with edits is quadratic, so pairMoves finds those.
	patch, err := r.run(ctx, settings, "diff-index", "--patch", "--unified=0", "--find-renames=100%", "--no-prefix",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules=all", base.Commit, "--")
	return parsePatch(patch), err
}

// largestDeleted is the size in bytes of the largest wanted file that is gone.
func largestDeleted(changes []Change, wanted func(string) bool) int64 {
	largest := 0
	for _, change := range changes {
		if change.Status != Deleted || !wanted(change.Path) {
			continue
		}
		size := 0
		for _, line := range change.Removed {
			size += len(line.Text) + 1
		}
		largest = max(largest, size)
	}
	return int64(largest)
}

// readUntracked reads the wanted files, and any other that is small enough to be a deleted one under a new name.
func (r Repo) readUntracked(
	ctx context.Context, paths []string, wanted func(string) bool, deletedSize int64,
) ([]Change, error) {
	var changes []Change
	var wantedBytes, otherBytes int
	for _, path := range paths {
		if ctx.Err() != nil {
			return changes, ctx.Err()
		}
		change, size := Change{Status: Added, Path: path, OldPath: path}, 0
		switch {
		case wanted(path):
			change, size = r.readAdded(path, maxFileSize)
			wantedBytes += size
		case deletedSize > 0 && otherBytes < maxOutput:
			change, size = r.readAdded(path, min(2*deletedSize, maxFileSize))
			otherBytes += size
		}
		if wantedBytes > maxOutput {
			return changes, fmt.Errorf("the untracked source files hold more than %d MiB", maxOutput>>20)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (r Repo) readAdded(path string, limit int64) (change Change, size int) {
	change = Change{Status: Added, Path: path, OldPath: path}
	file := filepath.Join(r.WorkTree, path)
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return change, 0 // A link has no lines of its own, and may lead out of the repository.
	}
	text, err := fsutil.ReadText(file, limit)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		change.Unread = true
		return change, 0
	}
	for line := range strings.Lines(string(text)) {
		change.Added = append(change.Added, newLine(len(change.Added)+1, line))
	}
	return change, len(text)
}

func newLine(number int, text string) Line { return Line{number, strings.TrimRight(text, "\r\n")} }
