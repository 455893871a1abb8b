package guard

import (
	"context"
	"path"
	"slices"
	"strings"

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

var (
	cleanValued    = []string{"-e", "--exclude"}
	wholeTreeSpecs = []string{".", "..", "*", "**", ":/", ":", ":/*", ":(top)"}
)

// judgeGitPaths covers the git commands whose danger depends on their paths.
func (j *judge) judgeGitPaths(c shell.Command) {
	if len(c.Args) == 0 || slices.Equal(c.Args[1:], shell.Args{"-h"}) {
		return
	}
	switch c.Args[0] {
	case "clean":
		j.judgeClean(c)
	case "checkout", "restore":
		j.judgeRestore(c)
	case "show", "cat-file":
		j.judgeShow(c)
	case "rm":
		j.judgeGitRemove(c)
	}
}

func (j *judge) judgeClean(c shell.Command) {
	options, paths := c.Args[1:].Options(cleanValued...), c.Args[1:].Operands(cleanValued...)
	if options.Has("-n", "-i", "--interactive") {
		return
	}
	isWide := cleansWidely
	if options.Has("-X") {
		isWide = cleansIgnoredWidely
	}
	if len(paths) == 0 || slices.ContainsFunc(paths, func(spec string) bool { return isWide(c, spec) }) {
		j.hit(&gitClean, "")
	} else if options.Has("-X") {
		j.suspectIgnoredDir(c)
	}
}

func cleansWidely(c shell.Command, spec string) bool {
	name := path.Base(spec)
	return !isDisposable(name) && !isLeftover(name) && !isOneFile(c, spec)
}

// cleansIgnoredWidely allows for -X, with which a path takes the whole ignored folder above it,
// and a pattern takes every ignored folder that could hold a match.
func cleansIgnoredWidely(c shell.Command, spec string) bool {
	if folder := path.Dir(path.Clean(spec)); folder != "." {
		top, _, _ := strings.Cut(folder, "/")
		return !isDisposable(top)
	}
	return strings.ContainsAny(spec, "*?[") || cleansWidely(c, spec)
}

// suspectIgnoredDir looks for a clean with -X inside an ignored folder, which it empties whatever paths are named.
func (j *judge) suspectIgnoredDir(c shell.Command) {
	repo, found := git.Find(c.Dir)
	folder := home.Resolve(c.Dir)
	if !isLocal(c) || !found || folder == repo.WorkTree {
		return
	}
	if slices.ContainsFunc(strings.Split(strings.TrimPrefix(folder, repo.WorkTree), "/"), isDisposable) {
		return
	}
	j.suspect(&gitClean, "", func(ctx context.Context) loss {
		if ignored, _ := repo.Ignored(ctx, folder); !ignored {
			return loss{}
		}
		count, _ := countFiles(ctx, []string{folder})
		return loss{ignored: count}
	})
}

func isOneFile(c shell.Command, spec string) bool {
	hasExtension := len(path.Ext(spec)) > 1
	return hasExtension && shell.Known(spec) && !strings.ContainsAny(spec, "*?[:") && !isFolder(c, spec)
}

// judgeRestore stops putting back a whole folder, which takes other changes with it.
// Putting back named files is everyday work, unless they hold what the user left there.
func (j *judge) judgeRestore(c shell.Command) {
	options, paths := c.Args[1:].Options(restoreValued...), c.Args[1:].Operands(restoreValued...)
	onlyUnstages := c.Args[0] == "restore" && options.Has("-S", "--staged") && !options.Has("-W", "--worktree")
	if onlyUnstages || options.Has("-p", "--patch") {
		return
	}
	beforeDashes, _, _ := c.Args.CutAtDashes()
	for i, spec := range paths {
		// Without "--" before it, the first operand of a checkout may be a branch, even if a folder has its name.
		mayBeBranch := c.Args[0] == "checkout" && i == 0 && slices.Contains(beforeDashes, spec)
		if j.isWholeTree(c, spec) || restoresFolder(c, spec, mayBeBranch) {
			j.hit(&gitDiscard, "")
			return
		}
	}
	if restoresAllButSome(c, paths) {
		j.hit(&gitDiscard, "")
		return
	}
	j.suspectRestore(c, paths)
}

// judgeShow takes `git show HEAD:a.txt > a.txt` for a restore by another name.
func (j *judge) judgeShow(c shell.Command) {
	for _, redirect := range c.Redirects {
		isSameFile := func(operand string) bool {
			_, file, namesFile := strings.Cut(operand, ":")
			return namesFile && path.Base(file) == path.Base(redirect.Path)
		}
		if !redirect.Stdout || redirect.Append || !slices.ContainsFunc(c.Args[1:].Operands(), isSameFile) {
			continue
		}
		restore := c
		restore.Args = shell.Args{"restore", "--", redirect.Path}
		j.suspectRestore(restore, []string{redirect.Path})
	}
}

// restoresAllButSome recognises pathspecs that only exclude, which git applies to everything.
func restoresAllButSome(c shell.Command, paths []string) bool {
	if _, after, found := c.Args.CutAtDashes(); found {
		paths = after
	}
	includes := func(spec string) bool { return !isExclusion(spec) }
	return len(paths) > 0 && !slices.ContainsFunc(paths, includes)
}

func isExclusion(spec string) bool { return matchesAny(spec, ":!*", ":^*", ":(exclude)*") }

func restoresFolder(c shell.Command, spec string, mayBeBranch bool) bool {
	if isEverything(path.Base(spec)) || path.Base(spec) == shell.Uncommitted {
		return true
	}
	if !mayBeBranch {
		return isFolder(c, spec)
	}
	// No branch's name has these forms.
	isPath := strings.HasSuffix(spec, "/") || strings.HasPrefix(spec, ".") || strings.HasPrefix(spec, "/")
	return isPath && isFolderOnDisk(c.Path(spec))
}

func (j *judge) judgeGitRemove(c shell.Command) {
	options := c.Args[1:].Options()
	if !options.Has("-f", "--force") || options.Has("--cached", "-n") {
		return
	}
	for _, spec := range c.Args[1:].Operands() {
		if j.isWholeTree(c, spec) {
			j.hit(&gitDiscard, "")
		} else if options.Has("-r") {
			j.suspectDeletion(c, spec, true)
		}
	}
}

func (j *judge) isWholeTree(c shell.Command, spec string) bool {
	return isOneOf(path.Clean(spec), wholeTreeSpecs...) || j.target(c.Path(spec)).covers(j.project)
}

func isFolder(c shell.Command, spec string) bool {
	return strings.HasSuffix(spec, "/") || isFolderOnDisk(c.Path(spec))
}
