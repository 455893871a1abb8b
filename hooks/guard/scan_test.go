package guard

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

// key is in two parts so that no scanner takes this file for a leak.
const key = "ghp" + "_9Xk3mQ7vB2nL5pR8tY1wZ4cF6hJ0aD3gK9sV"

type input map[string]any

func newRepository(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	if output, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, output)
	}
	return dir
}

func newCall(t testing.TB, agent sessions.Agent, name event.Name, cwd, tool string, in input) event.Call {
	t.Helper()
	toolInput, err := json.Marshal(in)
	if err != nil {
		t.Fatal(err)
	}
	known := agents.List{claude.Agent(), codex.Agent()}.ForHooks()
	caller, _ := event.Find(known, agent)
	return event.Call{
		Event:    event.Event{Agent: agent, Name: name, Cwd: cwd, Tool: caller.Hooks.ToolCall(tool, gjson.ParseBytes(toolInput))},
		Caller:   caller,
		Agents:   known,
		Home:     "/home/dev/.telltale",
		Settings: home.Defaults(),
		Deadline: time.Now().Add(time.Minute),
	}
}

func TestScanSecrets(t *testing.T) {
	repo := newRepository(t)
	writeFile(t, repo+"/.gitignore", ".env\n")
	writeFile(t, repo+"/written.txt", "one\r\ntwo\r\nk "+key+"\r\n")
	writeFile(t, repo+"/pending.txt", "one\ntwo\nthree\n")
	patch := func(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch" }
	const claude, codex, pre, post = claude.ID, codex.ID, event.PreToolUse, event.PostToolUse

	for _, c := range []struct {
		name  string
		agent sessions.Agent
		event event.Name
		tool  string
		input input
		want  string
	}{
		{"write", claude, post, "Write", input{"file_path": repo + "/a.py", "content": "\n" + key}, "a.py, line 2"},
		{"write, beforehand", claude, pre, "Write", input{"file_path": "a.py", "content": key}, ""},
		{"write, failed", claude, event.PostToolUseFailure, "Write", input{"file_path": "a.py", "content": key}, ""},
		{"ignored file", claude, post, "Write", input{"file_path": repo + "/.env", "content": key}, ""},
		{"edit", claude, post, "Edit", input{"file_path": "written.txt", "old_string": "k", "new_string": "two\nk " + key}, "written.txt, line 3"},
		{"edit nearby", claude, post, "Edit", input{"file_path": "a", "old_string": key + "\na", "new_string": key + "\nb"}, ""},
		{"edit that removes", claude, post, "Edit", input{"file_path": "a", "old_string": key, "new_string": "b"}, ""},
		{"several edits", claude, post, "MultiEdit", input{"file_path": "written.txt", "edits": []input{{"new_string": "a"}, {"new_string": key}}}, "written.txt, line 3"},
		{"notebook", claude, post, "NotebookEdit", input{"notebook_path": "a.ipynb", "new_source": "\n" + key}, "a.ipynb, line 2 of the cell"},
		{"redirection", claude, post, "Bash", input{"command": "echo k " + key + " >> written.txt"}, "written.txt, line 3"},
		{"heredoc, then a failure", claude, event.PostToolUseFailure, "Bash", input{"command": "cd b; tee a <<EOF\n\n" + key + "\nEOF\nfalse"}, "b/a, line 2"},
		{"used, not written", claude, post, "Bash", input{"command": "GH_TOKEN=" + key + " gh pr list > prs.txt"}, ""},
		{"patch", codex, post, "apply_patch", input{"command": patch("*** Add File: a\n+\n+" + key)}, "a, line 2"},
		{"patch that removes", codex, post, "apply_patch", input{"command": patch("*** Update File: a\n " + key + "\n-" + key + "\n+b")}, ""},
		{"patch in a shell", codex, pre, "Bash", input{"command": "apply_patch <<'EOF'\n" + patch("*** Update File: pending.txt\n@@\n two\n+"+key) + "\nEOF"}, "pending.txt, line 3"},
		{"redirection, beforehand", codex, pre, "Bash", input{"command": "echo " + key + " > a"}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			call := newCall(t, c.agent, c.event, repo, c.tool, c.input)
			got := ScanSecrets(call)
			if c.want == "" && got != (event.Answer{}) || c.want != "" && !strings.Contains(got.Context, "- GitHub token in "+c.want+"\n") {
				t.Errorf("got %+v, want %q", got, c.want)
			}
			if strings.Contains(got.Context, key[4:12]) {
				t.Error("the warning quotes the secret")
			}
			if call.Settings.SecretScan = false; ScanSecrets(call) != (event.Answer{}) {
				t.Error("it scanned while switched off")
			}
		})
	}
}

