package agents_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"

	"pgregory.net/rapid"
)

// leak stands wherever a fact holds text that must never be shown or stored.
const leak = "LEAK"

func anyDetail(t *rapid.T) sessions.Detail {
	template := rapid.SampledFrom([]string{
		`{"command": "git push", "prompt": "%[1]s", "content": "%[1]s"}`,
		`{"command": "cat > notes <<EOF\n%[1]s\nEOF"}`,
		`{"command": "*** Begin Patch\n*** Add File: a.go\n+%[1]s\n*** End Patch"}`,
		`{"command": "mysql --password=%[1]s"}`,
		`{"command": ["%[1]s"], "description": {"text": "%[1]s"}}`,
		`{"file_path": "a.go", "new_string": "%[1]s"}`,
		`{"url": "https://me:%[1]s@example.com/a?q=%[1]s#%[1]s"}`,
	}).Draw(t, "input")
	return sessions.Filter(fmt.Appendf(nil, template, leak))
}

func anyCall(t *rapid.T, now time.Time) sessions.Call {
	kind := sessions.CallKind(rapid.IntRange(0, int(sessions.PlanCall)).Draw(t, "call"))
	return sessions.Call{ID: leak + rapid.SampledFrom([]string{"1", "2"}).Draw(t, "id"), Kind: kind, Detail: anyDetail(t), Began: now}
}

func anyLog(t *rapid.T, now time.Time) sessions.Log {
	turn := sessions.Turn{ID: leak, Began: now.Add(-time.Duration(rapid.IntRange(0, 3).Draw(t, "age")) * time.Minute)}
	turn.Fault = sessions.Fault(rapid.IntRange(0, int(sessions.OutputLimited)).Draw(t, "fault"))
	if turn.Ending = sessions.Ending(rapid.IntRange(0, int(sessions.Errored)).Draw(t, "ending")); turn.Ending != sessions.NotEnded {
		turn.Ended = now
	}
	return sessions.Log{
		Turn: turn, Calls: []sessions.Call{anyCall(t, now)}, Moved: now,
		Question: rapid.Bool().Draw(t, "question"), Subagents: rapid.IntRange(0, 1).Draw(t, "subagents"),
	}
}

func anyFound(t *rapid.T, now time.Time, id, replaces sessions.ID) sessions.Found {
	flip := func() bool { return rapid.Bool().Draw(t, "flip") }
	surface := rapid.SampledFrom(sessions.SurfacesOf(profiles())).Draw(t, "surface").ID
	found := foundAt(sessions.Place{ID: id, Surface: surface, Folder: "/home/dev/shop", Transcript: leak, Headless: flip()})
	found.Replaces, found.Log, found.Suspended = replaces, anyLog(t, now), rapid.IntRange(0, 3).Draw(t, "suspended") == 0
	found.Own = codex.DaemonStatus{Known: flip(), Approval: flip(), Question: flip()}
	if id.Agent() == claude.ID {
		status := rapid.SampledFrom([]string{fileBusy, fileIdle, fileWaiting, fileShell, leak}).Draw(t, "status")
		found.Own = claude.SessionStatus{Status: status, WaitingFor: leak, At: now}
	}
	return found
}

func anyFact(t *rapid.T, now time.Time) sessions.Fact {
	ids := rapid.SampledFrom([]sessions.ID{"claude:1", "claude:2", "codex:1", "codex:2"})
	id, flip := ids.Draw(t, "session"), func() bool { return rapid.Bool().Draw(t, "flip") }
	switch rapid.IntRange(0, 9).Draw(t, "fact") {
	case 0, 1, 2, 3, 4:
		return anyFound(t, now, id, rapid.OneOf(rapid.Just(sessions.ID("")), ids).Draw(t, "replaces"))
	case 5:
		return sessions.Left{ID: id}
	case 6:
		return rapid.SampledFrom([]sessions.Editors{editorOn("/home/dev"), {Agent: claude.ID}}).Draw(t, "editors")
	default:
		return sessions.Signal{
			ID: id, Kind: sessions.SignalKind(rapid.IntRange(0, int(sessions.SubagentStopped)).Draw(t, "kind")), Verified: flip(),
			Turn: leak, Subagent: rapid.SampledFrom([]string{"", leak}).Draw(t, "subagent"),
			Folder: "/home/dev/shop", Transcript: leak, Call: anyCall(t, now),
		}
	}
}

func TestNoFactsBreakThePromises(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
		board := sessions.NewBoard(profiles(), sessions.Memory{}, now)
		for range 150 {
			now = now.Add(rapid.SampledFrom([]time.Duration{0, time.Millisecond, sessions.Settling, sessions.LogLag, time.Minute}).Draw(t, "pause"))
			before, _ := json.Marshal(compose(board, sessions.Display{ShowHeadless: true}))
			if due := board.Apply(now, anyFact(t, now)); !due.IsZero() && !due.After(now) {
				t.Fatalf("the board would wake at once, for ever")
			}
			changed := board.Changed()
			snapshot := compose(board, sessions.Display{ShowHeadless: true})
			if after, _ := json.Marshal(snapshot); !changed && string(after) != string(before) {
				t.Fatalf("an unannounced change: %s", after)
			}
			checkColours(t, snapshot)
			checkAbsent(t, leak, snapshot, board.Memory(now))
			checkAbsent(t, "shop", compose(board, sessions.Display{Private: true, ShowHeadless: true}), board.Memory(now))
		}
	})
}

func checkColours(t *rapid.T, snapshot sessions.Snapshot) {
	for _, s := range snapshot.Sessions {
		if s.Proof == "" || !slices.Contains(sessions.States(), s.State) {
			t.Fatalf("a colour without proof: %+v", s)
		}
		row := snapshot.Rows[slices.IndexFunc(snapshot.Rows, func(row sessions.Row) bool { return row.Surface == s.Surface })]
		if s.Agent == codex.ID && (s.State == sessions.Failed || row.State == sessions.Failed || s.Line().Tone == sessions.Bad) {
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

// seed makes a run repeatable, unless -rapid.seed asks for another.
func seed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
}
