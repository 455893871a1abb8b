package sessions

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Board folds facts into sessions. One goroutine owns it.
type Board struct {
	started time.Time
	byID    map[ID]*tracked
	// ordered holds the same sessions, in the order that they are shown.
	ordered  []*tracked
	door     door
	memory   Memory
	troubles map[string]Trouble
	// changed and unsaved say that there is something new to show, and to store.
	changed bool
	unsaved bool
	// newcomer says that what is unsaved includes the first sight of a session.
	newcomer bool
}

// NewBoard starts an empty board from what an earlier one stored.
func NewBoard(memory Memory, now time.Time) *Board {
	return &Board{
		started:  now,
		byID:     map[ID]*tracked{},
		memory:   memory.clone(),
		troubles: map[string]Trouble{},
	}
}

// Apply folds in one batch of facts, and whatever the passing of time has changed.
// It returns when to call it again if no fact comes first, or zero if time alone will change nothing.
func (b *Board) Apply(now time.Time, facts ...Fact) (due time.Time) {
	for _, fact := range facts {
		fact.apply(b, now)
	}
	due = b.admitWaiting(now)
	// Backwards, because a refresh may remove its session.
	for _, t := range slices.Backward(b.ordered) {
		if t.touched || !t.due.IsZero() && !now.Before(t.due) {
			b.refresh(t, now)
		}
		due = earliest(due, t.due)
	}
	return due
}

// Changed reports whether the snapshot or the troubles differ from when the last snapshot was taken.
func (b *Board) Changed() bool { return b.changed }

// Place says where a session lives.
func (b *Board) Place(id ID) (Place, error) {
	if t, ok := b.byID[id]; ok {
		return t.Place, nil
	}
	return Place{}, ErrNoSession
}

// Troubles lists what the sources cannot do at present.
func (b *Board) Troubles() []Trouble {
	return slices.SortedFunc(maps.Values(b.troubles), func(x, y Trouble) int { return cmp.Compare(x.Topic, y.Topic) })
}

func (b *Board) add(place Place, rank rank) *tracked {
	t := &tracked{Place: place, rank: rank, touched: true}
	at, _ := slices.BinarySearchFunc(b.ordered, t, byRank)
	b.ordered = slices.Insert(b.ordered, at, t)
	b.byID[place.ID] = t
	b.changed = true
	return t
}

func (b *Board) remove(t *tracked, now time.Time) {
	b.ordered = slices.DeleteFunc(b.ordered, func(other *tracked) bool { return other == t })
	delete(b.byID, t.ID)
	b.door.noteDeparture(t.ID, now)
	b.changed = true
}

// touch returns the session that a real fact is about. Such a fact ends any unverified colour.
func (b *Board) touch(id ID) (*tracked, bool) {
	t, ok := b.byID[id]
	if ok {
		t.touched = true
		t.rumour = lead{}
	}
	return t, ok
}

// rank is a session's position among those of its surface. It never changes, so rows stay put.
type rank struct {
	arrived, began time.Time
	firstID        ID
}

func byRank(x, y *tracked) int {
	return cmp.Or(x.rank.arrived.Compare(y.rank.arrived), x.rank.began.Compare(y.rank.began), cmp.Compare(x.rank.firstID, y.rank.firstID))
}

func (f Found) apply(b *Board, now time.Time) {
	position := rank{now, cmp.Or(f.Began, f.Started), f.ID}
	if old, ok := b.byID[f.Replaces]; ok && f.Replaces != f.ID {
		position = old.rank
		b.remove(old, now)
		b.inherit(f.ID, old.mark)
	}
	t, ok := b.byID[f.ID]
	if ok && t.byLock {
		b.remove(t, now)
		ok = false
	}
	if !ok {
		t = b.add(f.Place, position)
	}
	if t.PID != f.PID {
		t.adopted, t.witnessed, t.file, t.flag = false, false, sessionFile{}, Flagged{}
	}
	t.Place, t.unattended, t.left, t.touched = f.Place, f.Unattended, time.Time{}, true
}

func (f Left) apply(b *Board, now time.Time) {
	if t, ok := b.touch(f.ID); ok && t.left.IsZero() {
		t.left = now
	}
}

func (f Logged) apply(b *Board, now time.Time) {
	if t, ok := b.byID[f.ID]; !ok || t.log.equal(f.Log) {
		return
	}
	t, _ := b.touch(f.ID)
	before := t.log
	t.log = f.Log
	if t.adopted && !f.Log.Turn.Began.Equal(before.Turn.Began) {
		// After the clock is set back, a new turn is dated before the last one.
		t.witnessed = f.Log.Turn.Began.After(before.Turn.Began) || now.Sub(f.Log.Turn.Began).Abs() < freshEnding
		t.turnAppeared = now
	}
	t.reconcileNews(before)
}

func (f Judged) apply(b *Board, _ time.Time) {
	if t, ok := b.byID[f.ID]; ok && f.Turn.Equal(t.turn().Ended) {
		t.judged, t.touched = f, true
	}
}

func (f Trouble) apply(b *Board, _ time.Time) {
	b.changed = b.changed || b.troubles[f.Topic].Cause != f.Cause
	if f.Cause == "" {
		delete(b.troubles, f.Topic)
	} else {
		b.troubles[f.Topic] = f
	}
}

// earliest returns the earlier of two times, where zero means never.
func earliest(x, y time.Time) time.Time {
	if x.IsZero() || !y.IsZero() && y.Before(x) {
		return y
	}
	return x
}
