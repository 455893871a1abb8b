//go:build lab

package e2e

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"telltale/detect/proc"
	"telltale/e2e/lab"
	"telltale/sessions"
)

const otherProject = lab.Home + "/blog"

// addOtherProject makes a second repository that Codex trusts.
func (r *codexRun) addOtherProject() {
	r.Repo(otherProject, map[string]string{"README.md": "# Blog\n"})
	r.agent.Configure(`projects."` + otherProject + `".trust_level = "trusted"`)
}

// reaches checks that a click on a session would select a terminal's pane.
func (r *codexRun) reaches(id sessions.ID, tui *lab.TUI) {
	r.t.Helper()
	if plan := r.Telltale("focus", "--dry-run", string(id)); !strings.Contains(plan, tui.Pane) {
		r.t.Errorf("a click on %s misses pane %s:\n%s", id, tui.Pane, plan)
	}
}

// attachClient gives tmux a client, without which no click can land.
func (r *codexRun) attachClient() { attach(r.Lab, r.Desktop(), "tmux") }

func TestCodexThreadMovesWithinItsTerminal(t *testing.T) {
	withCodex(t, []codexSetup{bareOnDaemon, hookedOffDaemon}, func(r *codexRun) {
		r.addOtherProject()
		r.start("--worktree")
		first := r.answers("Go ahead.")
		if first.Name != "shop" || !strings.HasPrefix(first.Folder, lab.CodexHome+"/worktrees/") {
			r.t.Errorf("got %+v, want shop, in a worktree", first)
		}

		r.tui.Submit("/cd " + otherProject)
		if got := r.shows(sessions.Present); got.Name != "blog" || got.ID == first.ID {
			r.t.Errorf("got %+v, want a new thread in blog", got)
		}
		r.tui.WaitFor("Working directory changed")
		r.answers("Once more.")

		r.tui.Submit("/fork")
		r.tui.Choose("Create new Git worktree", "2")
		r.shows(sessions.Present)
		r.tui.WaitFor("changed to: .*worktrees")
		if got := r.answers("And again."); got.Name != "blog" || got.Folder == otherProject {
			r.t.Errorf("got %+v, want blog, in a worktree", got)
		}

		// A rewind closes the rollout and opens another.
		r.answers("A second prompt.")
		r.tui.PressUntil("Escape", "(?i)esc again")
		r.tui.Choose("(?i)esc again", "Escape")
		r.tui.Choose("↵ rewind", "Enter")
		r.shows(sessions.Present)

		r.Kill(r.tui.PID)
		r.shows(lab.Gone)
	})
}

func TestCodexResumedInAnotherFolder(t *testing.T) {
	withCodex(t, []codexSetup{bareOnDaemon, bareOffDaemon}, func(r *codexRun) {
		r.addOtherProject()
		r.start()
		first := r.answers("Go ahead.")
		r.Telltale("session", "seen", string(first.ID))
		r.shows(sessions.Idle)
		r.tui.Submit("/quit")
		r.shows(lab.Gone)

		r.agent.Dir = otherProject
		r.tui = r.agent.TUIAtDialog(r.setup.flags("resume", first.ID.Native())...)
		r.tui.Choose("Use current directory", "2")
		r.tui.WaitReady()
		if r.setup.daemon {
			r.shows(sessions.Idle)
		} else {
			r.shows(sessions.Present)
		}
		if got := r.answers("Once more."); got.ID != first.ID || got.Name != "blog" || got.Folder != otherProject {
			r.t.Errorf("got %+v, want %s in blog", got, first.ID)
		}
	})
}

func TestCodexLeftRunningAndTakenUpAgain(t *testing.T) {
	withCodex(t, []codexSetup{hookedOnDaemon}, func(r *codexRun) {
		r.start()
		r.agent.Script(lab.Say("Later.").Held())
		r.tui.Submit("Go ahead.")
		first := r.shows(sessions.Working)
		r.agent.WaitHeld()
		r.tui.Press("C-c")
		r.tui.Choose("Run in background", "2")
		// Tmux does not always say that its pane is dead.
		r.Eventually("the terminal's Codex to exit", func() bool {
			_, err := proc.Lookup(r.tui.PID)
			return errors.Is(err, proc.ErrGone)
		})
		r.agent.Release()
		r.shows(lab.Gone)

		// Neither its arguments nor any file tell which thread this terminal has.
		r.start("resume", "--last")
		if got := r.shows(sessions.Done); got.ID != first.ID {
			r.t.Errorf("%s came back as %s", first.ID, got.ID)
		}
		r.tui.Submit("/new")
		r.tui.Choose("Use current Git worktree", "1")
		r.Eventually("the new thread's prompt", func() bool { return !r.tui.Shows(`Later\.`) && r.tui.Shows("for agents") })
		r.answers("Once more.")

		// The daemon still holds the first thread, which must not come back.
		r.tui.Submit("/archive")
		r.tui.Choose("Yes, archive", "2")
		r.shows(lab.Gone)
	})
}

