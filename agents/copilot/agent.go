// Package copilot is all that is particular to GitHub Copilot CLI.
package copilot

import (
	"telltale/agents"
	"telltale/internal/home"
	"telltale/sessions"
)

const (
	// ID names Copilot CLI in session ids, flags and settings.
	ID sessions.Agent = "copilot"
	// Surface is its row.
	Surface sessions.Surface = "copilot-cli"

	program = "copilot"
	// sessionsFolder, in a home, has a folder for each session, and logFile is in that.
	sessionsFolder = "session-state"
	logFile        = "events.jsonl"
)

// Agent describes Copilot CLI.
func Agent() agents.Agent {
	tested := sessions.Version{1, 0, 102}
	return agents.Agent{
		Profile: sessions.Profile{
			ID:      ID,
			Title:   "Copilot CLI",
			Program: program,
			Tested:  sessions.VersionRange{Oldest: tested, Newest: tested},
			Surfaces: []sessions.SurfaceProfile{{
				ID: Surface, Title: "Copilot CLI", WhileInUse: true,
				Blind: "Sessions in the cloud, Copilot Chat in an editor, and the question whether to trust a folder.",
			}},
		},
		Homes:     homes(),
		NewFinder: newFinder,
		Logs:      logFormat{},
		Hooks:     hookProtocol{},
		Resume:    func(session string) []string { return []string{program, "--resume=" + session} },
		Setup:     setup(),
	}
}

func homes() home.AgentHomes {
	return home.AgentHomes{
		Variable: "COPILOT_HOME",
		Usual:    "~/.copilot",
		More:     home.ListKey("copilot_homes", "more Copilot CLI homes to watch"),
	}
}
