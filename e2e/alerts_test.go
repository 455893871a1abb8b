//go:build lab

package e2e

import (
	"strings"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// notifications is a real notification daemon, and a record of all that it is sent.
type notifications struct {
	lab     *lab.Lab
	traffic *lab.Process
}

func watchNotifications(l *lab.Lab, d *lab.Desktop) notifications {
	d.Dunst()
	n := notifications{l, l.Start("dbus-monitor", "member=Notify")}
	l.Eventually("dbus-monitor", func() bool { return strings.Contains(n.traffic.Stdout(), "NameLost") })
	return n
}

func (n notifications) sent() int { return strings.Count(n.traffic.Stdout(), "member=Notify") }

func (n notifications) noneShown() bool { return n.lab.Must("dunstctl", "count", "displayed") == "0" }

func (n notifications) waitShown(text string) {
	n.lab.Eventually("an alert that says "+text, func() bool { return strings.Contains(n.traffic.Stdout(), text) && !n.noneShown() })
}

func TestAlertsComeAndGo(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		// Nothing expires, so only Telltale can take an alert away.
		l.WriteFile(lab.Home+"/.config/dunst/dunstrc", "[global]\norigin = bottom-left\nmarkup = full\nmouse_left_click = do_action\n[urgency_normal]\ntimeout = 0\n")
		alerts := watchNotifications(l, d)
		claude := l.Claude(lab.Shell("touch early"), lab.Shell("touch '<b>' && ls"), lab.Fail(500), lab.Fail(500), lab.Fail(500))
		tui := claude.TUI()
		terminal := attach(l, d, "tmux")
		other := d.Xterm("other")
		other.Activate() // A session that is being looked at raises no alert.
		tui.Submit("Go.")
		tui.WaitDialog()

		d.Panel()
		w := l.Watch()
		w.WaitState(sessions.Asking)
		l.Consistently("silence about a question from before start-up", 5*time.Second, alerts.noneShown)

		tui.Press("1")
		approved := time.Now()
		alerts.waitShown("touch '&lt;b&gt;' &amp;&amp; ls")
		if waited := time.Since(approved); waited < 3900*time.Millisecond {
			t.Errorf("the alert came after %v", waited)
		}
		d.Window("Dunst").Click(20, 20)
		l.Eventually("the click to raise the terminal", terminal.Active)
		other.Activate()

		tui.Approve()
		alerts.waitShown("shop has failed")
		failed := w.WaitState(sessions.Failed).Since
		d.Tray.Choose("Mark all seen")
		l.Eventually("a seen failure's alert to go", alerts.noneShown)

		// A failure in the same second would look like the first, marked unseen.
		l.Eventually("the next second", func() bool { return time.Since(failed) > time.Second })
		tui.Submit("Again.")
		l.Eventually("the next failure's alert", func() bool { return !alerts.noneShown() })
		d.Tray.Choose("Private mode")
		l.Eventually("private mode to withdraw the alert", alerts.noneShown)

		d.Tray.Choose("Mute alerts")
		d.Tray.Choose("Mark all seen")
		d.Tray.WaitItem("Session 1 — idle")
		d.Tray.WaitItem("Unmute alerts")
		tui.Submit("Once more.")
		d.Tray.WaitItem("Session 1 — failed")
		l.Consistently("silence while muted", time.Second, alerts.noneShown)
		if alerts.sent() != 3 {
			t.Errorf("%d alerts were sent, want one question and two failures:\n%s", alerts.sent(), alerts.traffic.Stdout())
		}
	})
}
