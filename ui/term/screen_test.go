package term

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func example() sessions.Snapshot {
	return sessions.Snapshot{
		Rows: []sessions.Row{
			{Surface: "one", Title: "Claude Code", Lamp: sessions.Lamp(sessions.Asking), Sessions: 2},
			{Surface: "two", Title: "Codex CLI"},
		},
		Sessions: []sessions.Session{
			{ID: "a:1", Surface: "one", State: sessions.Asking, Since: noon.Add(-12 * time.Second), Name: "shop", Detail: sessions.Detail{Command: "git push"}},
			{ID: "a:2", Surface: "one", State: sessions.Idle, Since: noon.Add(-2 * time.Hour), Name: "設計メモ"},
		},
	}
}

func pageOf(board sessions.Snapshot) page {
	return page{View: api.View{Board: board, Settings: home.Defaults()}, now: noon}
}

func TestPipeIsAlignedAndPlain(t *testing.T) {
	want := []string{
		"? Claude Code  1 asking · 1 idle",
		"  ? shop       asking  12s  git push",
		"  · 設計メモ   idle     2h",
		"  Codex CLI    no sessions",
	}
	if diff := cmp.Diff(want, screen{}.draw(pageOf(example()))); diff != "" {
		t.Fatal(diff)
	}
}

func TestTerminalIsColoured(t *testing.T) {
	if line := (screen{80, 24, true}).draw(pageOf(example()))[1]; !strings.Contains(line, "\x1b[33m  git push\x1b[m") {
		t.Fatalf("drew %q", line)
	}
}

func TestSmallTerminalNeitherWrapsNorScrolls(t *testing.T) {
	for width := 1; width < 40; width++ {
		small := screen{width: width, height: 1 + width%3}
		drawn := small.draw(pageOf(example()))
		for _, line := range drawn {
			if uniseg.StringWidth(line) >= width {
				t.Fatalf("%q overflows %d columns", line, width)
			}
		}
		if len(drawn) != small.height {
			t.Fatalf("drew %q on %d lines", drawn, small.height)
		}
	}
}

func TestShortTerminalKeepsEverySurfaceAndTheMostUrgent(t *testing.T) {
	board := example()
	for _, name := range []string{"api", "docs", "blog"} {
		working := sessions.Session{ID: sessions.ID(name), Surface: "one", State: sessions.Working, Since: noon, Name: name, Reason: "Working"}
		board.Sessions = append([]sessions.Session{working}, board.Sessions...)
	}
	want := []string{
		"? Claude Code  1 asking · 3 working · 1 idle",
		"  ● blog       working   0s",
		"  ? shop       asking   12s  git push",
		"  Codex CLI    no sessions",
		"  … and 3 more",
	}
	if diff := cmp.Diff(want, screen{width: 80, height: 5}.draw(pageOf(board))); diff != "" {
		t.Fatal(diff)
	}
}

func TestTroubleTakesTheLastLine(t *testing.T) {
	lines := screen{width: 80, height: 4}.draw(page{View: api.View{Board: example(), Troubled: true}, now: noon})
	if len(lines) != 4 || !strings.Contains(lines[3], "telltale doctor") {
		t.Fatalf("drew %q", lines)
	}
}

func TestPipeGetsOnlyChanges(t *testing.T) {
	changed := example()
	changed.Sessions[0].Name = "till"
	views := make(chan api.View, 3)
	views <- api.View{Board: example()}
	views <- api.View{Board: example()}
	views <- api.View{Board: changed}
	close(views)
	var out strings.Builder
	if err := list(&out, views); err != nil || strings.Count(out.String(), "Claude Code") != 2 {
		t.Fatal(out.String(), err)
	}
}

func TestWarningsLimitsAndMarksAreShown(t *testing.T) {
	board := example()
	lied := &board.Sessions[1]
	lied.Name, lied.State, lied.Muted, lied.Home = "api", sessions.Done, true, "work"
	lied.Warning, lied.Finding = sessions.ClaimContradicted, sessions.ClaimContradicted
	board.Hidden = []sessions.Session{{}}
	board.Limits = []sessions.AgentLimit{{Title: "Codex, 5 hours", Limit: sessions.Limit{UsedPercent: 83, ResetsAt: noon}}}
	p := pageOf(board)
	p.Settings.ShowEmptyRows, p.selected = false, lied.ID
	want := []string{
		"? Claude Code   1 asking · 1 to check",
		"  ? shop        asking    12s  git push",
		"> ▲ api [work]  to check   2h  muted  Says tests pass, but they failed",
		"Codex, 5 hours: 83% used, resets " + sessions.Clock(noon, noon),
		"1 hidden; 'telltale session unhide --all' brings them back",
	}
	if diff := cmp.Diff(want, screen{}.draw(p)); diff != "" {
		t.Fatal(diff)
	}
}

func TestShort(t *testing.T) {
	var board sessions.Snapshot
	if got := Short(board); got != "" {
		t.Errorf("with no sessions: %q", got)
	}
	for _, state := range []sessions.State{sessions.Working, sessions.Done, sessions.Asking, sessions.Done, sessions.Stopped} {
		board.Sessions = append(board.Sessions, sessions.Session{State: state})
	}
	board.Sessions = append(board.Sessions, sessions.Session{State: sessions.Done, Warning: sessions.TestsFailing})
	if got, want := Short(board), "?1 !2 ✓2 ●1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnknownEscapeSequenceIsNotReadAsKeys(t *testing.T) {
	got := parseKeys("\x1b[B\x1b[1;5m\x1bOAx\rs")
	if diff := cmp.Diff([]key{keyDown, keyUp, keyGo, keySeen}, got); diff != "" {
		t.Error(diff)
	}
}
