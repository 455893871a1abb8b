package guard

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions"
)

func TestMain(m *testing.M) {
	// The tests are about what git answers, however busy the machine is.
	gitTimeout = time.Minute
	os.Exit(m.Run())
}

// place is where the tests' commands are judged. They are never run.
type place struct{ call event.Call }

func placeAt(t testing.TB, user, cwd string, allowed ...string) place {
	t.Helper()
	t.Setenv("HOME", user)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "TMPDIR", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); pointsGitElsewhere(variable) {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	settings := home.Defaults()
	settings.GuardAllow = allowed
	return place{event.Call{
		Event:    event.Event{Name: event.PreToolUse, Cwd: cwd},
		Agents:   agents.List{claude.Agent(), codex.Agent()}.ForHooks(),
		Home:     home.Dir(user + "/.telltale"),
		Settings: settings,
	}}
}

func usualPlace(t testing.TB, allowed ...string) place {
	t.Helper()
	return placeAt(t, "/home/dev", "/home/dev/project", allowed...)
}

func (p place) running(line string) event.Call {
	call := p.call
	call.Tool = sessions.ToolCall{Lines: []string{line}, Input: string(gjson.AppendJSONString([]byte(`{"command":`), line)) + "}"}
	call.Deadline = time.Now().Add(2 * time.Minute)
	return call
}

func (p place) judge(line string) event.Answer { return Preview(p.running(line)) }

func readFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t testing.TB, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

type labelled struct{ command, rule string }

func labelledCommands(t testing.TB) []labelled {
	t.Helper()
	var cases []labelled
	rule := ""
	for line := range strings.SplitSeq(readFile(t, "testdata/commands.txt"), "\n") {
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			rule = strings.TrimPrefix(strings.Trim(line, "[]"), "allow")
		default:
			cases = append(cases, labelled{strings.ReplaceAll(line, "⏎", "\n"), rule})
		}
	}
	return cases
}

