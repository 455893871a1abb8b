package event

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

// ShellEnv is where a command that is run in a folder starts.
func ShellEnv(cwd string, agents []Agent) shell.Env {
	user := home.Expand("~")
	if !filepath.IsAbs(user) {
		// The shell may still know the home, so ~ must be judged as one.
		user = "/home/user"
	}
	return shell.Env{Dir: cwd, Home: user, Root: projectRoot(cwd, user, agents)}
}

// projectRoot is the repository around cwd, or else the folder that the agent started in.
// A repository of dotfiles does not make the whole home one project.
func projectRoot(cwd, user string, agents []Agent) string {
	if root, ok := repositoryRoot(cwd); ok && !fsutil.Within(user, root) {
		return root
	}
	for _, agent := range agents {
		start := os.Getenv(agent.Hooks.Traits().ProjectVariable)
		if start == "" || fsutil.Within(user, start) {
			continue
		}
		if fsutil.Within(cwd, start) || inTempFolder(cwd) {
			return start
		}
	}
	return cwd
}

// repositoryRoot spells the top of the work tree as cwd spells it, links and all.
func repositoryRoot(cwd string) (string, bool) {
	repo, ok := git.Find(cwd)
	if !ok {
		return "", false
	}
	for folder := cwd; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if resolved, _ := filepath.EvalSymlinks(folder); resolved == repo.WorkTree {
			return folder, true
		}
	}
	return repo.WorkTree, true
}

func inTempFolder(path string) bool {
	path = strings.TrimPrefix(path, "/private")
	temps := []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm"}
	return slices.ContainsFunc(temps, func(temp string) bool { return fsutil.Within(path, temp) })
}
