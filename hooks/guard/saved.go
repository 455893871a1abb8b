package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"telltale/internal/git"
	"telltale/internal/shell"
)

// savedWork is what the earlier commands of a line put somewhere safe.
type savedWork struct {
	// added is not safe until it is committed, and stashed only until it is popped.
	added, stashed, kept []savedFiles
	// indexCommitted is set once what was staged before the line is in a commit.
	indexCommitted bool
	pushed         bool
}

// savedFiles are the files at or under a target.
type savedFiles struct {
	target
	// byGit is set when only the files are saved, and no repository's history with them.
	byGit       bool
	trackedOnly bool
}

var (
	commitValued = []string{"-m", "--message", "-F", "--file", "-C", "-c", "--author", "--date", "--fixup", "--trailer"}
	copyTargets  = []string{"-t", "--target-directory"}
)

func (j *judge) savedBefore(index int) savedWork {
	var saved savedWork
	for _, c := range j.commands[:index] {
		if c.Name == "git" && len(c.Args) > 0 {
			j.noteGitSaves(&saved, c)
		}
		for _, source := range copiedBy(c) {
			saved.kept = append(saved.kept, savedFiles{target: j.target(c.Path(source))})
		}
	}
	return saved
}

func (j *judge) noteGitSaves(saved *savedWork, c shell.Command) {
	args := c.Args[1:]
	switch c.Args[0] {
	case "add":
		saved.added = append(saved.added, j.gitFiles(c, args.Operands(), args.Has("-u", "--update"))...)
	case "commit":
		paths := args.Operands(commitValued...)
		if len(paths) > 0 || args.Options(commitValued...).Has("-a", "--all") {
			saved.kept = append(saved.kept, j.gitFiles(c, paths, true)...)
		}
		saved.kept = append(saved.kept, saved.added...)
		saved.indexCommitted = true
	case "stash":
		j.noteStash(saved, c)
	case "diff":
		if isKeptInAFile(c) && !args.Has("--stat", "--name-only", "--name-status", "--cached", "--staged") {
			// A revision among the operands names no file, and so covers none.
			paths := slices.DeleteFunc(args.Operands(), func(operand string) bool { return operand == "HEAD" })
			saved.kept = append(saved.kept, j.gitFiles(c, paths, true)...)
		}
	case "push":
		saved.pushed = true
	}
}

func (j *judge) noteStash(saved *savedWork, c shell.Command) {
	args := c.Args[1:]
	action, paths := "push", args.Operands("-m", "--message")
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		action, paths = args[0], paths[1:]
	}
	trackedOnly := !args.Options("-m", "--message").Has("-u", "--include-untracked", "-a", "--all")
	switch action {
	case "push":
		saved.stashed = append(saved.stashed, j.gitFiles(c, paths, trackedOnly)...)
	case "save":
		saved.stashed = append(saved.stashed, j.gitFiles(c, nil, trackedOnly)...)
	case "pop":
		saved.stashed = nil
	}
}

// gitFiles gives the files that some pathspecs name. With none, or one that only git can read, that is every file.
func (j *judge) gitFiles(c shell.Command, pathspecs []string, trackedOnly bool) []savedFiles {
	needsGit := func(spec string) bool { return !shell.Known(c.Path(spec)) || strings.ContainsAny(spec, "*?[:") }
	if len(pathspecs) == 0 || slices.ContainsFunc(pathspecs, needsGit) {
		// Where the repository is not known, the root stands for it.
		repo, _ := git.Find(c.Dir)
		pathspecs = []string{cmp.Or(repo.WorkTree, "/")}
	}
	var files []savedFiles
	for _, spec := range pathspecs {
		files = append(files, savedFiles{target: j.target(c.Path(spec)), byGit: true, trackedOnly: trackedOnly})
	}
	return files
}

// copiedBy lists the operands that a command copies, moves or packs.
func copiedBy(c shell.Command) []string {
	operands := c.Args.Operands()
	switch {
	case c.Name == "git" && len(operands) > 0 && operands[0] == "mv":
		return withoutLast(operands[1:])
	case isOneOf(c.Name, "mv", "cp") && c.Args.Has(copyTargets...):
		return c.Args.Operands(copyTargets...)
	case isOneOf(c.Name, "mv", "cp", "scp", "ditto"):
		return withoutLast(operands)
	case c.Name == "rsync":
		return withoutLast(c.Args.Operands(rsyncValued...))
	case c.Name == "zip", c.Name == "tar" && !extracts(c.Args), c.Name == "cat" && isKeptInAFile(c):
		return operands
	}
	return nil
}

func withoutLast(operands []string) []string { return operands[:max(0, len(operands)-1)] }

// extracts reads the arguments of tar, whose first needs no dash.
func extracts(args shell.Args) bool {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return strings.Contains(args[0], "x")
	}
	return args.Options("-f", "-C").Has("-x", "--extract")
}

func isKeptInAFile(c shell.Command) bool {
	keeps := func(r shell.Redirect) bool { return r.Stdout && path.Dir(r.Path) != "/dev" }
	return slices.ContainsFunc(c.Redirects, keeps)
}

// has reports whether a file is safe. It takes the file's normalised path too.
func (s savedWork) has(file git.Uncommitted, normalised string) bool {
	if s.indexCommitted && file.Staged && !file.Unstaged {
		return true
	}
	holds := func(saved savedFiles) bool {
		return (!saved.trackedOnly || !file.Untracked) && saved.covers(normalised)
	}
	return slices.ContainsFunc(s.kept, holds) || slices.ContainsFunc(s.stashed, holds)
}

// hasCopyOf reports whether a folder, given by its normalised path, was copied whole.
func (s savedWork) hasCopyOf(folder string) bool {
	return slices.ContainsFunc(s.kept, func(saved savedFiles) bool { return !saved.byGit && saved.covers(folder) })
}
