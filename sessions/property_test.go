package sessions

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// leak stands wherever a fact holds text that must never be shown or stored.
const leak = "LEAK"

func anyDetail(t *rapid.T) Detail {
	template := rapid.SampledFrom([]string{
		`{"command": "git push", "prompt": "%[1]s", "content": "%[1]s"}`,
		`{"command": "cat > notes <<EOF\n%[1]s\nEOF"}`,
		`{"command": "*** Begin Patch\n*** Add File: a.go\n+%[1]s\n*** End Patch"}`,
		`{"command": "mysql --password=%[1]s"}`,
		`{"command": ["%[1]s"], "description": {"text": "%[1]s"}}`,
		`{"file_path": "a.go", "new_string": "%[1]s"}`,
		`{"url": "https://me:%[1]s@example.com/a?q=%[1]s#%[1]s"}`,
	}).Draw(t, "input")
	return Filter(fmt.Appendf(nil, template, leak))
}

func anyCall(t *rapid.T, now time.Time) Call {
	kind := CallKind(rapid.IntRange(0, int(PlanCall)).Draw(t, "call"))
	return Call{ID: leak + rapid.SampledFrom([]string{"1", "2"}).Draw(t, "id"), Kind: kind, Detail: anyDetail(t), Began: now}
}

func anyLog(t *rapid.T, now time.Time) Log {
	turn := Turn{ID: leak, Began: now.Add(-time.Duration(rapid.IntRange(0, 3).Draw(t, "age")) * time.Minute)}
	turn.Fault = Fault(rapid.IntRange(0, int(OutputLimited)).Draw(t, "fault"))
	if turn.Ending = Ending(rapid.IntRange(0, int(Errored)).Draw(t, "ending")); turn.Ending != NotEnded {
		turn.Ended = now
	}
	return Log{
		Turn: turn, Calls: []Call{anyCall(t, now)}, Moved: now,
		Question: rapid.Bool().Draw(t, "question"), Subagents: rapid.IntRange(0, 1).Draw(t, "subagents"),
	}
}

func anyFact(t *rapid.T, now time.Time) Fact {
	ids := rapid.SampledFrom([]ID{"claude:1", "claude:2", "codex:1", "codex:2"})
	id, flip := ids.Draw(t, "session"), func() bool { return rapid.Bool().Draw(t, "flip") }
	switch rapid.IntRange(0, 9).Draw(t, "fact") {
	case 0, 1:
		surface := rapid.SampledFrom(Surfaces()).Draw(t, "surface")
		place := Place{ID: id, Surface: surface, Folder: "/home/dev/shop", Transcript: leak, Headless: flip()}
		return Found{Place: place, Replaces: rapid.OneOf(rapid.Just(ID("")), ids).Draw(t, "replaces")}
	case 2:
		return Left{id}
	case 3:
		status := rapid.SampledFrom([]string{fileBusy, fileIdle, fileWaiting, fileShell, leak}).Draw(t, "status")
		return Registered{ID: id, Status: status, WaitingFor: leak, At: now}
	case 4, 5:
		return Logged{id, anyLog(t, now)}
	case 6:
		return rapid.SampledFrom([]Fact{Flagged{id, flip(), flip(), flip()}, editorOn("/home/dev"), Editors{}}).Draw(t, "other")
	default:
		return Signal{
			ID: id, Kind: SignalKind(rapid.IntRange(0, int(SubagentStopped)).Draw(t, "kind")), Verified: flip(),
			Turn: leak, Subagent: rapid.SampledFrom([]string{"", leak}).Draw(t, "subagent"),
			Folder: "/home/dev/shop", Transcript: leak, Call: anyCall(t, now),
		}
	}
}

func TestNoFactsBreakThePromises(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
		board := NewBoard(Memory{}, now)
		for range 150 {
			now = now.Add(rapid.SampledFrom([]time.Duration{0, time.Millisecond, settling, logLag, time.Minute}).Draw(t, "pause"))
			before, _ := json.Marshal(board.Snapshot(Display{ShowHeadless: true}))
			if due := board.Apply(now, anyFact(t, now)); !due.IsZero() && !due.After(now) {
				t.Fatalf("the board would wake at once, for ever")
			}
			changed := board.Changed()
			snapshot := board.Snapshot(Display{ShowHeadless: true})
			if after, _ := json.Marshal(snapshot); !changed && string(after) != string(before) {
				t.Fatalf("an unannounced change: %s", after)
			}
			checkColours(t, snapshot)
			checkAbsent(t, leak, snapshot, board.Memory(now))
			checkAbsent(t, "shop", board.Snapshot(Display{Private: true, ShowHeadless: true}), board.Memory(now))
		}
	})
}

func checkColours(t *rapid.T, snapshot Snapshot) {
	for _, s := range snapshot.Sessions {
		if s.Proof == "" || !slices.Contains(States(), s.State) {
			t.Fatalf("a colour without proof: %+v", s)
		}
		row := snapshot.Rows[slices.Index(Surfaces(), s.Surface)]
		if s.Agent == Codex && (s.State == Failed || row.State == Failed || s.Line().Tone == Bad) {
			t.Fatalf("Codex is red: %+v in %+v", s, row)
		}
	}
}

func checkAbsent(t *rapid.T, text string, documents ...any) {
	encoded, err := json.Marshal(documents)
	if err != nil || strings.Contains(string(encoded), text) {
		t.Fatalf("%s got out: %s %v", text, encoded, err)
	}
}
