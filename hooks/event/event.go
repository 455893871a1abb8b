// Package event is each agent's hook payloads and replies, as one pair of types.
package event

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"telltale/internal/shell"
	"telltale/sessions"
)

// Name is a hook event's name, as both agents spell it.
type Name string

// The events that Telltale registers, and Codex's notify program.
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
	Notify             Name = "agent-turn-complete"
)

// Event is one hook call from either agent.
type Event struct {
	Agent sessions.Agent
	Name  Name
	// Session is the agent's own id, unchecked. A subagent's events carry its parent's.
	Session string
	// Turn is Codex's turn id or Claude's prompt id.
	Turn     string
	Subagent string
	Cwd      string
	// Transcript is the path that the payload names, unchecked.
	Transcript     string
	PermissionMode string

	// Source is why a session started: startup, resume, clear, compact or fork.
	Source string
	Prompt string
	// Automatic is set when the agent's harness caused the event: a task notice sent as a prompt, or a compaction.
	Automatic bool

	Tool      string
	ToolInput json.RawMessage
	ToolUseID string

	LastMessage    string
	StopHookActive bool

	// These matter only to the board.
	notification string
	failure      string
	tasks        []task
	denied       bool
	rule         string
}

// task is background work that Claude's Stop lists.
type task struct {
	ID     string
	Type   string
	Status string
}

// ID is the session's id on the board.
func (e Event) ID() sessions.ID { return sessions.NewID(e.Agent, e.Session) }

// canAsk reports whether the agent can put a question from a hook to a person.
// Codex cannot: it takes "ask" for a broken hook and runs the command.
func (e Event) canAsk() bool {
	return e.Agent == sessions.Claude && e.PermissionMode != "bypassPermissions" && e.PermissionMode != "dontAsk"
}

// CommandLine returns what a shell tool is asked to run.
func (e Event) CommandLine() (line string, ok bool) {
	if e.Tool != "Bash" && e.Tool != "Monitor" {
		return "", false
	}
	command := gjson.GetBytes(e.ToolInput, "command")
	if !command.IsArray() {
		return command.Str, true
	}
	var argv []string
	for _, arg := range command.Array() {
		argv = append(argv, arg.Str)
	}
	return shell.Join(argv), true
}
