package term

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/monitor/api"
	"telltale/sessions"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func example() sessions.Snapshot {
	return sessions.Snapshot{
		Rows: []sessions.Row{{Surface: claude.Surface, Title: "Claude Code", State: sessions.Asking}, {Surface: codex.CLI, Title: "Codex CLI       "}},
		Sessions: []sessions.Session{
			{Surface: claude.Surface, State: sessions.Asking, Since: noon.Add(-12 * time.Second), Name: "shop", Detail: sessions.Detail{Command: "git push"}},
			{Surface: claude.Surface, State: sessions.Idle, Since: noon.Add(-2 * time.Hour), Name: "設計メモ"},
		},
	}
}

func TestPipeIsAlignedAndPlain(t *testing.T) {
	want := []string{
		"? Claude Code       1 asking · 1 idle",
		"  ? shop      asking  12s  git push",
		"  · 設計メモ  idle     2h",
		"  Codex CLI         no sessions",
	}
	if diff := cmp.Diff(want, screen{}.draw(example(), noon)); diff != "" {
		t.Fatal(diff)
	}
}

func TestTerminalIsColoured(t *testing.T) {
	if line := (screen{80, 24, true}).draw(example(), noon)[1]; !strings.Contains(line, "\x1b[33m  git push\x1b[m") {
		t.Fatalf("drew %q", line)
	}
}

func TestSmallTerminalNeitherWrapsNorScrolls(t *testing.T) {
	for width := 1; width < 40; width++ {
		small := screen{width: width, height: 1 + width%3}
		drawn := small.draw(example(), noon)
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
		working := sessions.Session{Surface: claude.Surface, State: sessions.Working, Since: noon, Name: name, Reason: "Working"}
		board.Sessions = append([]sessions.Session{working}, board.Sessions...)
	}
	want := []string{
		"? Claude Code       1 asking · 3 working · 1 idle",
		"  ● blog  working   0s",
		"  ? shop  asking   12s  git push",
		"  Codex CLI         no sessions",
		"  … and 3 more",
	}
	if diff := cmp.Diff(want, screen{width: 80, height: 5}.draw(board, noon)); diff != "" {
		t.Fatal(diff)
	}
}

func TestTroubleTakesTheLastLine(t *testing.T) {
	lines := screen{width: 80, height: 4}.drawLive(api.View{Board: example(), Troubled: true}, noon)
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
