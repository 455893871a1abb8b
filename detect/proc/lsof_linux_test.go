package proc

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestLsofExitStatus(t *testing.T) {
	for script, want := range map[string][]string{
		`printf 'p1\nf3\naw\nn/a b\n'; exit 1`:   {"/a b"},
		`printf 'p1\nf3\naw\nn/cut'; kill -9 $$`: nil,
	} {
		bin := t.TempDir()
		must(t, os.WriteFile(filepath.Join(bin, "lsof"), []byte("#!/bin/sh\n"+script), 0o755))
		t.Setenv("PATH", bin)
		if got, err := (lsof{}).writing(1); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s: got %q, %v", script, got, err)
		}
	}
}
