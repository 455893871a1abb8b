//go:build lab

package e2e

import (
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// codexSetup is one way to run Codex's terminal UI.
type codexSetup struct {
	name          string
	daemon, hooks bool
	versions      lab.Versions
}

var (
	bareOnDaemon    = codexSetup{name: "daemon", daemon: true}
	hookedOnDaemon  = codexSetup{name: "daemon-hooks", daemon: true, hooks: true}
	bareOffDaemon   = codexSetup{name: "no-daemon"}
	hookedOffDaemon = codexSetup{name: "no-daemon-hooks", hooks: true}
)

func (s codexSetup) on(versions lab.Versions) codexSetup {
	s.name, s.versions = s.name+"-"+string(versions), versions
	return s
}

func (s codexSetup) flags(more ...string) []string {
	if s.daemon {
		return more
	}
	return append(more, "--no-daemon")
}

// codexRun is a board with one row, and every state that the row should have shown so far.
type codexRun struct {
	*lab.Lab
	t      *testing.T
	setup  codexSetup
	agent  *lab.Agent
	board  *lab.Watcher
	tui    *lab.TUI
	states []sessions.State
}

// withCodex runs body in a lab for each setup, and then checks that the row stays as it is.
func withCodex(t *testing.T, setups []codexSetup, body func(*codexRun)) {
	lab.Parallel(t)
	for _, setup := range setups {
		t.Run(setup.name, func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				if setup.versions != "" {
					l.UseVersions(setup.versions)
				}
				r := &codexRun{Lab: l, t: t, setup: setup, agent: l.Codex()}
				if setup.hooks {
					installHooks(l, r.agent)
				}
				r.board = l.Watch()
				body(r)
				if len(r.states) > 0 {
					r.board.Expect(r.states...)
				}
			})
		})
	}
}

func (r *codexRun) start(args ...string) { r.tui = r.agent.TUI(r.setup.flags(args...)...) }

// shows waits until the row has passed through exactly these further states, and returns it.
func (r *codexRun) shows(states ...sessions.State) sessions.Session {
	r.t.Helper()
	r.states = append(r.states, states...)
	r.board.Reach(r.states...)
	if shown := r.board.Board().Sessions; len(shown) > 0 {
		return shown[0]
	}
	return sessions.Session{}
}

// works submits a line, and lets the model play the steps once the row is blue.
func (r *codexRun) works(line string, steps ...lab.Step) {
	r.t.Helper()
	r.agent.Script(steps[0].Held())
	r.agent.Script(steps[1:]...)
	r.tui.Submit(line)
	r.shows(sessions.Working)
	r.agent.Release()
}

// answers runs a plain turn.
func (r *codexRun) answers(prompt string) sessions.Session {
	r.t.Helper()
	r.works(prompt, lab.Say("Here you are."))
	return r.shows(sessions.Done)
}

func (r *codexRun) review(reply lab.Step) {
	r.t.Helper()
	r.agent.ScriptSubagent(reply.Held())
	r.tui.Submit("/review the change")
	r.agent.WaitHeld()
	r.shows(sessions.Working)
}

func TestCodexReviewAndPlan(t *testing.T) {
	setups := []codexSetup{bareOnDaemon, hookedOffDaemon, bareOffDaemon.on(lab.Oldest)}
	withCodex(t, setups, func(r *codexRun) {
		r.start()
		r.review(lab.Say("No findings."))
		r.agent.Release()
		r.shows(sessions.Done)

		r.review(lab.Fail(500))
		r.agent.Release()
		r.shows(sessions.Stopped)

		r.works("Try it.", lab.Shell("true").Remarking("I will run it."), lab.Fail(500))
		r.shows(sessions.Stopped)

		r.works("/plan a change", lab.Say("<proposed_plan>\n# Plan\n- Change it.\n</proposed_plan>"))
		if got := r.shows(sessions.Asking); got.Reason != "Plan to approve" {
			r.t.Errorf("it asks %q", got.Reason)
		}
		r.agent.Script(lab.Say("Implemented.").Held())
		r.tui.Choose("Implement this plan", "1")
		r.shows(sessions.Working)
		r.agent.Release()
		r.shows(sessions.Done)

		r.review(lab.Say("Never."))
		r.tui.Interrupt()
		r.shows(sessions.Idle)
	})
}

func TestCodexTurnsThatFollowEachOther(t *testing.T) {
	withCodex(t, []codexSetup{hookedOnDaemon, bareOffDaemon}, func(r *codexRun) {
		r.start()
		r.agent.Script(lab.Say("First.").Held(), lab.Say("Second."))
		r.tui.Submit("Go ahead.")
		r.shows(sessions.Working)
		r.tui.Queue("And then this.")
		r.agent.Release()
		r.shows(sessions.Done)
		if !r.agent.Received("And then this.") {
			r.t.Error("it was green before the queued prompt")
		}

		work, complete := lab.Shell("true"), lab.Cell(`await tools.goals__update_goal({status: "complete"})`)
		r.works("/goal finish it", work, lab.Say("One."), work, lab.Say("Two."), complete, lab.Say("Three."))
		r.shows(sessions.Done)
		if !r.tui.Shows(`Three\.`) {
			r.t.Error("it was green before the goal's last turn")
		}

		r.tui.Press("!")
		r.tui.Submit("until [ -e finish ]; do sleep 0.1; done")
		r.shows(sessions.Working)
		r.WriteFile("finish", "")
		r.shows(sessions.Idle)
	})
}

