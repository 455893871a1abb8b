package codex

import (
	"slices"
	"strings"
	"time"

	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// silentCall is how long a tool call may stay open, where approvals are invisible, before its line says so.
	silentCall = time.Minute
	// nextPromptWithin is how soon after an answer Codex starts on a prompt that was queued. No record tells of the queue.
	// Half a second has been seen, and more on a busy machine.
	nextPromptWithin = 800 * time.Millisecond
	// nextGoalTurnWithin is the same for a goal, whose end the rollout does not record.
	nextGoalTurnWithin = 2 * time.Second
	// rememberedTurns is how many turns back a late hook is known for what it is.
	rememberedTurns = 8
)

// The proofs that a state can name.
const (
	byRollout     = "rollout"
	byOpenRollout = "open rollout"
	byDaemon      = "Codex daemon"
	byProcess     = "running process"
)

// DaemonStatus is what the finder knows of a session besides its rollout, most of it from Codex's daemon.
type DaemonStatus struct {
	// Known is false off the daemon, and while it does not answer.
	Known bool
	// Approval and Question are set if the session waits, or one of its subagents or side chats.
	Approval, Question bool
	// Asker is the subagent or side chat that waits for approval, or empty for the session's own thread.
	Asker      string
	SeveralAsk bool

	// activity is that of the session's own thread, and since is when it was first heard of.
	activity activity
	since    time.Time
	// unattended is set once its terminal has gone, and shownSince is when a terminal last opened it.
	unattended bool
	shownSince time.Time
	// sideChats joins the ids of those that are known, since a slice could not be compared.
	sideChats string
	// hidesSideChats is set if it may have side chats that only their hooks tell of.
	hidesSideChats bool
}

// tracker reconciles the rollout, the daemon and the hooks. The rollout bounds each turn, and
// records no approval: only the daemon, or else a hook, shows one. The first row that applies wins:
//
//	Evidence                                               State
//	the daemon says that it waits                          asking
//	no daemon; a permission hook that a person answers     asking
//	an open question in the rollout                        asking
//	a prompt's hook, and not its turn yet                  working, for PromptLife at most
//	the daemon runs a turn that the rollout lacks          working
//	no turn of this process                                present
//	an answer that has only just come                      as before, in case another turn follows
//	the answer is a plan                                   asking
//	the turn has ended, or the daemon has long said so     at rest, with the turn's ending
//	a dialog has only just closed                          asking still, in case the turn was aborted
//	the turn is open                                       working
type tracker struct {
	activity sessions.Activity
	daemon   DaemonStatus
	// logged are the ids of the latest turns that the rollout has shown.
	logged []string
	// prompted is when a prompt's hook came whose turn the rollout does not show yet.
	prompted time.Time
	// askedIn is the turn of the session's own latest request for approval.
	askedIn string
	// askingUntil keeps amber up between a dismissed dialog and the rollout's word that the turn was aborted.
	askingUntil time.Time
	// answerHeldUntil keeps an answer off the board while another turn may follow it.
	answerHeldUntil time.Time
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
		t.observeTurn(now, o.Log)
	} else if before.Plan && !o.Log.Plan {
		// Taking a plan up changes the mode just before the next turn begins.
		t.answerHeldUntil = now.Add(nextPromptWithin)
	}
	// Codex waits a tenth of a second between aborting a call and aborting its turn, and longer on a busy machine.
	if o.Log.Aborting && !before.Aborting {
		t.askingUntil = now.Add(sessions.LogLag)
	}
	daemon, _ := o.Own.(DaemonStatus)
	t.observeDaemon(now, daemon)
}

func (t *tracker) observeTurn(now time.Time, log sessions.Log) {
	t.prompted, t.answerHeldUntil = time.Time{}, time.Time{}
	if id := log.Turn.ID; id != "" && !slices.Contains(t.logged, id) {
		t.logged = append(t.logged[max(0, len(t.logged)-rememberedTurns):], id)
	}
	if t.isOver(t.askedIn) {
		t.forgetOwnAsks()
	}
	wasActive := t.status.State == sessions.Working || t.status.State == sessions.Asking
	switch {
	case log.Turn.Ending != sessions.Answered || !wasActive:
	case log.Goal:
		t.answerHeldUntil = now.Add(nextGoalTurnWithin)
	case !t.activity.Place.Headless:
		t.answerHeldUntil = now.Add(nextPromptWithin)
	}
}

