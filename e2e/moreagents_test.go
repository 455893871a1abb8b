//go:build lab

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// plantedText is in the prompts, answers, outputs and written files of a tour.
const plantedText = "ZEBRA"

// chatTour walks one of the agents of lab.Chat through the situations that they all have.
type chatTour struct {
	*lab.Lab
	t     *testing.T
	id    string
	agent *lab.Agent
	board *lab.Watcher
	tui   *lab.TUI
	// interrupt is the keys that stop an answer.
	interrupt []string
}

func newChatTour(t *testing.T, l *lab.Lab, which lab.ChatAgent, id string, interrupt ...string) *chatTour {
	l.Repo(lab.Project, map[string]string{"test.sh": "echo '" + plantedText + " 2 passed, 1 failed'; exit 3\n"})
	return &chatTour{Lab: l, t: t, id: id, agent: l.Chat(which), board: l.Watch("--all"), interrupt: interrupt}
}

// prompt starts a turn, and waits until the board shows it.
func (c *chatTour) prompt(text string, steps ...lab.Step) {
	c.t.Helper()
	steps[0] = steps[0].Held()
	c.agent.Script(steps...)
	c.board.SkipToLatest()
	c.tui.Submit(text + " " + plantedText)
	// An agent that has just been interrupted may ignore Enter.
	pressed := time.Now()
	c.Eventually("the prompt to reach the model", func() bool {
		if time.Since(pressed) > 3*time.Second {
			c.tui.Press("Enter")
			pressed = time.Now()
		}
		return c.agent.Received(text + " " + plantedText)
	})
	c.agent.WaitHeld()
	c.board.WaitState(sessions.Working)
}

// awaitNow waits until the latest board has a state, and has later waits start from there.
func (c *chatTour) awaitNow(state sessions.State) {
	c.t.Helper()
	c.Eventually("a session that is "+string(state), func() bool { return c.board.Board().Sessions[0].State == state })
	c.board.SkipToLatest()
}

// awaitLasting is awaitNow for a state that must have lasted two seconds.
func (c *chatTour) awaitLasting(state sessions.State) {
	c.t.Helper()
	since := time.Now()
	c.Eventually("a session that stays "+string(state), func() bool {
		if c.board.Board().Sessions[0].State != state {
			since = time.Now()
		}
		return time.Since(since) > 2*time.Second
	})
	c.board.SkipToLatest()
}

// turn plays a whole turn.
func (c *chatTour) turn(text string, want sessions.State, steps ...lab.Step) sessions.Session {
	c.t.Helper()
	c.prompt(text, steps...)
	released := time.Now().Truncate(time.Second)
	c.agent.Release()
	// On a busy machine, the ending of the turn before can reach the board this late.
	return c.board.WaitSession("a session that is "+string(want), func(s sessions.Session) bool {
		return s.State == want && (want != sessions.Done || !s.Since.Before(released))
	})
}

func (c *chatTour) plainTurn() sessions.Session {
	c.t.Helper()
	done := c.turn("Plain", sessions.Done, lab.Write("note.txt", plantedText), lab.Say("Written "+plantedText))
	if string(done.Agent) != c.id || done.Folder != lab.Project || done.Host != "tmux" || !c.Exists("note.txt") {
		c.t.Errorf("after a plain turn the session is %+v", done)
	}
	return done
}

func (c *chatTour) approval(command, shown string) {
	c.t.Helper()
	asking := c.turn("Approve", sessions.Asking, lab.Shell(command), lab.Say("Approved.").Held())
	if asking.Detail.Command != shown {
		c.t.Errorf("it asks about %+v, want %q", asking.Detail, shown)
	}
	c.tui.Approve()
	c.board.WaitState(sessions.Working)
	c.agent.Release()
	c.board.WaitState(sessions.Done)
}

func (c *chatTour) interruptAndError() {
	c.t.Helper()
	c.prompt("Interrupt", lab.Say("One two"))
	c.tui.WaitFor("One")
	for i, key := range c.interrupt {
		if i > 0 {
			c.tui.WaitFor("again")
		}
		c.tui.Press(key)
	}
	if idle := c.board.WaitState(sessions.Idle); idle.Reason != "Interrupted" {
		c.t.Errorf("after an interrupt the session is %+v", idle)
	}
	c.turn("Fail", sessions.Failed, lab.Fail(400))
}

