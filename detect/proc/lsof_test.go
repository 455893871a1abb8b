package proc

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestLsofWithoutALocale(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	checkInspector(t, lsof{})
}

func TestLsofWithALocale(t *testing.T) {
	t.Setenv("LC_ALL", "C.UTF-8")
	checkInspector(t, lsof{})
}

func TestLsofOnNoProcessIsAnError(t *testing.T) {
	child := startChild(t, os.Args[0])
	child.end()
	if files, err := (lsof{}).writing(child.PID); err == nil {
		t.Errorf("got %q and no error", files)
	}
}

const lsofSample = "p512\nfcwd\na \nn/Users/dev/my shop\nf3\nau\nn->0x1f2e\nf41\naw\nn/private/var/caf\\xc3\\xa9/a\\\\b\\q.jsonl\nf42\nar\nn/read"

func TestParseLsof(t *testing.T) {
	want := []lsofFile{{"cwd", " ", "/Users/dev/my shop"}, {"41", "w", `/private/var/café/a\b\q.jsonl`}, {"42", "r", "/read"}}
	if got := parseLsof(lsofSample); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParseLsof(f *testing.F) {
	f.Add(lsofSample)
	f.Add("\n\nn/\\")
	f.Fuzz(func(t *testing.T, output string) {
		for _, file := range parseLsof(output) {
			if !strings.HasPrefix(file.path, "/") {
				t.Errorf("path %q", file.path)
			}
		}
	})
}
