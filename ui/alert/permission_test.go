package alert

import (
	"context"
	"errors"
	"testing"
)

// counting counts the alerts that it takes.
type counting struct {
	notifier
	refusal error
	shown   int
}

func (c *counting) show(context.Context, alert) error {
	if c.refusal == nil {
		c.shown++
	}
	return c.refusal
}

func TestAnAlertFallsBackUnlessTheUserSaidNo(t *testing.T) {
	for _, test := range []struct {
		name             string
		permission       Permission
		refusal          error
		system, fallback int
		err              error
	}{
		{name: "allowed", permission: Allowed, system: 1},
		{name: "allowed, yet refused", permission: Allowed, refusal: errors.New("UNErrorDomain 1"), fallback: 1},
		{name: "never asked", permission: Undecided, fallback: 1},
		{name: "denied", permission: Denied, err: errDenied},
	} {
		system, fallback := &counting{refusal: test.refusal}, &counting{}
		both := withFallback{system, fallback, func(context.Context) Permission { return test.permission }}
		err := both.show(t.Context(), alert{})
		if system.shown != test.system || fallback.shown != test.fallback || !errors.Is(err, test.err) {
			t.Errorf("%s: %d by the system, %d by the fallback, error %v", test.name, system.shown, fallback.shown, err)
		}
	}
}
