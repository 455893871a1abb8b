// Package codex is all that is particular to Codex.
package codex

import (
	"os"

	"telltale/agents"
	"telltale/internal/home"
	"telltale/sessions"
)

// ID names Codex in session ids, flags and settings.
const ID sessions.Agent = "codex"

// Agent describes Codex.
func Agent() agents.Agent {
	return agents.Agent{
		Profile:   profile(),
		Homes:     homes(),
		Logs:      logFormat{},
		Hooks:     hookProtocol{},
		Settings:  []home.Key{daemonSwitch()},
		NewFinder: newFinder,
		Focus:     focus{},
		Resume:    func(session string) []string { return []string{"codex", "resume", session} },
		Caller:    func([]string) string { return os.Getenv("CODEX_THREAD_ID") },
		Setup:     setup(),
		Diagnose:  diagnose,
	}
}

func homes() home.AgentHomes {
	return home.AgentHomes{
		Variable: "CODEX_HOME",
		Usual:    "~/.codex",
		More:     home.ListKey("codex_homes", "more Codex homes to watch"),
	}
}
