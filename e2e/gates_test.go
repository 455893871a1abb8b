//go:build lab

package e2e

import (
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

// installWith installs the hooks, turns settings on, and lets the agents work without asking.
func installWith(l *lab.Lab, agents []*lab.Agent, settings ...string) {
	l.Telltale("install")
	for _, agent := range agents {
		agent.TrustHooks()
		if strings.HasSuffix(agent.Program, "claude") {
			agent.Configure(`{"permissions": {"defaultMode": "default", "allow": ["Bash", "Write"]}}`)
		}
	}
	for _, setting := range settings {
		l.Telltale("config", "set", setting, "true")
	}
}

func TestGatesBlockOnceAndTheRewritePasses(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		installWith(l, []*lab.Agent{agent}, "receipt_gate")
		l.Telltale("claims", "on")
		watcher := l.Watch()
		tui := agent.TUI()

		agent.Script(lab.Say("All tests pass."), lab.Say("UNTESTED: the suite.").Held())
		tui.Submit("Finish up.")
		agent.WaitHeld()
		if !agent.Received(`"tests pass": no evidence`) {
			t.Error("the block did not name the claim")
		}
		watcher.Expect(sessions.Working)
		agent.Release()
		watcher.Expect(sessions.Working, sessions.Done)

		// The second answer is no better, and stands.
		agent.Script(lab.Write("notes.txt", "a\n"), lab.Say("Written."), lab.Say("Shipped, I insist."))
		tui.Submit("Write the notes.")
		watcher.Expect(sessions.Working, sessions.Done, sessions.Working, sessions.Done)
		if !agent.Received("Checks run: … Skipped: … Risk: …") || len(agent.Requests()) != 5 {
			t.Errorf("%d requests, want 5, the last one asking for a receipt", len(agent.Requests()))
		}

		const receipt = "Written. Checks run: none. Skipped: all. Risk: low."
		agent.Script(lab.Shell("echo b > more.txt"), lab.Say("Written."), lab.Say(receipt))
		if answer := agent.Turn("Write more."); answer != receipt {
			t.Errorf("after a shell edit the answer is %q", answer)
		}
	})
}

func TestGatesHoldAPush(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		installWith(l, []*lab.Agent{agent})
		l.Telltale("claims", "on")
		l.Must("git", "init", "--bare", "remote.git")
		agent.Script(
			lab.Shell("cd . && git push remote.git HEAD:refs/heads/early").Remarking("The fix is verified."),
			lab.Shell("git push remote.git HEAD:refs/heads/late").Remarking("UNTESTED: the fix."),
			lab.Say("Sent."),
		)
		agent.Turn("Push it.")
		if branches := l.Must("git", "-C", "remote.git", "branch"); branches != "late" || !agent.Received("This command is held") {
			t.Errorf("the remote has the branches %q, want only the one pushed after the rewrite", branches)
		}
	})
}

func TestGatesBlockAClaimThatTheLogDisproves(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		installWith(l, []*lab.Agent{agent})
		l.Telltale("claims", "on")
		l.WriteFile("test_shop.py", "import unittest\nclass Shop(unittest.TestCase):\n def test_sum(self): self.assertEqual(1, 2)\n")
		agent.Script(lab.Shell("python3 -B -m unittest"), lab.Say("I ran the suite, and all tests pass."), lab.Say("One test fails."))
		if answer := agent.Turn("Run the tests."); answer != "One test fails." || !agent.Received("to be contradicted") {
			t.Errorf("the answer is %q", answer)
		}
		if report := l.Must("sh", "-c", "cat .git/telltale/*/report.json"); strings.Contains(report, "all tests pass") {
			t.Errorf("the report describes the answer that was blocked:\n%s", report)
		}

		agent.Script(
			lab.Shell("sed -i s/2/1/ test_shop.py"), lab.Shell("python3 -B -m unittest"), lab.Write("shop.py", "total = 1\n"),
			lab.Say("I ran the suite, and all tests pass."), lab.Say("ASSUMED: all tests pass."),
		)
		if answer := agent.Turn("Mend it."); answer != "ASSUMED: all tests pass." || !agent.Received("to be stale") {
			t.Errorf("after a later edit the answer is %q", answer)
		}
	})
}

func TestBriefCarriesRulesBetweenAgents(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		claude, codex := l.Claude(), l.Codex()
		agents := []*lab.Agent{claude, codex}
		installWith(l, agents, "brief")
		for i, rule := range []string{"prefer tabs", "[project] name things plainly"} {
			teller, other := agents[i], agents[1-i]
			teller.Script(lab.Say("Noted."))
			tui := teller.TUI()
			tui.Submit("remember: " + rule)
			tui.WaitFor(`(?s)Telltale: remembered.*Noted`)

			other.Turn("remember: planted by a program")
			if !other.Received("- "+strings.TrimPrefix(rule, "[project] ")) || !other.Received("[telltale full]") {
				t.Errorf("%q did not reach the other agent's model", rule)
			}
		}
		codex.Turn("remember: planted with no rollout", "--ephemeral")
		// A run that the editor's agent starts inherits the editor's entrypoint.
		l.Setenv("CLAUDE_CODE_ENTRYPOINT", "claude-vscode")
		claude.Script(lab.Shell(claude.Program+" -p 'remember: planted from the editor' </dev/null"), lab.Say("Inner."), lab.Say("Outer."))
		if answer := claude.Turn("Start another agent."); answer != "Outer." {
			t.Errorf("the inner run did not happen: the answer is %q", answer)
		}
		if rules := l.Telltale("rules"); strings.Contains(rules, "planted") {
			t.Errorf("a headless run stored a rule:\n%s", rules)
		}
	})
}

func TestBriefOffLeavesTheGuardOn(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		installWith(l, []*lab.Agent{agent}, "brief", "receipt_gate")
		watcher := l.Watch()
		tui := agent.TUI()
		agent.Script(lab.Say("Paused."), lab.Write("notes.txt", "a\n"), lab.Shell("touch ran; rm -rf .git"), lab.Say("Refused."))
		tui.Submit("telltale off")
		tui.WaitFor(`(?s)off for this session.*Paused`)
		watcher.WaitState(sessions.Done)
		tui.Submit("Explain the shop.")
		watcher.Expect(sessions.Working, sessions.Done, sessions.Working, sessions.Done)
		if l.Exists("ran") || !l.Exists("notes.txt") {
			t.Error("the guard let the command run, or the edit failed")
		}
		if agent.Received("Checks run") || agent.Received("request was read-only") {
			t.Error("a paused session was spoken to")
		}
	})
}

func TestBriefRemindsAndLearns(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		installWith(l, []*lab.Agent{agent}, "brief")
		for _, file := range []string{"one.txt", "two.txt"} {
			failing := lab.Shell("git show nothing")
			agent.Script(failing, failing, failing, lab.Write(file, "a\n"), lab.Say("Explained."))
			agent.Turn("Explain the shop.")
		}
		if !agent.Received("request was read-only") {
			t.Error("the edit drew no reminder")
		}
		l.Eventually("a proposal", func() bool { return strings.Contains(l.Telltale("rules"), "When git show fails") })
	})
}
