//go:build lab

package e2e

import (
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestClaudeAtTheTrustDialog(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		agent := l.Claude()
		board := l.Watch()
		terminal := l.Terminal("env", "--chdir", lab.Project, agent.Program)
		terminal.WaitFor("(?i)trust this folder")
		if got := board.WaitState(sessions.Present); got.Folder != lab.Project || !strings.Contains(got.Reason, "trust") {
			t.Errorf("got %+v", got)
		}
		const selected = `❯.* Yes`
		terminal.PressUntil("Down", selected)
		terminal.Choose(selected, "Enter")
		board.Until("the session in its place", func(board sessions.Snapshot) bool {
			return len(board.Sessions) == 1 && board.Sessions[0].State == sessions.Idle
		})
	})
}

func TestClaudeFromNixInAnUnlistedHome(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		const other = lab.Home + "/.claude-work"
		r := newClaudeRun(t, l)
		r.Must("cp", r.agent.Program, "/tmp/.claude-wrapped")
		r.agent.Program = "/tmp/.claude-wrapped"
		argv := r.agent.Argv()
		r.WriteFile(other+"/.claude.json", r.ReadFile(lab.Home+"/.claude.json"))
		terminal := r.Terminal(append([]string{"env", "CLAUDE_CONFIG_DIR=" + other}, argv...)...)
		terminal.WaitFor("❯")
		r.board.Stop()

		r.Eventually("the cure", func() bool {
			result := r.Exec("telltale", "status")
			return strings.Contains(result.Stdout+result.Stderr, "~/.claude-work to the setting claude_homes")
		})
		r.Telltale("config", "set", "claude_homes", other)
		if result := r.Exec("telltale", "status"); !strings.Contains(result.Stdout, "shop") || result.Stderr != "" {
			t.Errorf("with the home listed, the status is %+v", result)
		}
	})
}

func TestClaudeShowsOnlyATypedName(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		r := newClaudeRun(t, l)
		r.tui = r.agent.TUI()
		r.begin(lab.Say("First."))
		r.agent.Release()
		first := r.shows(sessions.Done)

		// A branch is named after the first prompt, and Claude Code calls that name the user's.
		r.tui.Submit("/branch")
		r.tui.WaitFor(`\(Branch\)`)
		r.board.WaitSession("the branch", func(s sessions.Session) bool { return s.ID != first.ID })
		r.tui.Submit("/rename the checkout")
		named := r.board.WaitSession("the name", func(s sessions.Session) bool { return s.Name == "the checkout" })
		if shown := r.board.Stdout(); strings.Contains(shown, "Prompt") || strings.Contains(shown, "scripted session") {
			t.Errorf("a generated name was shown:\n%s", shown)
		}

		r.board.Stop()
		if status := r.Telltale("status"); !strings.Contains(status, "the checkout") {
			t.Errorf("a fresh look does not find the name:\n%s", status)
		}
		board := r.Watch()
		r.tui.Submit("/clear")
		board.WaitSession("the name after /clear", func(s sessions.Session) bool {
			return s.ID != named.ID && s.Name == named.Name
		})
	})
}
