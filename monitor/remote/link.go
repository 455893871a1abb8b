package remote

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

// A link keeps one machine's board. Whenever it is not connected, the rows that it has are out of reach.
//
//	From        When                                    To
//	connecting  the first board comes                   connected
//	connecting  a fault that needs the user             stopped, and stored as such
//	connecting  any other fault                         retrying
//	connected   two beats are missed                    retrying, on the same connection
//	connected   the connection ends                     retrying
//	retrying    a frame comes on that connection        connected
//	retrying    its pause is over, or the user asks     connecting
//	stopped     the user asks                           connecting
type link struct {
	machine  Machine
	dir      home.Dir
	log      *slog.Logger
	timing   timing
	profiles []sessions.Profile
	// changed is called, with no lock held, when the sessions or the status differ.
	changed func()
	stop    context.CancelFunc
	wake    chan struct{}

	// mu guards the rest.
	mu sync.Mutex
	// connection is nil unless the link is connected. hangUp ends the present one, even a silent one.
	connection *connection
	hangUp     context.CancelFunc
	state      api.LinkState
	// fault is why the link is down, and caution what is amiss with the last board.
	fault, caution *Fault
	version        string
	sessions       []sessions.Session
	clock          clock
	// lost is when the machine was last heard from, once it has been lost.
	lost time.Time
	// settled is closed, and replaced, when an attempt to connect has worked or failed.
	settled chan struct{}
}

// run returns when ctx ends.
func (l *link) run(ctx context.Context) {
	if l.machine.Stopped != nil && !l.pause(ctx, nil) {
		return
	}
	retry := l.timing.firstRetry
	for {
		lasted, fault := l.attempt(ctx)
		if ctx.Err() != nil {
			return
		}
		l.fail(fault, lasted > 0)
		if lasted > l.timing.steady {
			retry = l.timing.firstRetry
		}
		var due <-chan time.Time
		if !fault.needsUser {
			due = time.After(retry)
			retry = min(2*retry, l.timing.lastRetry)
		}
		if !l.pause(ctx, due) {
			return
		}
	}
}

// pause waits until an attempt is due or asked for, and reports whether to go on.
func (l *link) pause(ctx context.Context, due <-chan time.Time) bool {
	select {
	case <-ctx.Done():
		return false
	case <-due:
	case <-l.wake:
	}
	return true
}

// attempt connects, and follows the connection to its end. It returns how long that had a board.
func (l *link) attempt(ctx context.Context) (lasted time.Duration, fault *Fault) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var away time.Duration
	l.update(func() {
		l.state, l.hangUp = api.Connecting, hangUp
		if !l.lost.IsZero() {
			away = time.Now().Round(0).Sub(l.lost) // The monotonic clock stands still while this machine sleeps.
		}
	})
	c, err := l.machine.dial(ctx, l.timing, away)
	if err != nil {
		return 0, asFault(err)
	}
	l.mu.Lock()
	l.version = c.version
	l.clock.set(c.greeted, time.Now())
	l.mu.Unlock()

	began, err := l.follow(c)
	if began.IsZero() {
		return 0, c.close(err)
	}
	l.lose(c, asFault(err))
	return time.Since(began), c.close(err)
}

// follow takes frames until one fails. It returns when the first board came, if one did.
func (l *link) follow(c *connection) (began time.Time, err error) {
	for {
		f, err := c.next()
		if err != nil {
			return began, err
		}
		if f.Board != nil {
			l.takeBoard(*f.Board)
		}
		if f.Board != nil && began.IsZero() {
			began = time.Now()
			c.onSilence = func() { l.lose(c, asFault(errSilent)) }
			l.storeStop(nil)
		}
		if !began.IsZero() {
			l.hear(c, f)
		}
	}
}

func (l *link) takeBoard(b board) {
	l.mu.Lock()
	in := intake{machine: l.machine.Name, profiles: l.profiles, behind: l.clock.behind, now: time.Now()}
	l.mu.Unlock()
	taken, caution := in.board(b)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sessions, l.caution = taken, caution
}

// hear notes a sign of life. A heartbeat on a link that is up tells nobody.
func (l *link) hear(c *connection, f frame) {
	l.mu.Lock()
	if f.isHeartbeat() {
		l.clock.follow(f.Now, time.Now())
	}
	returned := l.connection == nil
	l.connection, l.state, l.fault = c, api.Connected, nil
	l.mu.Unlock()
	if returned || f.Board != nil {
		l.changed()
	}
	if returned {
		l.settle()
	}
}

