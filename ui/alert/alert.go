// Package alert tells the user, through the system's notifications, that a session needs them.
package alert

import (
	"context"
	"log/slog"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// deadline bounds each call to the system.
const deadline = 5 * time.Second

// A notifier is the system's notifications. Only Run's goroutine calls it.
type notifier interface {
	show(ctx context.Context, a alert) error
	withdraw(ctx context.Context, session sessions.ID) error
}

// Run shows and withdraws alerts until ctx ends, and then withdraws those that are left.
// It calls clicked, on a goroutine of its own, when the user clicks one.
func Run(ctx context.Context, monitor api.Monitor, clicked func(sessions.ID), log *slog.Logger) {
	system, hangUp, err := connect(clicked)
	if err != nil {
		log.Warn("alerts are unavailable", "error", err)
		return
	}
	defer hangUp()
	follow(ctx, monitor.Watch(ctx), system, log)
}

func follow(ctx context.Context, views <-chan api.View, system notifier, log *slog.Logger) {
	var (
		rules policy
		view  api.View
		due   <-chan time.Time
	)
	// An empty board resolves every alert.
	defer func() { rules.step(api.View{}, time.Now()).carryOut(context.WithoutCancel(ctx), system, log) }()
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
				go requestAndLog(ctx, log)
			}
			view = next
		}
		o := rules.step(view, time.Now())
		o.carryOut(ctx, system, log)
		due = nil
		if !o.again.IsZero() {
			due = time.After(time.Until(o.again))
		}
	}
}

func (o orders) carryOut(ctx context.Context, system notifier, log *slog.Logger) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	for _, session := range o.withdraw {
		if err := system.withdraw(ctx, session); err != nil {
			log.Warn("cannot withdraw an alert", "error", err)
		}
	}
	for _, a := range o.show {
		if err := system.show(ctx, a); err != nil {
			log.Warn("cannot show an alert", "error", err)
		}
	}
}

// requestAndLog leaves a trace, because macOS may refuse a menu-bar app without showing a dialog.
func requestAndLog(ctx context.Context, log *slog.Logger) {
	if !RequestPermission(ctx) && ctx.Err() == nil {
		log.Warn("alerts are not permitted; allow Telltale in System Settings, under Notifications")
	}
}
