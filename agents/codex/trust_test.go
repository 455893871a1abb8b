package codex

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"telltale/hooks/install"
	"telltale/internal/home"
)

func entriesFor(t *testing.T, dir home.Dir) (file []byte, entries []install.Entry) {
	hook := install.Command{Program: dir.Program(), Agent: ID}
	edit, err := setup().Format.Add(nil, hook)
	if err == nil {
		entries, err = setup().Format.Entries(edit.File, hook)
	}
	if err != nil {
		t.Fatal(err)
	}
	return edit.File, entries
}

func TestTrust(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("CODEX_HOME", "")
	t.Setenv("PATH", user)
	save := func(name, text string) {
		path := filepath.Join(user, name)
		if err := cmp.Or(home.WriteFile(path, []byte(text)), os.Chmod(path, 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	installer := install.Installer{Home: home.Dir(user + "/.telltale"), Agents: []install.Agent{Agent().ForInstall()}}
	file, entries := entriesFor(t, installer.Home)
	save(".codex/hooks.json", string(file))
	save(".telltale/bin/telltale", "")
	var all, older string
	for _, entry := range entries {
		approval := fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", trustKey(user+"/.codex/hooks.json", entry), trustHash(entry))
		all += approval
		if entry.Event != "SessionEnd" && entry.Event != "Interrupt" {
			older += approval
		}
	}
	const working, waiting = install.Working, install.AwaitingApproval
	for _, test := range []struct {
		about, config, profile, version string
		state                           install.State
		last                            install.Trust
		profiles                        []string
	}{
		{about: "no approvals", state: waiting, last: install.Untrusted},
		{about: "approved", config: all, state: working, last: install.Trusted},
		{about: "saved on Windows", config: "\uFEFF" + strings.ReplaceAll(all, "\n", "\r\n"), state: working, last: install.Trusted},
		{about: "one switched off", config: all + "enabled = false\n", state: waiting, last: install.Disabled},
		{about: "another text", config: strings.ReplaceAll(all, "sha256:", "sha256:0"), state: waiting, last: install.Modified},
		{about: "another position", config: strings.ReplaceAll(all, ":0:0", ":1:0"), state: waiting, last: install.Untrusted},
		{about: "unreadable", config: all + "[", state: install.Broken, last: install.UnknownTrust},
		{about: "in a profile", profile: all, state: working, last: install.Trusted, profiles: []string{"work"}},
		{about: "in a profile too", config: all, profile: all, state: working, last: install.Trusted},
		{about: "in a damaged profile", profile: all + "[", state: install.Broken, last: install.UnknownTrust},
		{about: "a damaged profile", config: all, profile: "[", state: working, last: install.Trusted},
		{about: "all that an old version has", config: older, version: "0.142.3", state: working, last: install.Untrusted},
		{about: "not all that a later one has", config: older, version: "0.145.0", state: waiting, last: install.Untrusted},
	} {
		save(".codex/config.toml", test.config)
		save(".codex/work.config.toml", test.profile)
		save("codex", "#!/bin/sh\necho codex-cli "+test.version)
		status, err := installer.Status(t.Context(), ID)
		hooks := status.Files[0].Hooks
		last := hooks[len(hooks)-1]
		if err != nil || status.State != test.state || last.Trust != test.last || !slices.Equal(last.Profiles, test.profiles) {
			t.Errorf("%s: got %q and %v (%v)", test.about, status.State, hooks, err)
		}
	}
	if err := os.Remove(user + "/.codex/hooks.json"); err != nil {
		t.Fatal(err)
	}
	if status, _ := installer.Status(t.Context(), ID); status.State != install.NotInstalled {
		t.Errorf("with the file gone, got %q", status.State)
	}
}

// The hash is the one that Codex 0.169.0 lists for this entry. If it changes, every user loses their approval.
func TestEntriesAreFrozen(t *testing.T) {
	_, entries := entriesFor(t, "/home/dev/.telltale")
	if got := trustHash(entries[0]); got != "sha256:299468a4fe79b56746004e6b05aec106b28c3b711f3c60cf48ec457e2dd0fe6e" {
		t.Errorf("%s has the hash %s", entries[0].Event, got)
	}
}

func FuzzHookConfig(f *testing.F) {
	f.Add([]byte("features.hooks = false\n[hooks.state.\"/a:stop:0:0\"]\ntrusted_hash = \"x\"\n[[hooks.Stop]]\n"))
	f.Add([]byte("hooks = 1\n["))
	f.Fuzz(func(t *testing.T, text []byte) {
		config, _ := parseHookConfig(text)
		if config.trust("/a", install.Entry{Position: install.Position{Event: "Stop"}}) == install.Trusted {
			t.Errorf("%q trusts a hook that it does not name", text)
		}
	})
}
