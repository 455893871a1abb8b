// Package event is a hook call in terms that fit every agent: the event, the answer to it,
// and the Protocol by which an agent's package translates both.
package event

import "telltale/sessions"

// Name is a hook event's name. An agent with other words for these translates them.
type Name string

// The events.
const (
	SessionStart       Name = "SessionStart"
	UserPromptSubmit   Name = "UserPromptSubmit"
	PreToolUse         Name = "PreToolUse"
	PermissionRequest  Name = "PermissionRequest"
	PostToolUse        Name = "PostToolUse"
	PostToolUseFailure Name = "PostToolUseFailure"
	Notification       Name = "Notification"
	Stop               Name = "Stop"
	StopFailure        Name = "StopFailure"
	Interrupt          Name = "Interrupt"
	SubagentStart      Name = "SubagentStart"
	SubagentStop       Name = "SubagentStop"
	SessionEnd         Name = "SessionEnd"
	// Notify is the end of a turn, told to a program that is not a hook and whose reply nobody reads.
	Notify Name = "Notify"
)

// Event is one hook call from any agent.
type Event struct {
	Agent sessions.Agent
	Name  Name
	// Session is the agent's own id, unchecked. A subagent's events carry its parent's.
	Session string
	// Turn is the agent's id for the turn, or for the prompt that began it.
	Turn     string
	Subagent string
	Cwd      string
	// Transcript is the path that the payload names, unchecked.
	Transcript string
	// Ephemeral is set if the agent says that it keeps no log of the session.
	Ephemeral bool
	// PermissionMode is in the agent's own words.
	PermissionMode string
	// CanAsk is set if the agent would put a hook's question to a person.
	CanAsk bool

	// Source is why a session started: startup, resume, clear, compact or fork.
	Source string
	Prompt string
	// Automatic is set when the agent's harness caused the event: a task notice sent as a prompt, or a compaction.
	Automatic bool

	// Tool is the zero ToolCall unless the event is about one.
	Tool      sessions.ToolCall
	ToolUseID string

	LastMessage string
	// StopHookActive is set when a hook has already sent the agent back to work in this turn.
	StopHookActive bool

	// Notification, Failure and Tasks are in the agent's own words, and only its Protocol reads them.
	// They leave the hook, so they hold fixed words and never a message.
	Notification string
	Failure      string
	Tasks        []Task

	// denied and rule tell the board that Telltale refused the call or blocked the stop.
	denied bool
	rule   string
}

// Task is background work that an agent lists when it stops.
type Task struct {
	ID     string `json:"id,omitempty"`
	Type   string `json:"type,omitempty"`
	Status string `json:"status,omitempty"`
}

// ID is the session's id on the board.
func (e Event) ID() sessions.ID { return sessions.NewID(e.Agent, e.Session) }
