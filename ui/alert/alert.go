// Package alert tells the user that a session needs them: through the system's
// notifications and, if they have set one, through a command of their own.
package alert

import (
	"context"
	"log/slog"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// systemTimeout bounds each call to the system.
const systemTimeout = 5 * time.Second

// An alert is one notification. A session has at most one at a time.
type alert struct {
	session     sessions.ID
	state       sessions.State
	warning     sessions.Warning
	title, body string
}

// A notifier is the system's notifications. Only Run's goroutine calls it.
type notifier interface {
	show(ctx context.Context, a alert) error
	withdraw(ctx context.Context, session sessions.ID) error
}

// Handlers hear what becomes of alerts. Each is called on a goroutine of its own.
type Handlers struct {
	Clicked func(sessions.ID)
	// CommandFailed is called once for a failing alert_command, until it has worked or been changed.
	CommandFailed func(error)
}

// Run shows and withdraws alerts until ctx ends, and then withdraws those that are left.
func Run(ctx context.Context, monitor api.Monitor, handlers Handlers) {
	system, disconnect, err := connect(handlers.Clicked)
	if err != nil {
		slog.Warn("alerts are unavailable", "cause", err)
		return
	}
	defer disconnect()
	command := newCommandRunner(handlers.CommandFailed)
	follow(ctx, monitor.Watch(ctx), system, command.start)
	command.wait()
}

func follow(ctx context.Context, views <-chan api.View, system notifier, run func(context.Context, string, alert)) {
	var (
		rules policy
		view  api.View
		due   <-chan time.Time
	)
	defer func() {
		// An empty board resolves every alert.
		notify(context.WithoutCancel(ctx), system, rules.step(api.View{}, time.Now()))
	}()
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
		case next, open := <-views:
			if !open {
				return
			}
			if next.Settings.Alerts && !view.Settings.Alerts {
				go requestAndLog(ctx)
			}
			view = next
		}
		todo := rules.step(view, time.Now())
		for _, a := range todo.show {
			run(ctx, view.Settings.AlertCommand, a)
		}
		notify(ctx, system, todo)
		due = nil
		if !todo.again.IsZero() {
			due = time.After(time.Until(todo.again))
		}
	}
}

func notify(ctx context.Context, system notifier, todo actions) {
	ctx, cancel := context.WithTimeout(ctx, systemTimeout)
	defer cancel()
	for _, session := range todo.withdraw {
		if err := system.withdraw(ctx, session); err != nil {
			slog.Warn("cannot withdraw an alert", "cause", err)
		}
	}
	for _, a := range todo.show {
		if err := system.show(ctx, a); err != nil {
			slog.Warn("cannot show an alert", "cause", err)
		}
	}
}

// requestAndLog leaves a trace, because macOS may refuse a menu-bar app without showing a dialog.
func requestAndLog(ctx context.Context) {
	if !RequestPermission(ctx) && ctx.Err() == nil {
		slog.Warn("macOS has not allowed alerts", "advice", CurrentPermission(ctx).Advice())
	}
}
