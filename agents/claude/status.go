package claude

import (
	"cmp"
	"time"

	"telltale/sessions"
)

// This file turns what the tracker knows into a status, by the table in tracker.go.

const (
	// stopLag replaces sessions.LogLag once something shows that more is on its way:
	// an answer after a Stop hook, a queued prompt, or the report of background work.
	stopLag = 3 * time.Second
	// pauseLag is how long a turn must stand still behind a dialog before the dialog is taken for the cause.
	pauseLag = 2 * time.Second
	// commandLag is how long a slash command may keep the file busy without counting as work.
	commandLag = 500 * time.Millisecond
)

// The proofs that a state can name.
const (
	bySessionFile = "session file"
	byTranscript  = "transcript"
	byProcess     = "process"
)

func (t *tracker) Advance(now time.Time, _ bool) {
	if status, active := t.activeStatus(now); active {
		t.status, t.backgroundEnded = status, time.Time{}
	} else {
		t.comeToRest(now)
	}
	if t.file.Status != "" && !t.file.understood() {
		t.status.Caveats = []string{"Its status file says something new, so approvals may not show."}
	}
}

func (t *tracker) Status() sessions.Status { return t.status }

func (t *tracker) Final() sessions.Status {
	status := t.activity.Status(sessions.Idle, bySessionFile)
	status.EndingProof = byTranscript
	if t.failed() {
		status.Turn, status.FirstDated, status.EndingProof = t.failure, t.failureFirstDated, sessions.ByHook
	}
	if status.Turn.Ending == sessions.Interrupted && status.Turn.Ended.Equal(t.movedOnFrom) {
		status.Turn.Ending = sessions.Unanswered
	}
	return status
}

func (t *tracker) comeToRest(now time.Time) {
	if t.status.State == sessions.Background {
		t.backgroundEnded = cmp.Or(t.backgroundEnded, now)
	}
	if until := t.catchingUpUntil(); now.Before(until) {
		t.status = t.status.HeldUntil(until)
		return
	}
	t.file.restedOn, t.backgroundEnded = t.turn().Ended, time.Time{}
	// The file may say busy for the next turn before anything else has cleared the failure.
	t.file.ran = t.failed() && t.file.Status == fileBusy && t.file.At.After(t.failure.Ended)
	t.status = t.Final()
	t.status.Shells = t.shells()
	if t.file.Status == fileBusy {
		t.status.Subagents = t.subagents()
	}
}

// activeStatus reports false if no source says that anything runs or waits.
func (t *tracker) activeStatus(now time.Time) (sessions.Status, bool) {
	if status, stands := t.provisionalStatus(now); stands {
		return status, true
	}
	switch {
	case t.file.Starting:
		return t.starting(), true
	case t.file.asking():
		return t.asking(bySessionFile, t.file.WaitingFor == forInput), true
	case t.file.inDialog() && t.turnRuns():
		return t.pausedByDialog(now), true
	case t.file.Status == fileBusy && !t.failed():
		return t.busy(now)
	case !t.file.understood() && t.turnRuns():
		return t.activity.Working(byTranscript), true
	default:
		return sessions.Status{}, false
	}
}

// turnRuns reports whether the transcript has an open turn that the file has not seen the end of. Esc may leave one open.
func (t *tracker) turnRuns() bool {
	turn := t.turn()
	return turn.Open() && t.activity.OwnTurn() && turn.Began.After(t.file.rested)
}

// provisionalStatus is a hook's word, until the files have had time to bear it out.
func (t *tracker) provisionalStatus(now time.Time) (sessions.Status, bool) {
	expires := t.provisional.at.Add(sessions.PromptLife)
	switch t.provisional.state {
	case sessions.Asking:
		status := t.asking(sessions.ByPermissionHook, t.provisional.question)
		if !t.file.resting() {
			return status, true
		}
		return status.HeldUntil(expires), now.Before(expires)
	case sessions.Working:
		if t.stopped.After(t.provisional.at) {
			expires = t.stopped.Add(stopLag)
		}
		return t.activity.Working(sessions.ByHook).HeldUntil(expires), now.Before(expires)
	default:
		return sessions.Status{}, false
	}
}

func (t *tracker) starting() sessions.Status {
	status := t.activity.Status(sessions.Present, byProcess)
	status.Reason = "Not started; may be asking to trust the folder"
	status.Since = t.activity.Place.Started
	return status
}

func (t *tracker) asking(proof string, question bool) sessions.Status {
	call := t.activity.AskedCall(t.file.changed)
	if question {
		call = sessions.Call{Kind: sessions.QuestionCall}
	}
	status := t.activity.Asking(proof, call)
	if t.file.Status != fileWaiting {
		return status
	}
	status.Since = t.file.At
	switch t.file.WaitingFor {
	case forDialog:
		status.Reason, status.Detail = "Paused for your choice", sessions.Detail{}
	case forGoal:
		status.Reason, status.Detail = "Goal to approve", sessions.Detail{}
	case forNetwork:
		status.Reason = "Wants to use the network"
	}
	return status
}

// pausedByDialog is for "dialog open" in the middle of a turn. A dialog that the user opened is reported only
// once the turn is over, so this one blocks the turn, unless the ending is about to reach the transcript.
func (t *tracker) pausedByDialog(now time.Time) sessions.Status {
	working := t.activity.Working(byTranscript)
	// Older versions may report the user's own dialog at once.
	older := t.activity.Place.Version.Before(testedVersions().Oldest)
	if _, calling := t.activity.RunningCall(); calling || older {
		working.Caveats = []string{"A dialog is open, and may be waiting for you."}
		return working
	}
	if paused := t.stillSince().Add(pauseLag); now.Before(paused) {
		return working.HeldUntil(paused)
	}
	return t.asking(bySessionFile, false)
}

