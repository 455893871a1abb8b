package alert

import (
	"context"
	"errors"
	"log/slog"

	"telltale/sessions"
)

// Permission is what the system says of Telltale's alerts.
type Permission int

// The answers. Undecided also covers an app that macOS will not even ask about, as may happen to one signed ad hoc.
const (
	Allowed Permission = iota
	Undecided
	Denied
)

// Advice tells the user what the permission means for them. It is empty if all is well.
func (p Permission) Advice() string {
	switch p {
	case Undecided:
		return "Until macOS allows Telltale's notifications, they come from Script Editor and cannot be clicked."
	case Denied:
		return "Allow Telltale's notifications in System Settings, under Notifications."
	default:
		return ""
	}
}

var errDenied = errors.New("notifications are switched off for Telltale in System Settings")

// withFallback shows an alert a plainer way if the system will not take it, but never against the user's word.
type withFallback struct {
	system, fallback notifier
	permission       func(context.Context) Permission
}

func (w withFallback) show(ctx context.Context, a alert) error {
	switch w.permission(ctx) {
	case Denied:
		return errDenied
	case Allowed:
		err := w.system.show(ctx, a)
		if err == nil || ctx.Err() != nil {
			return err
		}
		slog.Warn("the system refused an alert; showing it another way", "cause", err)
	case Undecided:
	}
	return w.fallback.show(ctx, a)
}

func (w withFallback) withdraw(ctx context.Context, session sessions.ID) error {
	return w.system.withdraw(ctx, session)
}
