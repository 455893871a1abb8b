package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Uncommitted is a path whose content is in no commit.
type Uncommitted struct {
	// Path is absolute. A folder stands for all that it holds.
	Path string
	// Staged is set when the index differs from HEAD, and Unstaged when the file differs from the index.
	Staged, Unstaged bool
	// Hidden is set when git was told not to look at the file, so that a stash would leave it out.
	Hidden             bool
	Untracked, Ignored bool
}

// Listing says which files Status lists besides the tracked ones.
type Listing int

// The listings, each of which includes the one before it.
const (
	TrackedOnly Listing = iota
	WithUntracked
	WithIgnored
)

// TreeState is the state of a part of a work tree.
type TreeState struct {
	Files []Uncommitted
	// Submodules are the folders of those that are checked out. Their files are not listed,
	// because git would look at them under their own configuration.
	Submodules []string
}

// Status lists what is uncommitted under some pathspecs, or with none in the whole work tree.
func (in *Inspector) Status(ctx context.Context, listing Listing, pathspecs ...string) (TreeState, error) {
	if len(pathspecs) == 0 {
		pathspecs = []string{":/"}
	}
	var status TreeState
	var indexErr error
	var reading sync.WaitGroup
	reading.Go(func() { status, indexErr = in.unwatched(ctx, pathspecs) })
	files, err := in.changes(ctx, listing, pathspecs)
	reading.Wait()
	status.Files = append(files, status.Files...)
	return status, errors.Join(err, indexErr)
}

func (in *Inspector) changes(ctx context.Context, listing Listing, pathspecs []string) ([]Uncommitted, error) {
	// With optional locks off, status does not write back the index that it refreshes.
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty"}
	switch listing {
	case TrackedOnly:
		args = append(args, "--untracked-files=no")
	case WithUntracked:
		args = append(args, "--untracked-files=all")
	case WithIgnored:
		args = append(args, "--untracked-files=all", "--ignored=matching")
	}
	output, err := in.ask(ctx, slices.Concat(args, []string{"--"}, pathspecs)...)
	var files []Uncommitted
	for _, entry := range splitNames(output) {
		if len(entry) < len("XY p") {
			return nil, errors.New("git status printed an unknown form")
		}
		file := Uncommitted{Path: filepath.Join(in.WorkTree, entry[3:])}
		switch code := entry[:2]; code {
		case "??":
			file.Untracked = true
		case "!!":
			file.Ignored = true
		default:
			file.Staged, file.Unstaged = code[0] != ' ', code[1] != ' '
		}
		files = append(files, file)
	}
	return files, err
}

// unwatched finds what status does not look at: submodules, and files marked assume-unchanged or skip-worktree.
func (in *Inspector) unwatched(ctx context.Context, pathspecs []string) (TreeState, error) {
	const submoduleMode = "160000"
	output, err := in.ask(ctx, append([]string{"ls-files", "-z", "-v", "--stage", "--full-name", "--"}, pathspecs...)...)
	if err != nil {
		return TreeState{}, err
	}
	var status TreeState
	var marked, blobs []string
	for _, entry := range splitNames(output) {
		// An entry reads "TAG MODE BLOB STAGE\tNAME".
		details, name, _ := strings.Cut(entry, "\t")
		tag, details, _ := strings.Cut(details, " ")
		mode, details, _ := strings.Cut(details, " ")
		blob, _, _ := strings.Cut(details, " ")
		isMarked := tag == "S" || tag != strings.ToUpper(tag)
		if !isMarked && mode != submoduleMode {
			continue
		}
		path := filepath.Join(in.WorkTree, name)
		if mode == submoduleMode && exists(filepath.Join(path, ".git")) {
			status.Submodules = append(status.Submodules, path)
		} else if mode != submoduleMode && exists(path) {
			marked, blobs = append(marked, path), append(blobs, blob)
		}
	}
	status.Files, err = in.differing(ctx, marked, blobs)
	return status, err
}

// differing lists the files whose bytes are not those of their blobs.
func (in *Inspector) differing(ctx context.Context, paths, blobs []string) ([]Uncommitted, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	output, err := in.ask(ctx, append([]string{"hash-object", "--no-filters", "--"}, paths...)...)
	hashes := strings.Fields(output)
	if err != nil || len(hashes) != len(paths) {
		return nil, errors.Join(errors.New("cannot compare the files that git does not watch"), err)
	}
	var files []Uncommitted
	for i, path := range paths {
		if hashes[i] != blobs[i] {
			files = append(files, Uncommitted{Path: path, Unstaged: true, Hidden: true})
		}
	}
	return files, nil
}

// InTheWay lists the untracked and ignored paths that checking out a commit's files would overwrite.
func (in *Inspector) InTheWay(ctx context.Context, commit string, pathspecs ...string) ([]string, error) {
	args := []string{"diff-index", "--cached", "-z", "--name-only", "--no-ext-diff", "--diff-filter=D", commit, "--"}
	output, err := in.ask(ctx, append(args, pathspecs...)...)
	var paths []string
	for _, name := range splitNames(output) {
		path := filepath.Join(in.WorkTree, name)
		_, statErr := os.Lstat(path)
		// A file can also stand where the commit has a folder.
		for errors.Is(statErr, syscall.ENOTDIR) {
			path = filepath.Dir(path)
			_, statErr = os.Lstat(path)
		}
		if !errors.Is(statErr, os.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths), err
}

// Cleaning is the options of git clean that decide what it removes.
type Cleaning struct {
	// Folders, AlsoIgnored, OnlyIgnored and Repositories are -d, -x, -X and a second -f.
	Folders, AlsoIgnored, OnlyIgnored, Repositories bool
	Excludes, Pathspecs                             []string
}

// Options gives the options that select files, as git takes them.
func (c Cleaning) Options() []string {
	var options []string
	if c.Folders {
		options = append(options, "-d")
	}
	if c.AlsoIgnored {
		options = append(options, "-x")
	}
	if c.OnlyIgnored {
		options = append(options, "-X")
	}
	for _, pattern := range c.Excludes {
		options = append(options, "--exclude="+pattern)
	}
	return options
}

// WouldClean lists the files and folders that git clean would remove.
func (in *Inspector) WouldClean(ctx context.Context, c Cleaning) ([]string, error) {
	args := append([]string{"clean", "--dry-run"}, c.Options()...)
	if c.Repositories {
		args = append(args, "-f", "-f")
	}
	output, err := in.ask(ctx, slices.Concat(args, []string{"--"}, c.Pathspecs)...)
	if err != nil {
		return nil, err
	}
	var paths []string
	for line := range strings.Lines(output) {
		name, removes := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		}
		switch {
		case removes:
			paths = append(paths, filepath.Join(in.dir, name))
		case !strings.HasPrefix(line, "Would skip "):
			return nil, errors.New("git clean printed an unknown form")
		}
	}
	return paths, nil
}
