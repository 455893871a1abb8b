// Package transcript reads Claude Code's transcripts and Codex's rollouts as one stream of events.
// It opens no files.
package transcript

import (
	"time"

	"telltale/sessions"
)

// Kind is what an Event says. Each kind lists the fields that it sets besides At.
type Kind int

// The kinds of event.
const (
	// Opened is a rollout's session_meta record: Meta, Cwd, Branch.
	Opened Kind = iota + 1
	// Began opens a turn: Turn. Claude also begins one to hear that background work has ended.
	Began
	// Prompted is a message from the person, or to a subagent from its parent, and never the harness's own text: Text.
	Prompted
	// Said is the model speaking: Text, which is empty when it only thought.
	Said
	// Ended closes a turn: Ending, Fault, and for Codex, Turn and the answer as Text. Claude writes one for each block of an answer.
	Ended
	// Resumed reopens Claude's turn, because a Stop hook sent it back to work.
	Resumed
	// Rested says that Claude's terminal is back at the prompt, however the turn ended.
	Rested
	// Called is a tool call: ID, Tool, Commands, Path, Cwd, and the Detail method.
	// A cell of Codex's JavaScript is one call, named after the first tool that it uses.
	Called
	// Returned is the result of the call named ID. From Claude it has an Outcome, and the Cwd that it left.
	Returned
	// Ran is a command that has ended: ID, Commands, Cwd, Started, and the Outcome method.
	// Codex records every command so; Claude only those that the person typed.
	Ran
	// Patched is a patch that Codex applied: ID, and the Outcome method.
	Patched
	// Delegated names a subagent that has a log of its own: Task.
	Delegated
	// Detached says that work runs on in the background: ID of the call, Task, Subagent.
	Detached
	// Reported says that the background work named Task has ended, and may repeat. From a shell it has an Outcome.
	Reported
	// Asked is a question from Codex that stays open after its call returns.
	Asked
	// Configured states whichever of Model, Branch, Cwd and Reviewer are not empty.
	Configured
	// Metered states Context, unless its Tokens are 0, and Limits, unless they are empty.
	Metered
	// Compacted voids the last Context.
	Compacted
	// Unfamiliar is a record of a type that this package has never heard of: Text names it. It has no At.
	Unfamiliar
	// Damaged is a line that could not be read: Text says why. It has no At.
	Damaged
)

// AutoReviewer is the Reviewer when a model answers Codex's approvals.
const AutoReviewer = "auto_review"

// Event is one thing that a log records. Its strings may share memory with a whole line: clone those kept by the thousand.
type Event struct {
	Kind Kind
	At   time.Time

	Turn   string
	Ending sessions.Ending
	Fault  sessions.Fault
	Text   string

	ID       string
	Tool     string
	Commands []string
	// Path is the file that one of Claude's edit tools is to change.
	Path    string
	Cwd     string
	Started time.Time

	// Task is the agent's id for a subagent or a background shell.
	Task     string
	Subagent bool

	Meta     *Meta
	Model    string
	Branch   string
	Reviewer string
	Context  sessions.Context
	Limits   []sessions.Limit

	// Inputs and outputs are most of a log and few readers want them, so they are decoded on demand.
	input   string
	outcome func() Outcome
}

// Detail is the part of a call's input that may be shown.
func (e Event) Detail() sessions.Detail { return sessions.Filter([]byte(e.input)) }

// Outcome decodes what came of a call.
func (e Event) Outcome() Outcome {
	if e.outcome == nil {
		return Outcome{}
	}
	return e.outcome()
}

// Outcome is what a log says came of a call.
type Outcome struct {
	Status Status
	// Exit is the exit status of a command that Failed.
	Exit   int
	Output string
	// Cut is set when the log holds only part of the output.
	Cut bool
	// Changed lists the files that the agent saw the call change.
	Changed []string
}

// Status is how a call ended.
type Status int

// The statuses.
const (
	// Unknown covers whatever started and has no recorded end: it was interrupted, or runs on.
	Unknown Status = iota
	Succeeded
	Failed
	// Refused calls never ran.
	Refused
)

// Meta describes a rollout.
type Meta struct {
	// ID is the thread's own id. Root is that of the thread that the person talks to, and Parent that of the one that spawned it.
	ID, Root, Parent string
	// Subagent is set for subagents and reviewers, which are not sessions.
	Subagent   bool
	Originator string
	// Source is "cli", "exec" or "vscode".
	Source  string
	Version string
	Created time.Time
	// Legacy is set for the older kinds of history, which may have no record of how commands ended.
	Legacy bool
}
