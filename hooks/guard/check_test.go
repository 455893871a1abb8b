package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/hooks/guard/allow"
	"telltale/hooks/internal/session"
	"telltale/internal/shell"
	"telltale/sessions"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inSession makes the calls those of a Codex session, whose log has some records.
func (p place) inSession(t *testing.T, id string, records ...string) place {
	t.Helper()
	p.call.Agent, p.call.Session = codex.ID, id
	p.call.Caller, _ = event.Find(p.call.Agents, codex.ID)
	p.call.Transcript = filepath.Join(t.TempDir(), "rollout.jsonl")
	writeFile(t, p.call.Transcript, strings.Join(records, "\n")+"\n")
	return p
}

func (p place) check(line string) event.Answer { return Check(p.running(line)) }

func TestAJudgeThatDoesNotFinishGivesTheWorstSoFar(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for name, fail := range map[string]func(){"late": func() { <-release }, "panic": func() { panic("private") }} {
		for want, first := range map[string]*Rule{"unreadable": nil, "delete-home": &deleteHome, "git-clean": &gitClean} {
			call := event.Call{Deadline: time.Now().Add(judgingMargin + 200*time.Millisecond)}
			worst, found := judgeInTime(call, func(_ context.Context, _ event.Call, all *findings) {
				if first != nil {
					all.add(finding{rule: first})
				}
				fail()
			})
			if !found || worst.rule.ID != want || strings.Contains(worst.answer().Reason, "private") {
				t.Errorf("%s: want %s, got %+v", name, want, worst)
			}
		}
	}
}

func TestHeavyLinesHideNoCatastropheAndNeverPass(t *testing.T) {
	p := usualPlace(t)
	loop := "for i in " + strings.Repeat("x ", 32) + "; do "
	for name, heavy := range map[string]string{
		"braces":  loop + "echo " + strings.Repeat("{a,b}", 8) + strings.Repeat(`""`, 5000) + "; done",
		"heredoc": loop + "psql; done <<E\n" + strings.Repeat("select 1;\n", 196_000) + "E",
		"nesting": strings.Repeat("( ", 100_000),
		"size":    strings.Repeat("a", shell.MaxSize),
	} {
		if got := p.check("rm -rf ~\n" + heavy); got.Rule != deleteHome.ID {
			t.Errorf("before %s: got %q", name, got.Rule)
		}
		if got := p.check(heavy + "\nrm -rf ~"); got.Decision == event.Pass {
			t.Errorf("after %s: it passed", name)
		}
	}
}

