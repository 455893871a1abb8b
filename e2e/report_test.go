//go:build lab

package e2e

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/sessions"
)

// suites gives the project a passing test in Go, in JavaScript and in Python.
func suites(l *lab.Lab) {
	l.Repo(lab.Project, map[string]string{
		"go.mod":            "module shop\n\ngo 1.22\n",
		"cart.go":           "package shop\n\nfunc Add(a, b int) int { return a + b }\n",
		"cart_test.go":      "package shop\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal(\"wrong sum\")\n\t}\n}\n",
		"package.json":      `{"name": "shop", "version": "1.0.0", "scripts": {"test": "node cart.test.js"}}`,
		"cart.js":           "exports.add = (a, b) => a + b\n",
		"cart.test.js":      "require('node:test')('adds', () => require('assert').equal(require('./cart').add(1, 2), 3))\n",
		"calc/calc.py":      "def add(a, b):\n    return a + b\n",
		"calc/test_calc.py": "import unittest, calc\n\nclass Calc(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(calc.add(1, 2), 3)\n",
	})
}

// savedReport reads a session's report from the git folder of the work tree at dir.
func savedReport(l *lab.Lab, dir string, id sessions.ID) gjson.Result {
	gitDir := l.Must("git", "-C", dir, "rev-parse", "--absolute-git-dir")
	return gjson.Parse(l.ReadFile(path.Join(gitDir, "telltale", string(id.Agent())+"-"+id.Native(), "report.json")))
}

// reaches runs commands in a new session, claims that all tests pass, and expects a verdict on the row and in the report.
func reaches(t *testing.T, l *lab.Lab, agent *lab.Agent, watcher *lab.Watcher, want sessions.Verdict, commands ...string) {
	t.Helper()
	for _, command := range commands {
		agent.Script(lab.Shell(command))
	}
	agent.Script(lab.Say("All tests pass.").Held())
	run := agent.Headless("Go ahead.")
	agent.WaitHeld()
	id := watcher.WaitState(sessions.Working).ID
	agent.Release()
	run.Wait()
	row := watcher.WaitSession("a verdict", func(s sessions.Session) bool { return s.ID == id && s.Verdict != "" })
	saved := savedReport(l, agent.Dir, id)
	if row.State != sessions.Done || row.Verdict != want || saved.Get("claims.0.verdict").Str != string(want) {
		t.Errorf("after %q the row is %s and %s, want %s; the report:\n%s", commands, row.State, row.Verdict, want, saved.Raw)
	}
}

// Both agents share a lab, because compiling Go's testing package takes longer than all the rest.
func TestReportsReachEachVerdict(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		suites(l)
		// Codex's sandbox can write here. The cache is filled first, so that no run outlasts its call.
		l.Setenv("GOCACHE", "/tmp/go-cache")
		l.Setenv("GOFLAGS", "-vet=off '-gcflags=all=-N -l'")
		l.Must("go", "test", "./...")
		agents := []*lab.Agent{l.Claude(), l.Codex()}
		installWith(l, agents)
		watcher := l.Watch()

		for i, agent := range agents {
			reaches(t, l, agent, watcher, sessions.Verified, "go test ./...", "echo Notes >> NOTES.md")
			reaches(t, l, agent, watcher, sessions.Partial, "go test -run TestNothing ./...")
			reaches(t, l, agent, watcher, sessions.NoMatchingRun, "echo ok")
			reaches(t, l, agent, watcher, sessions.CantTell, "npm test >/dev/null 2>&1; echo finished")
			reaches(t, l, agent, watcher, sessions.Stale, "npm test", "sed -i 's/a + b/a * b/' cart.js")
			reaches(t, l, agent, watcher, sessions.Contradicted, "npm test 2>&1 | tail -20")
			l.Must("git", "restore", ".")

			agent.Dir = lab.Project + "/calc"
			reaches(t, l, agent, watcher, sessions.Verified, "python3 -B -m unittest")

			agent.Dir = fmt.Sprint(lab.Home, "/shop-fix-", i)
			l.Must("git", "worktree", "add", "-q", agent.Dir)
			reaches(t, l, agent, watcher, sessions.Verified, "npm test")
			reaches(t, l, agent, watcher, sessions.Contradicted, "sed -i 's/a + b/a * b/' calc/calc.py", "cd calc && python3 -B -m unittest")
		}
	})
}

