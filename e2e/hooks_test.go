//go:build lab

package e2e

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/hooks/event"
	"telltale/sessions"
)

const codexHooks = lab.CodexHome + "/hooks.json"

func installHooks(l *lab.Lab, agent *lab.Agent) {
	l.Telltale("install")
	agent.TrustHooks()
}

func doctorSays(l *lab.Lab, query string) gjson.Result {
	return gjson.Get(l.Exec("telltale", "doctor", "--json").Stdout, query)
}

func TestHooksDeliverSignals(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		agent.Script(lab.Say("Done."))
		agent.PutOnPath()
		installHooks(l, agent)
		l.Watch()
		if doctorSays(l, "agents.#.last_signal|0").Exists() {
			t.Fatal("a signal came before the agent ran")
		}
		agent.Turn("Go.")
		if !doctorSays(l, "agents.#.last_signal|0").Exists() {
			t.Error("no signal arrived")
		}
		if report := l.Telltale("doctor"); !strings.Contains(report, "answers") {
			t.Errorf("doctor missed the monitor:\n%s", report)
		}
	})
}

func TestHooksRepliesAreAccepted(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		agent.Script(lab.Shell("echo first"), lab.Shell("echo second"), lab.Say("Early."), lab.Say("Done."))
		installHooks(l, agent)
		// In place of the program, a script plays each event's replies in turn.
		l.WriteFile(lab.TelltaleHome.Program(), `#!/bin/sh
			replies=~/replies/$(grep -o '"hook_event_name":"[A-Za-z]*' | cut -d'"' -f4)
			head -n 1 "$replies" && sed -i 1d "$replies"`)
		which := claude.Agent()
		if l.Exists(codexHooks) {
			which = codex.Agent()
		}
		note := func(text string) event.Answer { return event.Answer{Context: text, Notice: "a notice from the lab"} }
		deny := func(text string) event.Answer {
			return event.Answer{Decision: event.Deny, Reason: text, Notice: "a notice from the lab"}
		}
		answers := map[event.Name][]event.Answer{
			event.SessionStart:     {note("context at the start")},
			event.UserPromptSubmit: {note("context at the prompt")},
			event.PreToolUse:       {note("context before a call"), deny("reason to refuse")},
			event.PostToolUse:      {note("context after a call")},
			event.Stop:             {deny("reason to go on")},
		}
		for name, list := range answers {
			var replies []byte
			for _, answer := range list {
				replies = append(replies, which.ForHooks().Reply(event.Event{Name: name}, answer)...)
			}
			l.WriteFile(lab.Home+"/replies/"+string(name), string(replies))
		}
		agent.Turn("Go.")
		for name, list := range answers {
			for _, answer := range list {
				if !agent.Received(answer.Context + answer.Reason) {
					t.Errorf("%s: the model did not receive %+v", name, answer)
				}
			}
		}
		if agent.Received("a notice from the lab") {
			t.Error("a notice reached the model")
		}
	})
}

func TestHooksUninstallLeavesNothing(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		agent.Script(lab.Say("Done."))
		l.Setenv("TELLTALE_HOME", lab.Home+"/elsewhere")
		installHooks(l, agent)
		l.Telltale("config", "set", "brief", "true")
		w := l.Watch()
		agent.Turn("remember: use tabs")
		w.Stop()
		l.Telltale("uninstall", "--all")
		if left := l.Must("find", lab.Home, "-path", "*elsewhere*", "-o", "-name", "*telltale-backup*"); left != "" {
			t.Errorf("left behind:\n%s", left)
		}
	})
}

func TestHooksLeaveTheAgentUndisturbed(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		installHooks(l, agent)
		tui := agent.TUI()
		turn := func(situation string) {
			agent.Script(lab.Shell("echo "+situation+" | tr a-z A-Z"), lab.Say("Finished with "+situation))
			tui.Submit("Go.")
			tui.WaitFor("Finished with " + situation)
			l.Consistently("no complaint with "+situation, time.Second, func() bool { return !tui.Shows(`(?i)hook.*(error|fail)|telltale`) })
			if !agent.Received(strings.ToUpper(situation)) {
				t.Errorf("the command did not run with %s", situation)
			}
		}
		turn("no monitor")
		l.Check(syscall.Kill(l.Watch().PID(), syscall.SIGSTOP))
		turn("a stopped monitor")
		if !strings.Contains(doctorSays(l, `findings.#(level=="fault").text`).Str, "does not answer") {
			t.Error("doctor missed the stopped monitor")
		}
		l.Check(os.RemoveAll(string(lab.TelltaleHome)))
		turn("no program")
	})
}

