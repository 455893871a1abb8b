package claude

import "telltale/sessions"

// Surface is the row of Claude Code's sessions in terminals and in the Claude app.
const Surface sessions.Surface = "claude-code"

func profile() sessions.Profile {
	return sessions.Profile{
		ID:      ID,
		Title:   "Claude Code",
		Program: "claude",
		Surfaces: []sessions.SurfaceProfile{
			{
				ID:    Surface,
				Title: "Claude Code",
				Blind: "Sessions in the cloud. While it retries after an error, it looks like work. " +
					"Limits and the size of the context window need their switch in Settings.",
			},
			{ID: sessions.EditorExtension, Title: "Editor extension", Where: "Claude Code extension"},
		},
		Tested:     testedVersions(),
		Proofs:     map[string]string{bySessionFile: "its status file", byTranscript: "its log", byProcess: "its process"},
		NewTracker: newTracker,
	}
}
