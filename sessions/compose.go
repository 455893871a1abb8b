package sessions

import "time"

// Listing is one board's sessions in their order, before they are named, put in rows or redacted.
type Listing struct {
	Sessions     []Session
	SnoozedUntil time.Time
}

// Display is what shapes a snapshot.
type Display struct {
	// Surfaces are the rows, in order.
	Surfaces     []SurfaceProfile
	Private      bool
	ShowHeadless bool
	// Names are those of the snapshot before, if there was one.
	Names Names
}

// Compose merges boards into what is shown: it makes the rows, and names or redacts
// every session. It is pure, and the only way from a board to a display.
func Compose(display Display, listings ...Listing) Snapshot {
	snapshot := Snapshot{Schema: Schema, Private: display.Private}
	total := 0
	for _, listing := range listings {
		total += len(listing.Sessions)
		if listing.SnoozedUntil.After(snapshot.SnoozedUntil) {
			snapshot.SnoozedUntil = listing.SnoozedUntil
		}
	}
	snapshot.Sessions = make([]Session, 0, total)
	for _, surface := range display.Surfaces {
		first := len(snapshot.Sessions)
		for _, listing := range listings {
			snapshot.addOn(surface.ID, listing.Sessions, display.ShowHeadless)
		}
		snapshot.Rows = append(snapshot.Rows, rowOf(surface, snapshot.Sessions[first:]))
	}

	all := snapshot.everySession()
	labelHomes(all)
	snapshot.Names = nameAll(all, display.Names)
	if display.Private {
		for _, s := range all {
			s.redact()
		}
	}
	snapshot.Limits = pressingLimits(snapshot.Sessions)
	return snapshot
}

// addOn adds those of the candidates that belong on a surface.
func (s *Snapshot) addOn(surface Surface, candidates []Session, showHeadless bool) {
	for i := range candidates {
		switch session := &candidates[i]; {
		case session.Surface != surface:
		case session.Headless && !showHeadless:
		case session.Hidden:
			s.Hidden = append(s.Hidden, *session)
		default:
			s.Sessions = append(s.Sessions, *session)
		}
	}
}

func (s *Snapshot) everySession() []*Session {
	all := make([]*Session, 0, len(s.Sessions)+len(s.Hidden))
	for i := range s.Sessions {
		all = append(all, &s.Sessions[i])
	}
	for i := range s.Hidden {
		all = append(all, &s.Hidden[i])
	}
	return all
}

func rowOf(surface SurfaceProfile, on []Session) Row {
	row := Row{Surface: surface.ID, Title: surface.Title, Sessions: len(on)}
	neverRed := false
	for i := range on {
		neverRed = neverRed || on[i].NeverRed
		if lamp := on[i].Lamp(); lamp.Outranks(row.Lamp) {
			row.State, row.Lamp = on[i].State, lamp
		}
	}
	if neverRed && row.State == Failed {
		row.State, row.Lamp = Stopped, Lamp(Stopped)
	}
	return row
}

// redact keeps only what is listed here, so that a new field is private until it is added.
func (s *Session) redact() {
	*s = Session{
		ID:      s.ID,
		Agent:   s.Agent,
		Surface: s.Surface,
		State:   s.State,
		Since:   s.Since,
		Warning: s.Warning,
		Extras: Extras{
			RowTitle: s.RowTitle,
			NeverRed: s.NeverRed,
			Caveats:  s.Caveats,
			Muted:    s.Muted,
			Hidden:   s.Hidden,
			Silent:   s.Silent,
			Visited:  s.Visited,
			Looked:   s.Looked,
			Seen:     s.Seen,
		},
	}
}