// busy finds what keeps the file busy. It reports false if that must not hide the turn's ending.
func (t *tracker) busy(now time.Time) (sessions.Status, bool) {
	working := t.activity.Working(bySessionFile)
	working.Since = cmp.Or(working.Since, t.file.At)
	turn := t.activity.Log.Turn
	switch {
	case t.turnRuns():
		return working, true
	case t.failedWhileBusy():
		return sessions.Status{}, false
	case turn.Open():
	case t.subagents() > 0:
		return t.busyWithSubagents(now, working), true
	case t.file.Team.Open > 0:
		// The file says busy for as long as a teammate's pane is open.
		return sessions.Status{}, false
	case t.endedSinceRest():
		return t.busyAfterTurn(now, working), true
	}
	counts := t.file.changed.Add(commandLag)
	switch {
	case !t.file.Unprompted || !now.Before(counts):
		return working, true
	case t.firstLook():
		return t.Final().HeldUntil(counts), true
	default:
		return t.status.HeldUntil(counts), true
	}
}

// failedWhileBusy reports an error that ended the turn, with only other work left to keep the file busy.
func (t *tracker) failedWhileBusy() bool {
	turn := t.activity.Log.Turn
	return turn.Ending == sessions.Errored && (turn.Ended.After(t.file.At) || t.subagents() > 0)
}

// busyWithSubagents allows for subagents that are known before the transcript shows the turn that started them.
func (t *tracker) busyWithSubagents(now time.Time, working sessions.Status) sessions.Status {
	logged := t.stillSince().Add(stopLag)
	if t.status.State == sessions.Working && !t.endedSinceRest() && now.Before(logged) {
		return working.HeldUntil(logged)
	}
	return t.background()
}

// busyAfterTurn is for a file that stays busy after an ending, with no work known that would explain it.
func (t *tracker) busyAfterTurn(now time.Time, working sessions.Status) sessions.Status {
	log := t.activity.Log
	if t.status.State == sessions.Background {
		return t.status.HeldUntil(time.Time{})
	}
	if !log.Closed || log.Queued {
		// Stop hooks are running, or the next turn has yet to reach the transcript.
		return working
	}
	if caughtUp := t.stillSince().Add(stopLag); now.Before(caughtUp) {
		return working.HeldUntil(caughtUp)
	}
	return t.background()
}

// stillSince is when the file or the transcript last moved.
func (t *tracker) stillSince() time.Time { return latest(t.file.changed, t.logMoved) }

func (t *tracker) subagents() int {
	count := max(t.activity.Log.Subagents, t.file.Team.Active)
	// No hook reports the end of a workflow, so the hooks' list is stale until this turn's Stop renews it.
	if t.stopped.IsZero() {
		return count
	}
	return max(count, len(t.activity.Subagents))
}

func (t *tracker) background() sessions.Status {
	status := t.activity.Status(sessions.Background, bySessionFile)
	status.Since = status.Turn.Ended
	switch count := t.subagents(); count {
	case 0:
		status.Reason = "Background work still running"
	case t.file.Team.Active:
		status.Reason = sessions.StillRunning(count, "teammate")
	default:
		status.Reason = sessions.StillRunning(count, "subagent")
	}
	return status
}

// endedSinceRest reports whether the transcript has an ending that the session has not yet rested on.
func (t *tracker) endedSinceRest() bool {
	turn := t.activity.Log.Turn
	return turn.Ending != sessions.NotEnded && !turn.Ended.Equal(t.file.restedOn)
}

// catchingUpUntil is how long the sources may still be catching up with each other.
func (t *tracker) catchingUpUntil() time.Time {
	log := t.activity.Log
	justAnswered := t.endedSinceRest() && log.Turn.Ending == sessions.Answered
	switch {
	case t.firstLook() || t.failed():
		return time.Time{}
	case !t.backgroundEnded.IsZero() && log.Turn == t.status.Turn:
		// Background work reports in a turn of its own, unless it was killed.
		return t.backgroundEnded.Add(stopLag)
	case justAnswered && t.file.Status == fileBusy:
		// Idle teammates hide whether Stop hooks are running.
		return t.logMoved.Add(sessions.LogLag)
	case !t.file.ran && log.Turn.Open():
		// The transcript shows a turn that the file has yet to call busy.
		return t.activity.TurnAppeared.Add(sessions.LogLag)
	case !t.file.ran:
		return t.activity.TurnAppeared.Add(sessions.Settling)
	case justAnswered && log.Queued:
		return t.file.changed.Add(stopLag)
	case t.endedSinceRest():
		// The file passes through idle on its way to a queued prompt.
		return t.file.changed.Add(sessions.Settling)
	case t.file.changed.Sub(t.stopped) < stopLag:
		return t.file.changed.Add(stopLag)
	default:
		return t.file.changed.Add(sessions.LogLag)
	}
}

// shells counts background shells. Only the terminal interface reports them in the session file.
func (t *tracker) shells() int {
	place := t.activity.Place
	switch {
	case t.file.shells:
		return max(t.activity.Log.Shells, 1)
	case place.InApp || place.Surface == sessions.EditorExtension || !t.file.resting():
		return t.activity.Log.Shells
	default:
		return 0
	}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
