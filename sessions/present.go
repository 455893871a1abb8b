package sessions

import (
	"time"

	"telltale/internal/textutil"
)

// silentCall is how long a tool call may stay open, where approvals are invisible, before its line says so.
const silentCall = time.Minute

// Display is the settings that shape a snapshot.
type Display struct {
	Private      bool
	ShowHeadless bool
}

// Snapshot returns what to show.
func (b *Board) Snapshot(display Display) Snapshot {
	b.changed = false
	s := Snapshot{
		Schema: Schema, Private: display.Private, SnoozedUntil: b.memory.SnoozedUntil,
		Sessions: make([]Session, 0, len(b.ordered)),
	}
	for _, surface := range Surfaces() {
		first := len(s.Sessions)
		for _, t := range b.ordered {
			if t.Surface == surface && !t.hidden && (display.ShowHeadless || !t.Headless) {
				s.Sessions = append(s.Sessions, t.shown)
			}
		}
		s.Rows = append(s.Rows, rowOf(surface, s.Sessions[first:]))
	}
	if display.Private {
		for i := range s.Sessions {
			s.Sessions[i].redact()
		}
	} else {
		nameAll(s.Sessions)
	}
	return s
}

func rowOf(surface Surface, on []Session) Row {
	row := Row{Surface: surface, Sessions: len(on), Title: surface.Title()}
	anyCodex := false
	for i := range on {
		anyCodex = anyCodex || on[i].Agent == Codex
		if on[i].State.Outranks(row.State) {
			row.State = on[i].State
		}
	}
	if anyCodex && row.State == Failed {
		row.State = Stopped
	}
	return row
}

func (s *Session) redact() {
	extras := s.Extras
	extras.Refusal, extras.Basis, extras.Where = Refusal{}, Basis{}, ""
	*s = Session{ID: s.ID, Agent: s.Agent, Surface: s.Surface, State: s.State, Since: s.Since, Extras: extras}
}

// displayed is the session's reading, with what may be shown over it without being known.
func (b *Board) displayed(t *tracked, now time.Time) reading {
	r := t.reading
	if t.rumour.state != "" && r.state != Asking && r.state != t.rumour.state && t.before(t.rumour.at.Add(rumourLife), now) {
		return reading{state: t.rumour.state, proof: byRumour}
	}
	if b.blindToApprovals(t) && r.state == Working {
		if call, ok := t.latestCall(); ok && !t.before(call.Began.Add(silentCall), now) {
			r.reason = "Tool call open, may be waiting for you"
		}
	}
	return r
}

// present builds what one session shows.
func (b *Board) present(t *tracked, now time.Time) Session {
	r := b.displayed(t, now)
	turn := t.turn()
	s := Session{
		ID: t.ID, Agent: t.ID.Agent(), Surface: t.Surface,
		State: r.state, Since: t.since(r, now), Proof: r.proof, Detail: r.detail, Reason: r.reason,
		Name: textutil.OneLine(t.mark.Name), Folder: t.Folder, Host: textutil.OneLine(t.Host), Headless: t.Headless,
		Branch: textutil.OneLine(t.log.Branch), Model: textutil.OneLine(t.log.Model), Context: t.log.Context, Limits: t.log.Limits,
		Extras: Extras{
			RowTitle: t.Surface.Title(),
			Where:    t.where(),
			Caveats:  b.caveats(t, r),
			Refusal:  t.refusal,
			Muted:    t.mark.Muted,
			Silent:   t.mark.Muted || t.Headless || r.proof == byRumour,
			Seen:     r.atRest() && turn.leftSomething() && turn.Ended.Equal(t.mark.SeenTurn),
		},
	}
	if r.atRest() && t.judged.Verdict != "" && t.judged.Turn.Equal(turn.Ended) {
		s.Verdict, s.Claim = t.judged.Verdict, t.judged.Claim
	}
	return s
}

func (r reading) atRest() bool { return r.state == Done || r.state == Idle || r.state == Background }

// since dates a state by its evidence, unless the board saw it begin.
func (t *tracked) since(r reading, now time.Time) time.Time {
	dated := !r.since.IsZero() && r.since.Before(now)
	switch {
	case dated && (t.shown.State == "" || r.state.Unseen()):
		return stamp(r.since)
	case r.state == t.shown.State && !t.asksAnew(r):
		return t.shown.Since
	default:
		return stamp(now)
	}
}

// asksAnew reports that one dialog has followed another with no other state shown between them.
func (t *tracked) asksAnew(r reading) bool {
	was, is := t.shown.Detail.subject(), r.detail.subject()
	return r.state == Asking && (t.askedAgain.After(t.shown.Since) || was != "" && is != "" && was != is)
}

func stamp(at time.Time) time.Time { return at.UTC().Truncate(time.Second) }

func (b *Board) blindToApprovals(t *tracked) bool {
	return t.Surface == ChatGPTApp && !t.flag.Known && len(b.memory.Signalled[ChatGPTApp]) == 0
}

func (b *Board) caveats(t *tracked, r reading) []string {
	if t.ID.Agent() != Codex {
		return nil
	}
	var lines []string
	switch {
	case b.blindToApprovals(t):
		lines = append(lines, "The ChatGPT app has sent no hook signal: its approvals are invisible, and the guard, scan and gates do not run there.")
	case r.proof == byPermissionHook:
		lines = append(lines, "It may already be approved: Codex says nothing until the call ends.")
	case !t.flag.Known && len(b.memory.Signalled[t.Surface]) == 0 && !t.Headless:
		lines = append(lines, "Approvals are invisible here until hooks are installed.")
	}
	return append(lines, "Codex rows never turn red: silence is not failure.")
}

// Ended is a finished turn that awaits a verdict.
type Ended struct {
	Place
	Turn Turn
}

// Unjudged returns the turns that have finished since the last call. Answer each with a Judged.
func (b *Board) Unjudged() []Ended {
	var ended []Ended
	for _, t := range b.ordered {
		turn := t.turn()
		if turn.Ending != Answered || !t.reading.atRest() || turn.Ended.Equal(t.sentToJudge) {
			continue
		}
		if t.reading.state == Done || turn.Ended.After(t.mark.FirstSeen) {
			t.sentToJudge = turn.Ended
			ended = append(ended, Ended{t.Place, turn})
		}
	}
	return ended
}

// where says in words where a session runs.
func (t *tracked) where() string {
	place := t.Surface.Title()
	if t.Surface == EditorExtension {
		place = t.ID.Agent().Title() + " extension"
	}
	if t.Host != "" && t.Surface != ChatGPTApp {
		place += " in " + textutil.OneLine(t.Host)
	}
	if t.Headless {
		place += ", headless"
	}
	return place
}
