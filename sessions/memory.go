package sessions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	markLife = 30 * 24 * time.Hour
	// maxOldMarks caps the marks of sessions that have left.
	maxOldMarks = 1000
	// freshEnding is how old an ending may be, at first sight, to count as one that detection only just missed.
	freshEnding = 15 * time.Second
	// signalPrecision is how far the stored time of the last signal may be behind.
	signalPrecision = time.Hour
)

// Memory is what a board keeps from one run to the next. It holds no text from a conversation.
type Memory struct {
	Marks map[ID]Mark `json:"sessions,omitempty"`
	// Signalled is when a hook last arrived. The empty Surface is for sessions not yet found.
	Signalled    map[Surface]map[Agent]time.Time `json:"signalled,omitempty"`
	SnoozedUntil time.Time                       `json:"snoozed_until,omitzero"`
}

// Mark is what is remembered of one session.
type Mark struct {
	FirstSeen time.Time `json:"first_seen"`
	// Alive is when the session was last on the board, to within a day.
	Alive time.Time `json:"alive"`
	// SeenTurn is the ending that the user last saw.
	SeenTurn time.Time `json:"seen_turn,omitzero"`
	Name     string    `json:"name,omitempty"`
	Muted    bool      `json:"muted,omitempty"`
	// Visited is when the user last went to it as the next that needed them.
	Visited time.Time `json:"visited,omitzero"`
	// Refused is when the guard stopped the session's last command. It is zero once another has run.
	Refused time.Time `json:"refused,omitzero"`
	// Hidden is the signature that the session had when the user hid it.
	Hidden string `json:"hidden,omitempty"`
}

func (m Memory) clone() Memory {
	marks := make(map[ID]Mark, len(m.Marks))
	maps.Copy(marks, m.Marks)
	signalled := map[Surface]map[Agent]time.Time{}
	for surface, agents := range m.Signalled {
		signalled[surface] = maps.Clone(agents)
	}
	return Memory{marks, signalled, m.SnoozedUntil}
}

// Unsaved reports whether Memory has changed enough, since it was last called, to be worth storing.
func (b *Board) Unsaved() bool { return b.unsaved }

// HasNewcomer reports whether a session was first seen since Memory was last called.
func (b *Board) HasNewcomer() bool { return b.newcomer }

// Memory returns a copy of what to store.
func (b *Board) Memory(now time.Time) Memory {
	var old []ID
	for id := range b.memory.Marks {
		if _, live := b.byID[id]; !live {
			old = append(old, id)
		}
	}
	slices.SortFunc(old, func(x, y ID) int { return b.memory.Marks[y].Alive.Compare(b.memory.Marks[x].Alive) })
	for i, id := range old {
		if i >= maxOldMarks || now.Sub(b.memory.Marks[id].Alive) > markLife {
			delete(b.memory.Marks, id)
		}
	}
	b.unsaved, b.newcomer = false, false
	return b.memory.clone()
}

// Signalled says when each surface's hooks last arrived.
func (b *Board) Signalled() map[Surface]map[Agent]time.Time {
	return Memory{Signalled: b.memory.Signalled}.clone().Signalled
}

// updateMark applies to the user's marks what the tracker has learnt.
func (b *Board) updateMark(e *entry, status Status, now time.Time) {
	if e.mark.FirstSeen.IsZero() {
		b.adopt(e, status, now)
	}
	if !status.Dismissed.IsZero() && !status.Dismissed.Equal(e.dismissed) {
		e.dismissed = status.Dismissed
		e.mark.SeenTurn = status.Dismissed.UTC()
		e.judged = Judged{}
	}
	if !status.FirstDated.IsZero() && status.FirstDated.Equal(e.mark.SeenTurn) {
		e.markSeen(status.Turn)
	}
}

// adopt decides whether the last ending of a session that is new to us is news.
func (b *Board) adopt(e *entry, status Status, now time.Time) {
	e.mark.FirstSeen, b.newcomer = now.UTC(), true
	turn := status.Turn
	justMissed := status.OwnTurn && !turn.Began.Before(b.started) && now.Sub(turn.Ended) <= freshEnding
	if !justMissed && !status.Announced {
		e.markSeen(turn)
	}
}

func (b *Board) inherit(id ID, old Mark) {
	mark := b.memory.Marks[id]
	mark.Name, mark.Muted = cmp.Or(mark.Name, old.Name), mark.Muted || old.Muted
	b.memory.Marks[id] = mark
}

func (b *Board) remember(e *entry, now time.Time) {
	if now.Sub(e.mark.Alive).Abs() > 24*time.Hour {
		e.mark.Alive = now.UTC()
	}
	if b.memory.Marks[e.id()] != e.mark {
		b.memory.Marks[e.id()], b.unsaved = e.mark, true
	}
}

func (b *Board) noteSignal(surface Surface, agent Agent, now time.Time) {
	if b.memory.Signalled[surface] == nil {
		b.memory.Signalled[surface] = map[Agent]time.Time{}
	}
	last := b.memory.Signalled[surface][agent]
	b.memory.Signalled[surface][agent] = stamp(now)
	if last.Truncate(signalPrecision).Equal(now.Truncate(signalPrecision)) {
		return
	}
	b.unsaved = true
	// A tracker's caveats depend on whether hooks arrive.
	for _, e := range b.ordered {
		e.stale = true
	}
}

// hooked reports whether the hooks of a session's agent reach us from its surface.
// They no longer do if we watched a turn begin long after their last signal.
func (b *Board) hooked(e *entry) bool {
	last := b.memory.Signalled[e.found.Place.Surface][e.id().Agent()]
	began := e.found.Log.Turn.Began
	fellSilent := began.After(b.started) && began.Sub(last) > signalPrecision
	return !last.IsZero() && !fellSilent
}

func (e *entry) markSeen(turn Turn) {
	if turn.LeftSomething() {
		e.mark.SeenTurn = turn.Ended.UTC()
	}
}

// signature differs whenever the session has changed in a way that should bring it back from hiding.
func (e *entry) signature() string {
	turn := e.status.Turn
	return fmt.Sprintf("%s %d", e.status.State, cmp.Or(turn.Ended, turn.Began).UnixMilli())
}
