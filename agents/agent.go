// Package agents says what Telltale needs to know of a coding agent.
// Each agent is a package below this one, and one file in cmd lists them.
package agents

import (
	"telltale/detect"
	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Agent bundles what the lower packages need from one agent.
// Every capability but finding sessions is optional.
type Agent struct {
	sessions.Profile
	// Homes says where the agent keeps its files.
	Homes home.AgentHomes
	// Settings are the agent's own keys, besides the one that lists its homes.
	Settings []home.Key
	// NewFinder makes what finds its sessions.
	NewFinder func(detect.Env) detect.Finder
	// WritesSessionFiles is set if the session files that give its id are its own, and not those of just any program.
	WritesSessionFiles bool
	// Logs reads its logs. Without it there are no verdicts and no reports.
	Logs transcript.Format
	// Hooks reads its hook calls and answers them. Without it there is no guard, scan, gate or brief.
	Hooks event.Protocol
	// Focus reaches the sessions that have no window of their own process.
	Focus Focus
	// Resume gives the program and arguments that continue a session.
	Resume func(session string) []string
	// Caller gives the session that this process was started from, or "".
	Caller func(homes []string) string
	// Setup installs those hooks.
	Setup *install.Setup
	// Diagnose gives the agent's own lines for doctor.
	Diagnose func(Checkup) []Note
}

// ForHooks is the agent as a hook call sees it.
func (a Agent) ForHooks() event.Agent {
	return event.Agent{ID: a.ID, Title: a.Title, Homes: a.Homes, Logs: a.Logs, Hooks: a.Hooks}
}

// ForInstall is an agent that has a Setup, as the installer sees it.
func (a Agent) ForInstall() install.Agent {
	return install.Agent{ID: a.ID, Title: a.Title, Homes: a.Homes, Setup: *a.Setup}
}
