package sessions

import "time"

// stopGrace is how long a Stop must go unchallenged to end a turn: any Stop hook may send the agent back to work.
const stopGrace = time.Second

// hookTracker follows a session that has no file of its own, by its hooks alone.
//
//	From     On                                   To
//	any      a prompt                             working
//	any      a permission or question notice      asking
//	asking   the main agent's call ends, or Stop  working
//	working  Stop, and stopGrace with no more     at rest, answered
//	any      a failure                            at rest, errored
type hookTracker struct {
	activity Activity
	asked    SignalKind
	stopped  time.Time
	shells   int
	status   Status
}

func (t *hookTracker) Observe(time.Time, Observation) {}

func (t *hookTracker) Signal(at time.Time, s Signal) {
	t.activity.Signal(at, s)
	if s.EndsDialog() {
		t.asked = Noise
	}
	if s.ResumesWork() {
		t.stopped = time.Time{}
	}
	switch s.Kind {
	case Prompted, Woken:
		t.begin(at, s)
	case PermissionAsked, QuestionAsked:
		t.asked = s.Kind
	case Stopping:
		t.stopped, t.shells = at, s.Shells
	case TurnFailed:
		t.fail(at, s)
	}
}

func (t *hookTracker) begin(at time.Time, s Signal) {
	wokenBehindDialog := s.Kind == Woken && t.asked != Noise
	if s.Subagent != "" || wokenBehindDialog {
		return
	}
	t.activity.Dismiss(t.activity.Log.Turn)
	t.reset(s, Turn{ID: s.Turn, Began: at})
}

func (t *hookTracker) fail(at time.Time, s Signal) {
	if s.Subagent == "" {
		t.reset(s, Turn{ID: s.Turn, Began: t.activity.Log.Turn.Began, Ended: at, Ending: Errored, Fault: s.Fault})
	}
}

func (t *hookTracker) reset(s Signal, turn Turn) {
	t.activity.BeginTurn(s)
	t.activity.Log.Turn = turn
	t.asked, t.stopped, t.shells = Noise, time.Time{}, 0
}

func (t *hookTracker) Advance(now time.Time, _ bool) {
	turn := &t.activity.Log.Turn
	if !t.stopped.IsZero() && now.Sub(t.stopped) >= stopGrace {
		turn.Ended, turn.Ending = t.stopped, Answered
		t.stopped = time.Time{}
	}
	switch {
	case t.asked == QuestionAsked:
		t.status = t.activity.Asking(ByPermissionHook, Call{Kind: QuestionCall})
	case t.asked == PermissionAsked:
		t.status = t.activity.Asking(ByPermissionHook, t.activity.AskedCall(time.Time{}))
	case turn.Open():
		t.status = t.activity.Working(ByHook)
	default:
		t.status = t.Final()
		t.status.Subagents, t.status.Shells = len(t.activity.Subagents), t.shells
	}
	if !t.stopped.IsZero() {
		t.status.Until = t.stopped.Add(stopGrace)
	}
}

func (t *hookTracker) Status() Status { return t.status }

func (t *hookTracker) Final() Status { return t.activity.Status(Idle, ByHook) }
