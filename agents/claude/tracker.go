package claude

import (
	"cmp"
	"time"

	"telltale/sessions"
)

// tracker reconciles the session file, the transcript and the hooks. It stores what each last said,
// and works the state out afresh whenever any of them moves. The first row that applies wins:
//
//	Evidence                                                      State
//	a hook's notice of a dialog, newer than the file              asking
//	a prompt's hook, newer than the file                          working
//	the file says waiting, for permission or an answer            asking
//	the file says "dialog open" in the middle of a turn           asking, once the transcript is still
//	the file says busy, and the turn is open                      working
//	the file says busy, the turn has ended, and other work runs   background
//	the file says busy, and Stop hooks may still reopen the turn  working
//	the file's status is unknown, and this process's turn is open working
//	the sources have only just disagreed, or a turn is expected   as before, for a moment
//	otherwise                                                     at rest, with the turn's ending
type tracker struct {
	activity sessions.Activity
	file     fileState
	// provisional is a state that a hook announced, and that the file has yet to confirm.
	provisional provisionalState
	// failure is the turn as StopFailure ended it. Once the transcript's date has replaced the hook's,
	// failureFirstDated keeps that.
	failure           sessions.Turn
	failureFirstDated time.Time
	// stopped is when the last Stop hook came, unless the agent went back to work.
	stopped time.Time
	// logMoved is when the transcript last showed something new of the turn.
	logMoved time.Time
	// movedOnFrom is the last ending, of any kind, that the user has left behind.
	movedOnFrom time.Time
	// backgroundEnded is when the last background work was found to be over, while its report is awaited.
	backgroundEnded time.Time
	status          sessions.Status
}

// fileState is the last word of the session file.
type fileState struct {
	SessionStatus
	// changed is when the status came into view, and answered when it last stopped being waiting.
	changed, answered time.Time
	// rested is the date of the last status that said that nothing runs.
	rested time.Time
	// shells is set by the status "shell", and outlasts a dialog that hides it.
	shells bool
	// restedOn is the ending that stood when the session was last at rest, and ran is set if it has worked since.
	restedOn time.Time
	ran      bool
}

type provisionalState struct {
	state sessions.State
	at    time.Time
	// turn is the id of the turn's prompt, and question is set if what is asked is a question.
	turn     string
	question bool
}

func newTracker(place sessions.Place) sessions.Tracker {
	return &tracker{activity: sessions.NewActivity(place)}
}

func (t *tracker) Observe(now time.Time, o sessions.Observation) {
	before := t.activity.Observe(now, o)
	turn := o.Log.Turn
	if turn != before.Turn {
		t.logMoved = now
		t.observeTurn(turn)
	}
	if !o.Log.Moved.Equal(before.Moved) {
		t.logMoved = now
		if o.Log.Moved.After(t.provisional.at) {
			t.endProvisionalDialog()
		}
	}
	if status, ok := o.Own.(SessionStatus); ok {
		t.observeFile(now, status)
	}
	if t.firstLook() {
		t.observeFirst(now, o)
	}
}

// observeFirst dates what happened before anybody looked by the sources' own clocks.
func (t *tracker) observeFirst(now time.Time, o sessions.Observation) {
	if moved := latest(t.file.At, o.Log.Moved); !t.file.At.IsZero() && moved.Before(now) {
		t.file.changed, t.logMoved = moved, moved
	}
	// Whoever resumed the conversation has its last answer in front of them.
	opened := latest(o.Place.Started, t.file.Opened)
	if o.Log.Turn.Ended.Before(opened) && !opened.After(now) && !o.Place.InApp {
		t.dismiss()
		t.file.restedOn = o.Log.Turn.Ended
	}
}

func (t *tracker) firstLook() bool { return t.status.State == "" }

func (t *tracker) observeTurn(turn sessions.Turn) {
	// The transcript is ahead of the file, so only an ending, and not an open turn, replaces a hook's word.
	endedSince := turn.Ended.After(t.provisional.at) && t.file.Status != fileBusy
	if endedSince || t.hasEnded(t.provisional.turn) {
		t.provisional = provisionalState{}
	}
	switch {
	case !t.failed():
	case turn.Began.After(t.failure.Ended):
		t.failure = sessions.Turn{}
	case turn.Ending == sessions.Errored:
		// It is the same failure. The transcript's date for it outlasts a restart.
		t.failureFirstDated, t.failure = t.failure.Ended, turn
	}
}

// hasEnded reports whether the transcript has the ending of the turn that a prompt began.
func (t *tracker) hasEnded(prompt string) bool {
	turn := t.activity.Log.Turn
	return prompt != "" && prompt == turn.ID && !turn.Open()
}