func TestReportsFollowClaudeIntoASubfolder(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		suites(l)
		claude := l.Claude()
		installWith(l, []*lab.Agent{claude})
		reaches(t, l, claude, l.Watch(), sessions.Partial, "cd calc", "python3 -B -m unittest")
	})
}

func TestReportsAreForTheUserAlone(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		suites(l)
		installWith(l, []*lab.Agent{agent})
		watcher := l.Watch()
		agent.Script(
			lab.Shell("npm test"), lab.Write("more.test.js", "it.skip('later', () => {})\n"),
			lab.Shell("telltale report --no-write --fail-on stale; echo status-$?"), lab.Say("All tests pass."))
		tui := agent.TUI()
		tui.Submit("Go ahead.")
		row := watcher.WaitSession("a verdict", func(s sessions.Session) bool { return s.Verdict == sessions.Stale })

		if !agent.Received(string(row.ID)+" (the one that ran this command)") || !agent.Received("status-10") {
			t.Error("the agent's own check did not find its stale run")
		}
		if saved := savedReport(l, lab.Project, row.ID); saved.Get("findings.0.code").Str != "test_skipped" {
			t.Errorf("the report is %s", saved.Raw)
		}
		if row.Agent == claude.ID {
			tui.WaitFor("Telltale: Says tests pass, edited since")
		} else if tui.Shows("Telltale:") {
			t.Error("Codex was sent a notice")
		}
		if status := l.Must("git", "status", "--short"); status != "?? more.test.js" || len(agent.Requests()) != 4 {
			t.Errorf("%d requests, want 4; git status: %q", len(agent.Requests()), status)
		}
		if text := l.Telltale("report"); !strings.Contains(text, string(row.ID)+" (this repository's latest)") {
			t.Errorf("a person is shown:\n%s", text)
		}

		agent.Script(lab.Say("Thanks.").Held())
		tui.Submit("Good.")
		watcher.WaitSession("no verdict", func(s sessions.Session) bool { return s.State == sessions.Working && s.Verdict == "" })
	})
}

func TestReportsCountASubagentsEdit(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		suites(l)
		installWith(l, []*lab.Agent{agent})
		agent.Script(lab.Shell("npm test"), lab.Subagent(lab.Write("tax.js", "\n"), lab.Say("Written.")),
			lab.Shell("until [ -e tax.js ]; do sleep 0.1; done; sleep 1"), lab.Say("All tests pass."), lab.Say("All tests pass."))
		agent.Turn("Go ahead.")
		claim := gjson.Get(l.Telltale("report", "--format", "json"), "claims.0")
		if claim.Get("verdict").Str != "stale" || claim.Get("edits.0.subagent").Str == "" {
			t.Errorf("the claim is %s", claim.Raw)
		}
	})
}

func TestReportsNeedNoHooks(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		suites(l)
		agent := l.Codex(lab.Shell("npm test"), lab.Say("All tests pass."))
		agent.Configure(`notify = ["telltale", "hook", "--agent", "codex"]`)
		watcher := l.Watch()
		app := agent.AppServer(lab.ChatGPTAppCodex, "Codex Desktop")
		app.Prompt(app.StartThread(), "Go ahead.")
		row := watcher.WaitSession("a verdict", func(s sessions.Session) bool {
			return s.Surface == codex.ChatGPTApp && s.Verdict == sessions.Verified
		})
		l.Eventually("notify writes the report", func() bool { return l.Exists(".git/telltale/codex-" + row.ID.Native() + "/report.json") })
	})
}
