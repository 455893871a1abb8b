package agents

import (
	"time"

	"telltale/sessions"
)

// Checkup is what doctor has seen, for an agent to add lines of its own.
type Checkup struct {
	Board sessions.Snapshot
	// Signalled is when a hook last reached the monitor.
	Signalled map[sessions.Surface]map[sessions.Agent]time.Time
	// Hooked is set if this agent's hooks are installed.
	Hooked bool
	// Folder is where doctor was run. It is empty in the panel.
	Folder string
}

// Note is a line of doctor's that is worth knowing, and is no fault. It names no folder.
type Note struct {
	Topic, Text, Cure string
}