func (t *tracker) observeFile(now time.Time, status SessionStatus) {
	before := t.file.SessionStatus
	t.file.SessionStatus = status
	if status.Status == before.Status && status.WaitingFor == before.WaitingFor && status.At.Equal(before.At) {
		return
	}
	t.file.changed = now
	if !status.understood() {
		return
	}
	at := cmp.Or(status.At, now)
	if status.resting() {
		t.file.rested = at
	}
	if !status.inDialog() {
		t.file.shells = status.Status == fileShell
	}
	if status.Status == fileBusy && !t.file.ran && before.Status != "" {
		t.leaveRest(at)
	}
	if before.Status == fileWaiting && status.Status != fileWaiting {
		t.file.answered = now
	}
	if status.urgency() > 0 || t.provisional.state != "" {
		t.file.ran = true
	}
	t.provisional = provisionalState{}
}

// leaveRest puts the last ending behind a session that has become busy.
// A turn so short that it ended before the file said busy is this turn, and stays unseen.
func (t *tracker) leaveRest(at time.Time) {
	ended := t.turn().Ended
	if ended.Equal(t.file.restedOn) && at.Sub(ended) > sessions.LogLag {
		t.dismiss()
	}
}

func (t *tracker) dismiss() {
	t.movedOnFrom = t.turn().Ended
	t.activity.Dismiss(t.turn())
	t.failure, t.failureFirstDated = sessions.Turn{}, time.Time{}
}

func (t *tracker) Signal(at time.Time, s sessions.Signal) {
	t.activity.Signal(at, s)
	if s.EndsDialog() {
		t.endProvisionalDialog()
	}
	if s.ResumesWork() {
		t.stopped = time.Time{}
	}
	switch s.Kind {
	case sessions.Prompted, sessions.Woken:
		t.onPrompt(at, s)
	case sessions.PermissionAsked, sessions.QuestionAsked:
		t.onDialogNotice(at, s)
	case sessions.InputWanted:
		if !t.file.resting() {
			t.onDialogNotice(at, s)
		}
	case sessions.Stopping:
		t.stopped = at
	case sessions.TurnFailed:
		t.onFailure(at, s)
	}
	if s.Late && t.file.At.After(at) {
		t.provisional = provisionalState{}
	}
}

func (t *tracker) onPrompt(at time.Time, s sessions.Signal) {
	wokenBehindDialog := s.Kind == sessions.Woken && t.status.State == sessions.Asking
	if !s.IsPrompt() || wokenBehindDialog {
		return
	}
	if t.hasEnded(s.Turn) {
		t.forgetEarlierHooks(s.Turn)
		return
	}
	if logged := s.Turn != "" && s.Turn == t.activity.Log.Turn.ID; !logged {
		t.dismiss()
	}
	t.activity.BeginTurn(s)
	t.failure, t.stopped = sessions.Turn{}, time.Time{}
	t.provisional = provisionalState{state: sessions.Working, at: at, turn: s.Turn}
}

// forgetEarlierHooks is for a hook that trails the transcript. Hooks come in order, so those before it are stale too.
func (t *tracker) forgetEarlierHooks(turn string) {
	t.provisional = provisionalState{}
	if t.failure.ID != turn {
		t.failure, t.failureFirstDated = sessions.Turn{}, time.Time{}
	}
}

func (t *tracker) onDialogNotice(at time.Time, s sessions.Signal) {
	// The notice comes seconds after the dialog opens, and can cross the answer.
	crossed := at.Sub(t.file.answered) < sessions.LogLag || t.hasEnded(s.Turn) && t.subagents() == 0
	if t.file.asking() || crossed {
		return
	}
	question := s.Kind == sessions.QuestionAsked
	t.provisional = provisionalState{state: sessions.Asking, at: at, turn: s.Turn, question: question}
}

func (t *tracker) endProvisionalDialog() {
	if t.provisional.state == sessions.Asking {
		t.provisional = provisionalState{}
	}
}

func (t *tracker) onFailure(at time.Time, s sessions.Signal) {
	if s.Subagent != "" {
		return
	}
	failure := sessions.Turn{ID: s.Turn, Began: t.turn().Began, Ended: at, Ending: sessions.Errored, Fault: s.Fault}
	logged := t.activity.Log.Turn
	sameTurn := at.Sub(logged.Ended) < stopLag || t.hasEnded(s.Turn)
	if logged.Ending == sessions.Errored && sameTurn && !logged.Ended.Equal(t.activity.Dismissed()) {
		failure = logged
	}
	t.activity.BeginTurn(s)
	t.failure, t.failureFirstDated = failure, time.Time{}
	t.provisional, t.stopped = provisionalState{}, time.Time{}
}

func (t *tracker) failed() bool { return t.failure.Ending != sessions.NotEnded }

// turn is the latest turn, by the hooks where they are ahead of the transcript.
func (t *tracker) turn() sessions.Turn {
	if t.failed() {
		return t.failure
	}
	return t.activity.Log.Turn
}