func TestCodexTwoApprovalsAtOnce(t *testing.T) {
	withCodex(t, []codexSetup{bareOnDaemon, hookedOnDaemon, hookedOffDaemon}, func(r *codexRun) {
		r.start()
		const both = `const ask = {sandbox_permissions: "require_escalated", justification: "May I?"};
			await Promise.all([tools.exec_command({cmd: "touch one", ...ask}), tools.exec_command({cmd: "touch two", ...ask})])`
		r.works("Go ahead.", lab.Cell(both), lab.Say("Both ran.").Held())
		r.shows(sessions.Asking)
		r.tui.WaitDialog()
		namesNoOther := func() bool {
			named := r.board.Board().Sessions[0].Detail.Command
			return named == "" || r.tui.Shows(`\$ `+named)
		}
		r.Eventually("the row to name the dialog's command or none", namesNoOther)
		first := "touch one"
		if r.tui.Shows(`\$ touch two`) {
			first = "touch two"
		}
		r.tui.Choose(`\$ `+first, "y")
		r.tui.WaitDialog()
		if named := r.shows().Detail.Command; named == first {
			r.t.Errorf("it still asks about %q", named)
		}
		r.tui.Approve()
		r.shows(sessions.Working)
		r.agent.Release()
		r.shows(sessions.Done)
	})
}

func TestCodexSideChatAsks(t *testing.T) {
	setups := []codexSetup{bareOnDaemon, hookedOffDaemon, bareOnDaemon.on(lab.Previous), hookedOffDaemon.on(lab.Previous)}
	withCodex(t, setups, func(r *codexRun) {
		r.start()
		main := r.answers("Go ahead.")
		r.agent.Script(lab.Shell("touch side").NeedingApproval(), lab.Say("On the side."))
		r.tui.Submit("/side a question")
		got := r.shows(sessions.Asking)
		// That release keeps no log of a side chat, so only a hook can name its command.
		mayBeUnnamed := r.setup.versions == lab.Previous && !r.setup.hooks
		r.Eventually("the command", func() bool { return mayBeUnnamed || r.shows().Detail.Command == "touch side" })
		if got.ID != main.ID {
			r.t.Errorf("%s asks, want %s", got.ID, main.ID)
		}
		r.tui.Choose("Yes, proceed", "y")
		r.shows(sessions.Done)
		r.tui.WaitFor("On the side")
	})
}

func TestCodexSuspended(t *testing.T) {
	withCodex(t, []codexSetup{bareOffDaemon}, func(r *codexRun) {
		r.agent.Configure("features.daemon_auto_start = false")
		r.tui = r.agent.TUIInShell()
		r.agent.Script(lab.Say("Hello.").Held())
		r.tui.Submit("Go ahead.")
		r.shows(sessions.Working)
		r.tui.Press("C-z")
		if got := r.shows(sessions.Idle); got.Reason != "Suspended" {
			r.t.Errorf("it is idle because %q", got.Reason)
		}
		r.tui.Press("fg", "Enter")
		r.shows(sessions.Working)
		r.agent.Release()
		r.shows(sessions.Done)
	})
}

func TestCodexHeadlessRuns(t *testing.T) {
	withCodex(t, []codexSetup{bareOffDaemon, hookedOffDaemon}, func(r *codexRun) {
		r.agent.Script(lab.Say("Hello.").Held())
		run := r.agent.Headless("Go ahead.", "--ephemeral")
		if got := r.shows(sessions.Working); !got.Headless || got.Folder != lab.Project {
			r.t.Errorf("got %+v", got)
		}
		r.agent.Release()
		run.Wait()
		r.shows(lab.Gone)

		r.agent.ScriptSubagent(lab.Say("No findings.").Held())
		argv := r.agent.Argv("review", "--uncommitted")
		r.Start(argv[0], argv[1:]...)
		r.agent.WaitHeld()
		r.Eventually("the review", func() bool { return r.board.Board().Lamp() == sessions.Lamp(sessions.Working) })
		r.agent.Release()
		r.board.ExpectOneOf(
			[]sessions.State{sessions.Working, lab.Gone, sessions.Working, sessions.Done},
			// Its rollout opens a moment before its turn does.
			[]sessions.State{sessions.Working, lab.Gone, sessions.Present, sessions.Working, sessions.Done},
		)
		r.states = nil
	})
}
