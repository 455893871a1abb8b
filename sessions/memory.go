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

// adopt decides, on first sight of a session or of its new process, whether its last ending is news.
func (b *Board) adopt(t *tracked, now time.Time) {
	t.adopted = true
	t.mark = b.memory.Marks[t.ID]
	turn := t.turn()
	if t.mark.FirstSeen.IsZero() {
		t.mark.FirstSeen, b.newcomer = now.UTC(), true
		if !t.ownTurn() || turn.Began.Before(b.started) || now.Sub(turn.Ended) > freshEnding {
			t.markSeen()
		}
	}
	switch {
	case t.Started.After(now):
		// The clock was set back, so the process's start dates nothing, and the marks alone judge an ending.
		t.witnessed = turn.leftSomething()
	case t.ID.Agent() == Claude && !t.ClaudeApp && turn.Ended.Before(t.Started):
		// Whoever resumed the conversation has its last answer in front of them.
		t.markSeen()
	}
}

func (b *Board) inherit(id ID, old Mark) {
	mark := b.memory.Marks[id]
	mark.Name, mark.Muted = cmp.Or(mark.Name, old.Name), mark.Muted || old.Muted
	b.memory.Marks[id] = mark
}

func (b *Board) remember(t *tracked, now time.Time) {
	if now.Sub(t.mark.Alive).Abs() > 24*time.Hour {
		t.mark.Alive = now.UTC()
	}
	if b.memory.Marks[t.ID] != t.mark {
		b.memory.Marks[t.ID], b.unsaved = t.mark, true
	}
}

func (b *Board) noteSignal(surface Surface, agent Agent, now time.Time) {
	agents := b.memory.Signalled[surface]
	if agents == nil {
		agents = map[Agent]time.Time{}
		b.memory.Signalled[surface] = agents
		// A card's caveats depend on whether its surface has ever signalled.
		for _, t := range b.ordered {
			t.touched = true
		}
	}
	b.unsaved = b.unsaved || !agents[agent].Truncate(time.Hour).Equal(now.Truncate(time.Hour))
	agents[agent] = stamp(now)
}

func (t *tracked) markSeen() {
	if turn := t.turn(); turn.leftSomething() {
		t.mark.SeenTurn = turn.Ended.UTC()
	}
}

// signature differs whenever the session has changed in a way that should unhide it.
func (t *tracked) signature() string {
	turn := t.turn()
	return fmt.Sprintf("%s %d", t.reading.state, cmp.Or(turn.Ended, turn.Began).UnixMilli())
}
