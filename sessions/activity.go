package sessions

import (
	"cmp"
	"slices"
	"time"
)

// maxPending caps each list that signals can grow.
const maxPending = 32

// Activity is the part of a tracker that is the same for every agent: the
// session's log, and the calls, requests and subagents that hooks have announced ahead of it.
type Activity struct {
	Place Place
	Log   Log
	// TurnAppeared is when the log's turn came into view, if that was after the first observation.
	TurnAppeared time.Time
	// Calls are the calls that hooks say are running, and Asks the requests for approval that may be unanswered. The oldest is first.
	Calls, Asks []HookCall
	// Subagents are the ids of those that hooks say are running.
	Subagents []string
	// ScriptedCalls is set if a hook's call may run inside a script, which the log lists under another id.
	ScriptedCalls bool

	observed bool
	// sawTurnBegin is set if the log's turn is known to be this process's, whatever the clock says.
	sawTurnBegin bool
	dismissed    time.Time
}

// HookCall is a tool call that a hook announced.
type HookCall struct {
	Call
	// Subagent is empty for the main agent.
	Subagent string
}

// NewActivity starts with nothing known but the place.
func NewActivity(place Place) Activity { return Activity{Place: place} }

// Observe takes the log as it is now, and drops the calls that it shows to be over. It returns the log as it was.
func (a *Activity) Observe(now time.Time, o Observation) (before Log) {
	before = a.Log
	a.Place, a.Log = o.Place, o.Log
	turn := o.Log.Turn
	switch {
	case !a.observed:
		// If the clock was set back, the process's start dates nothing, and the marks alone judge an ending.
		a.sawTurnBegin = a.Place.Started.After(now) && turn.LeftSomething()
	case !turn.Began.Equal(before.Turn.Began):
		// After the clock is set back, a new turn is dated before the last one.
		a.sawTurnBegin = turn.Began.After(before.Turn.Began) || now.Sub(turn.Began).Abs() < freshEnding
		a.TurnAppeared = now
	}
	a.observed = true
	a.Calls = slices.DeleteFunc(a.Calls, a.loggedAsOver)
	a.Asks = slices.DeleteFunc(a.Asks, a.loggedAsOver)
	return before
}

// loggedAsOver is needed because no hook reports the end of a call that was declined.
func (a *Activity) loggedAsOver(call HookCall) bool {
	turnEnded := a.Log.Turn.Ended.After(call.Began)
	if call.Subagent != "" {
		return turnEnded && a.Log.Subagents == 0
	}
	stillOpen := slices.ContainsFunc(a.Log.Calls, func(open Call) bool {
		mayBeItsScript := a.ScriptedCalls && !open.Began.After(call.Began)
		return open.ID == call.ID || mayBeItsScript
	})
	movedOn := a.Log.Moved.After(call.Began) && !stillOpen
	return turnEnded || movedOn
}

// OwnTurn reports whether the log's turn began during the life of the process that holds it.
func (a *Activity) OwnTurn() bool {
	began := a.Log.Turn.Began
	if a.sawTurnBegin {
		return true
	}
	return !began.IsZero() && !began.Before(a.Place.Started)
}

// Dismiss notes that the user has moved on from a turn's ending.
func (a *Activity) Dismiss(turn Turn) {
	if turn.LeftSomething() {
		a.dismissed = turn.Ended
	}
}

// Dismissed is the last ending that the user has moved on from.
func (a *Activity) Dismissed() time.Time { return a.dismissed }

// Signal keeps the lists of calls, requests and subagents up to date. Requests are added by Ask.
func (a *Activity) Signal(at time.Time, s Signal) {
	call := hookCallOf(at, s)
	switch s.Kind {
	case CallStarted:
		a.Calls = appendCapped(slices.DeleteFunc(a.Calls, call.is), call)
	case CallRefused:
		a.Calls = slices.DeleteFunc(a.Calls, call.is)
	case CallEnded:
		a.Calls = slices.DeleteFunc(a.Calls, call.is)
		if i := slices.IndexFunc(a.Asks, call.is); i >= 0 {
			a.Asks = slices.Delete(a.Asks, i, i+1)
		}
	case Stopping:
		a.Subagents = slices.Clone(s.Subagents)
		a.endCallsOf(s.Subagent)
	case TurnInterrupted:
		a.endCallsOf(s.Subagent)
	case SubagentStarted, SubagentStopped:
		a.noteSubagent(s)
	}
}

