package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

// Scene is where a command would run, and what the user has allowed.
type Scene struct {
	env     shell.Env
	allowed []string

	// The folders below are normalised. Project is empty where there is none.
	home, project, telltale string
	temp                    string
	agentHomes              []string
	// aliases pair a folder reached through a link with its real path.
	aliases [][2]string
}

// NewScene describes a working directory. Only the user's settings can allow a rule; nothing in the project is read for that.
func NewScene(cwd string, dir home.Dir, settings home.Settings, agents []event.Agent) Scene {
	user := home.Expand("~")
	s := Scene{env: shell.Env{Dir: cwd, Home: user, Root: projectRoot(cwd, user)}, allowed: settings.GuardAllow}
	for _, folder := range []string{s.env.Root, user} {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved != folder {
			s.aliases = append(s.aliases, [2]string{folder, resolved})
		}
	}
	s.home, s.telltale = s.normalise(user), s.normalise(string(dir))
	if root := s.normalise(s.env.Root); !within(s.home, root) && !isSharedFolder(root) {
		s.project = root
	}
	if temp := s.normalise(os.TempDir()); !within(s.home, temp) {
		s.temp = temp
	}
	for _, agentHome := range event.AgentHomes(agents, settings) {
		s.agentHomes = append(s.agentHomes, s.normalise(agentHome))
	}
	return s
}

// projectRoot is the repository around cwd, spelt as cwd spells it, or else the folder that the agent started in.
// A repository of dotfiles does not make the whole home one project.
func projectRoot(cwd, user string) string {
	if repo, ok := git.Find(cwd); ok {
		root := repo.WorkTree
		for folder := cwd; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if resolved, _ := filepath.EvalSymlinks(folder); resolved == repo.WorkTree {
				root = folder
				break
			}
		}
		if !within(user, root) {
			return root
		}
	}
	start := os.Getenv("CLAUDE_PROJECT_DIR")
	visitsTemp := start != "" && withinAny(strings.TrimPrefix(cwd, "/private"), tempFolders)
	if (within(cwd, start) || visitsTemp) && !within(user, start) {
		return start
	}
	return cwd
}

// normalise gives one spelling to a path: links to the project and the home resolved,
// and, for macOS, lower case with no /private or data volume in front.
func (s Scene) normalise(file string) string {
	for _, alias := range s.aliases {
		if within(file, alias[0]) {
			file = alias[1] + file[len(alias[0]):]
			break
		}
	}
	file = strings.ToLower(filepath.Clean(file))
	for _, prefix := range []string{"/system/volumes/data", "/private"} {
		if within(file, prefix) {
			file = cmp.Or(file[len(prefix):], "/")
		}
	}
	return file
}
