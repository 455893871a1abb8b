//go:build lab

package e2e

import (
	"strings"
	"testing"

	"telltale/agents/claude"
	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
)

func TestWithoutOpenGLTheMenuAndAlertsLiveOn(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		s := standin.Start(l, claude.ID)
		s.Begin()
		d := l.DesktopWithoutOpenGL()
		alerts := watchNotifications(l, d)
		panel := l.Start("telltale-panel") // A first launch, which would open the welcome window.
		d.Tray.WaitItem("shop — working")
		d.Tray.WaitItem("no OpenGL")
		s.Status("waiting")
		alerts.waitShown("shop needs you")

		// The stand-in has no window, and the notice that says so has no panel to show on.
		d.Tray.Choose("shop — asking")
		d.Tray.WaitItem("Note: Could not raise")
		l.Must("telltale-panel")
		d.Tray.Choose("Private mode")
		d.Tray.WaitItem("Session 1 — asking")
		if windows := d.Windows(".*Telltale.*"); len(windows) > 0 || !panel.Running() {
			t.Errorf("%d windows are open, and running is %v", len(windows), panel.Running())
		}
		l.Must("grep", "no OpenGL", lab.TelltaleHome.Path("telltale.log"))
		d.Tray.Choose("Quit Telltale")
		l.Eventually("the panel to quit", func() bool { return !panel.Running() })

		result := l.Exec("telltale-panel", "--self-test")
		if result.Code != 2 || !strings.Contains(result.Stdout, "FAIL  OpenGL") ||
			!strings.Contains(result.Stdout, "ok    menu-bar item") {
			t.Errorf("the self-test gave %+v", result)
		}
	})
}

func TestSelfTestInATerminal(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		terminal := d.Xterm("mine")
		terminal.Activate()
		d.Xdotool("mousemove", 5, 5) // The front window is asked for only while the user is there.
		test := l.Start("script", "--quiet", "--return", "--command", "telltale-panel --self-test", "/dev/null")
		l.Eventually("the request for a key", func() bool { return strings.Contains(test.Stdout(), "Press ctrl+alt+shift+t") })
		d.Xdotool("key", "ctrl+alt+shift+t")
		l.Eventually("the self-test to end", func() bool { return !test.Running() })

		t.Log(test.Stdout())
		_, block, _ := strings.Cut(test.Stdout(), "```")
		for _, part := range []string{
			"OpenGL", "a new window gets the keyboard", "the front window is known", "the keyboard goes back",
			"a turn of parking", "permission to notify", "hot key heard", "the end of a process",
		} {
			if !strings.Contains(block, "ok    "+part) {
				t.Errorf("the report does not pass %q", part)
			}
		}
		if strings.Contains(block, lab.Home) || !terminal.Active() {
			t.Error("the report names a folder, or the terminal did not get the keyboard back")
		}
	})
}
