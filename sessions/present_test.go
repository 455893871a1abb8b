package sessions

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestNames(t *testing.T) {
	for _, test := range []struct {
		sessions []Session
		want     string
	}{
		{[]Session{{Folder: "/a/shop", Branch: "main"}, {Folder: "/a/docs"}}, "shop|docs"},
		{[]Session{{Folder: "/a/shop", Branch: "main"}, {Folder: "/a/shop", Branch: "fix"}}, "shop (main)|shop (fix)"},
		{[]Session{{Folder: "/a/shop"}, {Folder: "/a/shop/.claude/worktrees/cart"}}, "shop|shop (cart)"},
		{[]Session{{Folder: "/a/shop"}, {Folder: "/b/shop"}}, "shop (a)|shop (b)"},
		{[]Session{{Folder: "/shop", Host: "tmux"}, {Folder: "/shop", Host: "Zed"}, {Folder: "/shop", Host: "Zed"}}, "shop (tmux)|shop (Zed)|shop (Zed, 2)"},
		{[]Session{{Folder: "/shop", Name: "mine"}, {Folder: "/shop"}}, "mine|shop"},
		{[]Session{{Folder: "/a/\x1b[2Jsh\u202eop"}}, "[2Jshop"},
	} {
		nameAll(test.sessions)
		var names []string
		for _, s := range test.sessions {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, "|"); got != test.want {
			t.Errorf("named %q, want %q", got, test.want)
		}
	}
}

func TestClearKeepsThePlaceAndTheName(t *testing.T) {
	s := claudeScene(t)
	other, cleared := s.place, s.place
	other.ID, cleared.ID = "claude:other", "claude:z"
	s.apply(Found{Place: other})
	if err := s.board.Act(Action{Verb: Rename, ID: claudeID, Name: "till"}, s.now); err != nil {
		t.Fatal(err)
	}
	s.apply()
	s.tell(Found{Place: cleared, Replaces: claudeID})
	if got := s.snapshot().Sessions; len(got) != 2 || got[0].ID != cleared.ID || got[0].Name != "till" {
		t.Fatalf("the sessions are %+v", got)
	}
}

func TestSharedRowIsNeverRed(t *testing.T) {
	s := claudeScene(t)
	s.place.Surface = EditorExtension
	s.tell(Found{Place: s.place})
	s.turn(Errored)
	s.tell(Found{Place: Place{ID: codexID, Surface: EditorExtension}})
	board := s.snapshot()
	if row := board.Rows[3]; row.State != Stopped || board.Lamp() != Stopped || s.session().State != Failed {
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
		got, err := json.Marshal(s.board.Snapshot(Display{Private: private}).Status())
		if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
			t.Errorf("private %t: %v\n%s", private, err, diff)
		}
	}
}

func TestRowsStayPut(t *testing.T) {
	s := claudeScene(t)
	s.tell(Found{Place: Place{ID: "claude:0", Surface: ClaudeCode}})
	s.tell(Registered{ID: "claude:0", Status: fileWaiting})
	var ids []ID
	for _, session := range s.snapshot().Sessions {
		ids = append(ids, session.ID)
	}
	if !slices.Equal(ids, []ID{claudeID, "claude:0"}) {
		t.Fatalf("the order is %v", ids)
	}
}

func BenchmarkSnapshot(b *testing.B) {
	for _, size := range []int{40, 400} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			board := NewBoard(Memory{}, time.Now())
			for i := range size {
				board.Apply(time.Now(), Found{Place: Place{ID: NewID(Codex, fmt.Sprint(i)), Surface: CodexCLI, Folder: fmt.Sprint("/w/", i/2)}})
			}
			b.ReportAllocs()
			for b.Loop() {
				board.Snapshot(Display{})
			}
		})
	}
}