func TestWarningIsBounded(t *testing.T) {
	call := newCall(t, claude.ID, event.PostToolUse, t.TempDir(), "Write", input{"file_path": "a", "content": strings.Repeat(key+"\n", 1000)})
	if got := ScanSecrets(call).Context; strings.Count(got, "GitHub token") != maxReported || !strings.Contains(got, "and more") {
		t.Error(got)
	}
}

func TestCheck(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	repo := newRepository(t)
	writeFile(t, repo+"/.claude/settings.local.json", `{"command": "'/home/dev/.telltale/bin/telltale' hook"}`)
	for _, c := range []struct {
		event event.Name
		tool  string
		input input
		rule  string
	}{
		{event.PreToolUse, "Bash", input{"command": "git reset --hard"}, "git-reset-hard"},
		{event.PreToolUse, "Bash", input{"command": []string{"bash", "-lc", "git reset --hard"}}, "git-reset-hard"},
		{event.PostToolUse, "Bash", input{"command": "git reset --hard"}, ""},
		{event.PreToolUse, "apply_patch", input{"command": "*** Begin Patch\n*** Add File: a.sh\n+rm -rf /\n*** End Patch"}, ""},
		{event.PreToolUse, "apply_patch", input{"command": "*** Begin Patch\n*** Delete File: /home/dev/.telltale/settings.json\n*** End Patch"}, "telltale-settings"},
		{event.PreToolUse, "Write", input{"file_path": "/home/dev/.telltale/settings.json"}, "telltale-settings"},
		{event.PreToolUse, "Edit", input{"file_path": ".claude/settings.local.json"}, "telltale-settings"},
		{event.PreToolUse, "Edit", input{"file_path": ".claude/settings.json"}, ""},
		{event.PreToolUse, "Read", input{"file_path": "/home/dev/.telltale/settings.json"}, ""},
	} {
		agent := claude.ID
		if c.tool == "apply_patch" {
			agent = codex.ID
		}
		call := newCall(t, agent, c.event, repo, c.tool, c.input)
		if got := Check(call); got.Rule != c.rule {
			t.Errorf("%s %v: got %+v, want %q", c.tool, c.input, got, c.rule)
		}
		if call.Settings.Guard = false; Check(call) != (event.Answer{}) {
			t.Errorf("%s %v: it judged while switched off", c.tool, c.input)
		}
	}
}

func BenchmarkScanMegabyteWrite(b *testing.B) {
	const line = "\tif result, err := client.Do(ctx, Request{Name: \"name\", Limit: 10}); err != nil {\n"
	text := strings.Repeat(line, 1<<20/len(line))
	for tool, in := range map[string]input{
		"Write": {"file_path": "a.go", "content": text},
		"Bash":  {"command": "cat > a.go <<'EOF'\n" + text + "EOF"},
	} {
		call := newCall(b, claude.ID, event.PostToolUse, b.TempDir(), tool, in)
		b.Run(tool, func(b *testing.B) {
			for b.Loop() {
				ScanSecrets(call)
			}
		})
	}
}
