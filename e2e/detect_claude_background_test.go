//go:build lab

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// delegate plays a turn that leaves work running. That work asks to run a command, and reports in a turn of its own.
func (r *claudeRun) delegate(start lab.Step, marker string) {
	r.t.Helper()
	r.agent.ScriptSubagent(lab.Shell("touch "+marker).Held(), lab.Say("Looked.").Held())
	r.begin(start, lab.Say("It has started."), lab.Say("It has finished.").Held())
	r.agent.Release()
	r.shows(sessions.Background)
	r.agent.Release()
	r.shows(sessions.Asking)
	r.says("touch " + marker)
	r.tui.Approve()
	r.shows(sessions.Background)
	r.agent.Release()
	r.shows(sessions.Working)
	r.agent.Release()
	r.rests(sessions.Done)
}

func teammate() lab.Step {
	return lab.Call("Agent", `{"description": "Look", "name": "scout", "prompt": "`+lab.SubagentTask+`"}`)
}

func TestClaudeTeamInPanes(t *testing.T) {
	withHooksAndWithout(t, func(r *claudeRun) {
		r.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
		r.tui = r.agent.TUI("--teammate-mode", "tmux")
		r.delegate(teammate(), "one")

		// The idle teammate keeps the lead's file busy through all of this.
		r.begin(lab.Fail(500))
		r.agent.Release()
		r.rests(sessions.Failed)
	})
}

func TestClaudeBackgroundWork(t *testing.T) {
	withHooksAndWithout(t, func(r *claudeRun) {
		r.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
		r.tui = r.agent.TUI("--teammate-mode", "in-process", "--allowedTools", "Workflow")
		script := `export const meta = {name: 'look', description: 'Look'}\nawait agent('` + lab.SubagentTask + `')`
		r.delegate(lab.Call("Workflow", `{"script": "`+script+`"}`), "one")
		r.delegate(teammate(), "two")

		// A subagent that runs on hides no failure.
		r.begin(lab.Subagent(lab.Say("Never.").Held()), lab.Fail(500))
		r.agent.Release()
		r.rests(sessions.Failed)
	})
}

func TestClaudeConversationMovesToTheBackground(t *testing.T) {
	withHooksAndWithout(t, func(r *claudeRun) {
		r.tui = r.agent.TUI()
		r.begin(lab.Say("First."))
		r.agent.Release()
		before := r.rests(sessions.Done)

		// One row stands for the parked terminal, its job and the daemon's spare.
		r.tui.Press("Left")
		r.Eventually("a spare process", func() bool {
			files, _ := filepath.Glob(lab.Home + "/.claude/sessions/*.json")
			return len(files) >= 3
		})
		if job := r.rests(sessions.Idle); job.ID == before.ID || job.Host != "tmux" {
			r.t.Errorf("got %+v, want the job, in the terminal that was parked", job)
		}

		r.closeDialog("moved to the background")
		r.begin(lab.Shell("touch marker"), lab.Say("Second.").Held())
		r.agent.Release()
		r.shows(sessions.Asking)
		r.says("touch marker")
		r.tui.Approve()
		r.shows(sessions.Working)
		r.agent.Release()
		if job := r.rests(sessions.Done); strings.Contains(job.Name, "Prompt") {
			r.t.Errorf("the job is named %q, after its prompt", job.Name)
		}
	})
}
