package tray

import "slices"

// listPlaces holds the sessions, the line that counts the rest, and more headings than there are rows.
const listPlaces = maxSessions + 1 + 14

// list keeps entries in a fixed run of places, some of them hidden. An entry stays where it is until another needs
// the room, so that a change touches few places. An entry goes only once what takes its place is on show,
// so that a tray which reads the menu meanwhile misses nothing.
type list struct{ places []place }

type place struct {
	occupant
	show func(entry)
}

type occupant struct {
	entry
	// leaving is set, during an update, if the entry is no longer wanted here.
	leaving bool
}

func (p *place) set(o occupant) {
	p.occupant = o
	p.show(o.entry)
}

func (p place) isFree() bool { return p.key == key{} }

func (p place) isLeaving() bool { return p.leaving }

func (l *list) update(wanted []entry) {
	wanted = wanted[:min(len(wanted), len(l.places))]
	l.markLeaving(wanted)
	previous := -1
	for _, e := range wanted {
		at := slices.IndexFunc(l.places, func(p place) bool { return p.key == e.key && !p.leaving })
		if at < 0 {
			at = l.insertAfter(previous, e)
		} else {
			l.places[at].set(occupant{entry: e})
		}
		previous = at
	}
	for l.clearFirst(place.isLeaving) {
	}
}

// markLeaving marks the entries that are not wanted, or are out of order.
func (l *list) markLeaving(wanted []entry) {
	for i := range l.places {
		p := &l.places[i]
		if p.isFree() {
			continue
		}
		at := slices.IndexFunc(wanted, func(e entry) bool { return e.key == p.key })
		p.leaving = at < 0
		wanted = wanted[at+1:]
	}
}

// insertAfter shows a new entry, and then clears the one that it replaces, if any. It returns the new entry's place.
func (l *list) insertAfter(previous int, e entry) int {
	if !slices.ContainsFunc(l.places, place.isFree) {
		l.clearFirst(place.isLeaving)
	}
	at := l.makeRoomAfter(previous)
	l.places[at].set(occupant{entry: e})
	moved := l.clearFirst(func(p place) bool { return p.leaving && p.key == e.key })
	if !moved && e.key.session != "" {
		l.clearFirst(func(p place) bool { return p.leaving && p.key.session != "" })
	}
	return at
}

// clearFirst frees the first place that matches, and reports whether there was one.
func (l *list) clearFirst(matches func(place) bool) bool {
	at := slices.IndexFunc(l.places, matches)
	if at >= 0 {
		l.places[at].set(occupant{})
	}
	return at >= 0
}

// makeRoomAfter pushes entries towards the nearest free place, and returns the place that this opens.
func (l *list) makeRoomAfter(previous int) int {
	for distance := 0; ; distance++ {
		if below := previous + 1 + distance; below < len(l.places) && l.places[below].isFree() {
			for i := below; i > previous+1; i-- {
				l.places[i].set(l.places[i-1].occupant)
			}
			return previous + 1
		}
		if above := previous - 1 - distance; above >= 0 && l.places[above].isFree() {
			for i := above; i < previous; i++ {
				l.places[i].set(l.places[i+1].occupant)
			}
			return previous
		}
	}
}
