package event

import (
	"encoding/json"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// stripped is all that may leave the hook. It has the shape of an agent's payload.
type stripped struct {
	Name         Name            `json:"hook_event_name"`
	Session      string          `json:"session_id"`
	Turn         string          `json:"turn_id,omitempty"`
	Subagent     string          `json:"agent_id,omitempty"`
	Cwd          string          `json:"cwd,omitempty"`
	Transcript   string          `json:"transcript_path,omitempty"`
	Tool         string          `json:"tool_name,omitempty"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	Detail       sessions.Detail `json:"tool_input,omitzero"`
	Notification string          `json:"notification_type,omitempty"`
	Failure      string          `json:"error,omitempty"`
	Tasks        []task          `json:"background_tasks,omitempty"`
	Remarks      remarks         `json:"telltale,omitzero"`
}

// remarks are what the hook adds to the agent's own keys.
type remarks struct {
	Automatic bool   `json:"automatic,omitempty"`
	Denied    bool   `json:"denied,omitempty"`
	Rule      string `json:"rule,omitempty"`
}

// Strip encodes what the board needs of the event: no prompt, answer, patch or error text.
func (e Event) Strip() []byte {
	kept := stripped{
		Name:         e.Name,
		Session:      e.Session,
		Turn:         e.Turn,
		Subagent:     e.Subagent,
		Cwd:          e.Cwd,
		Transcript:   e.Transcript,
		Tool:         e.Tool,
		ToolUseID:    e.ToolUseID,
		Detail:       e.detail(),
		Notification: e.notification,
		Tasks:        e.tasks,
		Remarks:      remarks{e.Automatic, e.denied, e.rule},
	}
	// On other events the same key holds a tool's output.
	if e.Name == StopFailure && transcript.ClaudeFault(e.failure) != sessions.OtherFault {
		kept.Failure = e.failure
	}
	payload, _ := json.Marshal(kept) // Strings and booleans always encode.
	return payload
}

// Denied returns the event that tells the board of a refused call or a blocked stop, if the answer is one.
func (e Event) Denied(answer Answer) (Event, bool) {
	e.denied, e.rule = e.fit(answer).Decision == Deny, answer.Rule
	return e, e.denied
}

func (e Event) detail() sessions.Detail {
	if len(e.ToolInput) == 0 {
		return sessions.Detail{}
	}
	return sessions.Filter(e.ToolInput)
}
