package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// isOwn reports whether a write could change Telltale's settings or unhook it.
func (s Scene) isOwn(write shell.Write) bool {
	t := s.target(write.Path)
	removes := func(file string) bool { return write.Kind == shell.Remove && t.picks == "" && t.covers(file) }
	if within(t.path, s.telltale) || removes(s.telltale) && !t.covers(s.home) {
		return true
	}
	for _, file := range s.hookFiles {
		if !t.covers(s.home) && (t.path == file || removes(file)) {
			return true
		}
	}
	// A project's own agent settings are everyday files, unless our hooks are in them or are being turned off.
	for _, agent := range s.agents {
		if path.Base(path.Dir(t.path)) != agent.ProjectFolder || !slices.Contains(agent.HookFiles, path.Base(t.path)) {
			continue
		}
		disables := slices.ContainsFunc(agent.DisablingKeys, func(key string) bool { return strings.Contains(write.Text, key) })
		return disables || strings.Contains(contents(write.Path), "/bin/telltale")
	}
	return false
}
