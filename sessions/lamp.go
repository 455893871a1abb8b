package sessions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Lamp is what a display lights for a session or a row: its State, a warning or a lost link.
// The zero Lamp is unlit.
type Lamp string

// WarningLamp stands for a done session that has a Warning.
const WarningLamp Lamp = "warning"

// OutOfReachLamp stands for a session on a machine whose link is down, whatever its last state was.
const OutOfReachLamp Lamp = "out-of-reach"

var lampsByUrgency = []Lamp{
	Lamp(Asking), Lamp(Failed), Lamp(Stopped), WarningLamp, Lamp(Done),
	Lamp(Working), Lamp(Background), OutOfReachLamp, Lamp(Idle), Lamp(Present), "",
}

// Lamps lists the lit lamps, most urgent first.
func Lamps() []Lamp { return slices.Clone(lampsByUrgency[:len(lampsByUrgency)-1]) }

func (l Lamp) rank() int { return slices.Index(lampsByUrgency, l) }

// Outranks reports whether l is more urgent than other.
func (l Lamp) Outranks(other Lamp) bool { return l.rank() < other.rank() }

// NeedsUser reports whether the lamp counts in the menu bar's number.
func (l Lamp) NeedsUser() bool { return l == WarningLamp || State(l).NeedsUser() }

// Word names the lamp, as in "2 asking" and "1 to check".
func (l Lamp) Word() string {
	switch l {
	case WarningLamp:
		return "to check"
	case OutOfReachLamp:
		return "out of reach"
	default:
		return string(l)
	}
}

// Meaning is the lamp's line in a legend.
func (l Lamp) Meaning() string {
	switch l {
	case Lamp(Asking):
		return "Waiting for your answer or approval"
	case Lamp(Failed):
		return "Its turn ended in an error"
	case Lamp(Stopped):
		return "Stopped by an error or a limit, in an agent whose rows are never red"
	case WarningLamp:
		return "Finished, but its log shows a problem"
	case Lamp(Done):
		return "Finished, and you have not looked yet"
	case Lamp(Working):
		return "At work on your prompt"
	case Lamp(Background):
		return "Has answered, and work that it started runs on"
	case OutOfReachLamp:
		return "On another machine, whose link is down"
	case Lamp(Idle):
		return "Nothing new"
	case Lamp(Present):
		return "Open, and has done nothing yet"
	default:
		return ""
	}
}

// Lamp is what to light for the session.
func (s Session) Lamp() Lamp {
	switch {
	case s.OutOfReach:
		return OutOfReachLamp
	case s.Warning != "":
		return WarningLamp
	default:
		return Lamp(s.State)
	}
}

// Waits reports whether the session has something for the user: a question, or an ending that they have not seen.
func (s Session) Waits() bool {
	return !s.OutOfReach && (s.State == Asking || s.State.Unseen())
}

// CompareUrgency puts the more urgent session first. Among those with the same lamp, one with
// a doubtful verdict leads, and then the one that has waited longest.
func CompareUrgency(a, b Session) int {
	return cmp.Or(
		cmp.Compare(a.Lamp().rank(), b.Lamp().rank()),
		cmp.Compare(b.doubt(), a.doubt()),
		a.Since.Compare(b.Since),
	)
}

// doubt is 1 for a done session that deserves a look before the others, and else 0.
func (s Session) doubt() int {
	if s.State == Done && (s.Verdict.Doubtful() || s.Tests == TestsFailed) {
		return 1
	}
	return 0
}

// MostUrgent picks the session that leads the others.
func MostUrgent(among []Session) (Session, bool) {
	if len(among) == 0 {
		return Session{}, false
	}
	return slices.MinFunc(among, CompareUrgency), true
}

// Next picks the session to go to next, of those that wait for the user. Visit it, and the calls make a round:
// first those not visited since they began to wait, by urgency, and then the one that was visited longest ago.
func Next(among []Session) (Session, bool) {
	waiting := slices.DeleteFunc(slices.Clone(among), func(s Session) bool { return !s.Waits() })
	if len(waiting) == 0 {
		return Session{}, false
	}
	visited := func(s Session) time.Time {
		if s.Visited.Before(s.Since) {
			return time.Time{}
		}
		return s.Visited
	}
	return slices.MinFunc(waiting, func(a, b Session) int {
		return cmp.Or(visited(a).Compare(visited(b)), CompareUrgency(a, b))
	}), true
}

// Count is how many sessions have one lamp.
type Count struct {
	Lamp     Lamp
	Sessions int
}

func (c Count) String() string { return fmt.Sprintf("%d %s", c.Sessions, c.Lamp.Word()) }

// Counts counts sessions by lamp, most urgent first. Lamps that none has are left out.
func Counts(among []Session) []Count {
	byLamp := map[Lamp]int{}
	for i := range among {
		byLamp[among[i].Lamp()]++
	}
	var counts []Count
	for _, lamp := range lampsByUrgency {
		if byLamp[lamp] > 0 {
			counts = append(counts, Count{lamp, byLamp[lamp]})
		}
	}
	return counts
}

// Tally words the counts, as "1 asking · 2 working".
func Tally(among []Session) string {
	var parts []string
	for _, count := range Counts(among) {
		parts = append(parts, count.String())
	}
	return strings.Join(parts, " · ")
}
