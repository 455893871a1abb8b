package alert

import (
	"slices"
	"strings"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// An episode is one unbroken stay of a session in a state that can alert.
//
//	From      When                                        To
//	          the state begins                            waiting
//	waiting   it began before we did, or is stale         quiet
//	waiting   its delay is over, and an alert is wanted   shown
//	waiting   its delay is over, and none is wanted       quiet
//	shown     the state ends, or it is no longer wanted   quiet, and withdrawn
//	any       its ending gains its first warning          waiting, and withdrawn
type episode struct {
	state  sessions.State
	since  time.Time
	warned bool
	due    time.Time
	phase  phase
}

type phase int

const (
	waiting phase = iota
	shown
	quiet
)

const (
	// askingDelay is how long a session may ask before it alerts: a user who is watching answers sooner.
	askingDelay = 4 * time.Second
	// verdictDelay lets the verdict on a finished turn arrive, so that "is done" does not come before a warning.
	// It is also long enough to learn that the user is looking at the session.
	verdictDelay = 3 * time.Second
	// staleAfter is the age at which a state is no longer worth an alert. It keeps a waking machine quiet.
	staleAfter = 20 * time.Second
)

// policy decides, from one view to the next, which alerts to show and which to take back.
type policy struct {
	started  time.Time
	private  bool
	episodes map[sessions.ID]*episode
}

// actions are what one step of the policy wants done, withdrawals first.
type actions struct {
	withdraw []sessions.ID
	show     []alert
	// again is when to step again if no new view has come, or zero.
	again time.Time
}

func (p *policy) step(view api.View, now time.Time) actions {
	now = now.Round(0) // The monotonic clock stands still while the machine sleeps.
	first := p.episodes == nil
	if first {
		p.started = now.Truncate(time.Second)
		p.episodes = map[sessions.ID]*episode{}
	}
	todo := actions{withdraw: p.resolve(view, now)}
	for _, session := range view.Board.Sessions {
		if !canAlert(session) {
			continue
		}
		e := p.episodeOf(session, now)
		switch {
		case e.phase != waiting:
		case first || e.since.Before(p.started) || now.Sub(e.since) > staleAfter:
			e.phase = quiet
		case now.Before(e.due):
			todo.stepBy(e.due)
		case wanted(view, session, now):
			e.phase = shown
			todo.show = append(todo.show, compose(view.Board, session))
		default:
			e.phase = quiet
		}
	}
	return todo
}

// resolve returns the sessions whose alerts no longer hold, and forgets the episodes that are over.
func (p *policy) resolve(view api.View, now time.Time) []sessions.ID {
	turnedPrivate := view.Board.Private && !p.private
	p.private = view.Board.Private

	var withdraw []sessions.ID
	for id, e := range p.episodes {
		session, listed := view.Board.Session(id)
		holds := e.covers(session) && !e.lacksWarningOf(session) && wanted(view, session, now)
		if e.phase == shown && (turnedPrivate || !holds) {
			e.phase = quiet
			withdraw = append(withdraw, id)
		}
		if !listed || e.endedBy(session) {
			delete(p.episodes, id)
		}
	}
	slices.Sort(withdraw)
	return withdraw
}

func (p *policy) episodeOf(session sessions.Session, now time.Time) *episode {
	e := p.episodes[session.ID]
	if e == nil || !e.covers(session) {
		// Since is rounded down, so counting from it would alert early.
		e = &episode{state: session.State, since: session.Since, due: now.Add(delay(session.State))}
		p.episodes[session.ID] = e
	}
	if e.lacksWarningOf(session) {
		e.warned = true
		e.phase = waiting
	}
	return e
}

func delay(state sessions.State) time.Duration {
	switch state {
	case sessions.Asking:
		return askingDelay
	case sessions.Done:
		return verdictDelay
	default:
		return 0
	}
}

func (e *episode) covers(session sessions.Session) bool {
	return e.state == session.State && e.since.Equal(session.Since)
}

func (e *episode) lacksWarningOf(session sessions.Session) bool {
	return session.Warning != "" && !e.warned
}

// endedBy keeps the episode of an ending that has been seen, so that marking it unseen raises no second alert.
// A proven new turn ends it, since that turn's ending may fall in the same second and look the same.
func (e *episode) endedBy(session sessions.Session) bool {
	if e.state == sessions.Asking {
		return !e.covers(session)
	}
	return session.State == sessions.Working && !session.Silent
}

func (a *actions) stepBy(due time.Time) {
	if a.again.IsZero() || due.Before(a.again) {
		a.again = due
	}
}

// canAlert leaves an unverified colour waiting, since proof may follow it.
// A muted session uses up its chance, so that unmuting it raises nothing old.
func canAlert(session sessions.Session) bool {
	if session.Silent && !session.Muted {
		return false
	}
	return session.State.NeedsUser() || session.State == sessions.Done
}

func wanted(view api.View, session sessions.Session, now time.Time) bool {
	if !view.Settings.Alerts || session.Silent || now.Before(view.Board.SnoozedUntil) {
		return false
	}
	if session.State != sessions.Done || view.Settings.AlertOnDone {
		return true
	}
	// Failing tests that the agent does not deny are an ordinary way for a turn to end.
	return session.Warning != "" && session.Warning != sessions.TestsFailing
}

func compose(board sessions.Snapshot, session sessions.Session) alert {
	body := append([]string{session.RowTitle}, session.Tags()...)
	if line := session.Line().Text; line != "" {
		body = append(body, line)
	}
	return alert{
		session: session.ID, state: session.State, warning: session.Warning,
		title: board.Title(session) + " " + headline(session), body: strings.Join(body, " · "),
	}
}

func headline(session sessions.Session) string {
	switch {
	case session.State == sessions.Asking:
		return "needs you"
	case session.State == sessions.Failed:
		return "has failed"
	case session.State == sessions.Stopped:
		return "has stopped"
	case session.Warning != "":
		return "needs checking"
	default:
		return "is done"
	}
}
