package event

import (
	"encoding/json"

	"telltale/sessions"
)

// strippedKey is in every stripped event, and in no agent's payload.
const strippedKey = "telltale"

// stripped is all that may leave the hook: no prompt, answer, patch or error text.
type stripped struct {
	Name         Name            `json:"hook_event_name"`
	Session      string          `json:"session_id,omitempty"`
	Turn         string          `json:"turn_id,omitempty"`
	Subagent     string          `json:"agent_id,omitempty"`
	Cwd          string          `json:"cwd,omitempty"`
	Transcript   string          `json:"transcript_path,omitempty"`
	Tool         string          `json:"tool_name,omitempty"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	Detail       sessions.Detail `json:"tool_input,omitzero"`
	Notification string          `json:"notification_type,omitempty"`
	Failure      string          `json:"error,omitempty"`
	Tasks        []Task          `json:"background_tasks,omitempty"`
	Marks        marks           `json:"telltale"`
}

// marks are what the hook knows and the monitor could not work out from the rest.
type marks struct {
	Automatic bool   `json:"automatic,omitempty"`
	Denied    bool   `json:"denied,omitempty"`
	Rule      string `json:"rule,omitempty"`
}

// Strip encodes the event for the monitor, in the common format.
func (e Event) Strip() []byte {
	body, _ := json.Marshal(stripped{ // Strings always encode.
		Name:         e.Name,
		Session:      e.Session,
		Turn:         e.Turn,
		Subagent:     e.Subagent,
		Cwd:          e.Cwd,
		Transcript:   e.Transcript,
		Tool:         e.Tool.Name,
		ToolUseID:    e.ToolUseID,
		Detail:       e.Tool.Detail(),
		Notification: e.Notification,
		Failure:      e.Failure,
		Tasks:        e.Tasks,
		Marks:        marks{Automatic: e.Automatic, Denied: e.denied, Rule: e.rule},
	})
	return body
}

// decodeStripped is the reverse of Strip.
func (a Agent) decodeStripped(fields Fields) (Event, error) {
	e, err := CommonEvent(fields, a.Hooks)
	e.Agent = a.ID
	e.Failure = fields["error"].Str
	e.Automatic = fields[strippedKey].Get("automatic").Bool()
	e.denied = fields[strippedKey].Get("denied").Bool()
	e.rule = fields[strippedKey].Get("rule").Str
	return e, err
}

// Denied returns the event that tells the board of a refused call or a blocked stop, if the answer is one.
func (e Event) Denied(answer Answer) (Event, bool) {
	e.denied = e.fit(answer).Decision == Deny
	e.rule = answer.Rule
	return e, e.denied
}
