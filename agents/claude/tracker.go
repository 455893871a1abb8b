package claude

import (
	"cmp"
	"time"

	"telltale/sessions"
)

// stopLag replaces sessions.LogLag once a Stop hook has shown that an answer is on its way to the transcript.
const stopLag = 3 * time.Second

// The proofs that a state can name.
const (
	bySessionFile = "session file"
	byTranscript  = "transcript"
)

// tracker reconciles the session file, the transcript and the hooks. The file says whether
// anything runs, the transcript says how the turn ended, and a hook is ahead of both.
// The first row that applies wins:
//
//	Evidence                                                State
//	a hook's notice of a dialog, newer than the file        asking
//	a prompt's hook, newer than the file                    working, for PromptLife at most
//	the file says waiting                                   asking
//	the file says busy; the turn has ended; subagents run   background
//	the file says busy                                      working
//	no status in the file; this process's turn is open      working
//	the file and the transcript have only just disagreed    as before, for a moment
//	otherwise                                               at rest, with the turn's ending
type tracker struct {
	activity sessions.Activity
	file     fileState
	// provisional is a state that a hook announced, and that the file has yet to confirm.
	provisional provisionalState
	// failure is the turn as StopFailure ended it, and failureFirstDated that hook's date once the transcript's has replaced it.
	failure           sessions.Turn
	failureFirstDated time.Time
	// stopped is when the last Stop hook came, unless the agent went back to work.
	stopped time.Time
	status  sessions.Status
}

// fileState is the last word of the session file that could be understood.
type fileState struct {
	last     SessionStatus
	status   string
	question bool
	// changed is when the status came into view, and answered when it last stopped being waiting.
	changed, answered time.Time
	// restedOn is the ending that stood when the session was last at rest, and ran is set if it has worked since.
	restedOn time.Time
	ran      bool
}

func (f fileState) resting() bool { return isResting(f.status) }

type provisionalState struct {
	state    sessions.State
	at       time.Time
	question bool
}

func newTracker(place sessions.Place) sessions.Tracker {
	return &tracker{activity: sessions.NewActivity(place)}
}

func (t *tracker) Observe(now time.Time, o sessions.Observation) {
	before := t.activity.Observe(now, o)
	turn := o.Log.Turn
	if turn != before.Turn {
		t.observeTurn(turn)
	}
	modelMoved := o.Log.Moved.After(t.provisional.at) && !o.Log.Moved.Equal(before.Moved)
	if modelMoved {
		t.endProvisionalDialog()
	}
	// Whoever resumed the conversation has its last answer in front of them.
	resumed := turn.Ended.Before(o.Place.Started) && !o.Place.Started.After(now)
	if resumed && !o.Place.InApp && t.status.State == "" {
		t.activity.Dismiss(turn)
	}
	if status, ok := o.Own.(SessionStatus); ok && status != t.file.last {
		t.observeFile(now, status)
	}
}

func (t *tracker) observeTurn(turn sessions.Turn) {
	// The transcript is ahead of the file, so only an ending, and not an open turn, replaces a hook's word.
	if turn.Ended.After(t.provisional.at) && t.file.status != fileBusy {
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

func (t *tracker) observeFile(now time.Time, raw SessionStatus) {
	t.file.last = raw
	status, known := t.interpret(raw)
	if !known {
		return
	}
	if t.file.resting() && status == fileBusy {
		t.leaveRest(cmp.Or(raw.At, now))
	}
	if t.file.status == fileWaiting && status != fileWaiting {
		t.file.answered = now
	}
	t.file.status, t.file.changed = status, now
	t.file.question = raw.WaitingFor == "input needed"
	if !t.file.resting() || t.provisional.state != "" {
		t.file.ran = true
	}
	t.provisional = provisionalState{}
}

// interpret gives the status that the file's words stand for.
func (t *tracker) interpret(raw SessionStatus) (status string, known bool) {
	switch raw.Status {
	case fileBusy, fileIdle, fileShell:
		return raw.Status, true
	case fileWaiting:
	default:
		return "", false
	}
	// The user's own dialog, such as /status, hides whether a turn runs behind it.
	switch {
	case raw.WaitingFor != "dialog open":
		return fileWaiting, true
	case t.activity.Log.Turn.Open() && t.activity.OwnTurn() && !t.file.resting():
		return fileBusy, true
	case t.file.status == fileShell:
		return fileShell, true
	default:
		return fileIdle, true
	}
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
	case sessions.Stopping:
		t.stopped = at
	case sessions.TurnFailed:
		t.onFailure(at, s)
	}
	if s.Late && t.file.last.At.After(at) {
		t.provisional = provisionalState{}
	}
}

func (t *tracker) onPrompt(at time.Time, s sessions.Signal) {
	turn := t.activity.Log.Turn
	logged := s.Turn != "" && s.Turn == turn.ID
	alreadyOver := logged && t.file.resting() && !turn.Open()
	wokenBehindDialog := s.Kind == sessions.Woken && t.status.State == sessions.Asking
	if !s.IsPrompt() || alreadyOver || wokenBehindDialog {
		return
	}
	if !logged {
		t.dismiss()
	}
	t.activity.BeginTurn(s)
	t.failure, t.stopped = sessions.Turn{}, time.Time{}
	t.provisional = provisionalState{state: sessions.Working, at: at}
}

func (t *tracker) onDialogNotice(at time.Time, s sessions.Signal) {
	// The notice comes seconds after the dialog opens, and can cross the answer.
	if t.file.status == fileWaiting || at.Sub(t.file.answered) < sessions.LogLag {
		return
	}
	t.provisional = provisionalState{state: sessions.Asking, at: at, question: s.Kind == sessions.QuestionAsked}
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
	justLogged := logged.Ending == sessions.Errored && at.Sub(logged.Ended) < stopLag
	if justLogged && !logged.Ended.Equal(t.activity.Dismissed()) {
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
