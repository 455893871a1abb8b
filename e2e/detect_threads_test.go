//go:build lab

package e2e

import (
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestDetectNewThreadReplacesTheOld(t *testing.T) {
	duringTurn(t, []terminalUI{codexOnDaemon, codexOffDaemon}, []lab.Step{lab.Say("Hello."), lab.Say("Again.").Held()}, func(t *testing.T, s turn) {
		s.agent.Release()
		first := s.board.WaitState(sessions.Done)
		s.tui.WaitFor("Worked for")
		s.tui.Submit("/clear")
		s.Eventually("an empty screen", func() bool { return !s.tui.Shows(`Hello\.`) })
		s.tui.Submit("Once more.")
		s.board.WaitSession("the new thread at work", func(next sessions.Session) bool { return next.ID != first.ID && next.State == sessions.Working })
		for _, board := range s.board.Boards() {
			if len(board.Sessions) > 1 {
				t.Fatalf("one terminal had the sessions %+v", board.Sessions)
			}
		}
	})
}

func TestDetectDaemonRestart(t *testing.T) {
	approval := lab.Shell("touch marker").NeedingApproval()
	duringTurn(t, []terminalUI{codexOnDaemon}, []lab.Step{approval, approval}, func(t *testing.T, s turn) {
		s.agent.Release()
		s.board.WaitState(sessions.Asking)
		s.Kill(s.tui.PID)
		s.Kill(s.CodexDaemon())
		s.board.WaitState(lab.Gone)

		s.agent.TUI().Submit("Once more.")
		if got := s.board.WaitState(sessions.Asking); got.Proof != "Codex daemon" || got.Detail.Command != "touch marker" || got.Host != "tmux" {
			t.Errorf("got %+v", got)
		}
		if named := s.Must("sh", "-c", `head -qn1 ~/.codex/sessions/*/*/*/*.jsonl | grep -o '"originator":"[^"]*"' | sort -u`); named != `"originator":"codex-tui"` {
			t.Errorf("listening changed the threads to %s", named)
		}

		// A scan of its own asks the daemon too.
		s.board.Stop()
		if status := s.Telltale("status"); !strings.Contains(status, "touch marker") {
			t.Errorf("status says:\n%s", status)
		}
	})
}

func TestDetectCodexSubagentAsks(t *testing.T) {
	steps := []lab.Step{lab.Subagent(lab.Shell("touch marker").NeedingApproval(), lab.Say("Child done.")), lab.Say("Started it.")}
	duringTurn(t, []terminalUI{codexOnDaemon}, steps, func(t *testing.T, s turn) {
		s.agent.Release()
		if got := s.board.WaitState(sessions.Asking); got.Detail.Command != "touch marker" {
			t.Errorf("got %+v", got)
		}
		s.tui.Approve()
		s.board.WaitState(sessions.Done)
		if got := s.board.Board().Sessions; len(got) != 1 {
			t.Errorf("got the sessions %+v", got)
		}
	})
}
