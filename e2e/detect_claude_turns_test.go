//go:build lab

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// claudeRun is one Claude Code in a terminal, and every state that it has been expected to show so far.
type claudeRun struct {
	*lab.Lab
	t      *testing.T
	agent  *lab.Agent
	tui    *lab.TUI
	board  *lab.Watcher
	states []sessions.State
}

func newClaudeRun(t *testing.T, l *lab.Lab) *claudeRun {
	return &claudeRun{Lab: l, t: t, agent: l.Claude(), board: l.Watch()}
}

// withHooksAndWithout runs body twice, before Claude Code has started.
func withHooksAndWithout(t *testing.T, body func(*claudeRun)) {
	lab.Parallel(t)
	for _, name := range []string{"no hooks", "hooks"} {
		t.Run(strings.ReplaceAll(name, " ", "-"), func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				run := newClaudeRun(t, l)
				if name == "hooks" {
					l.Telltale("install", "claude")
				}
				body(run)
			})
		})
	}
}

// shows waits until the session has passed through exactly these states since the last call, and returns it.
func (r *claudeRun) shows(states ...sessions.State) sessions.Session {
	r.t.Helper()
	r.states = append(r.states, states...)
	r.board.Reach(r.states...)
	return r.board.Board().Sessions[0]
}

// rests is shows, and checks that the last state lasts.
func (r *claudeRun) rests(states ...sessions.State) sessions.Session {
	r.t.Helper()
	r.shows(states...)
	r.board.Expect(r.states...)
	return r.board.Board().Sessions[0]
}

// says waits until the session has this reason, or is about this command.
func (r *claudeRun) says(text string) {
	r.t.Helper()
	r.Eventually("the row to say "+text, func() bool {
		all := r.board.Board().Sessions
		return len(all) == 1 && (all[0].Reason == text || all[0].Detail.Command == text)
	})
}

// begin sends a prompt, and returns once the session is blue and the model is held at the first step.
func (r *claudeRun) begin(steps ...lab.Step) {
	r.t.Helper()
	r.agent.Script(steps[0].Held())
	r.agent.Script(steps[1:]...)
	r.tui.Submit(fmt.Sprint("Prompt ", len(r.states), "."))
	r.agent.WaitHeld()
	r.shows(sessions.Working)
}

// closeDialog presses Esc once a dialog shows a text.
func (r *claudeRun) closeDialog(text string) {
	r.t.Helper()
	r.tui.WaitFor(text)
	r.tui.PressWhile("Escape", text)
}

func TestClaudeDialogsAndCommands(t *testing.T) {
	withHooksAndWithout(t, func(r *claudeRun) {
		r.agent.Configure(`{"switchModelsOnFlag": false}`)
		r.tui = r.agent.TUI()

		// A turn ends behind a dialog that the user opened.
		r.begin(lab.Say("First."), lab.Say("On the side."))
		r.tui.Submit("/btw and what else")
		r.tui.WaitFor("On the side")
		r.agent.Release()
		r.shows(sessions.Done)
		r.closeDialog("(?i)esc to close")

		// One fails there.
		r.begin(lab.Fail(500))
		r.tui.Submit("/status")
		r.tui.WaitFor("Session ID")
		r.agent.Release()
		r.shows(sessions.Failed)
		r.closeDialog("Session ID")

		// A dialog pauses the turn, and the words that were cut off are no answer.
		r.begin(lab.Refuse(), lab.Refuse())
		r.agent.Release()
		r.shows(sessions.Asking)
		r.says("Paused for your choice")
		r.closeDialog("Session paused")
		r.shows(sessions.Failed)
		r.says("stopped by safeguards")

		// A queued prompt follows with no green between.
		r.begin(lab.Say("Before."), lab.Say("After.").Held())
		r.tui.Submit("And then this.")
		r.tui.WaitFor("queued")
		r.agent.Release()
		r.agent.WaitHeld()
		r.rests()
		r.agent.Release()
		r.shows(sessions.Done)

		// A compaction is work, and leaves an interruption behind.
		r.begin(lab.Say("Never finished.\n\nAnd"), lab.Say("A summary.").Held())
		r.tui.WaitFor("Never finished")
		r.tui.Interrupt()
		r.rests(sessions.Idle)
		r.says("Interrupted")
		r.tui.Submit("/compact")
		r.shows(sessions.Working)
		r.agent.Release()
		if got := r.rests(sessions.Idle); got.Reason != "" {
			r.t.Errorf("after the compaction it says %q", got.Reason)
		}
	})
}

func TestClaudeSlowStopHookThatBlocksIsNeverGreen(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		r := newClaudeRun(t, l)
		r.agent.Configure(`{"hooks": {"Stop": [{"hooks": [{"type": "command",
			"command": "[ -e blocked ] || { sleep 4; touch blocked; exit 2; }"}]}]}}`)
		r.tui = r.agent.TUI()
		r.begin(lab.Say("Too soon."), lab.Say("Now.").Held())
		r.agent.Release()
		r.agent.Release()
		r.rests(sessions.Done)
	})
}

func TestClaudeSuspended(t *testing.T) {
	withHooksAndWithout(t, func(r *claudeRun) {
		r.tui = r.agent.TUIInShell()
		r.begin(lab.Say("Back again."))
		r.tui.Press("C-z")
		r.shows(sessions.Idle)
		r.says("Suspended")
		r.tui.Press("fg", "Enter")
		r.shows(sessions.Working)
		r.agent.Release()
		r.rests(sessions.Done)
	})
}

func TestClaudeFaultsAreNamed(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		r := newClaudeRun(t, l)
		r.Setenv("DISABLE_COMPACT", "1")
		r.agent.UseSubscription()
		r.tui = r.agent.TUI()

		r.begin(lab.FailWith(400, "prompt is too long: 2000000 tokens > 1000000 maximum"))
		r.agent.Release()
		r.shows(sessions.Failed)
		r.says("context window full")

		reset := time.Now().Add(time.Hour).Truncate(time.Second)
		r.begin(lab.Fail(429).WithHeaders(lab.ClaudeLimit(1, reset)))
		r.agent.Release()
		r.shows(sessions.Failed)
		r.says("usage limit reached")
		status := func(word string) func() bool {
			return func() bool { return strings.Contains(r.Telltale("status"), word+" "+sessions.Clock(reset, time.Now())) }
		}
		r.Eventually("the time that it resumes", status("resumes"))
		r.closeDialog("Continuing automatically")
		r.Eventually("the time of the reset", func() bool { return status("resets")() && !status("resumes")() })
		r.rests()
	})
}

func TestClaudeContinuedKeepsItsVerdict(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		r := newClaudeRun(t, l)
		r.WriteFile("Makefile", "test:\n\t@echo 1 passed\n")
		r.tui = r.agent.TUI("--dangerously-skip-permissions")
		r.begin(lab.Shell("make test"), lab.Write("cart.py", "total = 1\n"), lab.Say("All tests pass."))
		r.agent.Release()
		r.shows(sessions.Done)
		before := r.board.WaitSession("a verdict", func(s sessions.Session) bool { return s.Verdict != "" })
		r.tui.Submit("/exit")
		r.board.WaitState(lab.Gone)

		r.agent.TUI("--continue")
		r.board.WaitSession("the same verdict", func(s sessions.Session) bool {
			return s.ID == before.ID && s.State == sessions.Idle && s.Verdict == before.Verdict
		})
		if line := r.Telltale("status"); !strings.Contains(line, "since") {
			t.Errorf("the status does not say that code was edited since the run:\n%s", line)
		}
	})
}
