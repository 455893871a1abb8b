package install

import (
	"fmt"

	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

// Agent is what the installer needs to know of an agent.
type Agent struct {
	ID    sessions.Agent
	Title string
	Homes home.AgentHomes
	Setup
}

// Setup says how hooks are installed in one agent.
type Setup struct {
	// Program is the agent's command. VersionEnv is added to its environment when it is asked for its version.
	Program    string
	VersionEnv []string
	// Oldest is the first version that can take the hooks.
	Oldest sessions.Version
	// ByDefault is set if an install that names no agent covers this one.
	ByDefault bool
	// Plugin is set if it takes a plugin in place of hooks. That only asks the guard, and tells the state
	// of its sessions, which cannot be seen without it.
	Plugin bool

	// File holds the hooks, and is relative to the agent's home.
	File string
	// LocalFile, if the agent has one, holds one project's hooks, and is relative to the project.
	LocalFile string
	Format    Format

	// Approval is nil if the agent runs hooks without asking the user first.
	Approval *Approval
	// SwitchedOff, if set, finds the agent's own switch for all hooks. UserFile is the file of the home in use.
	SwitchedOff func(target Target, userFile string) *Fault
	// NotifyLine, if set, is the setting by which the agent runs a command after each turn, with no hooks.
	NotifyLine func(Command) string
	// Addon is nil if there is nothing but hooks to install.
	Addon *Addon
}

// Noun is what users call the thing that is installed.
func (s Setup) Noun() string {
	if s.Plugin {
		return "plugin"
	}
	return "hooks"
}

// Approval describes an agent that runs only the hooks that the user has approved.
type Approval struct {
	// Cure tells the user how to approve them.
	Cure string
	// Moved is the warning that another hook loses its approval by moving up. It takes the event's name.
	Moved func(event.Name) string
	// Read gives a Hook for each of the entries in a file.
	Read func(file string, entries []Entry) ([]Hook, error)
}

// Format is how hooks are written in an agent's file: SharedFile or OwnFile. A missing file is given as no bytes.
type Format interface {
	// Entries lists our hooks, whichever copy of Telltale they run.
	Entries(file []byte, hook Command) ([]Entry, error)
	// Add puts our hooks in. It refuses a file that the agent would reject.
	Add(file []byte, hook Command) (Edit, error)
	// Remove takes our hooks out.
	Remove(file []byte, hook Command) (Edit, error)
	// Masked is the file's text without the values that its format sets aside for credentials.
	Masked(file []byte) string
}

// Entry is one hook of ours in a file.
type Entry struct {
	Position
	// Since is the first version of the agent that has the event, if some that can take hooks do not.
	Since sessions.Version
	// Group and Handler are the JSON of the entry's group and of the entry itself, in a SharedFile.
	Group, Handler []byte
}

// Position is where a hook stands in a file.
type Position struct {
	Event                    event.Name
	GroupIndex, HandlerIndex int
}

// Edit is a file after Add or Remove.
type Edit struct {
	File []byte
	// Defect says what was wrong, if Add changed a file that had our hooks already.
	Defect string
	// Bare is set if Remove left nothing of anyone's.
	Bare bool
	// Moved lists the events in which someone else's hook changed position.
	Moved []event.Name
}

// tooOld is nil for an unknown version.
func (a Agent) tooOld(version sessions.Version) error {
	if !version.Before(a.Oldest) {
		return nil
	}
	return fmt.Errorf("%s %s is too old for the hooks, which need %s or later. The panel works without them",
		a.Title, version, a.Oldest)
}
