//go:build lab

package e2e

import (
	"slices"
	"strings"
	"testing"

	"telltale/agents/claude"
	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
)

func TestTrayMenuStaysWholeAmongManySessions(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		crowd := standin.Crowd(l, 40)
		d := l.Desktop()
		d.Panel()
		d.Tray.WaitItem("and 15 more")
		askingInWholeMenu := func() (asking int) {
			menu := d.Tray.Menu()
			listed := 0
			for _, item := range menu {
				if strings.HasPrefix(item.Label, "shop") {
					listed++
				}
				if strings.HasSuffix(item.Label, "asking") {
					asking++
				}
			}
			if listed < 25 || listed > 26 || menu[len(menu)-1].Label != "Quit Telltale" {
				t.Fatalf("the menu lists %d sessions: %+v", listed, menu)
			}
			return asking
		}
		// Each turn changes which sessions are the most urgent.
		for i := 0; i < len(crowd); i += 2 {
			crowd[i].Status("waiting")
			l.Eventually("the question to be listed", func() bool { return askingInWholeMenu() == 1 })
			crowd[i].Status("idle")
			l.Eventually("the question to go", func() bool { return askingInWholeMenu() == 0 })
		}

		d.Tray.Choose("Private mode")
		l.Eventually("every name to go", func() bool {
			return !slices.ContainsFunc(d.Tray.Menu(), func(item lab.MenuItem) bool { return strings.Contains(item.Label, "shop") })
		})
	})
}

func TestTrayAndAlertsReturnWithTheSessionBus(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		s := standin.Start(l, claude.ID)
		s.Begin()
		d := l.Desktop()
		alerts := watchNotifications(l, d)
		d.Panel()
		d.Tray.WaitItem("shop — working")
		s.Status("waiting")
		alerts.waitShown("shop needs you")

		d.RestartBus(func() { s.Answer() })
		d.Tray.WaitItem("shop — done")
		if title, icon := d.Tray.Title(), d.Tray.Icon(); title != "Telltale" || len(icon) == 0 {
			t.Errorf("the item came back as %q, with an icon of %d bytes", title, len(icon))
		}
		alerts = watchNotifications(l, d)
		s.Begin()
		s.Status("waiting")
		alerts.waitShown("shop needs you")
		d.Tray.Choose("Private mode")
		d.Tray.WaitItem("Session 1 — asking")
	})
}
