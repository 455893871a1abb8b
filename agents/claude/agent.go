// Package claude is all that is particular to Claude Code.
package claude

import (
	"telltale/agents"
	"telltale/internal/home"
	"telltale/sessions"
)

// ID names Claude Code in session ids, flags and settings.
const ID sessions.Agent = "claude"

// Agent describes Claude Code.
func Agent() agents.Agent {
	return agents.Agent{
		Profile:   profile(),
		Homes:     homes(),
		Settings:  []home.Key{limitsKey()},
		Logs:      logFormat{},
		Hooks:     hookProtocol{},
		NewFinder: newFinder,
		Focus:     focus{},
		Resume:    func(session string) []string { return []string{"claude", "--resume", session} },
		Caller:    callingSession,
		Setup:     setup(),
		Diagnose:  diagnose,
	}
}

func homes() home.AgentHomes {
	return home.AgentHomes{
		Variable: "CLAUDE_CONFIG_DIR",
		Usual:    "~/.claude",
		More:     home.ListKey("claude_homes", "more Claude Code homes to watch"),
	}
}
