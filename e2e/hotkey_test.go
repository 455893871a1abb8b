//go:build lab

package e2e

import (
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestHotKeyMakesTheRoundOfWaitingSessions(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		l.Telltale("config", "set", "hot_key", "ctrl+alt+n")
		d.Panel()
		w := l.Watch()
		claude := l.Claude()
		var windows []lab.Window
		for _, title := range []string{"first", "second"} {
			claude.Script(lab.Shell("touch " + title))
			windows = append(windows, d.Xterm(title, claude.Argv("Go.")...))
			w.WaitSession("the "+title+" question", func(s sessions.Session) bool {
				return s.State == sessions.Asking && s.Detail.Command == "touch "+title
			})
		}
		l.Eventually("the panel to know of both", func() bool { return d.Tray.Title() == "2" })
		d.Xterm("other").Activate()

		for _, next := range []lab.Window{windows[0], windows[1], windows[0]} {
			d.Xdotool("key", "ctrl+alt+n")
			l.Eventually("the next session's window", next.Active)
		}
	})
}