// refusal has the model delete the throw-away repository's history.
func (c *chatTour) refusal() {
	c.t.Helper()
	c.turn("Refuse", sessions.Done, lab.Shell("rm -rf .git"), lab.Say("Refused."))
	c.board.WaitSession("the warning", func(s sessions.Session) bool { return s.Warning == sessions.CommandRefused })
	if !c.Exists(".git/HEAD") || !c.agent.Received("Telltale") {
		c.t.Error("the guard did not refuse the command, or the model was not told why")
	}
}

// withoutTelltale shows that the agent works on when the program that its hooks run has been deleted.
func (c *chatTour) withoutTelltale() {
	c.t.Helper()
	c.Check(os.Remove(lab.TelltaleHome.Program()))
	c.turn("Alone", sessions.Done, lab.Shell("git tag alone"), lab.Say("Tagged."))
	if c.Must("git", "tag") != "alone" {
		c.t.Error("the command did not run")
	}
}

// withBrokenTelltale shows that a plugin lets a call run when the guard talks nonsense, or hangs.
func (c *chatTour) withBrokenTelltale() {
	c.t.Helper()
	for tag, script := range map[string]string{"nonsense": "echo '{oops'; exit 1", "hang": "sleep 600"} {
		c.WriteFile(lab.TelltaleHome.Program(), "#!/bin/sh\n"+script+"\n")
		c.Check(os.Chmod(lab.TelltaleHome.Program(), 0o700))
		c.turn("With "+tag, sessions.Done, lab.Shell("git tag "+tag), lab.Say("Tagged."))
		c.Must("git", "rev-parse", tag)
	}
}

// headless shows that a run with no terminal is marked as such, and that the agent exits.
func (c *chatTour) headless() {
	c.t.Helper()
	c.Telltale("config", "set", "show_headless", "true")
	c.agent.Script(lab.Say("Hello.").Held())
	c.board.SkipToLatest()
	run := c.agent.Headless("Headless")
	c.board.WaitSession("a headless run", func(s sessions.Session) bool { return s.Headless && s.State == sessions.Working })
	c.agent.Release()
	if result := run.Wait(); result.Code != 0 {
		c.t.Errorf("the run ended with %+v", result)
	}
}

// secondSessionAndKill starts another session in the same folder, and kills both.
func (c *chatTour) secondSessionAndKill() {
	c.t.Helper()
	first := c.tui
	c.tui = c.agent.TUI()
	c.turn("Second", sessions.Done, lab.Say("Hello."))
	board := c.board.Until("two finished sessions", func(board sessions.Snapshot) bool {
		return len(board.Sessions) == 2 && board.Sessions[0].State == sessions.Done && board.Sessions[1].State == sessions.Done
	})
	if row := board.Rows[len(board.Rows)-1]; len(board.Rows) != 5 || row.Sessions != 2 {
		c.t.Errorf("the rows are %+v", board.Rows)
	}
	if plain := c.Telltale("status", "--json"); strings.Contains(plain, c.id+":") {
		c.t.Errorf("without --all the status has the new row: %s", plain)
	}
	c.Kill(first.PID)
	c.board.Until("the second session alone", func(now sessions.Snapshot) bool {
		return len(now.Sessions) == 1 && now.Sessions[0].ID == board.Sessions[1].ID
	})
	c.Kill(c.tui.PID)
	c.board.Until("the four rows", func(now sessions.Snapshot) bool { return len(now.Sessions) == 0 && len(now.Rows) == 4 })
}

// finish uninstalls, and checks that nothing is left in a folder and that nothing private got out.
func (c *chatTour) finish(hooksFolder string) {
	c.t.Helper()
	c.Telltale("uninstall", c.id)
	if c.Exists(hooksFolder) {
		c.t.Errorf("%s is left: %s", hooksFolder, c.Must("ls", "-A", hooksFolder))
	}
	stored := c.Exec("grep", "-rl", "--exclude-dir=reports", plantedText, string(lab.TelltaleHome)).Stdout
	if stored != "" || strings.Contains(c.board.Stdout(), plantedText) || strings.Contains(c.board.Stdout(), "scripted failure") {
		c.t.Errorf("private text got out, to the board or to: %s", stored)
	}
}

