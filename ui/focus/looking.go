package focus

import (
	"context"
	"maps"
	"slices"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	// lookTime is how long a session must be in front to count as looked at.
	lookTime = 2 * time.Second
	lookPoll = time.Second
	// awayAfter is how long the keyboard and mouse may rest before the user counts as gone.
	awayAfter = 30 * time.Second
)

// NoticeLooking tells the monitor of each waiting session that the user has had in front of
// them for a while. It looks only while some session waits, and returns when ctx ends.
func NoticeLooking(ctx context.Context, monitor api.Monitor) {
	sight := newSight()
	defer sight.close()
	l := looker{monitor: monitor, inFront: sight.inFront, waiting: map[sessions.ID]*waiting{}}
	views := monitor.Watch(ctx)
	var poll <-chan time.Time
	for {
		select {
		case view, open := <-views:
			if !open {
				return
			}
			if !l.follow(view) {
				continue
			}
		case <-poll:
		}
		poll = nil
		if l.check(ctx, time.Now()) {
			poll = time.After(lookPoll)
		} else {
			sight.close()
		}
	}
}

// looker times how long each waiting session has been in front.
type looker struct {
	monitor Board
	// inFront picks those of the sessions that the user is known to have in front of them.
	inFront func(context.Context, []*waiting) map[sessions.ID]bool
	waiting map[sessions.ID]*waiting
}

// waiting is a session with something that the user has not looked at.
type waiting struct {
	id    sessions.ID
	state sessions.State
	since time.Time
	// place is zero until the monitor has been asked.
	place sessions.Place
	// frontSince is zero while it is not in front.
	frontSince time.Time
}

// follow takes a new view, and reports whether a session has begun to wait.
func (l *looker) follow(view api.View) (newcomer bool) {
	before := l.waiting
	l.waiting = map[sessions.ID]*waiting{}
	for i := range view.Board.Sessions {
		s := &view.Board.Sessions[i]
		// Nothing here can tell whether another machine's session is the one that a terminal shows.
		if !view.Settings.SeenByLooking || !s.Waits() || s.Looked || s.Headless || s.ID.Machine() != "" {
			continue
		}
		w := before[s.ID]
		if w == nil || w.state != s.State || !w.since.Equal(s.Since) {
			w, newcomer = &waiting{id: s.ID, state: s.State, since: s.Since}, true
		}
		l.waiting[s.ID] = w
	}
	return newcomer
}

// check looks once, and reports whether any session still waits.
func (l *looker) check(ctx context.Context, now time.Time) (again bool) {
	if len(l.waiting) == 0 {
		return false
	}
	for _, w := range l.waiting {
		if w.place.ID == "" {
			w.place, _ = l.monitor.Locate(ctx, w.id) // One that cannot be located is in front of nobody.
		}
	}
	front := l.inFront(ctx, slices.Collect(maps.Values(l.waiting)))
	for id, w := range l.waiting {
		switch {
		case !front[id]:
			w.frontSince = time.Time{}
		case w.frontSince.IsZero():
			w.frontSince = now
		case now.Sub(w.frontSince) >= lookTime:
			_ = l.monitor.Act(ctx, sessions.Action{Verb: sessions.Look, ID: id}) // If it fails, the next check tries again.
		}
	}
	return true
}
