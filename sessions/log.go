package sessions

import (
	"time"
)

// Log is a digest of a session's log. It holds no text from the conversation but filtered Details.
type Log struct {
	// Turn is the latest turn; it is zero before the first.
	Turn Turn
	// Calls are the tool calls that have no result yet, oldest first, a subagent's included.
	Calls []Call
	// Moved is when the main agent's model last spoke or was handed a result.
	Moved time.Time
	// Closed is set once the agent has logged that it is through with Turn, its Stop hooks included. Not every mode logs that.
	Closed bool
	// StopHooks is how far the hooks that follow an answer have got, if the log records them.
	StopHooks StopHooks
	// Aborting is set if the turn's latest call was cut short by the user, which a log may show before the turn's ending.
	Aborting bool
	// Queued is set while a message waits to begin the next turn.
	Queued bool
	// Question is set while a question that the model asked is unanswered. One can outlive its turn.
	Question bool
	// Approval is set while a call waits for the user's approval, if the log records that.
	Approval bool
	// ApprovalOf is that call, as far as the log describes it.
	ApprovalOf Call
	// Plan is set while the latest turn's result is a plan that the user has yet to take up or leave.
	Plan bool
	// Goal is set if the agent began the latest turn by itself, towards a goal, and so may begin another.
	Goal bool
	// Subagents and Shells count the background work that has started and not reported back.
	Subagents int
	Shells    int
	// AutoReview is set while a model, and not a person, answers requests for approval.
	AutoReview bool

	// Folder is where the agent last worked, which differs from where it began if it was resumed elsewhere.
	Folder  string
	Model   string
	Branch  string
	Context Context
	Limits  []Limit
	// ResumesAt is when the agent will go on by itself after a limit, if it says.
	ResumesAt time.Time
}

// Turn runs from a prompt to its ending.
type Turn struct {
	// ID is the agent's id for the turn or its prompt, as hooks send it.
	ID    string
	Began time.Time
	// Ended is zero while the turn is open. It also identifies the ending, for seen marks and verdicts.
	Ended  time.Time
	Ending Ending
	Fault  Fault
}

// Open reports whether the turn has begun and not ended.
func (t Turn) Open() bool { return !t.Began.IsZero() && t.Ending == NotEnded }

// LeftSomething reports whether the turn ended with something for the user to see.
func (t Turn) LeftSomething() bool { return t.Ending == Answered || t.Ending == Errored }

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

// StopHooks is the progress of the hooks that run after an answer, any of which may send the agent back to work.
type StopHooks struct {
	Stage HookStage
	Since time.Time
}

// HookStage is a step in that progress.
type HookStage int

// The stages. HooksOver is also that of a log that does not record its hooks.
const (
	HooksOver HookStage = iota
	HooksMayStart
	HooksRunning
	HooksObjected
)

// Call is one use of a tool.
type Call struct {
	ID     string
	Kind   CallKind
	Detail Detail
	Began  time.Time
	// Owner is the subagent in whose own log the call is, or empty.
	Owner string
	// Several is set for a script that uses more than one tool. Kind and Detail are those of the first.
	Several bool
}

// Context is how much of the model's window is in use. Window is 0 unless the agent states it.
type Context struct {
	Tokens int `json:"tokens"`
	Window int `json:"window,omitempty"`
}