// isOver reports whether the rollout has shown a turn, and has since ended it or gone on to another.
func (t *tracker) isOver(id string) bool {
	turn := t.activity.Log.Turn
	return slices.Contains(t.logged, id) && (id != turn.ID || !turn.Open())
}

func (t *tracker) forgetOwnAsks() {
	t.activity.Asks = only(t.activity.Asks, func(ask sessions.HookCall) bool { return ask.Subagent != "" })
}

func (t *tracker) observeDaemon(now time.Time, daemon DaemonStatus) {
	before := t.daemon
	t.daemon = daemon
	if before.Known != daemon.Known || before.Approval != daemon.Approval || before.Question != daemon.Question {
		t.askingUntil = latest(t.askingUntil, now.Add(sessions.Settling))
	}
	switch {
	case !before.Known || !daemon.Known:
	case before.Approval && !daemon.Approval:
		t.activity.Asks = nil
	case !before.Approval && daemon.Approval:
		t.askedAt = now
	}
}

// Signal ignores QuestionAsked: Codex refuses most questions before anyone sees them, so only the rollout can say that one is open.
func (t *tracker) Signal(at time.Time, s sessions.Signal) {
	t.activity.Signal(at, s)
	switch {
	case s.IsPrompt():
		t.prompt(at, s)
	case s.Kind == sessions.PermissionAsked && s.Subagent != "":
		t.activity.Ask(at, s)
	case s.Kind == sessions.PermissionAsked && !t.isOver(s.Turn):
		t.activity.Ask(at, s)
		t.askedIn = s.Turn
	case s.Kind == sessions.TurnInterrupted:
		t.askingUntil = at.Add(sessions.LogLag)
	}
}

func (t *tracker) prompt(at time.Time, s sessions.Signal) {
	turn := t.activity.Log.Turn
	wokenBehindDialog := s.Kind == sessions.Woken && t.status.State == sessions.Asking
	switch {
	case wokenBehindDialog:
	case !slices.Contains(t.logged, s.Turn):
		t.activity.Dismiss(turn)
		t.activity.BeginTurn(s)
		t.prompted = at
	case s.Turn == turn.ID && t.askedIn != s.Turn:
		// Hooks come in order, so whatever they said of an earlier turn is over.
		t.prompted = time.Time{}
		t.forgetOwnAsks()
	}
}

