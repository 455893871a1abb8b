package install_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := home.WriteFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func newInstaller(t *testing.T) install.Installer {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("PATH", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("CODEX_HOME", "")
	i := install.Installer{Agents: agents.List{claude.Agent(), codex.Agent()}.ForInstall(), Home: home.Dir(filepath.Join(user, ".telltale")), Program: filepath.Join(user, "app", "telltale")}
	write(t, i.Program, "first build")
	return i
}

func userTarget(i install.Installer, id sessions.Agent) install.Target {
	agent, _ := i.Agent(id)
	return i.UserTargets(agent)[0]
}

func installed(t *testing.T, i install.Installer, agent sessions.Agent) install.Target {
	target := userTarget(i, agent)
	if err := must(i.PlanInstall(t.Context(), target))(t).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	return target
}

func TestEditAfterThePreviewIsKept(t *testing.T) {
	i := newInstaller(t)
	target := userTarget(i, claude.ID)
	change := must(i.PlanInstall(t.Context(), target))(t)
	write(t, target.File, `{"model": "opus"}`)
	if err := change.Apply(t.Context()); err == nil || string(must(os.ReadFile(target.File))(t)) != `{"model": "opus"}` {
		t.Errorf("the edit was overwritten (%v)", err)
	}
}

func TestRefreshProgram(t *testing.T) {
	i := newInstaller(t)
	refreshed := func(build string, age time.Duration) string {
		write(t, i.Program, build)
		if err := os.Chtimes(i.Program, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		if err := i.RefreshProgram(); err != nil {
			t.Fatal(err)
		}
		copied, _ := os.ReadFile(i.Home.Program())
		return string(copied)
	}
	if got := refreshed("first build", 2*time.Hour); got != "" {
		t.Error("a copy was made unasked")
	}
	target := installed(t, i, claude.ID)
	write(t, target.File, "{}")
	if got := refreshed("older build", 3*time.Hour); got != "first build" {
		t.Errorf("an older panel left %q", got)
	}
	if got := refreshed("newer build", time.Hour); got != "newer build" {
		t.Errorf("a newer panel left %q", got)
	}
	if string(must(os.ReadFile(target.File))(t)) != "{}" {
		t.Error("hooks that the user removed came back")
	}
}

func TestAnyHomeSurvivesQuoting(t *testing.T) {
	agent := codex.Agent().ForInstall()
	for _, dir := range []home.Dir{"/plain", `/it's "my" $HOME`, "/a`b`\\c;&", "/zażółć\t\x7f\n<>"} {
		hook := install.Installer{Home: dir}.Command(agent.ID)
		words := must(exec.Command("sh", "-c", "printf '%s|' "+hook.Line()).Output())(t)
		entries := must(agent.Format.Entries(must(agent.Format.Add(nil, hook))(t).File, hook))(t)
		if string(words) != dir.Program()+"|hook|--agent|codex|" || len(entries) == 0 {
			t.Errorf("sh read %q as %q, or it is not recognised", hook.Line(), words)
		}
		var config struct{ Notify []string }
		if err := toml.Unmarshal([]byte(agent.NotifyLine(hook)), &config); err != nil || config.Notify[0] != dir.Program() {
			t.Errorf("%s reads as %q (%v)", agent.NotifyLine(hook), config.Notify, err)
		}
	}
}

type handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

type group struct {
	Hooks []handler `json:"hooks"`
}

func TestOurs(t *testing.T) {
	tests := []struct {
		handler handler
		want    bool
	}{
		{handler{Command: `"/my apps/telltale" hook --agent claude`}, true},
		{handler{Command: `/my\ apps/telltale hook --agent claude 2>/dev/null || true`}, true},
		{handler{Command: "/my apps/telltale", Args: []string{"hook", "--agent", "claude"}}, true},
		{handler{Command: "/bin/telltale", Args: []string{"hook", "--agent", "claude", "-v"}}, false},
		{handler{Command: "/bin/log;/bin/telltale hook --agent claude"}, false},
		{handler{Command: "/bin/telltale hook --agent claude | tee log"}, false},
		{handler{Command: "/bin/telltale hook --agent codex"}, false},
		{handler{Command: `"/$USER/telltale" hook --agent claude`}, false},
	}
	for _, test := range tests {
		file := `{"hooks": {"Stop": [` + string(install.Compact(group{[]handler{test.handler}})) + `]}}`
		entries := must(install.SharedFile{}.Entries([]byte(file), install.Command{Agent: claude.ID}))(t)
		if got := len(entries) == 1; got != test.want {
			t.Errorf("%+v: got %v", test.handler, got)
		}
	}
}

func bothAgents() []install.Agent { return agents.List{claude.Agent(), codex.Agent()}.ForInstall() }

// edited installs into text, checks the result, and returns it with and without the hooks.
func edited(t interface{ Fatalf(string, ...any) }, text []byte, agent install.Agent) (with, without []byte) {
	hook := install.Command{Program: "/home/bin/telltale", Agent: agent.ID}
	step := func(text []byte, change func([]byte, install.Command) (install.Edit, error)) []byte {
		edit, err := change(text, hook)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		return edit.File
	}
	with = step(text, agent.Format.Add)
	events := len(agent.Format.(install.SharedFile).Events)
	if again := step(with, agent.Format.Add); !bytes.Equal(again, with) || bytes.Count(with, []byte("hook --agent")) < events {
		t.Fatalf("installing twice gave\n%s\nthen\n%s", with, again)
	}
	without = step(with, agent.Format.Remove)
	if left, err := agent.Format.Entries(without, hook); len(left) > 0 || err != nil {
		t.Fatalf("entries remain in\n%s (%v)", without, err)
	}
	return with, without
}

func TestRemoveUndoesInstallInAnyLayout(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	names := rapid.SampledFrom([]string{"Stop", "PreToolUse", "Interrupt", "PreCompact"})
	groups := rapid.SliceOfN(rapid.Just(group{[]handler{{Type: "command", Command: "say <done>"}}}), 1, 3)
	space := rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", "\n    "})
	rapid.Check(t, func(t *rapid.T) {
		file := struct {
			Hooks map[string][]group `json:"hooks,omitempty"`
			Text  string             `json:"description"`
		}{Hooks: rapid.MapOf(names, groups).Draw(t, "hooks")}
		var text []byte
		for _, b := range install.Compact(file) {
			if strings.IndexByte("{}[]:,", b) < 0 {
				text = append(text, b)
			} else {
				text = slices.Concat(text, []byte(space.Draw(t, "before")), []byte{b}, []byte(space.Draw(t, "after")))
			}
		}
		if _, without := edited(t, text, rapid.SampledFrom(bothAgents()).Draw(t, "agent")); !bytes.Equal(without, text) {
			t.Fatalf("%q came back as %q", text, without)
		}
	})
}

func FuzzEdit(f *testing.F) {
	for _, seed := range []string{
		``, `{}`, `{"hooks": {"Stop": []}, "hooks": {}}`, "{\r\n\t\"env\": {\"A\": [1]}\r\n}", `{"a": /`,
		`{"hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "/x/telltale hook --agent codex"} , {"type": "agent"}]}]}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, agent := range bothAgents() {
			agent.Format.Masked(text)
			if _, err := agent.Format.Add(text, install.Command{Program: "/telltale", Agent: agent.ID}); err != nil {
				continue
			}
			with, without := edited(t, text, agent)
			mark := []byte("\uFEFF")
			if !json.Valid(bytes.TrimPrefix(with, mark)) || !json.Valid(bytes.TrimPrefix(without, mark)) {
				t.Errorf("got %s and %s", with, without)
			}
		}
	})
}

// An agent with a file of our own needs nothing but its Setup.
func TestOwnFile(t *testing.T) {
	i := newInstaller(t)
	i.Agents = []install.Agent{{ID: "toy", Title: "Toy", Homes: home.AgentHomes{Usual: "~/.toy"}, Setup: install.Setup{
		File: "plugins/telltale.js",
		Format: install.OwnFile{Mark: "// Telltale", Events: []event.Name{event.PreToolUse}, Text: func(hook install.Command) string {
			return "// Telltale\n" + hook.Line("--event", "PreToolUse")
		}},
	}}}
	state := func() install.State { return must(i.Status(t.Context(), "toy"))(t).State }
	target := installed(t, i, "toy")
	if state() != install.Working {
		t.Errorf("once installed, it is %q", state())
	}
	write(t, target.File, "// Telltale, of another release")
	if state() != install.Broken {
		t.Errorf("once changed, it is %q", state())
	}
	if err := must(i.PlanRemove(target))(t).Apply(t.Context()); err != nil || state() != install.NotFound {
		t.Errorf("once removed, it is %q (%v)", state(), err)
	}
	write(t, target.File, "// Someone else's")
	if _, err := i.PlanInstall(t.Context(), target); err == nil || !must(i.PlanRemove(target))(t).Empty() {
		t.Error("someone else's file would be changed")
	}
}
