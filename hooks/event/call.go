package event

import (
	"log/slog"
	"time"

	"telltale/internal/home"
)

// Call is what every check is given.
type Call struct {
	Event
	// Caller is the agent that made the call, and Agents are all that Telltale knows.
	Caller   Agent
	Agents   []Agent
	Home     home.Dir
	Settings home.Settings
	Log      *slog.Logger
	// Deadline is when the hook replies and exits, whether or not the checks have finished.
	Deadline time.Time
	// Earlier merges the answers of the checks that ran before this one.
	Earlier Answer
}

// AgentHomes lists the homes of all agents.
func AgentHomes(agents []Agent, settings home.Settings) []string {
	var dirs []string
	for _, agent := range agents {
		dirs = append(dirs, agent.Homes.Dirs(settings)...)
	}
	return dirs
}
