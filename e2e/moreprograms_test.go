//go:build lab

package e2e

import (
	"os"
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestTheManualsScriptShowsALamp(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		page, err := os.ReadFile("../docs/agents.md")
		l.Check(err)
		_, script, _ := strings.Cut(string(page), "```sh\n")
		script, _, _ = strings.Cut(script, "```")
		l.WriteFile("nightly.sh", script)
		l.WriteFile("Makefile", "test:\n\tuntil [ -e go ]; do sleep 0.1; done\n")

		board := l.Watch("--all")
		terminal := l.Terminal("sh", "nightly.sh")
		if working := board.WaitState(sessions.Working); working.Name != "nightly" || working.Folder != lab.Project {
			t.Errorf("the session is %+v", working)
		}
		l.WriteFile("go", "")
		board.WaitState(sessions.Done)
		if table := l.Telltale("status"); !strings.Contains(table, "Other") || !strings.Contains(table, "nightly") {
			t.Errorf("the status is:\n%s", table)
		}
		l.Kill(terminal.PID)
		board.WaitState(lab.Gone)
		if left := l.Must("ls", "-A", lab.TelltaleHome.SessionFiles()); left != "" {
			t.Errorf("%s is left", left)
		}

		advice := l.Exec("telltale", "doctor").Stdout
		for _, absent := range []string{"Copilot", "OpenCode", "Pi ", "Other"} {
			if strings.Contains(advice, absent) {
				t.Errorf("doctor lists %s:\n%s", absent, advice)
			}
		}
	})
}