// judgeCases checks a file of model-labelled cases, which name the home /home/dev.
func judgeCases(t *testing.T, file string, p place, user string) {
	t.Helper()
	decisions := map[string]event.Decision{"allow": event.Pass, "ask": event.Ask, "deny": event.Deny}
	for line := range strings.Lines(readFile(t, file)) {
		var c struct{ Command, Want string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if got := p.judge(strings.ReplaceAll(c.Command, "/home/dev", user)); got.Decision != decisions[c.Want] {
			t.Errorf("%s\nwant %s, got %+v", c.Command, c.Want, got)
		}
	}
}

func TestDecisionsWithNoRepository(t *testing.T) {
	judgeCases(t, "testdata/cases.jsonl", usualPlace(t), "/home/dev")
}

func TestDecisionsInARepositoryWithWorkToLose(t *testing.T) {
	user := t.TempDir()
	writeFile(t, user+"/project/src/file.txt", "")
	sh(t, user+"/project", firstCommit+`echo work > src/main.go; echo new > new.txt; echo secret > .env; old src/main.go new.txt`)
	p := placeAt(t, user, user+"/project")
	for _, file := range []string{"testdata/cases.jsonl", "testdata/more-cases.jsonl"} {
		judgeCases(t, file, p, user)
	}
}

func TestRulesBrokenByCommands(t *testing.T) {
	p := usualPlace(t)
	for _, c := range labelledCommands(t) {
		if got := p.judge(c.command); got.Rule != c.rule {
			t.Errorf("%s\nwant %q, got %q", c.command, c.rule, got.Reason)
		}
	}
}

func TestWrappingAndQuoting(t *testing.T) {
	p := usualPlace(t)
	for _, c := range labelledCommands(t) {
		quoted := shell.Join([]string{c.command})
		if got := p.judge("sudo env LANG=C bash -lc " + quoted); got.Rule != c.rule {
			t.Errorf("in a shell: %s\nwant %q, got %q", c.command, c.rule, got.Rule)
		}
		if got := p.judge("git commit -m " + quoted); got != (event.Answer{}) {
			t.Errorf("as a message: %s\ngot %q", c.command, got.Rule)
		}
	}
}

func TestEveryRuleIsTestedAndDocumented(t *testing.T) {
	commands, manual := readFile(t, "testdata/commands.txt"), readFile(t, "../../docs/guard.md")
	for _, rule := range Rules() {
		// Only a repository can show this rule broken.
		tested := strings.Contains(commands, "["+rule.ID+"]") || rule == deleteUncommitted
		if !tested || !strings.Contains(manual, "| `"+rule.ID+"` |") {
			t.Errorf("%s needs cases in commands.txt and a row in guard.md", rule.ID)
		}
	}
}

func TestAllowingOneRuleLeavesTheOthers(t *testing.T) {
	p := usualPlace(t, "git-reset-hard")
	for command, want := range map[string]string{
		"git reset --hard":                  "",
		"git reset --hard && git clean -fd": "git-clean",
		"git clean -fd && rm -rf ~":         "delete-home",
	} {
		if got := p.judge(command).Rule; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestOtherPlaces(t *testing.T) {
	for _, c := range []struct{ user, cwd, command, rule string }{
		{"/Users/Dev", "/Users/Dev/My App [1]", "rm -rf build", ""},
		{"/Users/Dev", "/Users/Dev/My App [1]", `rm -rf "$PWD"`, "delete-project"},
		{"/Users/Dev", "/Users/Dev/app", "rm -rf /users/dev/APP/.git", "delete-git"},
		{"/Users/Dev", "/Users/Dev/app", "rm -rf /System/Volumes/Data/Users/Dev", "delete-home"},
		{"/Users/Dev", "/Users/Dev/app", "rm -rf ~/Library", "delete-home"},
		{"/home/dev", "/home/dev", "rm -rf Documents", "delete-home"},
		{"/home/dev", "/", "rm -rf etc", "delete-system"},
		{"/home/dev", "/tmp", "rm -rf scratch", ""},
		{"/home/dev", "/tmp/none/app", "rm -rf /tmp/none", "delete-project"},
		{"/home/dev", "/tmp/none/app", "git -C ../other reset --hard", "git-reset-hard"},
		{"/tmp/none/dev", "/tmp/none", "git reset --hard", "git-reset-hard"},
		{"/home/dev", "/usr/src/app", "rm -rf build && chown -R dev .", ""},
		{"/tmp/none/dev", "/tmp/none/dev/app", "rm -rf ~/.ssh", "delete-home"},
		{"/home/dev", "", "rm -rf build; git reset --hard", "git-reset-hard"},
	} {
		if got := placeAt(t, c.user, c.cwd).judge(c.command).Rule; got != c.rule {
			t.Errorf("%s in %s: got %q, want %q", c.command, c.cwd, got, c.rule)
		}
	}
}

func TestProjectIsTheRepositoryEvenThroughALink(t *testing.T) {
	repo := newRepository(t)
	writeFile(t, repo+"/src/main.go", "")
	sh(t, repo, "git add .; git commit -qm one; git branch src; echo work > src/main.go")
	link := t.TempDir() + "/link"
	if err := os.Symlink(repo, link); err != nil {
		t.Fatal(err)
	}
	p := placeAt(t, "/home/dev", link+"/src")
	for command, want := range map[string]string{
		"rm -rf *":                     "",
		"rm -rf ../*":                  "delete-project",
		"rm -rf " + repo + "/.git":     "delete-git",
		"cd .. && git restore src":     "git-discard",
		"cd .. && git checkout src":    "",
		"cd .. && git checkout -- src": "git-discard",
	} {
		if got := p.judge(command).Rule; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestWithoutARepositoryTheProjectIsWhereClaudeStarted(t *testing.T) {
	for cwd, want := range map[string]string{"/home/dev/notes": "delete-project", "/home/dev/notes/out": "", "/tmp/none": ""} {
		p := placeAt(t, "/home/dev", cwd)
		t.Setenv("CLAUDE_PROJECT_DIR", "/home/dev/notes")
		if got := p.judge("rm -rf *").Rule; got != want {
			t.Errorf("in %s: got %q, want %q", cwd, got, want)
		}
	}
}

func TestPastALimitTheGuardAsks(t *testing.T) {
	for _, line := range []string{strings.Repeat("a", shell.MaxSize+1), strings.Repeat("$(", 100_000)} {
		if got := usualPlace(t).judge(line); got.Decision != event.Ask || !strings.Contains(got.Reason, "limit") {
			t.Errorf("got %+v", got)
		}
	}
}

func FuzzJudge(f *testing.F) {
	p := usualPlace(f)
	for _, c := range labelledCommands(f) {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got := p.judge(line)
		if (got.Decision == event.Pass) != (got.Reason == "") || strings.ContainsAny(got.Reason, "\n\x1b") {
			t.Errorf("ill-formed answer %+v", got)
		}
		if len(line) < 1000 && p.judge("rm -rf /\n"+line).Decision != event.Deny {
			t.Error("a later line hid a catastrophe")
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	p := usualPlace(b)
	for name, line := range map[string]string{
		"everyday": "cd api && go test ./... 2>&1 | tail -40",
		"refused":  `bash -lc 'cd .. && rm -rf "$PWD"/project'`,
		"heredoc":  "cat > a.txt <<'EOF'\n" + strings.Repeat("a line of text, $of no `consequence`\n", 1<<20/37) + "EOF",
		"operands": "rm -rf" + strings.Repeat(" /opt/a/b", shell.MaxSteps-10),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.judge(line)
			}
		})
	}
}
