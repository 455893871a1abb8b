package sessions

import (
	"maps"
	"slices"
	"strings"
	"time"
)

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
		on := snapshot.Sessions[first:]
		if len(on) > 0 || !surface.WhileInUse {
			row := Row{Surface: surface.ID, Title: surface.Title, WhileInUse: surface.WhileInUse}
			snapshot.Rows = append(snapshot.Rows, row.summing(on))
		}
	}

	all := snapshot.everySession()
	// A machine's tag tells its sessions from the others', so each machine has its own names.
	snapshot.Names = make(Names, len(all))
	for _, together := range byMachine(all) {
		labelHomes(together)
		nameAll(together, display.Names, snapshot.Names)
	}
	if display.Private {
		for _, s := range all {
			s.redact()
		}
	}
	snapshot.Limits = limitsOfAll(snapshot.Sessions)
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

func byMachine(all []*Session) map[string][]*Session {
	groups := map[string][]*Session{}
	for _, s := range all {
		groups[s.Machine] = append(groups[s.Machine], s)
	}
	return groups
}

// limitsOfAll keeps each machine's limits apart, since it may have another sign-in.
// Two that are reset together are taken for one account's.
func limitsOfAll(all []Session) []AgentLimit {
	far := map[string][]Session{}
	for i := range all {
		if machine := all[i].Machine; machine != "" {
			far[machine] = append(far[machine], all[i])
		}
	}
	if len(far) == 0 {
		return pressingLimits(all)
	}
	limits := pressingLimits(slices.DeleteFunc(slices.Clone(all), func(s Session) bool { return s.Machine != "" }))
	for _, machine := range slices.Sorted(maps.Keys(far)) {
		for _, limit := range pressingLimits(far[machine]) {
			at := slices.IndexFunc(limits, func(known AgentLimit) bool {
				return strings.HasPrefix(known.Title, limit.Title) && known.ResetsAt.Sub(limit.ResetsAt).Abs() <= resetJitter
			})
			if at < 0 {
				limits = append(limits, AgentLimit{limit.Title + " on " + machine, limit.Limit})
			} else {
				limits[at].UsedPercent = max(limits[at].UsedPercent, limit.UsedPercent)
			}
		}
	}
	return limits
}

// summing returns the row as it stands with these sessions.
func (r Row) summing(on []Session) Row {
	r.Sessions, r.State, r.Lamp = len(on), "", ""
	neverRed := false
	for i := range on {
		neverRed = neverRed || on[i].NeverRed
		if lamp := on[i].Lamp(); lamp.Outranks(r.Lamp) {
			r.State, r.Lamp = on[i].State, lamp
		}
	}
	switch {
	case r.Lamp == OutOfReachLamp:
		r.State = Idle // What it was doing is no longer known.
	case neverRed && r.State == Failed:
		r.State, r.Lamp = Stopped, Lamp(Stopped)
	}
	return r
}

// redact keeps only what is listed here, so that a new field is private until it is added.
func (s *Session) redact() {
	if s.Machine != "" {
		s.ID = s.ID.On(s.MachineAlias)
	}
	*s = Session{
		ID:         s.ID,
		OutOfReach: s.OutOfReach,
		Agent:      s.Agent,
		Surface:    s.Surface,
		State:      s.State,
		Since:      s.Since,
		Warning:    s.Warning,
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
