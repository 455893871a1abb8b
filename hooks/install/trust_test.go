package install

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"telltale/sessions"
)

func TestTrust(t *testing.T) {
	i := newInstaller(t)
	target := installed(t, i, sessions.Codex)
	var approved strings.Builder
	for e := range must(must(read(target.File))(t).parse())(t).entries() {
		fmt.Fprintf(&approved, "[hooks.state.\"%s:%s:0:0\"]\ntrusted_hash = %q\n", target.File, snakeCase(e.event), e.hash())
	}
	tests := []struct {
		about, config string
		state         State
		last          Trust
	}{
		{"no approvals", "", AwaitingApproval, Untrusted},
		{"approved", approved.String(), Working, Trusted},
		{"saved on Windows", "\uFEFF" + strings.ReplaceAll(approved.String(), "\n", "\r\n"), Working, Trusted},
		{"one switched off", approved.String() + "enabled = false\n", AwaitingApproval, Disabled},
		{"another text was approved", strings.ReplaceAll(approved.String(), "sha256:", "sha256:0"), AwaitingApproval, Modified},
		{"another position was approved", strings.ReplaceAll(approved.String(), ":0:0", ":1:0"), AwaitingApproval, Untrusted},
		{"unreadable", approved.String() + "[", Broken, UnknownTrust},
	}
	for _, test := range tests {
		write(t, target.configPath(), test.config)
		status := must(i.Status(t.Context(), sessions.Codex))(t)
		hooks := status.Files[0].Hooks
		if status.State != test.state || hooks[len(hooks)-1].Trust != test.last {
			t.Errorf("%s: got %q and %v", test.about, status.State, hooks)
		}
	}
	if err := os.Remove(target.File); err != nil {
		t.Fatal(err)
	}
	if status := must(i.Status(t.Context(), sessions.Codex))(t); status.State != NotInstalled {
		t.Errorf("with the file gone, got %q", status.State)
	}
}

// The hash is the one that Codex 0.169.0 lists for this entry. If it changes, every user loses their approval.
func TestEntriesAreFrozen(t *testing.T) {
	d := must(parseDocument(nil))(t)
	d.install("/home/dev/.telltale", sessions.Codex)
	first := slices.Collect(d.entries())[0]
	if got := first.hash(); got != "sha256:299468a4fe79b56746004e6b05aec106b28c3b711f3c60cf48ec457e2dd0fe6e" {
		t.Errorf("%s has the hash %s", first.event, got)
	}
}

func FuzzCodexConfig(f *testing.F) {
	f.Add([]byte("features.hooks = false\n[hooks.state.\"/a:stop:0:0\"]\ntrusted_hash = \"x\"\n[[hooks.Stop]]\n"))
	f.Add([]byte("hooks = 1\n["))
	f.Fuzz(func(t *testing.T, text []byte) {
		config, _ := parseCodexConfig(text)
		if e := (entry{position: position{event: "Stop"}}); config.trust(Target{File: "/a"}, e) == Trusted {
			t.Errorf("%q trusts a hook that it does not name", text)
		}
	})
}

func FuzzVersion(f *testing.F) {
	f.Add("2.1.328 (Claude Code)")
	f.Add("codex-cli v0.169.0-alpha.1")
	f.Fuzz(func(t *testing.T, output string) {
		if found := versionIn(output); versionIn(found) != found {
			t.Errorf("%q reads as %q", found, versionIn(found))
		}
	})
}
