package sessions

import (
	"reflect"
	"time"
)

// Log is a digest of a transcript or rollout. It holds no text from the conversation but filtered Details.
type Log struct {
	// Turn is the latest turn; it is zero before the first.
	Turn Turn
	// Calls are the tool calls that have no result yet, oldest first, a subagent's included.
	Calls []Call
	// Moved is when the main agent's model last spoke or was handed a result.
	Moved time.Time
	// Question is set while a question that Codex asked is unanswered. One can outlive its turn.
	Question bool
	// Subagents and Shells count the background work that has started and not reported back.
	Subagents int
	Shells    int
	// AutoReview is set while a model, and not a person, reviews Codex's approvals.
	AutoReview bool

	Model   string
	Branch  string
	Context Context
	Limits  []Limit
}

func (l Log) equal(other Log) bool { return reflect.DeepEqual(l, other) }

// Turn runs from a prompt to its ending.
type Turn struct {
	// ID is Codex's turn id or Claude's prompt id, as hooks send it.
	ID    string
	Began time.Time
	// Ended is zero while the turn is open. It also identifies the ending, for seen marks and verdicts.
	Ended  time.Time
	Ending Ending
	Fault  Fault
}

func (t Turn) open() bool { return !t.Began.IsZero() && t.Ending == NotEnded }

// leftSomething reports whether the turn ended with something for the user to see.
func (t Turn) leftSomething() bool { return t.Ending == Answered || t.Ending == Errored }

// Ending is how a turn ended.
type Ending int

// The endings. Unanswered is a turn with nothing to read, such as a compaction.
const (
	NotEnded Ending = iota
	Answered
	Unanswered
	Interrupted
	Errored
)

// Fault is the kind of error that ended a turn. The vendor's text is never kept.
type Fault int

// The faults.
const (
	OtherFault Fault = iota
	ServerFault
	RateLimited
	UsageLimited
	SignedOut
	BillingFault
	ContextFull
	NetworkFault
	// OutputLimited cut an answer short. There is still an answer, so the turn is done.
	OutputLimited
)

// Call is one use of a tool.
type Call struct {
	ID     string
	Kind   CallKind
	Detail Detail
	Began  time.Time
}

// KindOfTool classes a tool by the name that either agent gives it, in hooks or in logs.
func KindOfTool(name string) CallKind {
	switch name {
	case "Bash", "PowerShell", "exec_command", "write_stdin", "shell", "shell_command", "local_shell":
		return CommandCall
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch":
		return EditCall
	case "Read", "Grep", "Glob", "view_image":
		return ReadCall
	case "WebFetch", "WebSearch", "web_search":
		return WebCall
	case "Agent", "Task", "spawn_agent", "wait_agent":
		return SubagentCall
	case "AskUserQuestion", "request_user_input", "request_user_input_async":
		return QuestionCall
	case "ExitPlanMode":
		return PlanCall
	default:
		return OtherCall
	}
}

// Context is how much of the model's window is in use. Window is 0 unless the agent states it.
type Context struct {
	Tokens int `json:"tokens"`
	Window int `json:"window,omitempty"`
}

// Limit is the use of one of Codex's rate limits.
type Limit struct {
	UsedPercent   float64   `json:"used_percent"`
	WindowMinutes int       `json:"window_minutes"`
	ResetsAt      time.Time `json:"resets_at,omitzero"`
}
