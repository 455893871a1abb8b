// Package git reads a repository without trusting it. Finding one starts no program, and git
// itself runs only inside one: on a Mac without the developer tools, running it opens a dialog.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"telltale/internal/fsutil"
)

// Repo is one work tree of a repository. Its paths are absolute, with links resolved.
type Repo struct {
	WorkTree string
	// GitDir belongs to this work tree alone.
	GitDir string
	// CommonDir is shared by all the repository's work trees, so it identifies the repository.
	CommonDir string
}

// Find returns the innermost work tree that holds a file or folder, which need not exist yet.
func Find(path string) (Repo, bool) {
	if path == "" {
		return Repo{}, false
	}
	for dir := resolve(path); ; dir = filepath.Dir(dir) {
		if repo, ok := repoAt(dir); ok {
			return repo, true
		}
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
}

// Main returns the work tree that a linked one was added to. A bare repository
// has none, and there each work tree is its own.
func (r Repo) Main() Repo {
	if filepath.Base(r.CommonDir) != ".git" {
		return r
	}
	return Repo{WorkTree: filepath.Dir(r.CommonDir), GitDir: r.CommonDir, CommonDir: r.CommonDir}
}

func repoAt(dir string) (Repo, bool) {
	gitDir := filepath.Join(dir, ".git")
	if target, ok := readPointer(gitDir, "gitdir: "); ok {
		gitDir = target
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Repo{}, false
	}
	gitDir = resolve(gitDir)
	common, ok := readPointer(filepath.Join(gitDir, "commondir"), "")
	if !ok {
		common = gitDir
	}
	return Repo{WorkTree: dir, GitDir: gitDir, CommonDir: common}, true
}

// readPointer reads one of git's one-line files that name a folder.
func readPointer(file, prefix string) (string, bool) {
	const longestPointer = 4096
	text, err := fsutil.Read(file, longestPointer)
	target, ok := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
	if err != nil || !ok {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return resolve(target), true
}

// resolve makes a path absolute and follows the links in the part of it that exists.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
