package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestImportRules(t *testing.T) {
	for _, c := range []struct{ from, imported, rule string }{
		{"cmd/telltale", "telltale/hooks", ""},
		{"hooks", "telltale/hooks/guard", ""},
		{"sessions", "telltale/internal/secrets", ""},
		{"ui/panel", "fyne.io/fyne/v2", ""},
		{"ui/native", "C", ""},
		{"cmd/telltale-panel", "telltale/ui/panel", ""},
		{"e2e/lab", "telltale/sessions", ""},
		{"cmd/internal/supported", "telltale/agents/claude", ""},
		{"cmd/telltale", "telltale/agents/claude", "imports an agent"},
		{"agents/codex", "telltale/agents/claude", "imports an agent"},
		{"monitor", "telltale/agents", ""},
		{"monitor", "telltale/agents/agenttest", "tests only"},
		{"hooks", "telltale/agents", "down"},
		{"verdict", "telltale/detect", "down"},
		{"internal/home", "telltale/sessions", "run down"},
		{"ui/term", "telltale/cmd/internal/release", "run down"},
		{"detect", "telltale/hooks/event", "run down"},
		{"sessions", "telltale/scripts/check", "run down"},
		{"hooks/send", "telltale/detect/proc", "each other"},
		{"hooks/guard", "telltale/hooks", "subpackage"},
		{"cmd/telltale", "telltale/ui/panel", "Fyne or cgo"},
		{"ui/panels", "fyne.io/systray", "Fyne or cgo"},
		{"detect/proc", "C", "Fyne or cgo"},
		{"detect", "telltale/e2e/lab", "tests only"},
	} {
		got := brokenRule(c.from, c.imported)
		if !strings.Contains(got, c.rule) || (got == "") != (c.rule == "") {
			t.Errorf("%s importing %s: got %q, want %q", c.from, c.imported, got, c.rule)
		}
	}
}

func TestFindsMistakesInMacCode(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":                          {Data: []byte("module telltale\ngo 1.26\n")},
		"ui/native/native.go":             {Data: []byte("package native\n")},
		"ui/native/window_darwin.go":      {Data: []byte("package native\nimport \"C\"\nfunc level() int { C.raise(); return misspelt }\n")},
		"ui/native/window_darwin_test.go": {Data: []byte("package native\nvar _ string = level()\n")},
		"sessions/state_darwin.go":        {Data: []byte("package sessions\nimport _ \"telltale/ui\"\n")},
		"ui/ui.go":                        {Data: []byte("package ui\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	problems, err := check(dir, references{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"undefined: misspelt", "cannot use level()", "sessions imports telltale/ui"}
	if len(problems) != len(want) {
		t.Fatalf("got %q, want %q", problems, want)
	}
	for i, problem := range problems {
		if !strings.Contains(problem, want[i]) {
			t.Errorf("got %q, want %q", problem, want[i])
		}
	}
}
