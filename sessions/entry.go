package sessions

import (
	"cmp"
	"reflect"
	"time"
)

const (
	// unverifiedLife is how long the colour from a signal with no token lasts.
	unverifiedLife = 30 * time.Second
	// Sessions whose process exits with the turn keep an unseen ending this long.
	headlessLinger = time.Minute
	appLinger      = 10 * time.Minute
)

// entry is one session on the board.
type entry struct {
	profile  Profile
	position position
	tracker  Tracker
	// found is detection's last word. Only its Place is set if hooksOnly is.
	found Found
	// hooksOnly is set when hooks and an editor's window are the only signs of the session.
	hooksOnly bool
	// left is when its process went.
	left time.Time

	mark Mark
	// looked is set once the user has had the session in front of them in its present state.
	looked bool
	// dismissed is the last Status.Dismissed that was applied to the mark.
	dismissed time.Time

	unverified unverifiedState
	refusal    Refusal
	judged     Judged
	// sentToJudge is the last ending that was handed out for a judgement.
	sentToJudge time.Time

	// stale asks for a refresh, and due is when time alone will need one.
	stale bool
	due   time.Time
	// status is the tracker's, with the ending and the user's marks applied.
	status Status
	shown  Session
	// unlisted keeps it off the board altogether, which hiding by the user does not.
	unlisted bool
}

// unverifiedState is a colour that a signal with no token has asked for.
type unverifiedState struct {
	state   State
	expires time.Time
}

func (e *entry) id() ID { return e.found.Place.ID }

// confirm notes a fact that can be trusted, which ends any unverified colour.
func (e *entry) confirm() {
	e.stale = true
	e.unverified = unverifiedState{}
}

// refresh works out what the session shows.
func (b *Board) refresh(e *entry, now time.Time) {
	tracked := e.tracker.Final()
	if e.left.IsZero() {
		e.tracker.Advance(now, b.hooked(e))
		tracked = e.tracker.Status()
	}
	b.updateMark(e, tracked, now)
	e.setStatus(tracked)
	b.remember(e, now)

	e.stale, e.due = false, e.status.Until
	if !e.left.IsZero() {
		e.due = e.left.Add(e.linger())
		if !now.Before(e.due) {
			e.due = time.Time{}
			b.remove(e, now)
			return
		}
	}
	displayed := e.displayed(now)
	limits, nextReset := currentLimits(e.found.Log.Limits, now)
	e.due = Earliest(e.due, Earliest(displayed.Until, nextReset))
	shown := e.describe(displayed, limits, now)
	unlisted := e.found.Unattended && !e.status.active()
	if unlisted != e.unlisted || !reflect.DeepEqual(shown, e.shown) {
		e.shown, e.unlisted, b.changed = shown, unlisted, true
	}
}

// setStatus takes the tracker's status, and ends the marks that last only until the session changes.
func (e *entry) setStatus(tracked Status) {
	before := e.signature()
	e.status = e.resolve(tracked)
	anotherDialog := e.shown.State == Asking && e.asksAnew(e.status)
	if anotherDialog || e.signature() != before {
		e.looked = false
	}
	if anotherDialog || e.signature() != e.mark.Hidden {
		e.mark.Hidden = ""
	}
	if e.looked && e.status.State.Unseen() && e.hasNoWarning() {
		e.markSeen(e.status.Turn)
		e.status, e.looked = e.resolve(tracked), false
	}
}

// hasNoWarning is false while an answer's judgement, which may bring one, is awaited.
func (e *entry) hasNoWarning() bool {
	turn := e.status.Turn
	awaited := turn.Ending == Answered && !e.judged.Turn.Equal(turn.Ended)
	return !awaited && e.judgement().Warning == ""
}

// resolve turns a tracker's status into the state to show.
func (e *entry) resolve(s Status) Status {
	if e.found.Suspended && e.left.IsZero() && s.active() {
		s.State, s.Proof, s.Reason = Idle, "stopped process", "Suspended"
		s.Detail, s.Since = Detail{}, time.Time{}
		return s
	}
	if s.State != Idle {
		return s
	}
	s.Since = cmp.Or(s.Turn.Ended, s.Turn.Began, e.found.Place.Started)
	s.State, s.Reason = e.ending(s.Turn)
	switch {
	// Subagents hold back green, since the answer is not final. A dev server does not.
	case s.Subagents > 0 && !s.State.NeedsUser():
		s.State, s.Reason = Background, StillRunning(s.Subagents, "subagent")
	case s.Shells > 0 && s.State == Idle:
		s.State, s.Reason = Background, StillRunning(s.Shells, "shell")
	case s.State.Unseen():
		s.Proof = cmp.Or(s.EndingProof, s.Proof)
	}
	if s.State == Done && s.Shells > 0 {
		s.Reason += "; " + StillRunning(s.Shells, "shell")
	}
	return s
}

// ending is the state that a turn has left the session in.
func (e *entry) ending(turn Turn) (state State, reason string) {
	switch {
	case turn.Ending == Interrupted:
		return Idle, "Interrupted"
	case !turn.LeftSomething() || turn.Ended.Equal(e.mark.SeenTurn):
		return Idle, ""
	case turn.Ending == Answered:
		return Done, "Finished"
	case turn.Fault == OutputLimited:
		return Done, "Answer cut short"
	case e.profile.NeverRed:
		return Stopped, turn.Fault.words()
	default:
		return Failed, turn.Fault.words()
	}
}

// linger is how long the session stays on the board after its process has gone.
func (e *entry) linger() time.Duration {
	switch {
	case !e.status.State.Unseen():
		return 0
	case e.found.Place.InApp:
		return appLinger
	case e.found.Place.Headless:
		return headlessLinger
	default:
		return 0
	}
}

// displayed is the status, unless an unverified colour lies over it. That never hides a question.
func (e *entry) displayed(now time.Time) Status {
	over := e.unverified
	if !now.Before(over.expires) || e.status.State == Asking || e.status.State == over.state {
		return e.status
	}
	return Status{State: over.state, Proof: byUnverified, Until: over.expires, Turn: e.status.Turn, Caveats: e.status.Caveats}
}

// asksAnew reports that one dialog has followed another with no other state shown between them.
func (e *entry) asksAnew(status Status) bool {
	if status.State != Asking {
		return false
	}
	was, is := e.shown.Detail.subject(), status.Detail.subject()
	otherSubject := was != "" && is != "" && was != is
	return otherSubject || stamp(status.AskedAt).After(e.shown.Since)
}

func (s Status) active() bool {
	return s.State == Asking || s.State == Working || s.State == Background
}

func (s Status) atRest() bool { return s.State == Done || s.State == Idle || s.State == Background }

func stamp(at time.Time) time.Time { return at.UTC().Truncate(time.Second) }
