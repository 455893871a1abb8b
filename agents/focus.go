package agents

import (
	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions"
)

// Focus is an agent's part in bringing a session to the front. Without one,
// a click goes to the window of the session's own process.
type Focus interface {
	// MacApp is the desktop app that shows a session on macOS, if one does.
	MacApp(place sessions.Place) (App, bool)
	// Terminal finds the process that shows a session which runs on a daemon.
	// TitleOf gives the title of a process's terminal, or "" if that cannot be told.
	Terminal(place sessions.Place, titleOf func(proc.Process) string) (proc.Process, error)
}

// App is a macOS app, and the link that opens one conversation in it, if there is one.
type App struct {
	BundleID string
	Link     string
}

// A Reason is an error in words that are fit for a shared screen.
type Reason string

func (r Reason) Error() string { return string(r) }

// ResumeCommand is the shell command that continues a session in a new terminal, or "" if its agent has none.
func (l List) ResumeCommand(place sessions.Place) string {
	agent, _ := l.Find(place.ID.Agent())
	if agent.Resume == nil {
		return ""
	}
	command := shell.Quote(agent.Resume(place.ID.Native())...)
	usual := home.Resolve(home.Expand(agent.Homes.Usual))
	if place.AgentHome != "" && agent.Homes.Variable != "" && home.Resolve(place.AgentHome) != usual {
		command = agent.Homes.Variable + "=" + shell.Quote(place.AgentHome) + " " + command
	}
	return "cd " + shell.Quote(place.Folder) + " && " + command
}
