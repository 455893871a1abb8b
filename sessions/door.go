package sessions

import (
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	maxWaiting  = 256
	waitingLife = 5 * time.Second
	maxByLock   = 32
	// lockGrace lets a session's own file appear before an editor's lock is taken as its proof.
	lockGrace = 500 * time.Millisecond
)

// door keeps signals from conjuring sessions: each waits here until something proves its session alive.
type door struct {
	waiting []waitingSignal
	editors []EditorWindow
	// departed keeps a session's last signals from bringing it back through an editor's lock.
	departed map[ID]time.Time
	dropped  map[string]int
}

type waitingSignal struct {
	Signal
	at time.Time
}

// Dropped counts the signals dropped since the last call, by reason.
func (b *Board) Dropped() map[string]int {
	dropped := b.door.dropped
	b.door.dropped = nil
	return dropped
}

func (d *door) drop(reason string) {
	if d.dropped == nil {
		d.dropped = map[string]int{}
	}
	d.dropped[reason]++
}

func (d *door) noteDeparture(id ID, now time.Time) {
	if id.Agent() != Claude {
		return // No lock admits it.
	}
	if d.departed == nil {
		d.departed = map[ID]time.Time{}
	}
	d.departed[id] = now
}

func (s Signal) apply(b *Board, now time.Time) {
	t, known := b.byID[s.ID]
	switch {
	case !s.Verified && !known:
		b.door.drop("it has no token and its session is unknown")
	case !s.Verified:
		if state := rumouredBy(s); state != "" {
			t.rumour, t.touched = lead{state: state, at: now}, true
		}
	case known:
		// Earlier signals may have waited for the very batch that this one ends.
		b.admitWaiting(now)
		if s.Delay < logLag {
			b.deliver(s, now)
		} else {
			b.deliverLate(waitingSignal{s, now.Add(-s.Delay)})
		}
	case len(b.door.waiting) >= maxWaiting:
		b.door.drop("too many signals are waiting for their sessions")
	default:
		b.noteSignal("", s.ID.Agent(), now)
		b.door.waiting = append(b.door.waiting, waitingSignal{s, now.Add(-s.Delay)})
		if s.Kind == SessionEnded {
			b.door.noteDeparture(s.ID, now)
		}
	}
}

func (b *Board) deliver(s Signal, at time.Time) {
	t := b.byID[s.ID]
	b.noteSignal(t.Surface, s.ID.Agent(), at)
	if s.Kind == Noise {
		return
	}
	if !t.adopted {
		b.adopt(t, at)
	}
	if t.byLock && t.Transcript == "" {
		t.Transcript = s.Transcript
	}
	b.touch(s.ID)
	t.hear(s, at)
}

// admitWaiting delivers the signals whose sessions are now proven, and returns when to look again.
func (b *Board) admitWaiting(now time.Time) (due time.Time) {
	b.door.waiting = slices.DeleteFunc(b.door.waiting, func(s waitingSignal) bool {
		if _, known := b.byID[s.ID]; known || now.Sub(s.at) >= lockGrace && b.admitByLock(s.Signal, now) {
			b.deliverLate(s)
			return true
		}
		if now.Sub(s.at) >= waitingLife {
			b.door.drop("no session file, open rollout or editor lock proves its session (a claude started inside another writes no session file)")
			return true
		}
		due = earliest(due, s.at.Add(waitingLife))
		if now.Sub(s.at) < lockGrace {
			due = earliest(due, s.at.Add(lockGrace))
		}
		return false
	})
	maps.DeleteFunc(b.door.departed, func(_ ID, at time.Time) bool { return now.Sub(at) > 2*waitingLife })
	return due
}

// deliverLate delivers a signal that is older than what the files have said.
func (b *Board) deliverLate(s waitingSignal) {
	t := b.byID[s.ID]
	if t.log.Turn.Ended.After(s.at) {
		s.Kind = Noise
	}
	b.deliver(s.Signal, s.at)
	if t.file.last.At.After(s.at) {
		t.news.lead = lead{}
	}
}

func (b *Board) admitByLock(s Signal, now time.Time) bool {
	if _, departed := b.door.departed[s.ID]; departed || s.ID.Agent() != Claude || s.Kind == Noise {
		return false
	}
	window, ok := b.door.windowOn(s.Folder)
	if !ok || len(b.byLock()) >= maxByLock {
		return false
	}
	place := Place{
		ID: s.ID, Surface: EditorExtension, Folder: s.Folder, Transcript: s.Transcript,
		PID: window.PID, Ticks: window.Ticks, Started: window.Started, Host: window.Host,
	}
	b.add(place, rank{now, now, s.ID}).byLock = true
	return true
}

func (b *Board) byLock() []*tracked {
	var found []*tracked
	for _, t := range b.ordered {
		if t.byLock {
			found = append(found, t)
		}
	}
	return found
}

func (f Editors) apply(b *Board, now time.Time) {
	b.door.editors = f.Windows
	for _, t := range b.byLock() {
		if _, ok := b.door.windowOn(t.Folder); !ok {
			b.remove(t, now)
		}
	}
}

// windowOn finds the editor window whose workspace holds a folder most closely.
func (d *door) windowOn(folder string) (EditorWindow, bool) {
	var best EditorWindow
	depth := 0
	for _, window := range d.editors {
		for _, workspace := range window.Folders {
			if len(workspace) > depth && within(folder, workspace) {
				best, depth = window, len(workspace)
			}
		}
	}
	return best, depth > 0
}

// within ignores case, as a Mac's disk does.
func within(folder, workspace string) bool {
	prefix := strings.ToLower(strings.TrimSuffix(workspace, "/")) + "/"
	return folder != "" && strings.HasPrefix(strings.ToLower(folder)+"/", prefix)
}
