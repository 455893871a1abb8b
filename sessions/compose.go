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
			snapshot.Sessions = display.appendOn(snapshot.Sessions, surface.ID, listing.Sessions)
		}
		snapshot.Rows = append(snapshot.Rows, rowOf(surface, snapshot.Sessions[first:]))
	}
	if !display.Private {
		nameAll(snapshot.Sessions)
		return snapshot
	}
	for i := range snapshot.Sessions {
		snapshot.Sessions[i].redact()
	}
	return snapshot
}

// appendOn adds those of the candidates that are shown on a surface.
func (d Display) appendOn(shown []Session, surface Surface, candidates []Session) []Session {
	for i := range candidates {
		wanted := d.ShowHeadless || !candidates[i].Headless
		if wanted && candidates[i].Surface == surface {
			shown = append(shown, candidates[i])
		}
	}
	return shown
}

func rowOf(surface SurfaceProfile, on []Session) Row {
	row := Row{Surface: surface.ID, Title: surface.Title, Sessions: len(on)}
	neverRed := false
	for i := range on {
		neverRed = neverRed || on[i].NeverRed
		if on[i].State.Outranks(row.State) {
			row.State = on[i].State
		}
	}
	if neverRed && row.State == Failed {
		row.State = Stopped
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
		Extras: Extras{
			RowTitle: s.RowTitle,
			NeverRed: s.NeverRed,
			Caveats:  s.Caveats,
			Muted:    s.Muted,
			Silent:   s.Silent,
			Seen:     s.Seen,
		},
	}
}
