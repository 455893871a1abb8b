package codex

import (
	"telltale/hooks/event"
	"telltale/sessions"
)

// Signal says what a hook event means to the board.
func (hookProtocol) Signal(e event.Event) sessions.Signal {
	switch {
	case e.Automatic && e.Name == event.UserPromptSubmit:
		return sessions.Signal{Kind: sessions.Woken}
	case e.Automatic && e.Name == event.SessionStart:
		return sessions.Signal{Kind: sessions.Noise}
	}
	return sessions.Signal{Kind: e.Name.UsualKind()}
}

// isAutomatic recognises the start after a compaction, and the messages that Codex sends itself as prompts.
func isAutomatic(e event.Event) bool {
	return event.FromHarness(e.Prompt) || e.Source == "compact"
}
