package sessions

import (
	"maps"
	"strings"
	"time"

	"telltale/internal/fsutil"
	"telltale/internal/textutil"
)

const (
	maxWaiting   = 256
	waitingLife  = 5 * time.Second
	maxHooksOnly = 32
	// editorGrace lets a session's own file appear before an editor's window is taken as its proof.
	editorGrace = 500 * time.Millisecond
)

// admission keeps signals from inventing sessions: each waits until something proves its session alive.
type admission struct {
	waiting []waitingSignal
	editors map[Agent][]EditorWindow
	// departed keeps a session's last signals from bringing it back through an editor's window.
	departed map[ID]time.Time
	dropped  map[string]int
}

type waitingSignal struct {
	Signal
	sent time.Time
}

func newAdmission() admission {
	return admission{editors: map[Agent][]EditorWindow{}, departed: map[ID]time.Time{}}
}

// Dropped counts the signals dropped since the last call, by reason.
func (b *Board) Dropped() map[string]int {
	dropped := b.admission.dropped
	b.admission.dropped = nil
	return dropped
}

func (a *admission) drop(reason string) {
	if a.dropped == nil {
		a.dropped = map[string]int{}
	}
	a.dropped[reason]++
}

func (a *admission) noteDeparture(id ID, now time.Time) {
	if len(a.editors[id.Agent()]) > 0 {
		a.departed[id] = now
	}
}

func (s Signal) apply(b *Board, now time.Time) {
	e, known := b.byID[s.ID]
	sent := now.Add(-s.Delay)
	switch {
	case !s.Verified && !known:
		b.admission.drop("it has no token and its session is unknown")
	case !s.Verified:
		e.suggest(s, now)
	case known:
		// Earlier signals may have waited for the very batch that this one ends.
		b.admitWaiting(now)
		if s.Delay < LogLag {
			b.deliver(s, now)
		} else {
			b.deliverLate(s, sent)
		}
	case len(b.admission.waiting) >= maxWaiting:
		b.admission.drop("too many signals are waiting for their sessions")
	default:
		b.noteSignal("", s.ID.Agent(), now)
		b.admission.waiting = append(b.admission.waiting, waitingSignal{s, sent})
		if s.Kind == SessionEnded {
			b.admission.noteDeparture(s.ID, now)
		}
	}
}

// suggest applies a signal that has no token. It may change the colour for a while, and nothing else.
func (e *entry) suggest(s Signal, now time.Time) {
	var state State
	switch {
	case s.Kind == PermissionAsked || s.Kind == QuestionAsked:
		state = Asking
	case s.IsPrompt():
		state = Working
	case s.Kind == TurnFailed && s.Subagent == "" && !e.profile.NeverRed:
		state = Failed
	default:
		return
	}
	e.unverified = unverifiedState{state, now.Add(unverifiedLife)}
	e.stale = true
}

func (b *Board) deliver(s Signal, at time.Time) {
	e := b.byID[s.ID]
	b.noteSignal(e.found.Place.Surface, s.ID.Agent(), at)
	if s.Kind == Noise {
		return
	}
	if e.hooksOnly && e.found.Place.Transcript == "" {
		e.found.Place.Transcript = s.Transcript
	}
	if e.hooksOnly && s.Kind == SessionEnded {
		e.left = at
	}
	if s.Kind == CallRefused {
		e.refusal = Refusal{Rule: textutil.OneLine(s.Rule), Detail: s.Call.Detail, At: stamp(at)}
		e.mark.Refused = at.UTC()
	}
	ranCommand := s.Kind == CallStarted && s.Call.Kind == CommandCall
	if ranCommand || s.IsPrompt() {
		e.mark.Refused = time.Time{}
	}
	e.tracker.Signal(at, s)
	e.confirm()
}

// deliverLate delivers a signal that may be older than what the files have said.
func (b *Board) deliverLate(s Signal, sent time.Time) {
	s.Late = true
	if b.byID[s.ID].found.Log.Turn.Ended.After(sent) {
		s.Kind = Noise
	}
	b.deliver(s, sent)
}

// admitWaiting delivers the signals whose sessions are now proven, and returns when to look again.
func (b *Board) admitWaiting(now time.Time) (due time.Time) {
	var still []waitingSignal
	for _, s := range b.admission.waiting {
		waited := now.Sub(s.sent)
		if b.byID[s.ID] == nil {
			s.Signal = b.fromSideChat(s.Signal, waited >= editorGrace)
		}
		if b.byID[s.ID] == nil && waited >= editorGrace {
			b.admitByEditor(s.Signal, now)
		}
		switch {
		case b.byID[s.ID] != nil:
			b.deliverLate(s.Signal, s.sent)
		case waited >= waitingLife:
			b.admission.drop("no file of its agent, and no editor window, proves its session")
		case waited < editorGrace:
			still = append(still, s)
			due = Earliest(due, s.sent.Add(editorGrace))
		default:
			still = append(still, s)
			due = Earliest(due, s.sent.Add(waitingLife))
		}
	}
	b.admission.waiting = still
	maps.DeleteFunc(b.admission.departed, func(_ ID, at time.Time) bool { return now.Sub(at) > 2*waitingLife })
	return due
}

// admitByEditor adds the signal's session if an editor that its agent works in has its folder open.
func (b *Board) admitByEditor(s Signal, now time.Time) {
	_, departed := b.admission.departed[s.ID]
	window, open := b.admission.windowOn(s.ID.Agent(), s.Folder)
	if departed || !open || s.Kind == Noise || len(b.hooksOnly()) >= maxHooksOnly {
		return
	}
	place := Place{
		ID: s.ID, Surface: EditorExtension, Folder: s.Folder, Transcript: s.Transcript,
		PID: window.PID, Ticks: window.Ticks, Started: window.Started, Host: window.Host,
	}
	e := b.add(place, position{now, now, s.ID})
	e.hooksOnly = true
	e.tracker = &hookTracker{activity: NewActivity(place)}
}

func (b *Board) hooksOnly() []*entry {
	var found []*entry
	for _, e := range b.ordered {
		if e.hooksOnly {
			found = append(found, e)
		}
	}
	return found
}

func (f Editors) apply(b *Board, now time.Time) {
	b.admission.editors[f.Agent] = f.Windows
	for _, e := range b.hooksOnly() {
		if _, open := b.admission.windowOn(e.id().Agent(), e.found.Place.Folder); !open {
			b.remove(e, now)
		}
	}
}

// windowOn finds the editor window whose workspace holds a folder most closely. It ignores case, as a Mac's disk does.
func (a *admission) windowOn(agent Agent, folder string) (EditorWindow, bool) {
	var best EditorWindow
	depth := 0
	for _, window := range a.editors[agent] {
		for _, workspace := range window.Folders {
			if len(workspace) > depth && fsutil.Within(strings.ToLower(folder), strings.ToLower(workspace)) {
				best, depth = window, len(workspace)
			}
		}
	}
	return best, depth > 0
}
