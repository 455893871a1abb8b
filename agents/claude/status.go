package claude

import (
	"cmp"
	"time"

	"telltale/sessions"
)

// This file turns what the tracker knows into a status, by the table in tracker.go.

func (t *tracker) Advance(now time.Time, _ bool) {
	if status, active := t.activeStatus(now); active {
		t.status = status
		return
	}
	if until := t.catchingUpUntil(); now.Before(until) {
		t.status = t.status.HeldUntil(until)
		return
	}
	t.file.restedOn, t.file.ran = t.turn().Ended, false
	t.status = t.Final()
	t.status.Shells = t.shells()
}

func (t *tracker) Status() sessions.Status { return t.status }

func (t *tracker) Final() sessions.Status {
	status := t.activity.Status(sessions.Idle, bySessionFile)
	status.EndingProof = byTranscript
	if t.failed() {
		status.Turn, status.FirstDated, status.EndingProof = t.failure, t.failureFirstDated, sessions.ByHook
	}
	return status
}

// activeStatus reports false if no source says that anything runs or waits.
func (t *tracker) activeStatus(now time.Time) (sessions.Status, bool) {
	promptExpires := t.provisional.at.Add(sessions.PromptLife)
	switch {
	case t.provisional.state == sessions.Asking:
		return t.asking(sessions.ByPermissionHook, t.provisional.question), true
	case t.provisional.state == sessions.Working && now.Before(promptExpires):
		return t.activity.Working(sessions.ByHook).HeldUntil(promptExpires), true
	case t.file.status == fileWaiting:
		return t.asking(bySessionFile, t.file.question), true
	case t.file.status == fileBusy && !t.failed():
		return t.busy(), true
	case t.file.status == "" && t.turn().Open() && t.activity.OwnTurn():
		return t.activity.Working(byTranscript), true
	default:
		return sessions.Status{}, false
	}
}

func (t *tracker) asking(proof string, question bool) sessions.Status {
	call := t.activity.AskedCall(t.file.changed)
	if question {
		call = sessions.Call{Kind: sessions.QuestionCall}
	}
	status := t.activity.Asking(proof, call)
	if t.file.status == fileWaiting {
		status.Since = t.file.last.At
	}
	return status
}

// busy tells a running turn from subagents that outlive one: the file says busy for both.
func (t *tracker) busy() sessions.Status {
	subagents := max(t.activity.Log.Subagents, len(t.activity.Subagents))
	switch {
	case t.endedSinceRest() && subagents > 0:
		status := t.activity.Status(sessions.Background, bySessionFile)
		status.Reason, status.Since = sessions.StillRunning(subagents, "subagent"), status.Turn.Ended
		return status
	case t.endedSinceRest() && t.status.State == sessions.Background:
		return t.status.HeldUntil(time.Time{})
	}
	status := t.activity.Working(bySessionFile)
	status.Since = cmp.Or(status.Since, t.file.last.At)
	return status
}

// endedSinceRest reports whether the transcript has an ending that the session has not yet rested on.
func (t *tracker) endedSinceRest() bool {
	turn := t.activity.Log.Turn
	return turn.Ending != sessions.NotEnded && !turn.Ended.Equal(t.file.restedOn)
}

// catchingUpUntil is how long the file and the transcript may still be catching up with each other.
func (t *tracker) catchingUpUntil() time.Time {
	switch {
	case t.status.State == "" || t.failed():
		return time.Time{}
	case !t.file.ran && t.activity.Log.Turn.Open():
		// The transcript shows a turn that the file has yet to call busy.
		return t.activity.TurnAppeared.Add(sessions.LogLag)
	case !t.file.ran:
		return t.activity.TurnAppeared.Add(sessions.Settling)
	case t.endedSinceRest():
		// A queued prompt may be about to start.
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
	case t.file.status == fileShell:
		return max(t.activity.Log.Shells, 1)
	case place.InApp || place.Surface == sessions.EditorExtension:
		return t.activity.Log.Shells
	default:
		return 0
	}
}
