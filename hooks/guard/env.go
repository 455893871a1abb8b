package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/shell"
)

// environment is where a command would run.
type environment struct {
	shell shell.Env

	// The folders below are normalised. Project is empty where there is none.
	home, project, telltale string
	temp                    string
	// hookFiles are the files in the agents' homes that turn hooks on and off.
	hookFiles []string

	agents []event.Traits
	// aliases pair a folder reached through a link with its real path.
	aliases [][2]string
}

func newEnvironment(call event.Call) environment {
	e := environment{shell: call.Env()}
	user, dir := e.shell.Home, string(call.Home)
	// The first alias that fits is used, and Telltale's home is usually in the user's.
	for _, folder := range []string{dir, e.shell.Root, user} {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved != folder {
			e.aliases = append(e.aliases, [2]string{folder, resolved})
		}
	}
	e.home, e.telltale = e.normalise(user), e.normalise(dir)
	if root := e.normalise(e.shell.Root); !within(e.home, root) && !isSharedFolder(root) {
		e.project = root
	}
	if temp := e.normalise(os.TempDir()); !within(e.home, temp) {
		e.temp = temp
	}
	for _, agent := range call.Agents {
		traits := agent.Hooks.Traits()
		e.agents = append(e.agents, traits)
		for _, agentHome := range agent.Homes.Dirs(call.Settings) {
			for _, name := range traits.HookFiles {
				e.hookFiles = append(e.hookFiles, e.normalise(filepath.Join(agentHome, name)))
			}
		}
	}
	return e
}

// normalise gives one spelling to a path: links to the project and the home resolved,
// and, for macOS, lower case with no /private or data volume in front.
func (e environment) normalise(file string) string {
	for _, alias := range e.aliases {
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
