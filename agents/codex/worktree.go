package codex

import (
	"path/filepath"
	"strings"

	"telltale/internal/fsutil"
)

// maxGitFile is far above the one line that a worktree's .git holds.
const maxGitFile = 8 << 10

// worktree describes a folder. Its project and name are empty unless that is in a worktree that Codex made.
type worktree struct {
	folder, project, name string
}

// worktreeOf reads <home>/worktrees/NAME/REPOSITORY/.git, which names the project. It opens no project's folder.
func worktreeOf(folder, home string) worktree {
	plain := worktree{folder: folder}
	if !strings.Contains(folder, "/worktrees/") {
		return plain
	}
	all := filepath.Join(home, "worktrees")
	rest, _ := fsutil.Below(folder, all)
	parts := strings.Split(rest, "/")
	if len(parts) < 2 {
		return plain
	}
	link, _ := fsutil.Read(filepath.Join(all, parts[0], parts[1], ".git"), maxGitFile) // Without it, it is a plain folder.
	project, _, found := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/")
	if !found || !filepath.IsAbs(project) {
		return plain
	}
	return worktree{folder: folder, project: project, name: parts[0]}
}

func (t *thread) currentWorktree() worktree {
	if folder := t.folder(); folder != t.worktree.folder {
		t.worktree = worktreeOf(folder, t.home)
	}
	return t.worktree
}
