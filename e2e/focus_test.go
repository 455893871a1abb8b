//go:build lab

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// More places in the panel, and how long it takes a second click for half of the first.
const (
	panelFirstSession  = 57
	panelSessionPitch  = 41
	panelEmptyRowPitch = 30
	doubleClickTime    = 400 * time.Millisecond
)

// newlyDone runs start, and waits for one more session to be done.
func newlyDone(w *lab.Watcher, start func()) sessions.ID {
	before := w.Board()
	start()
	return w.WaitSession("a new session to be done", func(s sessions.Session) bool {
		_, known := before.Session(s.ID)
		return !known && s.State == sessions.Done
	}).ID
}

func waitSeen(w *lab.Watcher, id sessions.ID) {
	w.WaitSession("the session to be seen", func(s sessions.Session) bool { return s.ID == id && s.State == sessions.Idle })
}

// shownPane is the pane in front of a tmux server's only client.
func shownPane(l *lab.Lab, server ...string) string {
	return l.Must("tmux", append(server, "list-clients", "-F", "#{pane_id}")...)
}

func attach(l *lab.Lab, d *lab.Desktop, title string, server ...string) lab.Window {
	window := d.Xterm(title, slices.Concat([]string{"tmux"}, server, []string{"attach"})...)
	l.Eventually("a tmux client", func() bool { return shownPane(l, server...) != "" })
	return window
}

func TestFocusEditorWindow(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		codex := l.Codex()
		windows := d.Editor("main.go - shop - Visual Studio Code", "shop.md - shop-old - Visual Studio Code", "all (Workspace) - Visual Studio Code")
		l.WriteFile(lab.Home+"/all.code-workspace", `{"folders": [{"path": "blog"}, {"path": "shop/api"}]}`)
		l.WriteFile(lab.Home+"/.config/Code/User/globalStorage/storage.json", `{"windowsState": {"openedWindows": [
			{"folder": "file:///home/dev/shop"}, {"folder": "file:///home/dev/shop-old"},
			{"workspaceIdentifier": {"configURIPath": "file:///home/dev/all.code-workspace"}}]}}`)
		d.Panel()
		w, panel := l.Watch(), d.Window("Telltale")
		clickRow := func(id sessions.ID) {
			d.Tray.WaitItem("— done")
			l.Consistently("the session to stay unseen", doubleClickTime, func() bool { return w.Board().Lamp() == sessions.Lamp(sessions.Done) })
			panel.Click(panelRowX, panelFirstRow+3*panelEmptyRowPitch)
			waitSeen(w, id)
		}
		threadIn := func(folder string) sessions.ID {
			codex.Dir = lab.Home + folder
			l.Must("mkdir", "-p", codex.Dir)
			server := codex.AppServer(lab.ExtensionCodex, "codex_vscode")
			return newlyDone(w, func() { server.Prompt(server.StartThread(), "Go.") })
		}

		for i, folder := range []string{"/shop/web", "/shop-old", "/shop/api"} {
			id := threadIn(folder)
			d.Xdotool("set_desktop_for_window", windows[i].ID, i+1)
			if clickRow(id); !windows[i].Active() {
				t.Errorf("for %s, window %d is not in front", folder, i)
			}
		}

		stray, height := threadIn("/elsewhere/shop"), panel.Bounds().Dy()
		clickRow(stray)
		l.Eventually("a notice in the panel", func() bool { return panel.Bounds().Dy() > height })
		if said := l.Telltale("focus", string(stray)); !strings.HasPrefix(said, "Raised only the app") || !windows[2].Active() {
			t.Errorf("a folder that no window holds must leave the editor's front window in front: %s", said)
		}
	})
}

func TestFocusOnCodexDaemon(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		d := l.Desktop()
		codex := l.Codex()
		w := l.Watch()
		// The first terminal starts the daemon, and so is the ancestor of both threads.
		first := codex.TUI()
		firstID := newlyDone(w, func() { first.Submit("Go.") })
		second := codex.TUI()
		secondID := newlyDone(w, func() { second.Submit("Go.") })

		if result := l.Exec("telltale", "focus", string(firstID)); result.Code != 2 || !strings.Contains(result.Stderr, "tmux attach") {
			t.Errorf("with no client attached: %+v", result)
		}
		terminal, other := attach(l, d, "tmux"), d.Xterm("other")
		reaches := func(id sessions.ID, tui *lab.TUI) {
			t.Helper()
			other.Activate()
			l.Telltale("focus", string(id))
			if pane := shownPane(l); pane != tui.Pane || !terminal.Active() {
				t.Errorf("pane %s is shown, want %s in front", pane, tui.Pane)
			}
		}
		reaches(firstID, first) // The other terminal started after this thread.

		// A thread that is younger than both terminals is told by its name alone.
		second.Submit("/rename Checkout, and a name that is far too long to fit in a title")
		l.Eventually("the title", func() bool {
			return strings.Contains(l.Must("tmux", "display", "-p", "-t", second.Pane, "#{pane_title}"), "Checkout")
		})
		reaches(secondID, second)
	})
}

func TestFocusClicks(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		claude, codex := l.Claude(), l.Codex()
		d.Panel()
		w := l.Watch()
		type spot struct {
			id     sessions.ID
			window lab.Window
			// server holds tmux's flags for the socket.
			server []string
			pane   string
		}
		var spots []spot
		for _, title := range []string{"first", "second"} {
			var s spot
			s.id = newlyDone(w, func() { s.window = d.Xterm(title, claude.Argv("Go.")...) })
			spots = append(spots, s)
		}
		for i, agent := range []*lab.Agent{claude, codex} {
			s := spot{server: [][]string{{"-S", "/tmp/my socket"}, {"-L", "default"}}[i]}
			tmux := func(args ...string) string { return l.Must("tmux", slices.Concat(s.server, args)...) }
			s.id = newlyDone(w, func() {
				s.pane = tmux(append([]string{"new-session", "-d", "-P", "-F", "#{pane_id}"}, agent.Argv("Go.")...)...)
			})
			// The agent is left behind another pane, another window and another session.
			tmux("split-window", ";", "new-window", ";", "new-session", "-d")
			s.window = attach(l, d, "tmux on "+s.server[1], s.server...)
			spots = append(spots, s)
		}
		other := d.Xterm("other")
		lands := func(s spot, click func()) {
			t.Helper()
			other.Activate()
			l.Consistently("the panel to expect a new click", doubleClickTime, other.Active)
			click()
			l.Eventually("the window of "+string(s.id), s.window.Active)
			if s.pane != "" && shownPane(l, s.server...) != s.pane {
				t.Errorf("pane %s is shown, want %s", shownPane(l, s.server...), s.pane)
			}
			waitSeen(w, s.id)
		}

		panel := d.Window("Telltale")
		lands(spots[3], func() { panel.Click(panelRowX, panelFirstRow+panelRowPitch) }) // The Codex CLI row.
		unfold(l, panel, panelChevronX, panelFirstRow)
		for _, i := range []int{1, 2, 0} {
			lands(spots[i], func() { panel.Click(panelRowX, panelFirstSession+i*panelSessionPitch) })
		}
		l.Telltale("config", "set", "private", "true")
		lands(spots[1], func() { d.Tray.Choose("Session 2") })
	})
}