func (l *link) lose(c *connection, fault *Fault) {
	l.mu.Lock()
	wasUp := l.connection != nil
	l.mu.Unlock()
	if wasUp {
		l.update(func() { l.connection, l.state, l.fault, l.lost = nil, api.Retrying, fault, c.heard.Round(0) })
	}
}

// fail records why an attempt is over.
func (l *link) fail(fault *Fault, worked bool) {
	state := api.Retrying
	if fault.needsUser {
		state = api.Stopped
		l.storeStop(fault)
	}
	repeated := false
	l.update(func() {
		repeated = !worked && l.fault != nil && l.fault.Cause == fault.Cause
		l.state, l.fault, l.hangUp = state, fault, nil
	})
	if !repeated {
		l.log.Info("a machine is out of reach", "machine", l.machine.Name, "cause", fault.Cause)
	}
	// Whoever hung up a silent connection is waiting for the next.
	if !worked {
		l.settle()
	}
}

func (l *link) storeStop(fault *Fault) {
	if err := storeStop(l.dir, l.machine, fault); err != nil {
		l.log.Warn("cannot store the state of a link", "cause", err)
	}
}

// settle answers all who asked to connect, so that their asking causes no second attempt.
func (l *link) settle() {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.wake:
	default:
	}
	close(l.settled)
	l.settled = make(chan struct{})
}

func (l *link) update(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()
	l.changed()
}

// connect tries at once if the link is down, and waits for the result.
func (l *link) connect(ctx context.Context) error {
	l.mu.Lock()
	if l.state == api.Connected {
		l.mu.Unlock()
		return nil
	}
	if l.state == api.Retrying && l.hangUp != nil {
		l.hangUp()
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
	settled := l.settled
	l.mu.Unlock()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-settled:
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fault != nil {
		return l.fault
	}
	return nil
}

// call passes a request to the machine, under the ids that it knows.
func (l *link) call(ctx context.Context, request api.Request) (api.Answer, error) {
	l.mu.Lock()
	c, behind := l.connection, l.clock.behind
	l.mu.Unlock()
	if c == nil {
		return api.Answer{}, errOutOfReach
	}
	request.ID, request.Action.ID = request.ID.Local(), request.Action.ID.Local()
	answer, err := c.call(ctx, request)
	answer.Machine, answer.Command, answer.Behind = l.machine.Name, l.machine.Command, behind
	return answer, err
}

// act applies an action there. Rows that are out of reach can still be hidden, until the machine returns.
func (l *link) act(ctx context.Context, action sessions.Action) error {
	_, err := l.call(ctx, api.Request{Kind: api.Act, Action: action})
	hides := action.Verb == sessions.Hide
	if !errors.Is(err, errOutOfReach) || !hides && action.Verb != sessions.Unhide && action.Verb != sessions.UnhideAll {
		return err
	}
	l.update(func() {
		for i := range l.sessions {
			if action.ID == "" || action.ID.Local() == l.sessions[i].ID.Local() {
				l.sessions[i].Hidden = hides
			}
		}
	})
	return nil
}

// listing is the machine's sessions as they are to be shown.
func (l *link) listing(alias string) sessions.Listing {
	l.mu.Lock()
	defer l.mu.Unlock()
	shown := slices.Clone(l.sessions)
	for i := range shown {
		s := &shown[i]
		s.MachineAlias = alias
		if l.state != api.Connected {
			note := fmt.Sprintf("Its machine was last heard from at %s. A click tries to reach it.", sessions.Clock(l.lost, time.Now()))
			s.OutOfReach, s.Silent, s.Detail = true, true, sessions.Detail{}
			s.Caveats = append([]string{note}, s.Caveats...)
		}
	}
	return sessions.Listing{Sessions: shown}
}

func (l *link) status() api.MachineStatus {
	l.mu.Lock()
	defer l.mu.Unlock()
	status := api.MachineStatus{Name: l.machine.Name, State: l.state, Version: l.version, Sessions: len(l.sessions)}
	fault := l.fault
	if l.state == api.Connected {
		fault = l.caution
	}
	if fault != nil {
		status.Cause, status.Cure = fault.Cause, fault.Cure
	}
	return status
}
