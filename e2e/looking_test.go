//go:build lab

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// longerThanALook is how long a session must stay unseen to show that nothing is about to see it.
const longerThanALook = 4 * time.Second

func stateOf(w *lab.Watcher, id sessions.ID) sessions.State {
	session, _ := w.Board().Session(id)
	return session.State
}

func staysUnseen(l *lab.Lab, w *lab.Watcher, id sessions.ID, why string) {
	l.Consistently("the answer to stay unseen "+why, longerThanALook, func() bool { return stateOf(w, id) == sessions.Done })
}

// lookAt keeps the user at the machine until the session is seen.
func lookAt(l *lab.Lab, d *lab.Desktop, w *lab.Watcher, id sessions.ID) {
	l.Eventually("the answer to be seen", func() bool {
		d.Xdotool("key", "shift")
		return stateOf(w, id) == sessions.Idle
	})
	waitSeen(w, id)
}

func TestLookingIsSeeing(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		d := l.Desktop()
		claude := l.Claude()
		w := l.Watch()
		tui := claude.TUI()
		tui.Submit("Go.")
		id := w.WaitState(sessions.Done).ID
		l.Must("tmux", "new-window", "-t", tui.Session)
		terminal := attach(l, d, "tmux")
		d.Xdotool("key", "shift")
		staysUnseen(l, w, id, "behind another tmux window")

		l.Telltale("config", "set", "seen_by_looking", "false")
		l.Must("tmux", "select-window", "-t", tui.Pane)
		staysUnseen(l, w, id, "with the setting off")
		l.Telltale("config", "set", "seen_by_looking", "true")
		lookAt(l, d, w, id)

		d.Xterm("other").Activate()
		tui.Submit("Again.")
		w.WaitState(sessions.Done)
		d.Xdotool("key", "shift")
		staysUnseen(l, w, id, "behind another window")
		terminal.Activate()
		lookAt(l, d, w, id)
	})
}

func TestWatchByKeyboard(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		d := l.Desktop()
		l.Telltale("config", "set", "seen_by_looking", "false")
		claude := l.Claude()
		w := l.Watch()
		first, second := claude.TUI(), claude.TUI()
		var ids []sessions.ID
		for _, tui := range []*lab.TUI{first, second} {
			before := w.Board()
			tui.Submit("Go.")
			ids = append(ids, w.WaitSession("an answer", func(s sessions.Session) bool {
				was, _ := before.Session(s.ID)
				return s.State == sessions.Done && was.State != sessions.Done
			}).ID)
		}
		board := l.Terminal("telltale", "watch")
		attach(l, d, "tmux")
		board.WaitFor(`(?s)> ✓ shop .*✓ shop \(2\) .*Enter go there`)

		board.Press("Down", "m")
		board.WaitFor(`> ✓ shop \(2\) .*muted`)
		board.Press("Up", "s")
		waitSeen(w, ids[0])
		board.Press("Down", "Enter")
		waitSeen(w, ids[1])
		if pane := shownPane(l); pane != second.Pane {
			t.Errorf("pane %s is shown, want %s", pane, second.Pane)
		}

		l.Must("tmux", "kill-pane", "-t", first.Pane)
		board.WaitFor(`(?s)1 idle.*shop \(2\)`)
	})
}

func TestFocusZellijPane(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		zellij := filepath.Join(os.Getenv("TELLTALE_LAB_AGENTS"), "zellij", "bin", "zellij")
		if !l.Exists(zellij) {
			t.Fatal("zellij is not installed; put it, or micromamba, on your PATH")
		}
		d := l.Desktop()
		l.WriteFile(lab.Home+"/.config/zellij/config.kdl", "show_startup_tips false\nshow_release_notes false\n")
		l.WriteFile("/tmp/session.sh", `mkdir -p ~/.claude/sessions
echo '{"sessionId": "in-zellij", "cwd": "/home/dev/shop", "status": "waiting"}' > ~/.claude/sessions/$$.json; sleep 600`)
		w := l.Watch()
		terminal := d.Xterm("zellij", zellij, "--session", "work")
		action := func(args ...string) string {
			return l.Exec(zellij, append([]string{"--session", "work", "action"}, args...)...).Stdout
		}
		focused := func(pane string) bool { return strings.Contains(action("list-clients"), pane+" ") }
		then := func(pane string, args ...string) {
			action(args...)
			l.Eventually(pane+" to have the focus", func() bool { return focused(pane) })
		}
		l.Eventually("zellij", func() bool { return focused("terminal_0") })
		then("terminal_1", "new-pane")
		then("terminal_2", "new-pane")
		action("write-chars", "sh /tmp/session.sh\n")
		w.WaitState(sessions.Asking)
		then("terminal_1", "focus-previous-pane")
		action("close-pane")
		then("terminal_3", "new-tab")
		d.Xterm("other").Activate()

		// Zellij describes its panes a moment after they change.
		l.Eventually("the pane to be raised", func() bool {
			return strings.HasPrefix(l.Exec("telltale", "focus", "shop").Stdout, "Raised shop.")
		})
		if !focused("terminal_2") || !terminal.Active() {
			t.Errorf("the wrong pane or window is in front:\n%s", action("list-clients"))
		}
	})
}
