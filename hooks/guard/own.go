package guard

import (
	"path"
	"strings"

	"telltale/internal/shell"
)

// hookFiles are the files, in an agent's home or a project's .claude or .codex, that turn hooks on and off.
const hookFiles = "settings.json settings.local.json hooks.json config.toml"

// isOwn reports whether a write could change Telltale's settings or unhook it.
func (s Scene) isOwn(write shell.Write) bool {
	t := s.target(write.Path)
	removes := func(file string) bool { return write.Kind == shell.Remove && t.picks == "" && t.covers(file) }
	if within(t.path, s.telltale) || removes(s.telltale) && !t.covers(s.home) {
		return true
	}
	for _, agentHome := range s.agentHomes {
		if !t.covers(s.home) && anyOf(hookFiles, func(name string) bool { return t.path == agentHome+"/"+name || removes(agentHome+"/"+name) }) {
			return true
		}
	}
	// A project's own agent settings are everyday files, unless our hooks are in them or are being turned off.
	if !shell.Listed(".claude .codex", path.Base(path.Dir(t.path))) || !shell.Listed(hookFiles, path.Base(t.path)) {
		return false
	}
	return strings.Contains(write.Text, "disableAllHooks") || strings.Contains(contents(write.Path), "/bin/telltale")
}
