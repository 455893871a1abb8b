package focus

import (
	"context"
	"slices"
	"testing"
	"time"

	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

func viewWith(all ...sessions.Session) api.View {
	return api.View{Board: sessions.Snapshot{Sessions: all}, Settings: home.Defaults()}
}

func TestASessionIsLookedAtAfterTwoUnbrokenSecondsInFront(t *testing.T) {
	board, front := &oneSession{}, false
	l := looker{monitor: board, inFront: func(context.Context, []*waiting) map[sessions.ID]bool {
		return map[sessions.ID]bool{"a:1": front}
	}}
	l.follow(viewWith(sessions.Session{ID: "a:1", State: sessions.Done}))
	for second, inFront := range []bool{false, true, true, false, true, true, true} {
		if len(board.acts) > 0 {
			t.Fatalf("looked at before second %d", second)
		}
		front = inFront
		l.check(t.Context(), time.Unix(int64(second), 0))
	}
	if want := []sessions.Action{{Verb: sessions.Look, ID: "a:1"}}; !slices.Equal(board.acts, want) {
		t.Errorf("got %v", board.acts)
	}
}

func TestNothingIsLookedForUnlessASessionWaits(t *testing.T) {
	off := viewWith(sessions.Session{ID: "a:1", State: sessions.Asking})
	off.Settings.SeenByLooking = false
	for name, view := range map[string]api.View{
		"the setting is off": off,
		"at work":            viewWith(sessions.Session{ID: "a:1", State: sessions.Working}),
		"already looked at":  viewWith(sessions.Session{ID: "a:1", State: sessions.Asking, Extras: sessions.Extras{Looked: true}}),
	} {
		var l looker
		if l.follow(view) || l.check(t.Context(), time.Now()) {
			t.Errorf("%s: it looks", name)
		}
	}
}

func TestWhatTmuxAloneProves(t *testing.T) {
	since, now := time.Unix(1000, 0), time.Unix(1005, 0)
	for line, want := range map[string]bool{
		"7 8 1002 0 ,attached,focused,UTF-8,":     true,
		"7 8 990 0 ,attached,focused,UTF-8,":      false,
		"7 8 990 1 ,attached,focused,UTF-8,":      true,
		"7 8 900 1 ,attached,focused,UTF-8,":      false,
		"7 8 1002 1 ,attached,UTF-8,":             false,
		"7 8 1002 1 ,focused,control-mode,UTF-8,": false,
	} {
		viewers := parseTmuxViewers(line + "\n")
		if got := len(viewers) == 1 && viewers[0].focused && viewers[0].provesAttention(since, now); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestParseAppPID(t *testing.T) {
	for answer, want := range map[string]int{"\"pid\"=412\n": 412, "\"pid\"=[ NULL ]\n": 0, "": 0} {
		if got := parseAppPID(answer); got != want {
			t.Errorf("%q: got %d", answer, got)
		}
	}
}

func TestZellijPanesArePairedByAgeAndCommand(t *testing.T) {
	const metadata = "tab {\nposition 1\nare_floating_panes_visible true\n}\n" +
		"pane {\nid 4\nis_plugin false\ntab_position 1\n}\npane {\nid 0\nis_plugin true\n}\npane {\nid 0\nis_plugin false\n}\n" +
		"pane {\nid 1\nis_plugin false\nterminal_command \"make test\"\n}\npane {\nid 2\nis_plugin false\nexited true\n}\n"
	child := func(pid int, args ...string) commandOf { return commandOf{proc.Process{PID: pid}, args} }
	children := []commandOf{child(10, "bash"), child(20, "bash"), child(30, "make", "test")}
	for pid, want := range map[int]zellijPane{
		10: {id: 0, neighbours: 3},
		20: {id: 4, tab: 1, floatersShown: true, neighbours: 1},
		30: {id: 1, command: "make test", neighbours: 3},
	} {
		if got := zellijPaneOf(pid, children, parseZellijPanes(metadata)); got == nil || *got != want {
			t.Errorf("process %d: got %+v", pid, got)
		}
	}
	if got := zellijPaneOf(10, children[:2], parseZellijPanes(metadata)); got != nil {
		t.Errorf("with metadata that is out of date it guessed %+v", got)
	}
}
