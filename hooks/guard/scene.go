package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"telltale/hooks/event"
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
	// hookFiles are the files in the agents' homes that turn hooks on and off.
	hookFiles []string

	agents []event.Traits
	// aliases pair a folder reached through a link with its real path.
	aliases [][2]string
}

// NewScene describes a working directory. Only the user's settings can allow a rule; nothing in the project is read for that.
func NewScene(cwd string, dir home.Dir, settings home.Settings, agents []event.Agent) Scene {
	return sceneIn(event.ShellEnv(cwd, agents), dir, settings, agents)
}

func sceneIn(env shell.Env, dir home.Dir, settings home.Settings, agents []event.Agent) Scene {
	user := env.Home
	s := Scene{env: env, allowed: settings.GuardAllow}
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
	for _, agent := range agents {
		traits := agent.Hooks.Traits()
		s.agents = append(s.agents, traits)
		for _, agentHome := range agent.Homes.Dirs(settings) {
			for _, name := range traits.HookFiles {
				s.hookFiles = append(s.hookFiles, s.normalise(filepath.Join(agentHome, name)))
			}
		}
	}
	return s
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
