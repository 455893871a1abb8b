package install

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

func newInstaller(t *testing.T) Installer {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("CODEX_HOME", "")
	i := Installer{Agents: agents.List{claude.Agent(), codex.Agent()}.ForHooks(), Home: home.Dir(filepath.Join(user, ".telltale")), Program: filepath.Join(user, "app", "telltale")}
	write(t, i.Program, "first build")
	return i
}

func installed(t *testing.T, i Installer, agent sessions.Agent) Target {
	target := i.UserTargets(agent)[0]
	if err := must(i.PlanInstall(t.Context(), target))(t).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	return target
}

func TestEditAfterThePreviewIsKept(t *testing.T) {
	i := newInstaller(t)
	target := i.UserTargets(sessions.Claude)[0]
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
	target := installed(t, i, sessions.Claude)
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
	for _, dir := range []home.Dir{"/plain", `/it's "my" $HOME`, "/a`b`\\c;&", "/zażółć\t\x7f\n<>"} {
		h := newHandler(dir, sessions.Codex, "Stop")
		words := must(exec.Command("sh", "-c", "printf '%s|' "+h.Command).Output())(t)
		if string(words) != dir.Program()+"|hook|--agent|codex|" || !h.ours(sessions.Codex) {
			t.Errorf("sh read %q as %q, or it is not recognised", h.Command, words)
		}
		var config struct{ Notify []string }
		if err := toml.Unmarshal([]byte(NotifyLine(dir)), &config); err != nil || config.Notify[0] != dir.Program() {
			t.Errorf("%s reads as %q (%v)", NotifyLine(dir), config.Notify, err)
		}
	}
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
		if got := test.handler.ours(sessions.Claude); got != test.want {
			t.Errorf("%+v: got %v", test.handler, got)
		}
	}
}

// edited installs into text, checks the result, and returns it with and without the hooks.
func edited(t interface{ Fatalf(string, ...any) }, text []byte, agent sessions.Agent) (with, without []byte) {
	step := func(text []byte, edit func(*document)) []byte {
		d, err := parseDocument(text)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		edit(d)
		return d.root.Pack()
	}
	add := func(d *document) { d.install("/home", agent) }
	with = step(text, add)
	if again := step(with, add); !bytes.Equal(again, with) || bytes.Count(with, []byte("hook --agent")) < len(events(agent)) {
		t.Fatalf("installing twice gave\n%s\nthen\n%s", with, again)
	}
	without = step(with, func(d *document) { d.remove(agent) })
	step(without, func(d *document) {
		if d.holdsOurs(agent) {
			t.Fatalf("entries remain in\n%s", without)
		}
	})
	return with, without
}

func TestRemoveUndoesInstallInAnyLayout(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	names := rapid.SampledFrom([]string{"Stop", "PreToolUse", "Interrupt", "PreCompact"})
	groups := rapid.SliceOfN(rapid.Just(group{[]handler{{Type: "command", Command: "say <done>", Timeout: 1}}}), 1, 3)
	space := rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", "\n    "})
	rapid.Check(t, func(t *rapid.T) {
		file := struct {
			Hooks map[string][]group `json:"hooks,omitempty"`
			Model string             `json:"model"`
		}{Hooks: rapid.MapOf(names, groups).Draw(t, "hooks")}
		var text []byte
		for _, b := range compact(file) {
			if strings.IndexByte("{}[]:,", b) < 0 {
				text = append(text, b)
			} else {
				text = slices.Concat(text, []byte(space.Draw(t, "before")), []byte{b}, []byte(space.Draw(t, "after")))
			}
		}
		if _, without := edited(t, text, rapid.SampledFrom(sessions.Agents()).Draw(t, "agent")); !bytes.Equal(without, text) {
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
		content{text, true}.masked()
		for _, agent := range sessions.Agents() {
			if d, err := parseDocument(text); err == nil && d.validate(agent) == nil {
				if with, without := edited(t, text, agent); !json.Valid(with) || !json.Valid(without) {
					t.Errorf("got %s and %s", with, without)
				}
			}
		}
	})
}
