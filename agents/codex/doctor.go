package codex

import (
	"slices"

	"telltale/agents"
	"telltale/sessions"
)

// diagnose points out a ChatGPT app whose hooks have never arrived.
func diagnose(seen agents.Checkup) []agents.Note {
	open := slices.ContainsFunc(seen.Board.Sessions, func(s sessions.Session) bool { return s.Surface == ChatGPTApp })
	if !open || len(seen.Signalled[ChatGPTApp]) > 0 {
		return nil
	}
	return []agents.Note{{
		Topic: "ChatGPT app",
		Text: "has sent no signal, so its approvals are invisible " +
			"and the guard, the secret scan and the gates do not run there",
		Cure: "It has been seen to trust hooks and send none. Where you need those, use the Codex CLI.",
	}}
}
