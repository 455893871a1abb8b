//go:build lab

package e2e

import (
	"strings"
	"testing"

	"telltale/e2e/lab"
)

// The advice that install gives is followed to the letter, under a profile and then without one.
func TestDoctorFollowsCodexsApprovals(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		codex := l.Codex()
		codex.PutOnPath()
		l.WriteFile(lab.CodexHome+"/work.config.toml", "")
		if advice := l.Telltale("install", "codex"); !strings.Contains(advice, `Start a new Codex, and choose "Trust all"`) {
			t.Errorf("install said:\n%s", advice)
		}
		trustAll := func(flags ...string) string {
			const selected = `› 2\. Trust all`
			tui := codex.TUIAtDialog(flags...)
			tui.WaitFor("Hooks need review")
			tui.PressUntil("2", selected)
			tui.Choose(selected, "Enter")
			tui.WaitReady()
			return l.Telltale("doctor")
		}
		if report := trustAll("-p", "work"); !strings.Contains(report, "approved in profile work only") {
			t.Errorf("under a profile, doctor said:\n%s", report)
		}
		if report := trustAll(); strings.Contains(report, "profile") || !strings.Contains(report, "installed and trusted") {
			t.Errorf("with no profile, doctor said:\n%s", report)
		}
	})
}
