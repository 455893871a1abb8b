//go:build lab

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"telltale/internal/lab"
	"telltale/sessions"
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
	lab.Run(t, func(l *lab.Lab) {
		d := l.Desktop()
		codex := l.Codex()
		windows := d.Editor("main.go - shop - Visual Studio Code", "shop.md - shop-old - Visual Studio Code", "all (Workspace) - Visual Studio Code")
		l.WriteFile(lab.Home+"/all.code-workspace", `{"folders": [{"path": "blog"}, {"path": "shop/api"}]}`)
		l.WriteFile(lab.Home+"/.config/Code/User/globalStorage/storage.json", `{"windowsState": {"openedWindows": [
			{"folder": "file:///home/dev/shop"}, {"folder": "file:///home/dev/shop-old"},
			{"workspaceIdentifier": {"configURIPath": "file:///home/dev/all.code-workspace"}}]}}`)
		w := l.Watch()
		threadIn := func(folder string) sessions.ID {
			codex.Dir = lab.Home + folder
			l.Must("mkdir", "-p", codex.Dir)
			server := codex.AppServer(lab.ExtensionCodex, "codex_vscode")
			return newlyDone(w, func() { server.Prompt(server.StartThread(), "Go.") })
		}

		for i, folder := range []string{"/shop/web", "/shop-old", "/shop/api"} {
			id := threadIn(folder)
			d.Xdotool("set_desktop_for_window", windows[i].ID, i+1)
			if said := l.Telltale("focus", "--next"); !strings.HasPrefix(said, "Raised ") || !windows[i].Active() {
				t.Errorf("for %s it said %q, and window %d is not in front", folder, said, i)
			}
			waitSeen(w, id)
		}

		stray := l.Telltale("focus", "--json", string(threadIn("/elsewhere/shop")))
		if gjson.Get(stray, "result").Str != "app-only" || !windows[2].Active() {
			t.Errorf("a folder that no window holds must leave the editor's front window in front: %s", stray)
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
		second.Submit("/rename Checkout")
		l.Eventually("the title", func() bool {
			return strings.Contains(l.Must("tmux", "display", "-p", "-t", second.Pane, "#{pane_title}"), "Checkout")
		})
		reaches(secondID, second)
		t.Log(l.Must("tmux", "list-panes", "-a", "-F", "#{pane_title}"), l.ReadFile(lab.CodexHome+"/session_index.jsonl"))
		first.Submit("/title")
		l.Consistently("x", 1500000000, func() bool { return true })
		t.Log(first.Screen())
		t.Log(l.Telltale("focus", "--dry-run", string(firstID)))
		t.Log(l.Telltale("focus", "--dry-run", "--json", string(secondID)))
	})
}
