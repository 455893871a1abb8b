package monitor

import (
	"context"
	"errors"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// This file sends what concerns other machines to their links, and the rest to the loop.

var (
	errElsewhere  = errors.New("the session runs on another machine")
	errNoLinks    = errors.New("no monitor here keeps links to other machines; start the panel, 'telltale watch' or 'telltale serve'")
	errServesLink = errors.New("the monitor here was started by another machine's link, and makes none of its own; " +
		"it hands over when that link ends")
)

// keepsLinks is false for a demo, and for a monitor that a link started:
// two machines that list each other would keep each other's running for ever.
func (l *leader) keepsLinks() bool { return l.options.Source == nil && !l.options.ServesLink }

func (l *leader) reloadMachines() {
	if l.keepsLinks() {
		l.report(machinesTopic, l.loop.machines.Reload())
	}
}

// Act implements api.Server.
func (l *leader) Act(ctx context.Context, action sessions.Action) error {
	if action.ID.Machine() != "" {
		return l.loop.machines.Act(ctx, action)
	}
	err := l.loop.Act(ctx, action)
	if action.Verb == sessions.MarkAllSeen || action.Verb == sessions.UnhideAll {
		err = errors.Join(err, l.loop.machines.ActOnAll(ctx, action))
	}
	return err
}

// Locate implements api.Server. Another machine's pids and paths must never be taken for this one's.
func (l *leader) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	if id.Machine() != "" {
		return sessions.Place{}, errElsewhere
	}
	return l.loop.Locate(ctx, id)
}

// Relay implements api.Server.
func (l *leader) Relay(ctx context.Context, request api.Request) (api.Answer, error) {
	if l.options.ServesLink {
		return api.Answer{}, errServesLink
	}
	if request.Kind == api.Connect {
		l.reloadMachines() // The machine may have been added a moment ago.
	}
	return l.loop.machines.Relay(ctx, request)
}

// lightMissedEndings marks unseen what ended while a link was down, in sessions that began since.
// Any other answer that is already there at the start counts as seen.
func (l *loop) lightMissedEndings(now time.Time) {
	if l.unwatched.IsZero() {
		return
	}
	for _, ended := range l.board.UnknownEndings() {
		if ended.Turn.Ended.After(l.unwatched) {
			_ = l.board.Act(sessions.Action{Verb: sessions.MarkUnseen, ID: ended.ID}, now) // The session is on the board.
		}
	}
}