func TestHooksInBothScopesRunOnce(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		const linked = lab.Home + "/linked"
		claude := l.Claude()
		l.Must("git", "worktree", "add", linked)
		l.Must("mkdir", "src", linked+"/src")
		for _, step := range []struct{ installIn, scope, startIn string }{
			{linked + "/src", "--local", linked},
			{lab.Project + "/src", "--local", lab.Project + "/src"},
			{lab.Project, "--local", linked + "/src"},
			{lab.Project, "--user", linked},
		} {
			l.Must("env", "-C", step.installIn, "telltale", "install", step.scope)
			l.WriteFile(lab.TelltaleHome.Program(), "#!/bin/sh\ncat >>~/calls\n")
			l.WriteFile(lab.Home+"/calls", "")
			claude.Dir = step.startIn
			claude.Script(lab.Say("Done."))
			claude.Turn("Go.")
			if got := strings.Count(l.ReadFile(lab.Home+"/calls"), `"UserPromptSubmit"`); got != 1 {
				t.Errorf("%+v: the prompt was handled %d times", step, got)
			}
		}
	})
}

// codexAlone starts a turn in a Codex that has hooks and no daemon to ask.
func codexAlone(l *lab.Lab, codex *lab.Agent, flags ...string) (*lab.Watcher, *lab.TUI) {
	installHooks(l, codex)
	w := l.Watch()
	tui := codex.TUI(append(flags, "--no-daemon")...)
	tui.Submit("Go.")
	return w, tui
}

func TestHooksTurnCodexAmber(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		w, tui := codexAlone(l, l.Codex(lab.Shell("touch approved").NeedingApproval(), lab.Say("Done.")))
		if asking := w.WaitState(sessions.Asking); asking.Detail.Command != "touch approved" {
			t.Errorf("it asks about %+v", asking.Detail)
		}
		tui.Approve()
		w.Expect(sessions.Working, sessions.Asking, sessions.Working, sessions.Done)
	})
}

func TestHooksShowAPatchAsItsPaths(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		codex := l.Codex(lab.Write("notes.txt", "CONFIDENTIAL\n"), lab.Say("Done."))
		w, tui := codexAlone(l, codex, "--sandbox", "read-only")
		detail := w.WaitState(sessions.Asking).Detail
		if !strings.Contains(detail.Command+detail.FilePath+detail.Path, "notes.txt") {
			t.Errorf("it asks about %+v", detail)
		}
		tui.Approve()
		w.WaitState(sessions.Done)
		stored := l.Exec("grep", "-rl", "--exclude-dir=bin", "CONFIDENTIAL", string(lab.TelltaleHome)).Stdout
		if strings.Contains(w.Stdout(), "CONFIDENTIAL") || stored != "" {
			t.Errorf("the patch leaked to the board or to %q", stored)
		}
	})
}

func TestHooksUnderAutomaticReviewStayBlue(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		codex := l.Codex(lab.Shell("touch reviewed").NeedingApproval(), lab.Say("Done."))
		codex.Configure(`approvals_reviewer = "auto_review"`)
		l.WriteFile(codexHooks, `{"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "touch ~/requested"}]}]}}`)
		w, _ := codexAlone(l, codex)
		w.Expect(sessions.Working, sessions.Done)
		if !l.Exists(lab.Home + "/requested") {
			t.Error("Codex sent no PermissionRequest, so nothing was tested")
		}
	})
}

func TestHooksTrustEqualsCodexsOwn(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		codex := l.Codex()
		agree := func(when, want string) {
			t.Helper()
			var ours, theirs []string
			for _, verdict := range doctorSays(l, `agents.#(agent=="codex").files.0.hooks.#.trust`).Array() {
				ours = append(ours, verdict.Str)
			}
			for _, hook := range codex.Hooks() {
				theirs = append(theirs, hook.Trust)
			}
			slices.Sort(ours)
			slices.Sort(theirs)
			if !slices.Equal(ours, theirs) || len(ours) != 10 || ours[0] != want {
				t.Errorf("%s, doctor says %v and Codex %v; want %s", when, ours, theirs, want)
			}
		}
		// Codex cannot read the byte order mark, so the installer has to drop it.
		l.WriteFile(codexHooks, "\uFEFF{}")
		l.Telltale("install")
		agree("before approval", "untrusted")
		codex.TrustHooks()
		agree("after approval", "trusted")

		moved := lab.Home + "/moved"
		l.Must("cp", lab.TelltaleHome.Program(), moved)
		l.Must(moved, "install")
		agree("after the program has moved", "trusted")

		edits := strings.NewReplacer(`"timeout": 5`, `"statusMessage": "é <b>"`, `"timeout": 3`, `"timeout": 9`, `"hooks": [`, `"matcher": "x", "hooks": [`)
		l.WriteFile(codexHooks, edits.Replace(l.ReadFile(codexHooks)))
		agree("after an edit", "modified")
		codex.TrustHooks()
		agree("after approving the edit", "trusted")

		l.Setenv("TELLTALE_HOME", lab.Home+`/it's "new" & é`)
		l.Telltale("install")
		agree("after the home has moved", "modified")
		codex.TrustHooks()
		agree("after approving that", "trusted")
	})
}
