package sessions

import (
	"cmp"
	"time"
)

// stopHookGrace is how long an answer is held back, where a hook may yet send the agent back to work.
const stopHookGrace = 400 * time.Millisecond

// logTracker serves an agent whose log, or whose finder in place of one, tells the whole state.
// The first row that applies wins:
//
//	The log shows                            State
//	an approval or a question that waits     asking
//	(a prompt's hook, and not its turn yet)  working, for PromptLife at most
//	no turn of this process                  present
//	an open turn                             working
//	a fresh answer, and there are hooks      working, for stopHookGrace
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
	case hooked && log.Turn.Ending == Answered && now.Sub(log.Turn.Ended).Abs() < stopHookGrace:
		t.status = activity.Working(byLog).HeldUntil(log.Turn.Ended.Add(stopHookGrace))
		t.status.Turn = Turn{Began: log.Turn.Began}
	default:
		t.status = t.Final()
		t.status.Subagents, t.status.Shells = log.Subagents, log.Shells
	}
}

func (t *logTracker) Status() Status { return t.status }

func (t *logTracker) Final() Status { return t.activity.Status(Idle, byLog) }
