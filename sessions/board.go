package sessions

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Board folds facts into sessions. It keeps their order and the user's marks, and
// leaves each state to the session's Tracker. One goroutine owns it.
type Board struct {
	profiles map[Agent]Profile
	started  time.Time
	byID     map[ID]*entry
	// ordered holds the same sessions, in the order that they are shown.
	ordered   []*entry
	admission admission
	memory    Memory
	troubles  map[string]Trouble
	// changed and unsaved say that there is something new to show, and to store.
	changed bool
	unsaved bool
	// newcomer says that what is unsaved includes the first sight of a session.
	newcomer bool
}

// NewBoard starts an empty board from what an earlier one stored.
func NewBoard(profiles []Profile, memory Memory, now time.Time) *Board {
	b := &Board{
		profiles:  map[Agent]Profile{},
		started:   now,
		byID:      map[ID]*entry{},
		admission: newAdmission(),
		memory:    memory.clone(),
		troubles:  map[string]Trouble{},
	}
	for _, profile := range profiles {
		b.profiles[profile.ID] = profile
	}
	return b
}

// Apply folds in one batch of facts, and whatever the passing of time has changed.
// It returns when to call it again if no fact comes first, or zero if time alone will change nothing.
func (b *Board) Apply(now time.Time, facts ...Fact) (due time.Time) {
	for _, fact := range facts {
		fact.apply(b, now)
	}
	due = b.admitWaiting(now)
	// Backwards, because a refresh may remove its session.
	for _, e := range slices.Backward(b.ordered) {
		timeIsUp := !e.due.IsZero() && !now.Before(e.due)
		if e.stale || timeIsUp {
			b.refresh(e, now)
		}
		due = Earliest(due, e.due)
	}
	return due
}

// Changed reports whether the sessions or the troubles differ from when the last Listing was taken.
func (b *Board) Changed() bool { return b.changed }

// Listing returns the sessions as they stand, for Present.
func (b *Board) Listing() Listing {
	b.changed = false
	listing := Listing{Sessions: make([]Session, 0, len(b.ordered)), SnoozedUntil: b.memory.SnoozedUntil}
	for _, e := range b.ordered {
		if !e.unlisted {
			listing.Sessions = append(listing.Sessions, e.shown)
		}
	}
	return listing
}

// Place says where a session lives.
func (b *Board) Place(id ID) (Place, error) {
	if e, ok := b.byID[id]; ok {
		return e.found.Place, nil
	}
	return Place{}, ErrNoSession
}

// Troubles lists what the sources cannot do at present.
func (b *Board) Troubles() []Trouble {
	return slices.SortedFunc(maps.Values(b.troubles), func(x, y Trouble) int { return cmp.Compare(x.Topic, y.Topic) })
}

// Ended is a finished turn that awaits its judgement.
type Ended struct {
	Place
	Turn Turn
}

// Unjudged returns the turns that have finished since the last call. Answer each with a Judged.
func (b *Board) Unjudged() []Ended {
	var ended []Ended
	for _, e := range b.ordered {
		turn := e.status.Turn
		if turn.Ending != Answered || !e.status.atRest() || turn.Ended.Equal(e.sentToJudge) {
			continue
		}
		if e.status.State == Done || turn.Ended.After(e.mark.FirstSeen) {
			e.sentToJudge = turn.Ended
			ended = append(ended, Ended{e.found.Place, turn})
		}
	}
	return ended
}

// UnknownEndings returns the answers that were already there when this board first saw their
// sessions, with no mark from an earlier one. They show as seen, though nobody knows that they were.
func (b *Board) UnknownEndings() []Ended {
	var ended []Ended
	for _, e := range b.ordered {
		turn := e.status.Turn
		unmarked := !e.mark.FirstSeen.Before(b.started)
		if unmarked && e.status.OwnTurn && e.status.State == Idle && turn.LeftSomething() {
			ended = append(ended, Ended{e.found.Place, turn})
		}
	}
	return ended
}

func (b *Board) add(place Place, position position) *entry {
	e := &entry{profile: b.profiles[place.ID.Agent()], position: position, mark: b.memory.Marks[place.ID], stale: true}
	e.found.Place = place
	at, _ := slices.BinarySearchFunc(b.ordered, e, byPosition)
	b.ordered = slices.Insert(b.ordered, at, e)
	b.byID[place.ID] = e
	b.changed = true
	return e
}

func (b *Board) remove(e *entry, now time.Time) {
	b.ordered = slices.DeleteFunc(b.ordered, func(other *entry) bool { return other == e })
	delete(b.byID, e.id())
	b.admission.noteDeparture(e.id(), now)
	b.changed = true
}

// position is a session's place among those of its surface. It never changes, so rows stay put.
type position struct {
	arrived, began time.Time
	firstID        ID
}

func byPosition(x, y *entry) int {
	return cmp.Or(
		x.position.arrived.Compare(y.position.arrived),
		x.position.began.Compare(y.position.began),
		cmp.Compare(x.position.firstID, y.position.firstID),
	)
}

func (f Found) apply(b *Board, now time.Time) {
	place := f.Place
	at := position{now, cmp.Or(place.Began, place.Started), place.ID}
	if old, ok := b.byID[f.Replaces]; ok && f.Replaces != place.ID {
		at = old.position
		b.remove(old, now)
		b.inherit(place.ID, old.mark)
	}
	e := b.byID[place.ID]
	if e != nil && e.hooksOnly {
		b.remove(e, now)
		e = nil
	}
	if e == nil {
		e = b.add(place, at)
	}
	newProcess := place.PID != e.found.Place.PID || place.Ticks != e.found.Place.Ticks
	if e.tracker == nil || newProcess {
		e.tracker = e.profile.newTracker(place)
	}
	e.found, e.left = f, time.Time{}
	e.tracker.Observe(now, f.Observation)
	e.confirm()
}

func (f Left) apply(b *Board, now time.Time) {
	if e, ok := b.byID[f.ID]; ok {
		e.left = cmp.Or(e.left, now)
		e.confirm()
	}
}

func (f Judged) apply(b *Board, _ time.Time) {
	if e, ok := b.byID[f.ID]; ok && f.Turn.Equal(e.status.Turn.Ended) {
		e.judged, e.stale = f, true
	}
}

func (f Trouble) apply(b *Board, _ time.Time) {
	if b.troubles[f.Topic].Cause != f.Cause {
		b.changed = true
	}
	if f.Cause == "" {
		delete(b.troubles, f.Topic)
	} else {
		b.troubles[f.Topic] = f
	}
}
