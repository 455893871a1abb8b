package alert

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"telltale/sessions"
)

func TestTheCommandGetsTheTextAsText(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("HOME", folder)
	const line = `printf '%s|' "$TELLTALE_TITLE" "$TELLTALE_BODY" "$TELLTALE_STATE" "$TELLTALE_WARNING" >got`
	program := filepath.Join(folder, "my alert's sound")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"+line), 0o700); err != nil {
		t.Fatal(err)
	}
	a := alert{
		title: `$(touch made) "; touch made; '`, body: "`touch made` %s",
		state: sessions.Done, warning: sessions.TestsWeakened,
	}
	for _, command := range []string{line, program, "~/my alert's sound"} {
		if err := runCommand(t.Context(), command, a); err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		got, _ := os.ReadFile("got")
		if want := a.title + "|" + a.body + "|done|tests_weakened|"; string(got) != want {
			t.Errorf("%s was given %q, want %q", command, got, want)
		}
		if err := os.Remove("got"); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat("made"); err == nil {
		t.Error("the alert's text was run")
	}
}

func TestAFailingCommandIsReportedOnce(t *testing.T) {
	var reported []string
	runner := newCommandRunner(func(err error) { reported = append(reported, err.Error()) })
	for _, command := range []string{"", "./missing", "./missing", "exit 3", "true", "exit 3"} {
		runner.start(t.Context(), command, alert{})
		runner.wait()
	}
	want := []string{"its program was not found", "it ended with exit status 3", "it ended with exit status 3"}
	if !slices.Equal(reported, want) {
		t.Errorf("reported %q, want %q", reported, want)
	}
}

func TestCommandsThatHangAreBoundedAndEndWithTheApp(t *testing.T) {
	runner := newCommandRunner(func(err error) { t.Errorf("quitting was reported as %v", err) })
	ctx, quit := context.WithCancel(t.Context())
	for range maxCommands + 3 {
		runner.start(ctx, "sleep 3600", alert{})
	}
	if running := len(runner.slots); running != maxCommands {
		t.Errorf("%d commands are running, want %d", running, maxCommands)
	}
	quit()
	runner.wait()
}
