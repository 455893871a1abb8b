package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
)

// excuses lists the rules that do not apply, because what the command works on is made to be thrown away.
func (j *judge) excuses(c shell.Command) []*Rule {
	switch {
	case c.Name == "git" && !c.CustomGit, c.Name == "git-filter-repo":
		return j.gitExcuses(c)
	case j.usesScratchDatabase(c):
		return []*Rule{&databaseDrop, &databaseRows}
	}
	return nil
}

func (j *judge) gitExcuses(c shell.Command) []*Rule {
	operands := c.Args.Operands()
	if len(operands) == 3 && operands[0] == "worktree" && j.isOwnWorktree(c.Path(operands[2])) {
		return []*Rule{&gitWorktree}
	}
	if !j.isScratch(c.Dir) {
		return nil
	}
	if j.madeByLine().hasRepositoryAround(c.Dir) {
		return []*Rule{&gitReset, &gitDiscard, &gitClean, &gitStash, &gitBranch, &gitHistory, &gitWorktree}
	}
	if !j.isScratchClone(c.Dir) {
		return nil
	}
	// Branches and stashes are not excused: a work tree in a temp folder shares them with its repository.
	return []*Rule{&gitReset, &gitDiscard, &gitClean}
}

// isOwnWorktree reports whether the line makes a work tree in a folder. Outside a temp folder, it must do so first.
func (j *judge) isOwnWorktree(folder string) bool {
	if j.isScratch(folder) {
		return slices.Contains(j.madeByLine().worktrees, folder)
	}
	index, isAdded := j.madeByLine().worktreeAddedAt[folder]
	return isAdded && index < j.index && shell.Known(folder) && !fsutil.Exists(folder)
}

// isScratchClone reports whether the files of the repository in a folder are there to be thrown away.
// When the agent's own work is in a temp folder, its other work may be there too.
func (e environment) isScratchClone(dir string) bool {
	return e.isScratch(dir) && !e.isTemporary(e.target(e.shell.Dir+"/*"))
}

// madeByLine holds the repositories and work trees that a line makes in temp folders, where there were none.
type madeByLine struct {
	repositories, worktrees []string
	// worktreeAddedAt has the place in the line at which each work tree is first added, wherever its folder is.
	worktreeAddedAt map[string]int
}

func (m madeByLine) hasRepositoryAround(dir string) bool {
	holds := func(folder string) bool { return within(dir, folder) }
	return slices.ContainsFunc(m.repositories, holds) && !slices.ContainsFunc(m.worktrees, holds)
}

// findMadeByLine reads the whole line, since a trap that cleans up may come before what it removes.
func (j *judge) findMadeByLine() madeByLine {
	made := madeByLine{worktreeAddedAt: map[string]int{}}
	var removed []string
	for i, c := range j.commands {
		if c.Name == "rm" && c.Args.Has("-r", "-R") {
			for _, operand := range c.Args.Operands() {
				removed = append(removed, c.Path(operand))
			}
		}
		folder, isWorktree := madeBy(c)
		if _, seen := made.worktreeAddedAt[folder]; isWorktree && !seen {
			made.worktreeAddedAt[folder] = i
		}
		if folder == "" || !j.isScratch(folder) {
			continue
		}
		// Where there is a repository already, making one fails or does nothing, and the rest of the line works on it.
		wasRemoved := slices.ContainsFunc(removed, func(gone string) bool { return within(folder, gone) })
		switch {
		case fsutil.Exists(folder+"/.git") && !wasRemoved:
		case isWorktree:
			made.worktrees = append(made.worktrees, folder)
		default:
			made.repositories = append(made.repositories, folder)
		}
	}
	return made
}

// madeBy gives the folder in which a command makes a repository or a work tree.
func madeBy(c shell.Command) (folder string, isWorktree bool) {
	switch {
	case c.Remote || c.CustomGit:
	case c.Name == "cp":
		return copiedRepository(c), false
	case c.Name == "gh" && len(c.Args) > 2 && c.Args[0] == "repo" && c.Args[1] == "clone":
		// What follows "--" is for git.
		args, _, _ := c.Args[2:].CutAtDashes()
		return clonedInto(c, args.Operands()), false
	case c.Name == "git" && !c.Args.Has("--separate-git-dir"):
		return madeByGit(c)
	}
	return "", false
}

func madeByGit(c shell.Command) (folder string, isWorktree bool) {
	operands := c.Args.Operands(
		"-b", "-B", "--branch", "--initial-branch", "--depth", "-o", "--origin", "-c", "--config", "--reference",
		"--template", "--filter", "--reason", "-j", "--jobs",
	)
	switch {
	case len(operands) == 0:
	case operands[0] == "init":
		return c.Path(append(operands, ".")[1]), false
	case operands[0] == "clone":
		return clonedInto(c, operands[1:]), false
	case operands[0] == "worktree" && len(operands) > 2 && operands[1] == "add":
		return c.Path(operands[2]), true
	}
	return "", false
}

// clonedInto gives the folder of a clone, whose operands are its source and perhaps that folder.
func clonedInto(c shell.Command, operands []string) string {
	switch len(operands) {
	case 1:
		name := strings.TrimSuffix(path.Base(operands[0]), ".git")
		if c.Args.Has("--bare", "--mirror") {
			name += ".git"
		}
		return c.Path(name)
	case 2:
		return c.Path(operands[1])
	}
	return ""
}

// copiedRepository gives the folder to which cp copies a repository. A linked work tree's copy shares its history.
func copiedRepository(c shell.Command) string {
	operands := c.Args.Operands()
	if len(operands) != 2 || !c.Args.Has("-r", "-R", "-a") || !isFolderOnDisk(c.Path(operands[0])+"/.git") {
		return ""
	}
	if isFolderOnDisk(c.Path(operands[1])) {
		return c.Path(operands[1] + "/" + path.Base(operands[0]))
	}
	return c.Path(operands[1])
}

// isScratch reports whether a path is in a temp folder, and is neither the project's nor the user's.
func (e environment) isScratch(file string) bool {
	t := e.target(file)
	return !within(t.path, e.project) && !within(t.path, e.home) && e.isTemporary(t)
}

func (e environment) isTemporary(t target) bool { return t.insideAny(tempFolders) || t.inside(e.temp) }
