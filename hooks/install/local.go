package install

import (
	"context"
	"fmt"
	"path/filepath"

	"telltale/internal/git"
	"telltale/internal/home"
)

// repo returns the repository of a project's file.
func (t Target) repo() (git.Repo, bool) {
	if !t.Local {
		return git.Repo{}, false
	}
	return git.Find(filepath.Dir(t.folder()))
}

// inWorkTree reports whether a path is still inside the work tree once the links in its folder are followed.
func inWorkTree(repo git.Repo, path string) bool {
	owner, _ := git.Find(filepath.Dir(path))
	return owner == repo
}

// refuseTracked keeps a path of this machine out of a file that others share.
func (t Target) refuseTracked(ctx context.Context) error {
	repo, ok := t.repo()
	for _, path := range []string{t.File, home.Destination(t.File)} {
		if !ok || !inWorkTree(repo, path) {
			continue
		}
		tracked, err := repo.Tracked(ctx, path)
		if err != nil {
			return fmt.Errorf("cannot tell whether git tracks %s: %w; install with --user instead", t, err)
		}
		if tracked {
			return fmt.Errorf("%s is tracked by git, so it was left as it is; "+
				"untrack it with 'git rm --cached', or install with --user", t)
		}
	}
	return nil
}

func (t Target) exclude(ctx context.Context) error {
	repo, ok := t.repo()
	if !ok || !inWorkTree(repo, t.File) {
		return nil
	}
	if ignored, err := repo.Ignored(ctx, t.File); ignored || err != nil {
		return err
	}
	return repo.Exclude(t.File)
}

// unexclude waits for the last install in the repository, since its work trees share one list.
func (t Target) unexclude(installs records) error {
	repo, ok := t.repo()
	if !ok {
		return nil
	}
	for _, r := range installs {
		if other, _ := r.repo(); r.Installed && other.CommonDir == repo.CommonDir {
			return nil
		}
	}
	return repo.Unexclude(t.File)
}
