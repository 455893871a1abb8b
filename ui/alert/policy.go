package alert

import (
	"slices"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	// patience is how long a session may ask before it alerts: a user who is watching answers sooner.
	patience = 4 * time.Second
	// staleAfter is the age at which news is no longer worth an alert. It is what keeps a waking machine quiet.
	staleAfter = 20 * time.Second
)

// An alert is one notification. A session has at most one at a time.
type alert struct {
	session     sessions.ID
	title, body string
}

// policy decides, from one view to the next, which alerts to show and which to take back.
type policy struct {
	started time.Time
	private bool
	spells  map[sessions.ID]*spell
}

// A spell is one unbroken stay in a state that can alert.
type spell struct {
	state sessions.State
	since time.Time
	due   time.Time
	// decided is set once the spell has had its one chance to alert.
	decided bool
	shown   bool
}

// orders are what one step of the policy wants done, withdrawals first.
type orders struct {
	withdraw []sessions.ID
	show     []alert
	// again is when to step again if no new view has come, or zero.
	again time.Time
}

func (p *policy) step(view api.View, now time.Time) orders {
	now = now.Round(0) // The monotonic clock stands still while the machine sleeps.
	first := p.spells == nil
	if first {
		p.started, p.spells = now.Truncate(time.Second), map[sessions.ID]*spell{}
	}
	o := orders{withdraw: p.resolve(view, now)}
	for _, session := range view.Board.Sessions {
		if !canAlert(session) {
			continue
		}
		s := p.spellOf(session, now)
		switch {
		case s.decided:
		case first || s.since.Before(p.started) || now.Sub(s.since) > staleAfter:
			s.decided = true
		case now.Before(s.due):
			o.stepBy(s.due)
		default:
			s.decided, s.shown = true, wanted(view, session, now)
			if s.shown {
				o.show = append(o.show, compose(view.Board, session))
			}
		}
	}
	return o
}

// resolve returns the sessions whose alerts no longer hold, and forgets the spells that are over.
func (p *policy) resolve(view api.View, now time.Time) []sessions.ID {
	hiding := view.Board.Private && !p.private
	p.private = view.Board.Private

	var withdraw []sessions.ID
	for id, s := range p.spells {
		session, listed := view.Board.Session(id)
		if s.shown && (hiding || !s.covers(session) || !wanted(view, session, now)) {
			s.shown = false
			withdraw = append(withdraw, id)
		}
		// An ending outlives its state, so that marking it unseen again is not news. It does not
		// outlive a proven new turn, whose own ending may fall in the same second and look the same.
		newTurn := session.State == sessions.Working && !session.Silent
		if !listed || newTurn || s.state == sessions.Asking && !s.covers(session) {
			delete(p.spells, id)
		}
	}
	slices.Sort(withdraw)
	return withdraw
}

func (p *policy) spellOf(session sessions.Session, now time.Time) *spell {
	s := p.spells[session.ID]
	if s == nil || !s.covers(session) {
		s = &spell{state: session.State, since: session.Since, due: now}
		if s.state == sessions.Asking {
			s.due = now.Add(patience) // Since is rounded down, so counting from it would alert early.
		}
		p.spells[session.ID] = s
	}
	return s
}

func (s *spell) covers(session sessions.Session) bool {
	return s.state == session.State && s.since.Equal(session.Since)
}

func (o *orders) stepBy(due time.Time) {
	if o.again.IsZero() || due.Before(o.again) {
		o.again = due
	}
}

// canAlert leaves an unverified colour undecided, since proof may follow it.
// A muted session uses up its chance, so that unmuting it raises nothing old.
func canAlert(session sessions.Session) bool {
	return (session.State.NeedsUser() || session.State == sessions.Done) && (!session.Silent || session.Muted)
}

func wanted(view api.View, session sessions.Session, now time.Time) bool {
	return view.Settings.Alerts && !session.Silent && !now.Before(view.Board.SnoozedUntil) &&
		(session.State != sessions.Done || view.Settings.AlertOnDone)
}

func compose(board sessions.Snapshot, session sessions.Session) alert {
	news := map[sessions.State]string{
		sessions.Asking:  "needs you",
		sessions.Failed:  "has failed",
		sessions.Stopped: "has stopped",
		sessions.Done:    "is done",
	}[session.State]
	body := session.RowTitle
	if line := session.Line().Text; line != "" {
		body += " · " + line
	}
	return alert{session: session.ID, title: board.Title(session) + " " + news, body: body}
}
