package tray

import "slices"

// listPlaces holds the sessions, the line that counts the rest, and more headings than there are rows.
const listPlaces = maxSessions + 1 + 14

// list keeps entries in a fixed run of places, some of them hidden. An entry stays where it is until another needs
// the room, so that a change touches few places. One that must move is written to its new place before it leaves
// the old, so that a tray which reads the menu meanwhile misses nothing.
type list struct{ places []place }

type place struct {
	entry entry
	show  func(entry)
}

func (p *place) set(e entry) {
	p.entry = e
	p.show(e)
}

func (l *list) update(wanted []entry) {
	wanted = wanted[:min(len(wanted), len(l.places))]
	l.release(wanted)
	previous := -1
	for _, e := range wanted {
		at := slices.IndexFunc(l.places, func(p place) bool { return p.entry.key == e.key })
		if at < 0 {
			at = l.makeRoomAfter(previous)
		}
		l.places[at].set(e)
		previous = at
	}
	for i := range l.places {
		if l.free(i) {
			l.places[i].set(entry{})
		}
	}
}

// release frees the places of entries that have left or are out of order. They stay on show until the update ends.
func (l *list) release(wanted []entry) {
	for i := range l.places {
		if l.free(i) {
			continue
		}
		at := slices.IndexFunc(wanted, func(e entry) bool { return e.key == l.places[i].entry.key })
		if at < 0 {
			l.places[i].entry = entry{}
		} else {
			wanted = wanted[at+1:]
		}
	}
}

func (l *list) free(i int) bool { return l.places[i].entry.key == key{} }

// makeRoomAfter pushes entries towards the nearest free place, and returns the place that this opens.
func (l *list) makeRoomAfter(previous int) int {
	for distance := 0; ; distance++ {
		if below := previous + 1 + distance; below < len(l.places) && l.free(below) {
			for i := below; i > previous+1; i-- {
				l.places[i].set(l.places[i-1].entry)
			}
			return previous + 1
		}
		if above := previous - 1 - distance; above >= 0 && l.free(above) {
			for i := above; i < previous; i++ {
				l.places[i].set(l.places[i+1].entry)
			}
			return previous
		}
	}
}
