package opencode

import (
	"slices"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/sessions"
)

// focus reaches a session of version 2, which runs in a service.
type focus struct{}

func (focus) MacApp(sessions.Place) (agents.App, bool) { return agents.App{}, false }

func (focus) Terminal(place sessions.Place, _ func(proc.Process) string) (proc.Process, error) {
	there := slices.DeleteFunc(listTerminals(), func(t terminal) bool { return t.folder != place.Folder })
	switch len(there) {
	case 0:
		return proc.Process{}, agents.Reason("no terminal shows this session")
	case 1:
		return there[0].Process, nil
	default:
		return proc.Process{}, agents.Reason("OpenCode does not say which of this folder's terminals shows the session")
	}
}