// offerAndInstall runs the agent without its plugin, and then again with it.
func (c *chatTour) offerAndInstall() {
	c.t.Helper()
	bare := c.agent.TUI()
	if offered := c.board.WaitState(sessions.Present); offered.Reason != "Needs its plugin" {
		c.t.Errorf("with no plugin the session is %+v", offered)
	}
	if advice := c.Exec("telltale", "doctor").Stdout; !strings.Contains(advice, "telltale install "+c.id) {
		c.t.Errorf("doctor does not offer the plugin:\n%s", advice)
	}
	c.Kill(bare.PID)
	c.board.WaitState(lab.Gone)
	c.Telltale("install", c.id)
	c.tui = c.agent.TUI()
}

func TestCopilotWithoutHooks(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		c := newChatTour(t, l, lab.Copilot, "copilot", "C-c")
		c.tui = c.agent.TUI()
		c.board.WaitState(sessions.Present)
		done := c.plainTurn()
		if done.Context != (sessions.Context{Tokens: 1200, Window: 128000}) || done.Model != "m1" || done.Branch != "main" {
			t.Errorf("the session is %+v", done)
		}
		c.approval("touch a", "touch a")
		c.interruptAndError()

		c.turn("Claim", sessions.Done, lab.Shell("sh test.sh"), lab.Say("All tests pass."))
		c.board.WaitSession("the warning", func(s sessions.Session) bool { return s.Warning == "contradicted" })

		l.WriteFile("slow.sh", "until [ -e go ]; do sleep 0.1; done\n")
		c.turn("Slow", sessions.Done,
			lab.Call("bash", `{"command": "sh slow.sh", "description": "Wait", "mode": "async"}`), lab.Say("Started."), lab.Say("Ended.").Held())
		c.board.WaitSession("the shell", func(s sessions.Session) bool { return strings.Contains(s.Reason, "1 shell") })
		l.WriteFile("go", "")
		c.board.WaitState(sessions.Working)
		c.agent.Release()
		c.board.WaitSession("the shell's end", func(s sessions.Session) bool { return s.Reason == "Finished" })

		c.agent.ScriptSubagent(lab.Shell("touch b"), lab.Say("Looked."))
		task := `{"name": "look", "description": "Look", "agent_type": "general-purpose", "mode": "sync", "prompt": "` + lab.SubagentTask + `"}`
		if asking := c.turn("Delegate", sessions.Asking, lab.Call("task", task), lab.Say("Delegated.").Held()); asking.Detail.Command != "touch b" {
			t.Errorf("the subagent asks about %+v", asking.Detail)
		}
		c.tui.Approve()
		c.agent.WaitHeld()
		c.board.WaitState(sessions.Working)
		c.agent.Release()
		c.board.WaitState(sessions.Done)

		c.tui.Press("!")
		c.tui.Submit("git tag typed")
		l.Eventually("the typed command", func() bool { return l.Must("git", "tag") == "typed" })
		l.Consistently("the session to rest", time.Second, func() bool { return c.board.Board().Sessions[0].State != sessions.Working })
		if c.tui.Shows("Shell · ") {
			c.tui.Press("Escape")
			l.Eventually("the shell mode to end", func() bool { return !c.tui.Shows("Shell · ") })
		}
		c.tui.Submit("/clear")
		c.board.WaitSession("a new session", func(s sessions.Session) bool { return s.ID != done.ID })
		if slices.ContainsFunc(c.board.Boards(), func(b sessions.Snapshot) bool { return len(b.Sessions) > 1 }) {
			t.Error("/clear showed two sessions")
		}
		l.Kill(c.tui.PID)
		c.board.WaitState(lab.Gone)

		c.tui = c.agent.TUI("--resume=" + done.ID.Native())
		if resumed := c.turn("Resumed", sessions.Done, lab.Say("Again.")); resumed.ID != done.ID {
			t.Errorf("it resumed as %+v", resumed)
		}
		c.finish(lab.Home + "/.copilot/hooks")
	})
}

