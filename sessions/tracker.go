package sessions

import "time"

// The delays that every tracker allows for.
const (
	// Settling is how long a state that may be passing is kept off the board.
	Settling = 150 * time.Millisecond
	// LogLag is how far an agent's log may trail its other signs.
	LogLag = time.Second
	// PromptLife is how long a prompt's hook counts as work when no file confirms it.
	PromptLife = time.Minute
)

// The proofs that any agent's state can name.
const (
	ByHook           = "hook"
	ByPermissionHook = "permission hook"
	byLog            = "log"
	byUnverified     = "unverified signal"
)

// A Tracker works out the state of one session in one process. A new process
// gets a new Tracker, so nothing is ever reset. It knows nothing of what the user has seen.
type Tracker interface {
	// Observe takes all that the agent's files say now. Some of it may be unchanged.
	Observe(now time.Time, o Observation)
	// Signal takes a verified hook event, and when it was sent.
	Signal(at time.Time, s Signal)
	// Advance works the status out again. The board calls it after each batch of
	// the above, and at the status's Until. Hooked says whether the agent's hooks reach us.
	Advance(now time.Time, hooked bool)
	// Status is the result of the last Advance. Reading it changes nothing.
	Status() Status
	// Final is the status to keep once the process has gone, when nothing can still be running.
	Final() Status
}

// Observation is what detection found of a live session.
type Observation struct {
	Place Place
	Log   Log
	// Own is what the agent publishes of itself, in a comparable type that only its tracker knows. It may be nil.
	Own any
}

// Status is a state with its evidence.
type Status struct {
	// State is Asking, Working, Background, Present or Idle. Idle says that no turn is
	// running; the board then shows the ending of Turn, unless the user has seen it.
	State  State
	Proof  string
	Reason string
	Detail Detail
	// Since is when the evidence says that the state began, if it says.
	Since time.Time
	// Until is when time alone may change the status, or zero.
	Until time.Time
	// AskedAt dates a dialog that may have followed another with no other state between them.
	AskedAt time.Time
	// Subagents and Shells count the work that runs on while the State is Idle.
	Subagents, Shells int
	// Caveats say what this status cannot know.
	Caveats []string

	// Turn is the latest turn. EndingProof is the source of its ending, if that is not Proof.
	Turn        Turn
	EndingProof string
	// OwnTurn is set if the turn began during the life of this process.
	OwnTurn bool
	// Announced is set if the program wrote Turn's ending for the user to see, so that it is news at any age.
	Announced bool
	// Dismissed is the last ending that the user has moved on from, as by sending the next prompt.
	Dismissed time.Time
	// FirstDated is the date that Turn's ending had when another source reported it first.
	FirstDated time.Time
}

// HeldUntil is the same status, to be worked out again at a time.
func (s Status) HeldUntil(until time.Time) Status {
	s.Until = until
	return s
}

// Earliest returns the earlier of two times, where zero means never.
func Earliest(x, y time.Time) time.Time {
	if x.IsZero() {
		return y
	}
	if !y.IsZero() && y.Before(x) {
		return y
	}
	return x
}
