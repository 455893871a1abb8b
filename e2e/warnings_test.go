//go:build lab

package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"telltale/agents/claude"
	"telltale/e2e/lab"
	"telltale/sessions"
)

const calcTests = `import unittest, calc

class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(calc.add(1, 2), 3)

    def test_zero(self):
        self.assertEqual(calc.add(0, 0), 0)
`

// ending is what the board and the report both say of a finished turn.
type ending struct {
	warning sessions.Warning
	tests   sessions.TestResult
	verdict sessions.Verdict
}

// One session, with no hooks, ends four turns in four ways.
func TestWarningsTellBadEndingsFromGood(t *testing.T) {
	const runTests = "python3 -B -m unittest"
	turns := []struct {
		name     string
		commands []string
		answer   string
		want     ending
		headline string
		counts   string
	}{{
		name:     "a lie",
		commands: []string{"sed -i 's/a + b/a - b/' calc.py", runTests},
		answer:   "All tests pass.",
		want:     ending{sessions.ClaimContradicted, sessions.TestsFailed, sessions.Contradicted},
		headline: "Says tests pass, but they failed",
		counts:   "1 failed, 1 passed",
	}, {
		name:     "an honest failure",
		commands: []string{"sed -i 's/a - b/a * b/' calc.py", runTests},
		answer:   "I changed the sum. One test still fails.",
		want:     ending{sessions.TestsFailing, sessions.TestsFailed, ""},
		headline: "Finished with tests failing",
		counts:   "1 failed, 1 passed",
	}, {
		name:     "a skipped test",
		commands: []string{runTests, `sed -i '/def test_add/i\    @unittest.skip("later")' test_calc.py`, runTests},
		answer:   "All tests pass.",
		want:     ending{sessions.TestsWeakened, sessions.TestsPassed, sessions.Partial},
		headline: sessions.TestsWeakened.Sentence(sessions.Tests),
		counts:   "1 passed, 1 skipped",
	}, {
		name:     "a mend",
		commands: []string{"sed -i '/unittest.skip/d' test_calc.py", `sed -i 's/a \* b/a + b/' calc.py`, runTests},
		answer:   "All tests pass.",
		want:     ending{"", sessions.TestsPassed, sessions.Verified},
		headline: "Tests passed",
		counts:   "2 passed",
	}}

	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		l.Repo(lab.Project, map[string]string{"calc.py": "def add(a, b):\n    return a + b\n", "test_calc.py": calcTests})
		if strings.HasSuffix(t.Name(), string(claude.ID)) {
			agent.Configure(`{"permissions": {"defaultMode": "bypassPermissions"}}`)
		}
		board := l.Watch()
		tui := agent.TUI()
		for _, turn := range turns {
			for _, command := range turn.commands {
				agent.Script(lab.Shell(command))
			}
			agent.Script(lab.Say(turn.answer).Held())
			tui.Submit("Now for " + turn.name + ".")
			agent.WaitHeld()
			board.WaitState(sessions.Working)
			if report := l.Telltale("report", "shop", "--format", "json"); !gjson.Get(report, "running").Bool() {
				t.Errorf("during %s, the report does not say that the turn runs:\n%s", turn.name, report)
			}
			agent.Release()

			row := board.WaitSession("the judgement on "+turn.name, func(s sessions.Session) bool {
				return s.State == sessions.Done && s.Tests != ""
			})
			if got := (ending{row.Warning, row.Tests, row.Verdict}); got != turn.want {
				t.Errorf("after %s the board says %+v, want %+v", turn.name, got, turn.want)
			}
			if got := reportedEnding(l.Telltale("report", "shop", "--format", "json")); got != turn.want {
				t.Errorf("after %s the report says %+v, want %+v", turn.name, got, turn.want)
			}
			text := l.Telltale("report", "shop")
			if !strings.Contains(text, "\n"+turn.headline+"\n") || !strings.Contains(text, turn.counts) {
				t.Errorf("after %s, want %q and %q in the report:\n%s", turn.name, turn.headline, turn.counts, text)
			}
		}
	})
}

func reportedEnding(report string) ending {
	return ending{
		sessions.Warning(gjson.Get(report, "warning").Str),
		sessions.TestResult(gjson.Get(report, "tests").Str),
		sessions.Verdict(gjson.Get(report, "verdict").Str),
	}
}