// SideChat says whether a signal from a thread with no row is of one of this session's side chats.
func (t *tracker) SideChat(s sessions.Signal) sessions.Likelihood {
	switch {
	case slices.Contains(strings.Fields(t.daemon.sideChats), s.ID.Native()):
		return sessions.Certain
	case t.daemon.hidesSideChats && s.Transcript == "" && fsutil.Within(s.Folder, t.activity.Place.Folder):
		return sessions.Possible
	default:
		return sessions.RuledOut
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

func (t *tracker) Final() sessions.Status { return t.activity.Status(sessions.Idle, byRollout) }

func (t *tracker) decide(now time.Time) sessions.Status {
	if status, asking := t.asking(); asking {
		return status
	}
	activity, turn := &t.activity, t.activity.Log.Turn
	turnRuns := activity.OwnTurn() && turn.Open()
	switch promptExpires := t.prompted.Add(sessions.PromptLife); {
	case now.Before(promptExpires):
		return activity.Working(sessions.ByHook).HeldUntil(promptExpires)
	case turnRuns:
		return t.duringTurn(now)
	case t.daemon.activity == runningActivity && t.daemon.since.After(turn.Ended):
		return activity.Working(byDaemon)
	case !activity.OwnTurn():
		status := activity.Status(sessions.Present, byOpenRollout)
		status.Since = activity.Place.Started
		return status
	case now.Before(t.answerHeldUntil):
		return t.status.HeldUntil(t.answerHeldUntil)
	case t.planWaits():
		return activity.Asking(byRollout, sessions.Call{Kind: sessions.PlanCall, Began: turn.Ended})
	default:
		return t.atRest()
	}
}

// duringTurn is the status while the rollout has a turn open, and no dialog is.
func (t *tracker) duringTurn(now time.Time) sessions.Status {
	status := t.activity.Working(byRollout)
	if t.activity.Place.Transcript == "" && t.activity.Place.Headless {
		status.Proof = byProcess
	}
	if t.status.State == sessions.Asking && now.Before(t.askingUntil) {
		return t.status.HeldUntil(t.askingUntil)
	}
	stopped := t.daemon.activity == idleActivity || t.daemon.activity == failedActivity
	if !stopped || t.daemon.since.Before(t.activity.Log.Turn.Began) {
		return status
	}
	if overdue := latest(t.daemon.since, t.activity.TurnAppeared).Add(sessions.LogLag); now.Before(overdue) {
		return status.HeldUntil(overdue)
	}
	return t.atRest()
}

// atRest takes the ending from the daemon where the rollout has none, or lacks the error.
func (t *tracker) atRest() sessions.Status {
	status := t.Final()
	status.Subagents, status.Shells = t.activity.Log.Subagents, t.activity.Log.Shells
	turn := &status.Turn
	if turn.Open() {
		status.Proof, turn.Ended, turn.Ending = byDaemon, t.daemon.since, sessions.Unanswered
	}
	failed := t.daemon.activity == failedActivity && t.daemon.since.After(turn.Began)
	if failed && turn.Ending != sessions.Errored && turn.Ending != sessions.Interrupted {
		status.Proof, turn.Ending = byDaemon, sessions.Errored
	}
	return status
}

// planWaits reports whether "Implement this plan?" was put to the user. A terminal that resumes the thread does not ask again.
func (t *tracker) planWaits() bool {
	log := t.activity.Log
	watched := !t.activity.Place.Headless && !t.daemon.unattended && !log.Turn.Ended.Before(t.daemon.shownSince)
	return log.Plan && log.Turn.Ending == sessions.Answered && watched
}

func (t *tracker) asking() (sessions.Status, bool) {
	activity, log := &t.activity, t.activity.Log
	switch {
	case t.daemon.Known && t.daemon.Approval:
		return activity.Asking(byDaemon, t.askedCall()), true
	case t.daemon.Known && t.daemon.Question:
		return activity.Asking(byDaemon, sessions.Call{Kind: sessions.QuestionCall}), true
	case !t.daemon.Known && len(activity.Asks) > 0 && !log.AutoReview:
		return activity.Asking(sessions.ByPermissionHook, t.askedCall()), true
	case log.Question && activity.OwnTurn() && !t.daemon.unattended:
		return activity.Asking(byRollout, sessions.Call{Kind: sessions.QuestionCall, Began: log.Moved}), true
	default:
		return sessions.Status{}, false
	}
}

// askedCall is the call that the dialog is about. Codex shows its dialogs in no fixed order, so of several it names none.
func (t *tracker) askedCall() sessions.Call {
	calls := t.mayBeAsked()
	if len(calls) == 0 {
		return sessions.Call{}
	}
	asked := calls[0]
	for _, call := range calls {
		if call.Several || call.Kind != asked.Kind {
			return sessions.Call{Began: asked.Began}
		}
		if call.Detail != asked.Detail {
			asked.Detail = sessions.Detail{}
		}
	}
	return asked
}

// mayBeAsked lists the calls that may be waiting, from the surest source that has any.
func (t *tracker) mayBeAsked() []sessions.Call {
	mayWait := func(owner string, kind sessions.CallKind) bool {
		return kind != sessions.SubagentCall && (!t.daemon.Known || t.daemon.SeveralAsk || owner == t.daemon.Asker)
	}
	for _, announced := range [][]sessions.HookCall{t.activity.Asks, t.activity.Calls} {
		var calls []sessions.Call
		for _, call := range announced {
			if mayWait(call.Subagent, call.Kind) {
				calls = append(calls, call.Call)
			}
		}
		if len(calls) > 0 {
			return calls
		}
	}
	return only(t.activity.Log.Calls, func(call sessions.Call) bool { return mayWait(call.Owner, call.Kind) })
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

// caveats are the card's closing lines. Blind says that neither the daemon nor a hook would show an approval.
func (t *tracker) caveats(status sessions.Status, blind bool) []string {
	place := t.activity.Place
	var caveat string
	switch {
	case status.State == sessions.Asking && t.planWaits():
		caveat = "You may have put the plan aside: Codex says nothing until your next prompt or change of mode."
	case blind && place.Surface == ChatGPTApp:
		caveat = "The ChatGPT app has sent no hook signal: its approvals are invisible, " +
			"and the guard, scan and gates do not run there."
	case status.Proof == sessions.ByPermissionHook:
		caveat = "It may already be approved: Codex says nothing until the call ends."
	case status.Proof == byProcess:
		caveat = "This run keeps no log, so how it ends will not be known."
	case blind && !place.Headless:
		caveat = "Approvals are invisible here until hooks are installed."
	default:
		return nil
	}
	return []string{caveat}
}
