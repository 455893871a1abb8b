package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/fsutil"
)

// Inspector asks a repository what a command could lose there. It changes nothing, and runs none of the
// repository's programs. Every error means that git gave no proof, so a caller must assume the worst.
type Inspector struct {
	Repo
	// dir is the folder that pathspecs start from.
	dir string
	// config has the lower-case section and name of each setting, with a subsection as it is written.
	config   map[string][]string
	settings []string
}

// Inspect opens the repository that git would use in a folder.
func Inspect(ctx context.Context, dir string) (*Inspector, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, errors.New("no such folder")
	}
	dir = resolve(dir)
	repo, ok := Find(dir)
	if !ok || inOtherGitDir(dir, repo) {
		return nil, errors.New("not in a work tree")
	}
	in := &Inspector{Repo: repo, dir: dir, settings: []string{
		// Each of these would let git take a changed file for unchanged.
		"core.untrackedCache=false", "core.trustctime=true", "core.checkStat=default",
	}}
	if err := in.readConfig(ctx); err != nil {
		return nil, err
	}
	if tree := in.setting("core.worktree"); tree != "" {
		if !filepath.IsAbs(tree) {
			tree = filepath.Join(repo.GitDir, tree)
		}
		if resolve(tree) != repo.WorkTree {
			return nil, errors.New("the work tree is elsewhere")
		}
	}
	return in, nil
}

// inOtherGitDir reports whether git would stop, on its way up, at a bare repository or at .git itself.
func inOtherGitDir(dir string, repo Repo) bool {
	for ; len(dir) > len(repo.WorkTree); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "HEAD")) && exists(filepath.Join(dir, "refs")) {
			return true
		}
	}
	return false
}

func (in *Inspector) readConfig(ctx context.Context) error {
	listing, err := in.run(ctx, nil, "config", "-z", "--list")
	if err != nil {
		return err
	}
	in.config = map[string][]string{}
	for _, entry := range splitNames(listing) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		in.config[key] = append(in.config[key], value)
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return fmt.Errorf("git cannot switch off %q", key)
		}
		in.settings = append(in.settings, key+"=")
	}
	return nil
}

func (in *Inspector) setting(key string) string {
	if values := in.config[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (in *Inspector) isOn(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(in.setting(key)))
}

// ask runs a command that only reads, in the inspector's folder.
func (in *Inspector) ask(ctx context.Context, args ...string) (string, error) {
	return in.run(ctx, in.settings, append([]string{"-C", in.dir}, args...)...)
}

// Literal is the pathspec for an absolute path in the work tree, whatever characters it has.
func (in *Inspector) Literal(path string) string {
	name := in.relative(path)
	switch {
	case name == ".":
		return ":/"
	case in.isOn("core.ignorecase"):
		return ":(top,literal,icase)" + name
	}
	return ":(top,literal)" + name
}

// Busy reports whether a merge, a rebase or the like is under way. Its state is in no commit.
func (in *Inspector) Busy() bool {
	markers := []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"}
	return slices.ContainsFunc(markers, func(name string) bool { return exists(filepath.Join(in.GitDir, name)) })
}

// Removable reports whether this is a linked work tree that is not locked and holds no submodule's history.
func (in *Inspector) Removable() bool {
	isLinked := in.GitDir != in.CommonDir
	return isLinked && !exists(filepath.Join(in.GitDir, "locked")) && !exists(filepath.Join(in.GitDir, "modules"))
}

// LinkedWorktrees lists the folders of the repository's linked work trees.
func (in *Inspector) LinkedWorktrees() []string {
	entries, _ := fsutil.List(filepath.Join(in.CommonDir, "worktrees"))
	var folders []string
	for _, entry := range entries {
		if dotGit, ok := readPointer(filepath.Join(entry, "gitdir"), ""); ok {
			folders = append(folders, filepath.Dir(dotGit))
		}
	}
	return folders
}

// RecursesIntoSubmodules reports whether a reset or a checkout also changes the submodules' files.
func (in *Inspector) RecursesIntoSubmodules() bool { return in.isOn("submodule.recurse") }

// Tracks reports whether refs/remotes/NAME holds the branches of the place that a push to a remote goes to.
func (in *Inspector) Tracks(remote string) bool {
	key := "remote." + remote + "."
	usualFetch := []string{"+refs/heads/*:refs/remotes/" + remote + "/*"}
	return slices.Equal(in.config[key+"fetch"], usualFetch) && len(in.config[key+"url"]) == 1 &&
		in.setting(key+"pushurl") == "" && !in.isOn(key+"mirror")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
