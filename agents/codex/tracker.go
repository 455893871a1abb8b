package codex

import (
	"time"

	"telltale/sessions"
)

// silentCall is how long a tool call may stay open, where approvals are invisible, before its line says so.
const silentCall = time.Minute

// The proofs that a state can name.
const (
	byRollout     = "rollout"
	byOpenRollout = "open rollout"
	byDaemon      = "Codex daemon"
)

// DaemonStatus is what Codex's daemon says of a thread and its subagents.
type DaemonStatus struct {
	// Known is false off the daemon, and while it does not answer.
	Known    bool
	Approval bool
	Question bool
}

// tracker reconciles the rollout, the daemon and the hooks. The rollout bounds each turn, and
// records no approval: only the daemon, or else a hook, shows one. The first row that applies wins:
//
//	Evidence                                               State
//	the daemon says that it waits                          asking
//	no daemon; a permission hook that a person answers     asking
//	an open question in the rollout                        asking
//	a prompt's hook, and not its turn yet                  working, for PromptLife at most
//	no turn of this process                                present
//	the turn has ended                                     at rest, with the turn's ending
//	a dialog has only just closed                          asking still, in case the turn was aborted
//	the turn is open                                       working
type tracker struct {
	activity sessions.Activity
	daemon   DaemonStatus
	// prompted is when a prompt's hook came whose turn the rollout does not show yet.
	prompted time.Time
	// askingUntil keeps amber up between a dismissed dialog and the rollout's word that the turn was aborted.
	askingUntil time.Time
	// askedAt is when the daemon last began to wait for an approval.
	askedAt time.Time
	status  sessions.Status
}

func newTracker(place sessions.Place) sessions.Tracker {
	activity := sessions.NewActivity(place)
	activity.ScriptedCalls = true
	return &tracker{activity: activity}
}

func (t *tracker) Observe(now time.Time, o sessions.Observation) {
	before := t.activity.Observe(now, o)
	if o.Log.Turn != before.Turn {
		t.prompted = time.Time{}
	}
	if daemon, _ := o.Own.(DaemonStatus); daemon != t.daemon {
		t.observeDaemon(now, daemon)
	}
}

func (t *tracker) observeDaemon(now time.Time, daemon DaemonStatus) {
	if t.daemon.Known && daemon.Known {
		switch {
		case t.daemon.Approval && !daemon.Approval:
			t.activity.Asks = nil
		case !t.daemon.Approval && daemon.Approval:
			t.askedAt = now
		}
	}
	t.daemon = daemon
	t.askingUntil = now.Add(sessions.Settling)
}

// Signal ignores QuestionAsked: Codex refuses most questions before anyone sees them, so only the rollout can say that one is open.
func (t *tracker) Signal(at time.Time, s sessions.Signal) {
	t.activity.Signal(at, s)
	turn := t.activity.Log.Turn
	logged := s.Turn != "" && s.Turn == turn.ID
	switch s.Kind {
	case sessions.Prompted, sessions.Woken:
		wokenBehindDialog := s.Kind == sessions.Woken && t.status.State == sessions.Asking
		if s.IsPrompt() && !logged && !wokenBehindDialog {
			t.activity.Dismiss(turn)
			t.activity.BeginTurn(s)
			t.prompted = at
		}
	case sessions.PermissionAsked:
		turnIsOver := s.Subagent == "" && logged && !turn.Open()
		if !turnIsOver {
			t.activity.Ask(at, s)
		}
	case sessions.TurnInterrupted:
		t.askingUntil = at.Add(sessions.LogLag)
	}
}

func (t *tracker) Advance(now time.Time, hooked bool) {
	status := t.decide(now)
	status.AskedAt = t.askedAt
	blind := !t.daemon.Known && !hooked
	status.Caveats = t.caveats(status, blind)
	if blind && status.State == sessions.Working && t.activity.Place.Surface == ChatGPTApp {
		status = t.doubtLongCall(status, now)
	}
	t.status = status
}

func (t *tracker) Status() sessions.Status { return t.status }

func (t *tracker) Final() sessions.Status {
	status := t.activity.Status(sessions.Idle, byRollout)
	status.Caveats = []string{neverRed}
	return status
}

func (t *tracker) decide(now time.Time) sessions.Status {
	if status, asking := t.asking(); asking {
		return status
	}
	activity, log := &t.activity, t.activity.Log
	switch promptExpires := t.prompted.Add(sessions.PromptLife); {
	case now.Before(promptExpires):
		return activity.Working(sessions.ByHook).HeldUntil(promptExpires)
	case !activity.OwnTurn():
		status := activity.Status(sessions.Present, byOpenRollout)
		status.Since = activity.Place.Started
		return status
	case !log.Turn.Open():
		status := t.Final()
		status.Subagents, status.Shells = log.Subagents, log.Shells
		return status
	case t.status.State == sessions.Asking && now.Before(t.askingUntil):
		return t.status.HeldUntil(t.askingUntil)
	default:
		return activity.Working(byRollout)
	}
}

func (t *tracker) asking() (sessions.Status, bool) {
	activity, log := &t.activity, t.activity.Log
	switch {
	case t.daemon.Known && t.daemon.Approval:
		return activity.Asking(byDaemon, activity.AskedCall(time.Time{})), true
	case t.daemon.Known && t.daemon.Question:
		return activity.Asking(byDaemon, sessions.Call{Kind: sessions.QuestionCall}), true
	case !t.daemon.Known && len(activity.Asks) > 0 && !log.AutoReview:
		return activity.Asking(sessions.ByPermissionHook, activity.AskedCall(time.Time{})), true
	case log.Question && activity.OwnTurn():
		return activity.Asking(byRollout, sessions.Call{Kind: sessions.QuestionCall, Began: log.Moved}), true
	default:
		return sessions.Status{}, false
	}
}

func (t *tracker) doubtLongCall(status sessions.Status, now time.Time) sessions.Status {
	call, running := t.activity.RunningCall()
	switch doubtful := call.Began.Add(silentCall); {
	case !running:
	case now.Before(doubtful):
		status.Until = sessions.Earliest(status.Until, doubtful)
	default:
		status.Reason = "Tool call open, may be waiting for you"
	}
	return status
}

const neverRed = "Codex rows never turn red: silence is not failure."

// caveats are the card's closing lines. Blind says that neither the daemon nor a hook would show an approval.
func (t *tracker) caveats(status sessions.Status, blind bool) []string {
	place := t.activity.Place
	switch {
	case blind && place.Surface == ChatGPTApp:
		return []string{"The ChatGPT app has sent no hook signal: its approvals are invisible, and the guard, scan and gates do not run there.", neverRed}
	case status.Proof == sessions.ByPermissionHook:
		return []string{"It may already be approved: Codex says nothing until the call ends.", neverRed}
	case blind && !place.Headless:
		return []string{"Approvals are invisible here until hooks are installed.", neverRed}
	default:
		return []string{neverRed}
	}
}
