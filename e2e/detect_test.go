//go:build lab

package e2e

import (
	"strings"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/sessions"
)

// No test of detection installs hooks.

// terminalUI is one way to run an agent in a terminal.
type terminalUI struct {
	name    string
	agent   sessions.Agent
	flags   []string
	surface sessions.Surface
}

var (
	claudeTUI      = terminalUI{"claude", claude.ID, nil, claude.Surface}
	codexOnDaemon  = terminalUI{"codex", codex.ID, nil, codex.CLI}
	codexOffDaemon = terminalUI{"codex-no-daemon", codex.ID, []string{"--no-daemon"}, codex.CLI}
)

// turn is a session in a terminal, watched from before it began.
type turn struct {
	*lab.Lab
	ui    terminalUI
	agent *lab.Agent
	tui   *lab.TUI
	board *lab.Watcher
}

// duringTurn runs body for each terminal UI, once its first turn shows as working and is held at the first step.
func duringTurn(t *testing.T, uis []terminalUI, steps []lab.Step, body func(*testing.T, turn)) {
	lab.Parallel(t)
	for _, ui := range uis {
		if ui.name == codexOnDaemon.name && lab.DefaultVersions() == lab.Oldest {
			continue // That Codex has no daemon.
		}
		t.Run(ui.name, func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				agent := l.Agent(ui.agent, steps[0].Held())
				agent.Script(steps[1:]...)
				board := l.Watch()
				tui := agent.TUI(ui.flags...)
				tui.Submit("Go ahead.")
				agent.WaitHeld()
				board.WaitState(sessions.Working)
				body(t, turn{l, ui, agent, tui, board})
			})
		})
	}
}

func TestDetectPlainTurn(t *testing.T) {
	steps := []lab.Step{lab.Say("A private answer.")}
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon, codexOffDaemon}, steps, func(t *testing.T, s turn) {
		s.agent.Release()
		s.board.Expect(sessions.Working, sessions.Done)

		got := s.board.WaitState(sessions.Done)
		if got.Surface != s.ui.surface || got.Name != "shop" || got.Folder != lab.Project || got.Headless || got.Proof == "" {
			t.Errorf("got %+v, want an attended session named shop on %s, with a proof", got, s.ui.surface)
		}
		shown := s.board.Stdout() + s.Telltale("status")
		for _, private := range []string{"Go ahead", "private answer", "scripted session"} {
			if strings.Contains(shown, private) {
				t.Errorf("%q is shown", private)
			}
		}
	})
}

func TestDetectHeadlessTurn(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		agent.Script(lab.Say("Hello.").Held())
		board := l.Watch()
		run := agent.Headless("Go ahead.")
		board.WaitState(sessions.Working)
		agent.Release()
		run.Wait()
		board.Expect(sessions.Working, sessions.Done)
		if !board.WaitState(sessions.Done).Headless {
			t.Error("the session is not marked headless")
		}
	})
}

func TestDetectApprovedCommand(t *testing.T) {
	const command = "sh slow.sh"
	steps := []lab.Step{lab.Shell(command).NeedingApproval(), lab.Say("It ran.")}
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon}, steps, func(t *testing.T, s turn) {
		// The command cannot end before the board has said working, however slow the machine.
		s.WriteFile("slow.sh", "touch started; sleep 5; until [ -e finish ]; do sleep 0.1; done")
		s.agent.Release()
		s.board.Expect(sessions.Working, sessions.Asking)
		if got := s.board.Board().Sessions[0].Detail.Command; s.ui.agent == claude.ID && got != command {
			t.Errorf("it asks about %q, want %q", got, command)
		}

		s.tui.Approve()
		s.Eventually("the command to start", func() bool { return s.Exists("started") })
		s.board.Expect(sessions.Working, sessions.Asking, sessions.Working)
		s.WriteFile("finish", "")
		s.board.Expect(sessions.Working, sessions.Asking, sessions.Working, sessions.Done)
	})
}

func TestDetectEscapeWhileStreaming(t *testing.T) {
	steps := []lab.Step{lab.Say("The first line.\n\nThe second line.\n\nAnd").Slowly(50 * time.Millisecond)}
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon, codexOffDaemon}, steps, func(_ *testing.T, s turn) {
		s.tui.WaitFor("The first line")
		s.tui.Interrupt()
		s.board.Expect(sessions.Working, sessions.Idle)
	})
}

func TestDetectEscapeAtTheDialog(t *testing.T) {
	steps := []lab.Step{lab.Shell("touch marker").NeedingApproval()}
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon}, steps, func(_ *testing.T, s turn) {
		s.agent.Release()
		s.board.WaitState(sessions.Asking)
		s.tui.Dismiss()
		s.board.Expect(sessions.Working, sessions.Asking, sessions.Idle)
	})
}

func TestDetectAPIError(t *testing.T) {
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon, codexOffDaemon}, []lab.Step{lab.Fail(500)}, func(t *testing.T, s turn) {
		want := sessions.Stopped
		if s.ui.agent == claude.ID {
			want = sessions.Failed
		}
		s.agent.Release()
		s.board.Expect(sessions.Working, want)
		if reason := s.board.WaitState(want).Reason; reason == "" || strings.Contains(s.board.Stdout(), "scripted failure") {
			t.Errorf("the reason is %q, want one in Telltale's own words", reason)
		}
	})
}

func TestDetectKilledHost(t *testing.T) {
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon, codexOffDaemon}, []lab.Step{lab.Say("Never.")}, func(t *testing.T, s turn) {
		host := s.tui.PID
		if s.ui.name == codexOnDaemon.name {
			host = s.CodexDaemon()
		}
		s.Kill(host)
		killed := time.Now()
		s.board.WaitState(lab.Gone)
		if took := time.Since(killed); took > 2*time.Second {
			t.Errorf("the session left after %v, want 2 s at most", took)
		}
		s.board.Expect(sessions.Working, lab.Gone)
	})
}

func TestDetectTwoSessionsInOneFolder(t *testing.T) {
	steps := []lab.Step{lab.Say("Slow."), lab.Say("Quick.")}
	duringTurn(t, []terminalUI{claudeTUI, codexOnDaemon}, steps, func(t *testing.T, s turn) {
		s.agent.TUI().Submit("Go ahead.")
		s.board.WaitState(sessions.Done)
		both := s.board.Board().Sessions
		if len(both) != 2 || both[0].State != sessions.Working || both[1].State != sessions.Done || both[0].Name == both[1].Name {
			t.Errorf("got %+v, want the first working, the second done, and two names", both)
		}
	})
}
