// Package transcript reads any agent's log as one stream of events.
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
	// Opened is the record that describes a log: Meta, Cwd, Branch.
	Opened Kind = iota + 1
	// Began opens a turn: Turn, Goal. An agent may also begin one to hear that background work has ended.
	Began
	// Prompted is a message from the person, or to a subagent from its parent, and never the harness's own text: Text.
	Prompted
	// Said is the model speaking: Text, which is empty when it only thought.
	Said
	// Ended closes a turn: Ending, Fault and, where the record has them, Turn and the answer as Text.
	Ended
	// Rejoined says that a turn is back from the helper that ran it, and will end under another id: Turn, which
	// may be empty. Ending is Unanswered if the helper brought nothing back.
	Rejoined
	// Proposed is a plan that the user is asked to take up when the turn ends.
	Proposed
	// Resumed reopens a turn, because a Stop hook sent the agent back to work.
	Resumed
	// StopHooksMoved says how far the hooks that follow an answer have got: Stage.
	StopHooksMoved
	// Rested says that the terminal is back at the prompt, however the turn ended.
	Rested
	// Called is a tool call: ID, Call, Several, and Subagent for a subagent's call in its parent's log.
	Called
	// Returned is the result of the call named ID. Without Traits.SeparateOutcomes it has an Outcome, and the Cwd that it left.
	// Its Ending is Interrupted if the user cut the call short.
	Returned
	// Ran is a command that has ended: ID, Call, Started, and an Outcome. It may have had no Called.
	Ran
	// Patched is a patch that was applied: ID, and an Outcome.
	Patched
	// Delegated names a subagent that has a log of its own: Task.
	Delegated
	// Detached says that work runs on in the background: ID of the call, Task, Subagent.
	Detached
	// Reported says that the background work named Task has ended, and may repeat. From a shell it has an Outcome.
	Reported
	// Asked is a question that stays open after its call returns.
	Asked
	// ApprovalAsked is a dialog that waits for the user: Task names it, and ID and Call say what it is about.
	ApprovalAsked
	// ApprovalAnswered closes the dialog named Task.
	ApprovalAnswered
	// Configured states whichever of Model, Branch, Cwd, Reviewer and Mode are not empty.
	Configured
	// Metered states Context, unless its Tokens are 0, and Limits, unless they are nil.
	Metered
	// Enqueued says that a message waits to begin the next turn, and Withdrawn that it no longer does.
	Enqueued
	Withdrawn
	// ResumeScheduled says that the agent will go on by itself when its limit is reset, and ResumeCancelled that it will not.
	ResumeScheduled
	ResumeCancelled
	// Compacted voids the last Context.
	Compacted
	// Unfamiliar is a record of a type that the format does not know: Text names it. It has no At.
	Unfamiliar
	// Damaged is a line that could not be read: Text says why. It has no At.
	Damaged
)

// Reviewer is who answers an agent's requests for approval.
type Reviewer string

// The reviewers.
const (
	ByPerson Reviewer = "user"
	ByModel  Reviewer = "model"
)

// Mode is what an agent is set to do with a prompt.
type Mode string

// The modes.
const (
	Planning Mode = "plan"
	Acting   Mode = "act"
)

// Event is one thing that a log records. Its strings may share memory with a whole line: clone those kept by the thousand.
type Event struct {
	Kind Kind
	At   time.Time

	Turn   string
	Ending sessions.Ending
	Fault  sessions.Fault
	Text   string
	Goal   bool
	Stage  sessions.HookStage

	ID      string
	Call    sessions.ToolCall
	Several bool
	Cwd     string
	Started time.Time

	// Task is the agent's id for a subagent or a background shell.
	Task     string
	Subagent bool

	Meta     *Meta
	Model    string
	Branch   string
	Reviewer Reviewer
	Mode     Mode
	Context  sessions.Context
	Limits   []sessions.Limit

	// ReadOutcome is behind Outcome. Outputs are most of a log and few readers want them, so they are decoded on demand.
	ReadOutcome func() Outcome
}

// Meta describes a log, where its first record does.
type Meta struct {
	// ID is the thread's own id. Root is that of the thread that the person talks to, and Parent that of the one that spawned it.
	ID, Root, Parent string
	// Subagent is set for subagents and reviewers, which are not sessions.
	Subagent bool
	// ForkOf is the thread whose history this one began with.
	ForkOf string
	// SideChat is set for a fork that is shown beside that thread, and is not a session either.
	SideChat bool
	// Reviewer is set for a subagent that runs one of its parent's turns, and never outlives it.
	Reviewer   bool
	Originator string
	// Source is "cli", "exec" or "vscode".
	Source  string
	Version string
	Created time.Time
	// Legacy is set for the older kinds of history, which may have no record of how commands ended.
	Legacy bool
	// SilentFailures is set if the version that wrote the log may end a failed turn with no word of the error.
	SilentFailures bool
}

// StartsLate reports whether the first Began of a log belongs before work that was read ahead of it, given that work's time.
// While a log is being created, the first reply can be written before the prompt that it follows.
func StartsLate(began Event, work time.Time) bool {
	// A longer lead is that of a clock that was set back.
	const longestLead = 30 * time.Second
	lead := work.Sub(began.At)
	return lead > 0 && lead < longestLead
}
