package event

import (
	"cmp"
	"encoding/json"

	"telltale/sessions"
)

type reply struct {
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	SystemMessage string   `json:"systemMessage,omitempty"`
	Specific      specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event    Name   `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// Reply encodes the answer as one line of JSON that the agent accepts for this event, or as nothing.
func (e Event) Reply(answer Answer) []byte {
	answer = e.fit(answer)
	r := reply{SystemMessage: answer.Notice}
	switch {
	case answer.Decision == Deny && e.Name == Stop:
		r.Decision, r.Reason = "block", answer.Reason
	case answer.Decision == Deny:
		r.Specific = specific{e.Name, "deny", answer.Reason, answer.Context}
	case answer.Decision == Ask:
		r.Specific = specific{e.Name, "ask", answer.Reason, answer.Context}
	case answer.Context != "":
		r.Specific = specific{Event: e.Name, Context: answer.Context}
	}
	return r.encode()
}

// Complaint is the reply to a call that could not be understood. Only Claude Code has a quiet way to show it.
func Complaint(agent sessions.Agent, cause error) []byte {
	if agent != sessions.Claude {
		return nil
	}
	return reply{SystemMessage: "Telltale skipped a hook call: " + cause.Error() + ". Run 'telltale doctor' if this goes on."}.encode()
}

func (r reply) encode() []byte {
	if r == (reply{}) {
		return nil
	}
	line, _ := json.Marshal(r) // Strings always encode.
	return append(line, '\n')
}

// fit reduces an answer to what the agent can take at this event.
func (e Event) fit(answer Answer) Answer {
	// Codex runs a command that is denied with no reason.
	reason := cmp.Or(answer.Reason, "Telltale stopped this.")
	switch e.Name {
	case PreToolUse:
		switch {
		case answer.Decision == Pass:
			return answer
		case answer.Decision == Ask && e.canAsk():
			answer.Reason = reason
			return answer
		}
		return Answer{Decision: Deny, Reason: join(reason, "\n\n", answer.Context), Notice: answer.Notice}
	case Stop:
		// Context would start the model again, and a second block could hold it for ever.
		if answer.Decision == Deny && !e.StopHookActive {
			return Answer{Decision: Deny, Reason: reason, Notice: answer.Notice}
		}
		return Answer{Notice: answer.Notice}
	case SessionStart, UserPromptSubmit, PostToolUse, PostToolUseFailure, SubagentStart:
		return Answer{Context: join(answer.Reason, "\n\n", answer.Context), Notice: answer.Notice}
	}
	return Answer{}
}