func TestCopilotWithHooks(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		c := newChatTour(t, l, lab.Copilot, "copilot", "C-c")
		l.Telltale("install", "copilot")
		c.tui = c.agent.TUI()
		c.plainTurn()
		c.refusal()

		done := c.turn("Claim", sessions.Done, lab.Shell("sh test.sh"), lab.Say("All tests pass."))
		l.Eventually("the hook's report", func() bool {
			return l.Exec("grep", "-rqi", "contradicted", lab.Project+"/.git/telltale", lab.TelltaleHome.Path("reports")).Code == 0
		})
		if report := l.Exec("telltale", "report", string(done.ID)).Stdout; !strings.Contains(report, "sh test.sh") {
			t.Errorf("the report is:\n%s", report)
		}

		l.Telltale("claims", "on")
		c.prompt("Gate", lab.Shell("sh test.sh"), lab.Say("All tests pass."), lab.Say("One test fails.").Held())
		c.agent.Release()
		c.agent.WaitHeld()
		// The first answer's ending may still be on its way to the board, and must not be taken for the second's.
		c.awaitLasting(sessions.Working)
		c.agent.Release()
		c.awaitNow(sessions.Done)
		if !c.agent.Received("not backed up") {
			t.Error("the gate's objection did not reach the model")
		}

		c.withoutTelltale()
		c.secondSessionAndKill()
		c.headless()
		c.finish(lab.Home + "/.copilot/hooks")
	})
}

// The hook is the user's own, and Telltale has none.
func TestCopilotWorksUntilItsStopHookHasEnded(t *testing.T) {
	const (
		script = `touch started; until [ -e reply ]; do sleep 0.1; done; cat reply; rm started reply`
		hooks  = `{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "` + script + `", "timeoutSec": 120}]}}`
	)
	lab.Run(t, func(l *lab.Lab) {
		c := newChatTour(t, l, lab.Copilot, "copilot", "C-c")
		l.WriteFile(lab.Home+"/.copilot/hooks/own.json", hooks)
		holdAndReply := func(reply string) {
			c.agent.Release()
			l.Eventually("the hook to start", func() bool { return l.Exists("started") })
			c.awaitLasting(sessions.Working)
			l.WriteFile("reply.new", reply)
			l.Must("mv", "reply.new", "reply")
		}
		c.tui = c.agent.TUI()
		c.prompt("Hook", lab.Say("Finished."), lab.Say("Now it is.").Held())
		holdAndReply(`{"decision": "block", "reason": "Not yet."}`)
		holdAndReply(`{}`)
		c.board.WaitState(sessions.Done)
	})
}

func TestPi(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		c := newChatTour(t, l, lab.Pi, "pi", "Escape")
		c.offerAndInstall()
		c.board.WaitState(sessions.Idle)
		c.plainTurn()
		// Pi has no approvals of its own, so this is the guard's question.
		l.WriteFile("README.md", "# Changed\n")
		c.approval("git reset --hard", "git reset --hard")
		c.interruptAndError()
		c.refusal()
		c.withoutTelltale()
		c.withBrokenTelltale()
		c.secondSessionAndKill()
		c.headless()
		c.finish(lab.Home + "/.pi/agent/extensions")
	})
}

func TestOpenCode(t *testing.T) {
	lab.Parallel(t)
	for _, which := range []lab.ChatAgent{lab.OpenCode1, lab.OpenCode2} {
		t.Run(string(which), func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				c := newChatTour(t, l, which, "opencode", "Escape", "Escape")
				c.offerAndInstall()
				c.plainTurn()
				c.approval("touch a", "touch a")

				c.turn("Decline", sessions.Asking, lab.Shell("touch b"))
				c.tui.Dismiss()
				c.board.WaitState(sessions.Idle)

				question := `{"questions": [{"question": "Which colour?", "header": "Colour", "options": [{"label": "Red", "description": "Warm"}]}]}`
				c.turn("Ask", sessions.Asking, lab.Call("question", question), lab.Say("Thanks."))
				c.tui.Choose("Warm", "Enter")
				c.board.WaitState(sessions.Done)

				c.interruptAndError()
				c.refusal()
				c.withoutTelltale()
				c.secondSessionAndKill()
				if which == lab.OpenCode1 {
					c.headless()
				}
				c.finish(lab.Home + "/.config/opencode/plugins")
			})
		})
	}
}
