package sessions

import (
	"cmp"
	"time"
)

const (
	// stopHookGrace is how long an answer is held back for a hook that may yet start.
	stopHookGrace = 400 * time.Millisecond
	// objectionLife is how long it is held back for the work that a hook has asked for.
	objectionLife = 10 * time.Second
)

// logTracker serves an agent whose log, or whose finder in place of one, tells the whole state.
// The first row that applies wins:
//
//	The log shows                            State
//	an approval or a question that waits     asking
//	(a prompt's hook, and not its turn yet)  working, for PromptLife at most
//	no turn of this process                  present
//	an open turn                             working
//	an answer, and its hooks are running     working
//	an answer that a hook has objected to    working, for objectionLife at most
//	a fresh answer, and hooks may follow     working, for stopHookGrace
//	an ended turn                            at rest
type logTracker struct {
	activity Activity
	prompted time.Time
	status   Status
}

func (t *logTracker) Observe(now time.Time, o Observation) {
	before := t.activity.Observe(now, o)
	if o.Log.Turn != before.Turn {
		t.prompted = time.Time{}
	}
}

func (t *logTracker) Signal(at time.Time, s Signal) {
	t.activity.Signal(at, s)
	logged := s.Turn != "" && s.Turn == t.activity.Log.Turn.ID
	if s.IsPrompt() && !logged && !t.activity.Log.Turn.Open() {
		t.activity.Dismiss(t.activity.Log.Turn)
		t.activity.BeginTurn(s)
		t.prompted = at
	}
}

func (t *logTracker) Advance(now time.Time, hooked bool) {
	activity, log := &t.activity, t.activity.Log
	switch promptExpires := t.prompted.Add(PromptLife); {
	case log.Approval && activity.OwnTurn():
		t.status = activity.Asking(byLog, cmp.Or(log.ApprovalOf, activity.AskedCall(time.Time{})))
	case log.Question && activity.OwnTurn():
		t.status = activity.Asking(byLog, Call{Kind: QuestionCall, Began: log.Moved})
	case now.Before(promptExpires):
		t.status = activity.Working(ByHook).HeldUntil(promptExpires)
	case !activity.OwnTurn():
		t.status = activity.Status(Present, byLog)
		t.status.Since = activity.Place.Started
	case log.Turn.Open():
		t.status = activity.Working(byLog)
	default:
		t.status = t.afterEnding(now, hooked)
	}
}

// afterEnding holds an answer back for as long as a hook may send the agent back to work.
func (t *logTracker) afterEnding(now time.Time, hooked bool) Status {
	log := t.activity.Log
	hooks := log.StopHooks
	working := t.activity.Working(byLog)
	working.Turn = Turn{Began: log.Turn.Began}
	switch {
	case log.Turn.Ending != Answered:
	case hooks.Stage == HooksRunning:
		return working
	case hooks.Stage == HooksObjected && now.Sub(hooks.Since).Abs() < objectionLife:
		return working.HeldUntil(hooks.Since.Add(objectionLife))
	case (hooked || hooks.Stage == HooksMayStart) && now.Sub(log.Turn.Ended).Abs() < stopHookGrace:
		return working.HeldUntil(log.Turn.Ended.Add(stopHookGrace))
	}
	resting := t.Final()
	resting.Subagents, resting.Shells = log.Subagents, log.Shells
	return resting
}

func (t *logTracker) Status() Status { return t.status }

func (t *logTracker) Final() Status { return t.activity.Status(Idle, byLog) }
