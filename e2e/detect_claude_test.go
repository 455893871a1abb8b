//go:build lab

package e2e

import (
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestDetectSubagentThatOutlivesTheTurn(t *testing.T) {
	steps := []lab.Step{lab.Subagent(lab.Say("Found it.").Held()), lab.Say("It has started."), lab.Say("It has finished.")}
	duringTurn(t, []terminalUI{claudeTUI}, steps, func(_ *testing.T, s turn) {
		s.agent.Release()
		s.board.Expect(sessions.Working, sessions.Background)
		s.agent.Release()
		s.tui.WaitFor("It has finished")
		// Claude Code reports the result in a turn of its own, which may be too short to be seen.
		s.board.ExpectOneOf(
			[]sessions.State{sessions.Working, sessions.Background, sessions.Done},
			[]sessions.State{sessions.Working, sessions.Background, sessions.Working, sessions.Done},
		)
	})
}

func TestDetectClearKeepsOneSession(t *testing.T) {
	steps := []lab.Step{lab.Say("First."), lab.Say("Second.").Held()}
	duringTurn(t, []terminalUI{claudeTUI}, steps, func(t *testing.T, s turn) {
		s.agent.Release()
		before := s.board.WaitState(sessions.Done)
		s.tui.Submit("/clear")
		after := s.board.WaitSession("a new id", func(session sessions.Session) bool { return session.ID != before.ID })
		s.board.Expect(sessions.Working, sessions.Done, sessions.Idle)

		s.tui.Submit("Once more.")
		s.board.WaitState(sessions.Working)
		s.agent.Release()
		s.board.Expect(sessions.Working, sessions.Done, sessions.Idle, sessions.Working, sessions.Done)
		if last := s.board.WaitState(sessions.Done); last.ID != after.ID {
			t.Errorf("the id went from %s to %s", after.ID, last.ID)
		}
	})
}

func TestDetectQuestion(t *testing.T) {
	const question = `{"questions": [{"question": "Which colour?", "header": "Colour", "multiSelect": false,
		"options": [{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}]}]}`
	steps := []lab.Step{lab.Call("AskUserQuestion", question), lab.Say("Red it is.").Held()}
	duringTurn(t, []terminalUI{claudeTUI}, steps, func(t *testing.T, s turn) {
		s.agent.Release()
		s.tui.WaitFor("Which colour")
		s.board.Expect(sessions.Working, sessions.Asking)
		s.tui.Choose("Warm", "Enter")
		s.board.WaitState(sessions.Working)
		s.agent.Release()
		s.board.Expect(sessions.Working, sessions.Asking, sessions.Working, sessions.Done)
		if strings.Contains(s.board.Stdout(), "colour") {
			t.Error("the question is shown")
		}
	})
}

func TestDetectServerAndOwnDialogLeaveDone(t *testing.T) {
	steps := []lab.Step{lab.Call("Bash", `{"command": "sleep 600", "run_in_background": true}`), lab.Say("It is running.")}
	duringTurn(t, []terminalUI{claudeTUI}, steps, func(_ *testing.T, s turn) {
		s.agent.Release()
		s.board.Expect(sessions.Working, sessions.Done)
		s.tui.Submit("/status")
		s.tui.WaitFor("Session ID")
		s.board.Expect(sessions.Working, sessions.Done)
	})
}
