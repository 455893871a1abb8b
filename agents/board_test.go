package agents_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"

	"github.com/google/go-cmp/cmp"
)

func TestClearKeepsThePlaceAndTheName(t *testing.T) {
	s := claudeScene(t)
	other, cleared := s.place, s.place
	other.ID, cleared.ID = "claude:other", "claude:z"
	s.apply(foundAt(other))
	if err := s.board.Act(sessions.Action{Verb: sessions.Rename, ID: claudeID, Name: "till"}, s.now); err != nil {
		t.Fatal(err)
	}
	s.apply()
	next := foundAt(cleared)
	next.Replaces = claudeID
	s.tell(next)
	if got := s.snapshot().Sessions; len(got) != 2 || got[0].ID != cleared.ID || got[0].Name != "till" {
		t.Fatalf("the sessions are %+v", got)
	}
}

func TestSharedRowIsNeverRed(t *testing.T) {
	s := claudeScene(t)
	s.place.Surface = sessions.EditorExtension
	s.tell(s.found())
	s.turn(sessions.Errored)
	s.tell(foundAt(sessions.Place{ID: codexID, Surface: sessions.EditorExtension}))
	board := s.snapshot()
	if row := board.Rows[3]; row.State != sessions.Stopped || board.Lamp() != sessions.Lamp(sessions.Stopped) || s.session().State != sessions.Failed {
		t.Fatalf("the row is %+v and the session %s", row, s.session().State)
	}
}

func TestStatusDocument(t *testing.T) {
	s := claudeScene(t)
	s.start()
	s.opens(command("1", "git push"))
	s.file(fileWaiting)
	const rows = `"surfaces":[{"surface":"claude-code","state":"asking","sessions":1},{"surface":"codex-cli","sessions":0},` +
		`{"surface":"chatgpt-app","sessions":0},{"surface":"editor-extension","sessions":0}],"sessions":[` +
		`{"id":"claude:a","agent":"claude","surface":"claude-code","state":"asking","since":"2026-01-02T15:00:02Z"`
	for private, want := range map[bool]string{
		true: `{"schema":"telltale.status/v1","private":true,` + rows + `}]}`,
		false: `{"schema":"telltale.status/v1",` + rows + `,"proof":"session file","name":"shop","folder":"/home/dev/shop",` +
			`"detail":{"command":"git push"},"reason":"Wants to run a command"}]}`,
	} {
		got, err := json.Marshal(compose(s.board, sessions.Display{Private: private}).Status())
		if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
			t.Errorf("private %t: %v\n%s", private, err, diff)
		}
	}
}

func TestRowsStayPut(t *testing.T) {
	s := claudeScene(t)
	s.tell(foundAt(sessions.Place{ID: "claude:0", Surface: claude.Surface}))
	waiting := foundAt(sessions.Place{ID: "claude:0", Surface: claude.Surface})
	waiting.Own = claude.SessionStatus{Status: fileWaiting}
	s.tell(waiting)
	var ids []sessions.ID
	for _, session := range s.snapshot().Sessions {
		ids = append(ids, session.ID)
	}
	if !slices.Equal(ids, []sessions.ID{claudeID, "claude:0"}) {
		t.Fatalf("the order is %v", ids)
	}
}

func BenchmarkSnapshot(b *testing.B) {
	for _, size := range []int{40, 400} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			board := sessions.NewBoard(profiles(), sessions.Memory{}, time.Now())
			for i := range size {
				board.Apply(time.Now(), foundAt(sessions.Place{ID: sessions.NewID(codex.ID, fmt.Sprint(i)), Surface: codex.CLI, Folder: fmt.Sprint("/w/", i/2)}))
			}
			b.ReportAllocs()
			for b.Loop() {
				compose(board, sessions.Display{})
			}
		})
	}
}
