package codex

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheUsersOwnUnlistedHomeIsReported(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", filepath.Join(root, "dev"))
	t.Setenv("TMPDIR", filepath.Join(root, "tmp"))
	for _, c := range []struct {
		name, stray, watched string
		reported             bool
	}{
		{"a second home", "dev/work-codex", "dev/.codex", true},
		{"on another disk", "data/codex", "dev/.codex", true},
		{"another HOME's", "other/.codex", "dev/.codex", false},
		{"a script's", "tmp/run", "dev/.codex", false},
		{"pointed elsewhere", "dev/work-codex", "data/codex", false},
	} {
		stray := filepath.Join(root, c.stray)
		rollout := filepath.Join(stray, "sessions", "rollout.jsonl")
		if err := os.MkdirAll(filepath.Dir(rollout), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(rollout, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		got := strayHomeOf(rollout, []string{filepath.Join(root, c.watched)})
		if (got == stray) != c.reported {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
