package guard

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/internal/shell"
)

func sceneAt(t testing.TB, user, cwd string, allowed ...string) Scene {
	t.Helper()
	t.Setenv("HOME", user)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "TMPDIR"} {
		t.Setenv(name, "")
	}
	return NewScene(cwd, home.Dir(user+"/.telltale"), home.Settings{GuardAllow: allowed}, agents.List{claude.Agent(), codex.Agent()}.ForHooks())
}

func usualScene(t testing.TB, allowed ...string) Scene {
	t.Helper()
	return sceneAt(t, "/home/dev", "/home/dev/project", allowed...)
}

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

func TestDecisions(t *testing.T) {
	scene := usualScene(t)
	decisions := map[string]event.Decision{"allow": event.Pass, "ask": event.Ask, "deny": event.Deny}
	for line := range strings.Lines(readFile(t, "testdata/cases.jsonl")) {
		var c struct{ Command, Want string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if got := scene.Judge(c.Command); got.Decision != decisions[c.Want] {
			t.Errorf("%s\nwant %s, got %+v", c.Command, c.Want, got)
		}
	}
}

func TestRulesBrokenByCommands(t *testing.T) {
	scene := usualScene(t)
	for _, c := range labelledCommands(t) {
		if got := scene.Judge(c.command); got.Rule != c.rule {
			t.Errorf("%s\nwant %q, got %q", c.command, c.rule, got.Reason)
		}
	}
}

func TestWrappingAndQuoting(t *testing.T) {
	scene := usualScene(t)
	for _, c := range labelledCommands(t) {
		quoted := shell.Join([]string{c.command})
		if got := scene.Judge("sudo env LANG=C bash -lc " + quoted); got.Rule != c.rule {
			t.Errorf("in a shell: %s\nwant %q, got %q", c.command, c.rule, got.Rule)
		}
		if got := scene.Judge("git commit -m " + quoted); got != (event.Answer{}) {
			t.Errorf("as a message: %s\ngot %q", c.command, got.Rule)
		}
	}
}

func TestEveryRuleIsTestedDocumentedAndOffersWhatIsAllowed(t *testing.T) {
	scene := usualScene(t)
	commands, manual := readFile(t, "testdata/commands.txt"), readFile(t, "../../docs/guard.md")
	quoted := regexp.MustCompile("`([^`]+)`")
	for _, rule := range Rules() {
		if !strings.Contains(commands, "["+rule.ID+"]") || !strings.Contains(manual, "| `"+rule.ID+"` |") {
			t.Errorf("%s needs cases in commands.txt and a row in guard.md", rule.ID)
		}
		for _, safer := range quoted.FindAllStringSubmatch(rule.instead, -1) {
			if got := scene.Judge(safer[1]); got.Decision != event.Pass {
				t.Errorf("%s suggests %s, which breaks %s", rule.ID, safer[1], got.Rule)
			}
		}
	}
}

func TestAllowingOneRuleLeavesTheOthers(t *testing.T) {
	scene := usualScene(t, "git-reset-hard")
	for command, want := range map[string]string{
		"git reset --hard":                  "",
		"git reset --hard && git clean -fd": "git-clean",
		"git clean -fd && rm -rf ~":         "delete-home",
	} {
		if got := scene.Judge(command).Rule; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestOtherScenes(t *testing.T) {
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
		if got := sceneAt(t, c.user, c.cwd).Judge(c.command).Rule; got != c.rule {
			t.Errorf("%s in %s: got %q, want %q", c.command, c.cwd, got, c.rule)
		}
	}
}

func TestProjectIsTheRepositoryEvenThroughALink(t *testing.T) {
	repo := newRepository(t)
	writeFile(t, repo+"/src/main.go", "")
	link := t.TempDir() + "/link"
	if err := os.Symlink(repo, link); err != nil {
		t.Fatal(err)
	}
	scene := sceneAt(t, "/home/dev", link+"/src")
	for command, want := range map[string]string{
		"rm -rf *":                     "",
		"rm -rf ../*":                  "delete-project",
		"rm -rf " + repo + "/.git":     "delete-git",
		"cd .. && git restore src":     "git-discard",
		"cd .. && git checkout src":    "",
		"cd .. && git checkout -- src": "git-discard",
	} {
		if got := scene.Judge(command).Rule; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestWithoutARepositoryTheProjectIsWhereClaudeStarted(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	t.Setenv("CLAUDE_PROJECT_DIR", "/home/dev/notes")
	for cwd, want := range map[string]string{"/home/dev/notes": "delete-project", "/home/dev/notes/out": "", "/tmp/none": ""} {
		if got := NewScene(cwd, "/home/dev/.telltale", home.Settings{}, agents.List{claude.Agent()}.ForHooks()).Judge("rm -rf *").Rule; got != want {
			t.Errorf("in %s: got %q, want %q", cwd, got, want)
		}
	}
}

func TestPastALimitTheGuardAsks(t *testing.T) {
	for _, line := range []string{strings.Repeat("a", shell.MaxSize+1), strings.Repeat("$(", 100_000)} {
		if got := usualScene(t).Judge(line); got.Decision != event.Ask || !strings.Contains(got.Reason, "limit") {
			t.Errorf("got %+v", got)
		}
	}
}

func FuzzJudge(f *testing.F) {
	scene := usualScene(f)
	for _, c := range labelledCommands(f) {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got := scene.Judge(line)
		if (got.Decision == event.Pass) != (got.Reason == "") || strings.ContainsAny(got.Reason, "\n\x1b") {
			t.Errorf("ill-formed answer %+v", got)
		}
		if len(line) < 1000 && scene.Judge("rm -rf /\n"+line).Decision != event.Deny {
			t.Error("a later line hid a catastrophe")
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	scene := usualScene(b)
	for name, line := range map[string]string{
		"everyday": "cd api && go test ./... 2>&1 | tail -40",
		"refused":  `bash -lc 'cd .. && rm -rf "$PWD"/project'`,
		"heredoc":  "cat > a.txt <<'EOF'\n" + strings.Repeat("a line of text, $of no `consequence`\n", 1<<20/37) + "EOF",
		"operands": "rm -rf" + strings.Repeat(" /opt/a/b", shell.MaxSteps-10),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scene.Judge(line)
			}
		})
	}
}