func TestCodexTerminalsInOneFolder(t *testing.T) {
	withCodex(t, []codexSetup{bareOnDaemon}, func(r *codexRun) {
		listed := func(want ...sessions.ID) {
			r.t.Helper()
			r.Eventually("the sessions to be the ones wanted", func() bool {
				shown := r.board.Board().Sessions
				return len(shown) == len(want) && !slices.ContainsFunc(shown, func(s sessions.Session) bool { return !slices.Contains(want, s.ID) })
			})
		}
		// Both start before either has a prompt, and the younger has its prompt first.
		older, younger := r.agent.TUI(), r.agent.TUI()
		youngerID := newlyDone(r.board, func() { younger.Submit("Go.") })
		olderID := newlyDone(r.board, func() { older.Submit("Go.") })
		r.attachClient()
		r.reaches(olderID, older)
		r.reaches(youngerID, younger)

		older.Submit("/quit")
		listed(youngerID)
		r.board.Until("one session", func(board sessions.Snapshot) bool { return len(board.Sessions) == 1 })
		inWorktree := r.agent.TUI("--worktree")
		worktreeID := newlyDone(r.board, func() { inWorktree.Submit("Go.") })
		listed(youngerID, worktreeID)
		r.reaches(worktreeID, inWorktree)

		// The daemon still holds the thread, so resuming it touches no file.
		resumed := r.agent.TUIAtDialog("resume")
		resumed.WaitFor("scripted session")
		listed(youngerID, worktreeID)
		r.Kill(resumed.PID)
		resumed = r.agent.TUI("resume", olderID.Native())
		listed(youngerID, worktreeID, olderID)
		r.reaches(olderID, resumed)

		// A scan of its own, which has seen none of this happen, comes to the same ties.
		r.board.Stop()
		r.reaches(olderID, resumed)
		r.reaches(youngerID, younger)
		r.reaches(worktreeID, inWorktree)
	})
}

func TestCodexListeningLeavesOnlyItsName(t *testing.T) {
	withCodex(t, []codexSetup{bareOnDaemon}, func(r *codexRun) {
		r.agent.Configure("thread_unload_delay_secs = 1")
		named := func() bool {
			return slices.ContainsFunc(r.agent.UserAgents(), func(header string) bool { return strings.Contains(header, "telltale") })
		}
		r.Telltale("config", "set", "codex_daemon", "false")
		r.board.Stop()
		r.board = r.Watch()
		r.start()
		r.answers("Go ahead.")
		r.answers("Once more.")
		if named() {
			r.t.Errorf("with listening off, Codex sent %q", r.agent.UserAgents())
		}

		r.Telltale("config", "set", "codex_daemon", "true")
		r.works("Ask me.", lab.Shell("touch marker").NeedingApproval(), lab.Say("It ran.").Held())
		r.shows(sessions.Asking)
		r.tui.Approve()
		r.shows(sessions.Working)
		r.agent.Release()
		r.shows(sessions.Done)
		if !named() {
			r.t.Errorf("the documented trace is gone, so the setting may be too: %q", r.agent.UserAgents())
		}

		r.works("Delegate.", lab.Subagent(lab.Say("Child done.").Held()), lab.Say("Started it."))
		r.shows(sessions.Background)
		r.agent.Release()
		r.shows(sessions.Done)
		r.states = nil

		// Another terminal keeps Telltale connected. It starts only now, or it would be subscribed to the subagent too.
		r.agent.TUI().Submit("Go.")
		r.board.Until("two sessions", func(board sessions.Snapshot) bool { return len(board.Sessions) == 2 })
		locks := func() int {
			paths, _ := filepath.Glob(lab.CodexHome + "/thread-writer-locks/[^.]*.lock")
			return len(paths)
		}
		if loaded := locks(); loaded != 3 {
			r.t.Fatalf("%d threads are loaded, want two and the subagent", loaded)
		}
		r.Kill(r.tui.PID)
		r.Eventually("Codex to unload the thread and its subagent", func() bool { return locks() == 1 })
	})
}

func TestCodexFromNixAndInAnUnlistedHome(t *testing.T) {
	withCodex(t, []codexSetup{bareOffDaemon}, func(r *codexRun) {
		const wrapped, stray = lab.Home + "/nix/bin/.codex-wrapped", lab.Home + "/work-codex"
		r.Must("install", "-D", r.agent.Program, wrapped)
		r.agent.Program = wrapped
		r.start()
		r.answers("Go ahead.")
		r.tui.Submit("/quit")
		r.shows(lab.Gone)
		r.board.Stop()
		r.states = nil

		r.WriteFile(stray+"/config.toml", r.ReadFile(lab.CodexHome+"/config.toml"))
		r.agent.Script(lab.Say("Hello.").Held())
		r.Start("env", "CODEX_HOME="+stray, wrapped, "exec", "Go ahead.")
		r.agent.WaitHeld()
		if status := r.Exec("telltale", "status"); !strings.Contains(status.Stdout+status.Stderr, "config set codex_homes") {
			r.t.Errorf("status says %+v", status)
		}
		r.Telltale("config", "set", "codex_homes", stray)
		if status := r.Telltale("status"); strings.Contains(status, "codex_homes") || !strings.Contains(status, "working") {
			r.t.Errorf("once the home is listed, status says:\n%s", status)
		}
	})
}
