package main

import (
	"errors"
	"os"
	"testing"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

func TestDemoShowsEveryStateAsScripted(t *testing.T) {
	scenes, err := demoScript()
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	profiles := demoAgents().Profiles()
	board, launched := sessions.NewBoard(profiles, sessions.Memory{}, now), now.Add(-3*time.Hour)
	opening := map[sessions.State]bool{}
	waited := false
	for _, scene := range scenes {
		waited = waited || scene.Wait > 0
		now = now.Add(scene.Wait * time.Second)
		for _, batch := range scene.batches(launched, now.Add(-scene.Ago*time.Second)) {
			board.Apply(now, batch...)
		}
		now = now.Add(time.Second)
		board.Apply(now)
		got, _ := sessions.Compose(sessions.Display{Surfaces: sessions.SurfacesOf(profiles)}, board.Listing()).Session(scene.ID)
		if got.State != scene.State || got.Verdict != scene.Verdict {
			t.Errorf("%s is %q with verdict %q, want %q with %q", scene.ID, got.State, got.Verdict, scene.State, scene.Verdict)
		}
		opening[got.State] = opening[got.State] || !waited
	}
	for _, state := range sessions.States() {
		if !opening[state] {
			t.Errorf("the demo opens with no session that is %s", state)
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

	first, err := takeSeat(dir)
	if err != nil {
		t.Fatal(err)
	}
	revealed := make(chan struct{})
	go first.answer(func() { close(revealed) })
	if _, err := takeSeat(dir); !errors.Is(err, errShown) {
		t.Fatalf("the second panel got %v, want %v", err, errShown)
	}
	<-revealed

	first.leave()
	third, err := takeSeat(dir)
	if err != nil {
		t.Fatalf("after the first panel left: %v", err)
	}
	third.leave()
}

func TestUsageErrors(t *testing.T) {
	for _, arg := range []string{"--nonsense", "extra"} {
		if code := run([]string{arg}); code != exitUsage {
			t.Errorf("%s: exit code %d, want %d", arg, code, exitUsage)
		}
	}
}
