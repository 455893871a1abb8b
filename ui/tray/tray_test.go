package tray

import (
	"bytes"
	"fmt"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
	"telltale/ui/internal/menu"
	"telltale/ui/look"
)

func session(name string, surface sessions.Surface, state sessions.State) sessions.Session {
	return sessions.Session{ID: sessions.NewID(claude.ID, name), Name: name, Surface: surface, State: state}
}

func compose(private bool, all ...sessions.Session) sessions.Snapshot {
	surfaces := sessions.SurfacesOf([]sessions.Profile{claude.Agent().Profile, codex.Agent().Profile})
	return sessions.Compose(sessions.Display{Surfaces: surfaces, Private: private}, sessions.Listing{Sessions: all})
}

func labels(all []entry) []string {
	var found []string
	for _, e := range all {
		if e.Label != "" {
			found = append(found, e.Label)
		}
	}
	return found
}

func TestAWarningLeadsTheMenuBarAndCounts(t *testing.T) {
	warned := session("shop", claude.Surface, sessions.Done)
	warned.Verdict, warned.Claim, warned.Warning = sessions.Contradicted, sessions.Tests, sessions.ClaimContradicted
	warned.Finding = warned.Warning
	for private, want := range map[bool]string{
		false: "shop — Says tests pass, but they failed",
		true:  "Session 2 — to check",
	} {
		board := compose(private, session("docs", claude.Surface, sessions.Done), warned)
		if got := faceOf(board, false); got.icon != "warning" || got.title != "1" {
			t.Errorf("private %t: the menu bar shows %+v", private, got)
		}
		if got := entries(Content{Board: board}, nil)[2]; got.icon != "warning" || got.Label != want {
			t.Errorf("private %t: the menu shows %+v", private, got)
		}
	}
}

func TestTheIconAtRest(t *testing.T) {
	empty, idle := faceOf(compose(false), false), faceOf(compose(false, session("a", codex.CLI, sessions.Idle)), false)
	if empty.icon != emptyIcon || idle.icon != quietIcon {
		t.Errorf("with no sessions it is %s, and with an idle one %s", empty.icon, idle.icon)
	}
}

func TestEmptyRowsAreListedOnlyIfWanted(t *testing.T) {
	board := compose(false, session("api", codex.CLI, sessions.Idle))
	for _, test := range []struct {
		content Content
		want    []string
	}{
		{Content{Board: board, ShowEmptyRows: true}, []string{
			"Claude Code — no sessions", "Codex CLI", "api — idle",
			"ChatGPT app — no sessions", "Editor extension — no sessions",
		}},
		{Content{Board: board}, []string{"Codex CLI", "api — idle"}},
		{Content{Board: compose(false)}, []string{"No sessions"}},
	} {
		if diff := cmp.Diff(test.want, labels(entries(test.content, nil))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPast25SessionsTheMostUrgentAreListed(t *testing.T) {
	var all []sessions.Session
	for i := range 200 {
		all = append(all, session(fmt.Sprint("p", i), claude.Surface, sessions.Idle))
	}
	all[150].State = sessions.Done
	all[199].State, all[199].Surface = sessions.Asking, codex.CLI
	got := labels(entries(Content{Board: compose(false, all...)}, nil))
	want := []string{"p22 — idle", "p150 — done", "Codex CLI", "p199 — asking", "and 175 more"}
	if len(got) != 28 || !slices.Equal(got[23:], want) {
		t.Errorf("got %q", got)
	}
}

// A tray may read the menu between any two writes.
func TestTheListIsWholeAtEveryMoment(t *testing.T) {
	var (
		l       list
		shown   = make([]entry, listPlaces)
		staying []string
		writes  int
	)
	for i := range shown {
		l.places = append(l.places, place{show: func(e entry) {
			if e.Label != shown[i].Label {
				writes++
			}
			shown[i] = e
			for _, label := range staying {
				if !slices.Contains(labels(shown), label) {
					t.Fatalf("%s is missing from %q", label, labels(shown))
				}
			}
		}})
	}
	show := func(numbers []int, ordered bool) {
		var wanted []entry
		for _, n := range numbers {
			label := fmt.Sprint(n)
			wanted = append(wanted, entry{Item: menu.Item{Label: label}, key: key{session: sessions.ID(label)}})
		}
		staying = slices.DeleteFunc(labels(shown), func(label string) bool {
			return !ordered || !slices.Contains(labels(wanted), label)
		})
		writes = 0
		l.update(wanted)
		if !slices.Equal(labels(shown), labels(wanted)) {
			t.Fatalf("got %q, want %q", labels(shown), labels(wanted))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		numbers := random.Perm(50)[:random.IntN(listPlaces+1)]
		slices.Sort(numbers)
		show(numbers, true)
	}
	for range 100 {
		show(random.Perm(50)[:random.IntN(listPlaces+1)], false)
	}

	show(nil, false)
	show([]int{1, 2, 3, 4, 5, 6}, true)
	for _, numbers := range [][]int{{1, 3, 4, 5, 6}, {1, 2, 3, 4, 5, 6}, {1, 2, 3, 4, 5, 6, 7}} {
		show(numbers, true)
		if writes != 1 {
			t.Errorf("%v took %d writes", numbers, writes)
		}
	}
}

func TestAFullListOfSessionsNeverRunsShort(t *testing.T) {
	var l list
	shown := make([]entry, listPlaces)
	full := false
	for i := range shown {
		l.places = append(l.places, place{show: func(e entry) {
			shown[i] = e
			if count := len(labels(shown)); full && count != maxSessions && count != maxSessions+1 {
				t.Fatalf("the list has %d sessions: %q", count, labels(shown))
			}
		}})
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		var wanted []entry
		for _, n := range slices.Sorted(slices.Values(random.Perm(40)[:maxSessions])) {
			label := fmt.Sprint(n)
			wanted = append(wanted, entry{Item: menu.Item{Label: label}, key: key{session: sessions.ID(label)}})
		}
		l.update(wanted)
		full = true
	}
}

func TestWording(t *testing.T) {
	for _, test := range [][2]string{
		{title(2, "darwin"), "2"}, {title(0, "darwin"), ""}, {title(0, "linux"), "Telltale"},
		{escaped("my_app", "darwin"), "my_app"}, {escaped("my_app", "linux"), "my__app"},
		{shortened(strings.Repeat("決", 40)), strings.Repeat("決", 40)},
		{shortened(strings.Repeat("決", 60) + "end"), strings.Repeat("決", 20) + "…" + strings.Repeat("決", 16) + "end"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestAnIconSurvivesBeingCutToItsLowBytes(t *testing.T) {
	picture := drawIcon("warning", 2)
	sent, err := png.Decode(bytes.NewReader(look.PNG(forLowBytes(picture))))
	if err != nil {
		t.Fatal(err)
	}
	for y := range iconPixels {
		for x := range iconPixels {
			r, g, b, a := sent.At(x, y).RGBA()
			want := picture.NRGBAAt(x, y)
			if got := [4]byte{byte(r), byte(g), byte(b), byte(a)}; got != [4]byte{want.R, want.G, want.B, want.A} {
				t.Fatalf("the pixel at %d,%d is sent as %v, want %v", x, y, got, want)
			}
		}
	}
}