func TestASlowGitLeavesTheDecisionToTheSpelling(t *testing.T) {
	p := inProject(t, `mkdir drawings; touch drawings/a; old drawings`)
	stuck := t.TempDir()
	must(t, os.WriteFile(stuck+"/git", []byte("#!/bin/sh\nexec sleep 600\n"), 0o700))
	t.Setenv("PATH", stuck+":"+os.Getenv("PATH"))
	defer func(usual time.Duration) { gitTimeout = usual }(gitTimeout)
	gitTimeout = 50 * time.Millisecond
	for command, want := range map[string]string{"git reset --hard": gitReset.ID, "rm -rf drawings": ""} {
		if got := p.judge(command); got.Rule != want {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestPipesInPlaceOfOurFilesStopNothing(t *testing.T) {
	p := inProject(t, `echo 2 > a.txt`).inSession(t, "1")
	must(t, p.call.Home.Create())
	must(t, os.Remove(p.call.Transcript))
	for _, path := range []string{p.call.Home.Path(allow.FileName), p.call.Home.Path("refusals.json"), p.call.Transcript} {
		must(t, syscall.Mkfifo(path, 0o600))
	}
	if got := p.check("git reset --hard"); !strings.Contains(got.Reason, "1 changed file") {
		t.Errorf("got %+v", got)
	}
}

func TestALinkIntoTelltalesHomeIsFollowed(t *testing.T) {
	p := inProject(t, `mkdir ../.telltale; ln -s ../.telltale here; ln -s ../.telltale/allowed.json dangling`)
	for command, want := range map[string]string{
		"echo x > here/allowed.json": ownSettings.ID, "echo x > dangling": ownSettings.ID, "rm here": "",
	} {
		if got := p.judge(command); got.Rule != want {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

// grant does what a click on the card does, after a call of a command was refused.
func (p place) grant(t *testing.T, line string, scope allow.Scope) {
	t.Helper()
	call := p.running(line)
	shown := sessions.Refusal{Rule: Check(call).Rule, Detail: call.Tool.Detail()}
	choices, err := allow.ChoicesFor(call.Home, call.Settings, call.ID(), shown, time.Now())
	must(t, err)
	for _, offer := range choices.Offers {
		if offer.Scope == scope {
			must(t, allow.Grant(call.Home, offer.Allowance, time.Now()))
			return
		}
	}
	t.Fatalf("%s is not among %+v", scope, choices)
}

func TestAllowOnce(t *testing.T) {
	const line = "PASSWORD=private git reset --hard && git stash clear"
	p := inProject(t, `echo 2 > a.txt`).inSession(t, "1")
	p.grant(t, line, allow.Once)
	if stored := sh(t, string(p.call.Home), "cat *.json"); strings.Contains(stored, "private") {
		t.Errorf("the password is in %s", stored)
	}
	elsewhere := p
	elsewhere.call.Cwd += "/src"
	for i, step := range []struct {
		answer event.Answer
		want   event.Decision
	}{
		{p.inSession(t, "2").check(line), event.Ask},
		{p.check(line + " -q"), event.Ask},
		{elsewhere.check(line), event.Ask},
		{p.judge(line), event.Ask},
		{p.check(line), event.Pass},
		{p.check(line), event.Ask},
	} {
		if step.answer.Decision != step.want {
			t.Errorf("step %d: got %+v", i, step.answer)
		}
	}
}

func TestAllowInOneRepository(t *testing.T) {
	p := inProject(t, `git worktree add -q ../tree; git clone -q . inner`).inSession(t, "1")
	p.grant(t, "git stash clear", allow.InRepository)
	for line, want := range map[string]string{
		"git stash drop":                      "",
		"git -C ../tree stash drop":           "",
		"git -C inner stash drop":             gitStash.ID,
		"git --git-dir=inner/.git stash drop": gitStash.ID,
		"cd $(cat where) && git stash drop":   gitStash.ID,
		"git stash drop && git push --force":  gitForcePush.ID,
	} {
		if got := p.inSession(t, "2").check(line); got.Rule != want {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func record(at time.Time, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":%s}`, at.UTC().Format(time.RFC3339Nano), kind, payload)
}

func TestWhenTheSessionBegan(t *testing.T) {
	p := inProject(t, `mkdir drawings; touch drawings/a`)
	now := time.Now()
	must(t, os.Chtimes(p.call.Cwd+"/drawings/a", now, now.Add(-10*time.Minute)))
	opened := func(ago time.Duration) string { return record(now.Add(-ago), "session_meta", `{"id":"1"}`) }
	seen := p.inSession(t, "seen", opened(time.Hour))
	start := seen.call
	start.Name, start.Source = event.SessionStart, "startup"
	session.NoteStart(start)
	for name, c := range map[string]struct {
		place place
		asks  bool
	}{
		"no session":          {p, false},
		"an empty log":        {p.inSession(t, "1"), false},
		"a log from before":   {p.inSession(t, "1", opened(time.Hour)), false},
		"a log from after":    {p.inSession(t, "1", opened(time.Minute)), true},
		"a hook saw it start": {seen, true},
	} {
		got := c.place.check("rm -rf drawings")
		if strings.Contains(got.Question, "1 untracked file from before this session") != c.asks {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOtherAgentsHooksTellTheFolder(t *testing.T) {
	p := inProject(t, `git clone -q . ../other; echo 2 > a.txt`)
	// The log has the folder in which the reply began, and an earlier call of that reply has left it.
	const called = `{"type":"assistant","cwd":%q,"timestamp":"2026-01-01T00:00:00Z","message":{"content":` +
		`[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"git reset --hard"}}]}}`
	p = p.inSession(t, "1", fmt.Sprintf(called, p.call.Cwd+"/../other"))
	p.call.Caller, _ = event.Find(p.call.Agents, claude.ID)
	if got := p.check("git reset --hard"); !strings.Contains(got.Question, "1 changed file") {
		t.Errorf("got %+v", got)
	}
}

func TestTheFolderThatOnlyTheLogNames(t *testing.T) {
	p := inProject(t, `git clone -q . ../other; echo 2 > ../other/a.txt`)
	function := func(arguments string) string {
		const call = `{"type":"function_call","name":"exec_command","call_id":"1","arguments":%q}`
		return record(time.Now(), "response_item", fmt.Sprintf(call, arguments))
	}
	cell := func(script string) string {
		const call = `{"type":"custom_tool_call","name":"exec","call_id":"1","input":%q}`
		return record(time.Now(), "response_item", fmt.Sprintf(call, script))
	}
	returned := record(time.Now(), "response_item", `{"type":"function_call_output","call_id":"1","output":""}`)
	waiting := record(time.Now(), "response_item", `{"type":"function_call","name":"wait","call_id":"2","arguments":"{}"}`)
	const elsewhere = `{"cmd": "git reset --hard", "workdir": "../other"}`
	for name, c := range map[string]struct {
		records []string
		want    string
	}{
		"here":            {[]string{function(`{"cmd": "git reset --hard"}`)}, ""},
		"elsewhere":       {[]string{function(elsewhere)}, "1 changed file. Instead, save the changes with `git -C "},
		"an earlier call": {[]string{function(elsewhere), returned}, ""},
		"a slow script":   {[]string{cell("await tools.exec_command(" + elsewhere + ")"), returned, waiting}, gitReset.Loses},
		"in a script":     {[]string{cell("await tools.exec_command(" + elsewhere + ")")}, "1 changed file"},
		"a computed one":  {[]string{cell(`await tools.exec_command({cmd: "git reset --hard", workdir: dir})`)}, gitReset.Loses},
		"a computed line": {[]string{cell(`await tools.exec_command({cmd: line, workdir: "../other"})`)}, gitReset.Loses},
	} {
		got := p.inSession(t, "1", c.records...).check("git reset --hard")
		if (got.Reason == "") != (c.want == "") || !strings.Contains(got.Reason, c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAFolderThatThePayloadNamesIsNotEnteredTwice(t *testing.T) {
	p := inProject(t, `git clone -q . inner; git clone -q . inner/inner; echo 2 > inner/a.txt`)
	const arguments = `{"cmd": "git reset --hard", "workdir": "inner"}`
	p = p.inSession(t, "1",
		record(time.Now(), "session_meta", fmt.Sprintf(`{"id":"1","cwd":%q}`, p.call.Cwd)),
		record(time.Now(), "response_item",
			fmt.Sprintf(`{"type":"function_call","name":"exec_command","call_id":"1","arguments":%q}`, arguments)),
	)
	p.call.Cwd += "/inner"
	if got := p.check("git reset --hard"); !strings.Contains(got.Question, "1 changed file") {
		t.Errorf("got %+v", got)
	}
}
