//go:build lab

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestDetectEmbeddedCodex(t *testing.T) {
	for _, app := range []struct {
		surface      sessions.Surface
		path, client string
	}{
		{codex.ChatGPTApp, lab.ChatGPTAppCodex, "Codex Desktop"},
		{sessions.EditorExtension, lab.ExtensionCodex, "codex_vscode"},
	} {
		t.Run(string(app.surface), func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				codex := l.Codex(lab.Say("Hello.").Held())
				board := l.Watch()
				server := codex.AppServer(app.path, app.client)
				server.Prompt(server.StartThread(), "Go ahead.")
				board.WaitState(sessions.Working)
				codex.Release()
				board.Expect(sessions.Working, sessions.Done)
				for _, row := range board.Board().Rows {
					if lit := row.State == sessions.Done; lit != (row.Surface == app.surface) {
						t.Errorf("the row %s is %q", row.Surface, row.State)
					}
				}
			})
		})
	}
}

func TestDetectOldRolloutHeldOpen(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		// A turn that never ended is the hardest case: its log reads just like one at work.
		codex := l.Codex(lab.Say("Never.").Held())
		first := codex.AppServer(codex.Program, "lab")
		thread := first.StartThread()
		first.Prompt(thread, "Go ahead.")
		codex.WaitHeld()
		l.Kill(first.PID())
		first.Wait()
		backdate(l, onlyRollout(t), time.Now().AddDate(-1, 0, 0))

		board := l.Watch()
		codex.AppServer(lab.ChatGPTAppCodex, "Codex Desktop").Call("thread/resume", map[string]string{"threadId": thread})
		board.WaitState(sessions.Present)
		l.Consistently("present, and never anything else", 2*time.Second, func() bool {
			return len(board.States()) == 0 && board.Board().Lamp() == sessions.Lamp(sessions.Present)
		})
	})
}

func TestDetectThreadLeavesWithItsTerminal(t *testing.T) {
	duringTurn(t, []terminalUI{codexOnDaemon, codexOffDaemon}, []lab.Step{lab.Say("Hello."), lab.Say("Again.").Held()}, func(t *testing.T, s turn) {
		s.agent.Release()
		first := s.board.WaitState(sessions.Done)
		// Holding the rollout open does not make another program a session.
		s.Start("tail", "-f", onlyRollout(t))
		s.tui.Submit("/quit")
		s.board.Expect(sessions.Working, sessions.Done, lab.Gone)

		s.agent.TUI(append([]string{"resume", first.ID.Native()}, s.ui.flags...)...).Submit("Once more.")
		if resumed := s.board.WaitState(sessions.Working); resumed.ID != first.ID {
			t.Errorf("%s came back as %s", first.ID, resumed.ID)
		}
		s.agent.Release()
		s.board.WaitState(sessions.Done)
	})
}

func TestDetectHugeRollout(t *testing.T) {
	for _, when := range []string{"before", "after"} {
		t.Run("monitor-starts-"+when, func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				codex := l.Codex(lab.Say("Hello.").Held())
				server := codex.AppServer(codex.Program, "lab")
				server.Prompt(server.StartThread(), "Go ahead.")
				codex.WaitHeld()

				if when == "after" {
					inflate(l, onlyRollout(t))
				}
				began := time.Now()
				board := l.Watch()
				board.WaitState(sessions.Working)
				t.Logf("working after %v", time.Since(began).Round(time.Millisecond))
				if when == "before" {
					inflate(l, onlyRollout(t))
				}
				codex.Release()
				board.Expect(sessions.Working, sessions.Done)

				peak := board.PeakMemory()
				t.Logf("peak memory %.1f MB", float64(peak)/1e6)
				if peak >= 40e6 {
					t.Error("want under 40 MB")
				}
			})
		})
	}
}

func onlyRollout(t *testing.T) string {
	t.Helper()
	paths, _ := filepath.Glob(lab.CodexHome + "/sessions/*/*/*/rollout-*.jsonl")
	if len(paths) != 1 {
		t.Fatalf("found the rollouts %q, want one", paths)
	}
	return paths[0]
}

// backdate moves a rollout's records, its file time and its folder to an earlier day.
func backdate(l *lab.Lab, path string, day time.Time) {
	dates := regexp.MustCompile(`"timestamp":"\d{4}-\d\d-\d\d`)
	old := filepath.Join(lab.CodexHome, "sessions", day.Format("2006/01/02"), filepath.Base(path))
	l.WriteFile(old, dates.ReplaceAllString(l.ReadFile(path), `"timestamp":"`+day.Format(time.DateOnly)))
	l.Check(os.Chtimes(old, day, day))
	l.Check(os.Remove(path))
	// Codex rebuilds its index, which still has the first path.
	l.Must("find", lab.CodexHome, "-name", "*.sqlite*", "-delete")
}

// inflate appends 400 MB of tool calls to a rollout, the last 50 MB in one line.
func inflate(l *lab.Lab, path string) {
	rollout, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	l.Check(err)
	const records = `{"timestamp":%[1]q,"type":"response_item","payload":{"type":"custom_tool_call","call_id":"call","name":"exec","input":"text(1)"}}
{"timestamp":%[1]q,"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"call","output":"%[2]s"}}
`
	appendCall := func(outputSize int) {
		_, err := fmt.Fprintf(rollout, records, time.Now().UTC().Format(time.RFC3339Nano), strings.Repeat("x", outputSize))
		l.Check(err)
	}
	for range 7000 {
		appendCall(50e3)
	}
	appendCall(50e6)
	l.Check(rollout.Close())
}
