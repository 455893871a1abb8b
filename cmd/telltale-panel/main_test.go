package main

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

func TestDemoShowsEveryLampAsScripted(t *testing.T) {
	steps, err := demoScript()
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	profiles := demoAgents().Profiles()
	board, launched := sessions.NewBoard(profiles, sessions.Memory{}, now), now.Add(-3*time.Hour)
	opening := map[sessions.Lamp]bool{}
	waited := false
	for _, step := range steps {
		waited = waited || step.Wait > 0
		now = now.Add(step.Wait * time.Second)
		for _, batch := range step.batches(launched, now.Add(-step.Ago*time.Second)) {
			board.Apply(now, batch...)
		}
		now = now.Add(time.Second)
		board.Apply(now)
		display := sessions.Display{Surfaces: sessions.SurfacesOf(profiles)}
		got, _ := sessions.Compose(display, board.Listing()).Session(step.ID)
		if got.State != step.State || got.Verdict != step.Verdict {
			t.Errorf("%s is %q with verdict %q, want %q with %q", step.ID, got.State, got.Verdict, step.State, step.Verdict)
		}
		opening[got.Lamp()] = opening[got.Lamp()] || !waited
	}
	for _, lamp := range sessions.Lamps() {
		if !opening[lamp] && lamp != sessions.OutOfReachLamp { // The demo has one machine.
			t.Errorf("the demo opens with no session whose lamp is %s", lamp)
		}
	}
}

func TestASecondPanelShowsTheFirst(t *testing.T) {
	folder, err := os.MkdirTemp("", "tt") //nolint:usetesting // The test's own folder is too long for a socket on macOS.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	dir := home.Dir(folder)
	if err := home.WriteFile(dir.Path("panel.sock"), []byte("left by a crash")); err != nil {
		t.Fatal(err)
	}

	first, err := lockInstance(dir)
	if err != nil {
		t.Fatal(err)
	}
	revealed := make(chan struct{})
	go first.serve(func() { close(revealed) })
	if _, err := lockInstance(dir); !errors.Is(err, errShown) {
		t.Fatalf("the second panel got %v, want %v", err, errShown)
	}
	<-revealed

	first.release()
	third, err := lockInstance(dir)
	if err != nil {
		t.Fatalf("after the first panel left: %v", err)
	}
	third.release()
}

func TestUsageErrors(t *testing.T) {
	for _, arg := range []string{"--nonsense", "extra"} {
		if code := run([]string{arg}); code != exitUsage {
			t.Errorf("%s: exit code %d, want %d", arg, code, exitUsage)
		}
	}
}

// TestTheReleasedFlagsAndExitCodes opens no window: --version is obeyed before the flags that would.
func TestTheReleasedFlagsAndExitCodes(t *testing.T) {
	for line, want := range map[string]int{
		"--version":             0,
		"--help":                0,
		"--version --demo":      0,
		"--version --self-test": 0,
		"--unknown":             1,
		"--version extra":       1,
	} {
		if got := run(strings.Fields(line)); got != want {
			t.Errorf("%s exits with %d, want %d", line, got, want)
		}
	}
}