// noteSubagent goes by ids and not by counts: a killed subagent sends no stop, and a compaction sends one with no start.
func (a *Activity) noteSubagent(s Signal) {
	if s.Subagent == "" {
		return
	}
	a.Subagents = slices.DeleteFunc(a.Subagents, func(id string) bool { return id == s.Subagent })
	if s.Kind == SubagentStarted {
		a.Subagents = appendCapped(a.Subagents, s.Subagent)
	} else {
		a.endCallsOf(s.Subagent)
	}
}

func (a *Activity) endCallsOf(subagent string) {
	its := func(call HookCall) bool { return call.Subagent == subagent }
	a.Calls = slices.DeleteFunc(a.Calls, its)
	a.Asks = slices.DeleteFunc(a.Asks, its)
}

// BeginTurn forgets what hooks said of the last turn. Subagents outlive a prompt that no person sent.
func (a *Activity) BeginTurn(s Signal) {
	a.Calls, a.Asks = nil, nil
	if s.Kind != Woken {
		a.Subagents = nil
	}
}

// Ask records a request for approval. One that carries no call id is matched to its call by text.
func (a *Activity) Ask(at time.Time, s Signal) {
	ask := hookCallOf(at, s)
	for _, call := range slices.Backward(a.Calls) {
		if call.sameText(ask) && !slices.ContainsFunc(a.Asks, call.is) {
			ask.ID = cmp.Or(ask.ID, call.ID)
			break
		}
	}
	a.Asks = appendCapped(a.Asks, ask)
}

// RunningCall is what a working session is doing.
func (a *Activity) RunningCall() (Call, bool) {
	for _, call := range slices.Backward(a.Calls) {
		if call.Subagent == "" {
			return call.Call, true
		}
	}
	if calls := a.Log.Calls; len(calls) > 0 && a.Log.Turn.Open() {
		return calls[len(calls)-1], true
	}
	return Call{}, false
}

// AskedCall is the call that a dialog is about, or the zero Call. Opened is when the dialog came into view, if that is known.
func (a *Activity) AskedCall(opened time.Time) Call {
	if len(a.Asks) > 0 {
		return a.Asks[0].Call
	}
	// A call's hook fires just before its dialog opens, and background subagents go on calling behind it.
	for _, call := range slices.Backward(a.Calls) {
		behindDialog := call.Subagent != "" && call.Began.After(opened)
		if call.Kind != SubagentCall && !behindDialog {
			return call.Call
		}
	}
	// The log lists a whole batch of calls at once. They are asked about in order, and reading seldom is.
	var firstRead Call
	for _, call := range a.Log.Calls {
		switch call.Kind {
		case SubagentCall:
		case ReadCall:
			firstRead = cmp.Or(firstRead, call)
		default:
			return call
		}
	}
	return firstRead
}

// Status is a bare status, about the log's turn.
func (a *Activity) Status(state State, proof string) Status {
	return Status{State: state, Proof: proof, Turn: a.Log.Turn, OwnTurn: a.OwnTurn(), Dismissed: a.dismissed}
}

// Working is the status of a running turn.
func (a *Activity) Working(proof string) Status {
	status := a.Status(Working, proof)
	status.Reason = "Working"
	if a.Log.Turn.Open() {
		status.Since = a.Log.Turn.Began
	}
	if call, ok := a.RunningCall(); ok {
		status.Reason, status.Detail = call.Kind.doing(), call.Detail
	}
	return status
}

// Asking is the status of a session that waits for the user's word on a call.
func (a *Activity) Asking(proof string, call Call) Status {
	status := a.Status(Asking, proof)
	status.Reason, status.Since = call.Kind.wanting(), call.Began
	if call.Kind != QuestionCall && call.Kind != PlanCall {
		status.Detail = call.Detail
	}
	return status
}

func hookCallOf(at time.Time, s Signal) HookCall {
	call := HookCall{Call: s.Call, Subagent: s.Subagent}
	call.Began = at
	return call
}

func (c HookCall) is(other HookCall) bool {
	if c.ID != "" && other.ID != "" {
		return c.ID == other.ID
	}
	return c.sameText(other)
}

func (c HookCall) sameText(other HookCall) bool {
	// A request for approval may add a description to its call.
	c.Detail.Description, other.Detail.Description = "", ""
	return c.Kind == other.Kind && c.Detail == other.Detail && c.Subagent == other.Subagent
}

func appendCapped[T any](list []T, item T) []T {
	if len(list) >= maxPending {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
