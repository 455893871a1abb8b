package event

import (
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Agent is what a hook call needs to know of an agent.
type Agent struct {
	ID    sessions.Agent
	Homes home.AgentHomes
	// Logs is nil if its logs cannot be read.
	Logs transcript.Format
}
