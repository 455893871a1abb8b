package codex

import "telltale/sessions"

// The rows that only Codex's sessions appear in.
const (
	CLI        sessions.Surface = "codex-cli"
	ChatGPTApp sessions.Surface = "chatgpt-app"
)

func profile() sessions.Profile {
	return sessions.Profile{
		ID:      ID,
		Title:   "Codex",
		Program: "codex",
		Surfaces: []sessions.SurfaceProfile{
			{
				ID:    CLI,
				Title: "Codex CLI",
				Blind: "Approvals, when Codex runs with neither its shared daemon nor hooks. That a plan was put aside: " +
					"amber lasts until your next prompt or change of mode. How an ephemeral run ended.",
			},
			{
				ID:     ChatGPTApp,
				Title:  "ChatGPT app",
				OwnApp: true,
				Blind:  "Approvals, and the guard, scan and gates, unless the app really sends hooks. It has been seen to trust them and send none.",
			},
			{
				ID:    sessions.EditorExtension,
				Title: "Editor extension",
				Where: "Codex extension",
				Blind: "Codex's approvals without hooks. With hooks, amber lasts until the approved call ends.",
			},
		},
		NeverRed: true,
		Tested:   testedVersions(),
		Proofs: map[string]string{
			byRollout:     "its log",
			byOpenRollout: "its open log",
			byDaemon:      "Codex's background service",
			byProcess:     "its running process",
		},
		NewTracker: newTracker,
	}
}
