package sessions

import (
	"errors"
	"fmt"
	"time"

	"telltale/internal/textutil"
)

const snoozeFor = time.Hour

// The errors of an Action.
var (
	ErrNoSession = errors.New("no such session")
	ErrNoAction  = errors.New("no such action")
)

// Action is something that the user does to the board.
type Action struct {
	Verb Verb `json:"verb"`
	// ID is empty for the verbs that are about the whole board.
	ID ID `json:"id,omitempty"`
	// Name is the new name, for Rename. An empty one restores the folder's.
	Name string `json:"name,omitempty"`
}

// Verb is the kind of an Action.
type Verb string

// The verbs about one session.
const (
	MarkSeen   Verb = "seen"
	MarkUnseen Verb = "unseen"
	// Look says that the user has had the session in front of them. Its present state
	// raises no alert, and its ending is seen unless it has a warning.
	Look Verb = "look"
	// Visit says that the user has been taken to the session, which sends it to the back of the round that Next makes.
	Visit  Verb = "visit"
	Rename Verb = "rename"
	Mute   Verb = "mute"
	Unmute Verb = "unmute"
	// Hide lasts until the session next changes.
	Hide   Verb = "hide"
	Unhide Verb = "unhide"
)

// The verbs about the whole board. Snooze mutes all alerts for an hour.
const (
	MarkAllSeen Verb = "all-seen"
	UnhideAll   Verb = "unhide-all"
	Snooze      Verb = "snooze"
	Unsnooze    Verb = "unsnooze"
)

// Act does what the user asked. Call Apply afterwards, as after any passing of time.
func (b *Board) Act(action Action, now time.Time) error {
	switch action.Verb {
	case MarkAllSeen:
		for _, e := range b.ordered {
			if !e.unlisted && !e.shown.Hidden {
				e.see()
			}
		}
	case UnhideAll:
		for _, e := range b.ordered {
			e.mark.Hidden, e.stale = "", true
		}
	case Snooze:
		b.memory.SnoozedUntil, b.changed, b.unsaved = stamp(now.Add(snoozeFor)), true, true
	case Unsnooze:
		b.memory.SnoozedUntil, b.changed, b.unsaved = time.Time{}, true, true
	default:
		e, ok := b.byID[action.ID]
		if !ok {
			return ErrNoSession
		}
		return e.act(action, now)
	}
	return nil
}

func (e *entry) act(action Action, now time.Time) error {
	e.stale = true
	switch action.Verb {
	case MarkSeen:
		e.see()
	case Look:
		e.looked = e.shown.Waits()
	case MarkUnseen:
		e.mark.SeenTurn, e.looked = time.Time{}, false
	case Visit:
		e.mark.Visited = now.UTC()
	case Rename:
		e.mark.Name = textutil.OneLine(action.Name)
	case Mute, Unmute:
		e.mark.Muted = action.Verb == Mute
	case Hide:
		e.mark.Hidden = e.signature()
	case Unhide:
		e.mark.Hidden = ""
	default:
		return fmt.Errorf("%w: %q", ErrNoAction, action.Verb)
	}
	return nil
}

// see applies only to the ending on screen, so one that arrives during the click stays unseen.
func (e *entry) see() {
	e.stale = true
	if e.unverified.state.Unseen() {
		e.unverified = unverifiedState{}
	}
	if e.status.State.Unseen() {
		e.markSeen(e.status.Turn)
	}
}
