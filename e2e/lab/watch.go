package lab

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
)

// Gone stands in a sequence of states for a board with no session.
const Gone sessions.State = "gone"

// settling is how long a state must last to count as final: several times the monitor's longest debounce.
const settling = 1500 * time.Millisecond

// Watcher records every board that `telltale watch --json` prints. Its waits move forward
// through the record, so a state that has come and gone is not missed.
type Watcher struct {
	*Process
	boards []sessions.Snapshot
	cursor int // the board that the last wait matched
}

// Watch starts `telltale watch --json`, which runs the monitor if nothing else does, and waits for its first board.
func (l *Lab) Watch(flags ...string) *Watcher {
	l.t.Helper()
	w := &Watcher{Process: l.spawn(l.Command("telltale", append([]string{"watch", "--json"}, flags...)...))}
	l.exhibit("boards", w.history)
	w.Until("the first board", func(sessions.Snapshot) bool { return true })
	return w
}

// Boards returns every board so far.
func (w *Watcher) Boards() []sessions.Snapshot {
	w.lab.t.Helper()
	for _, line := range w.stdout.lines()[len(w.boards):] {
		var board sessions.Snapshot
		w.lab.Check(json.Unmarshal(line, &board))
		w.boards = append(w.boards, board)
	}
	return w.boards
}

// Board returns the latest board.
func (w *Watcher) Board() sessions.Snapshot {
	boards := w.Boards()
	return boards[len(boards)-1]
}

// Until returns the first board that matches, starting at the one that the last wait matched.
func (w *Watcher) Until(what string, matches func(sessions.Snapshot) bool) sessions.Snapshot {
	w.lab.t.Helper()
	w.lab.Eventually(what, func() bool {
		running := w.Running()
		i := slices.IndexFunc(w.Boards()[w.cursor:], matches)
		if i < 0 && !running {
			w.lab.t.Fatalf("telltale watch exited before %s", what)
		}
		w.cursor += max(i, 0)
		return i >= 0
	})
	return w.boards[w.cursor]
}

// SkipToLatest makes the next wait start at the latest board.
func (w *Watcher) SkipToLatest() { w.cursor = len(w.Boards()) - 1 }

// WaitSession waits for a session that matches, and returns it.
func (w *Watcher) WaitSession(what string, matches func(sessions.Session) bool) sessions.Session {
	w.lab.t.Helper()
	board := w.Until(what, func(board sessions.Snapshot) bool { return slices.ContainsFunc(board.Sessions, matches) })
	return board.Sessions[slices.IndexFunc(board.Sessions, matches)]
}

// WaitState waits for a session in the state, and returns it. Gone waits for an empty board.
func (w *Watcher) WaitState(state sessions.State) sessions.Session {
	w.lab.t.Helper()
	if state == Gone {
		w.Until("an empty board", func(board sessions.Snapshot) bool { return len(board.Sessions) == 0 })
		return sessions.Session{}
	}
	return w.WaitSession("a session that is "+string(state), func(s sessions.Session) bool { return s.State == state })
}

// States returns the states that the only session has passed through, from its first turn on.
func (w *Watcher) States() []sessions.State {
	w.lab.t.Helper()
	var states []sessions.State
	for _, board := range w.Boards() {
		if len(board.Sessions) > 1 {
			w.lab.t.Fatalf("the board held %d sessions, want one", len(board.Sessions))
		}
		state := Gone
		if len(board.Sessions) == 1 {
			state = board.Sessions[0].State
		}
		if len(states) > 0 || state != Gone && state != sessions.Idle && state != sessions.Present {
			states = append(states, state)
		}
	}
	return slices.Compact(states)
}

// Expect waits until the only session has passed through exactly these states, and checks that it stays in the last.
func (w *Watcher) Expect(want ...sessions.State) {
	w.lab.t.Helper()
	w.ExpectOneOf(want)
}

// ExpectOneOf is Expect where more than one sequence is right.
func (w *Watcher) ExpectOneOf(wanted ...[]sessions.State) {
	w.lab.t.Helper()
	reached := func() bool { return w.hasReached(wanted...) }
	w.lab.Eventually(fmt.Sprint("the states ", wanted), reached)
	w.lab.Consistently("the last state", settling, reached)
	w.cursor = len(w.boards) - 1
}

// Reach is Expect with no check that the last state lasts, for a sequence that goes on.
func (w *Watcher) Reach(want ...sessions.State) {
	w.lab.t.Helper()
	w.lab.Eventually(fmt.Sprint("the states ", want), func() bool { return w.hasReached(want) })
	w.cursor = len(w.boards) - 1
}

// hasReached fails the test if the states so far begin none of the wanted sequences.
func (w *Watcher) hasReached(wanted ...[]sessions.State) bool {
	w.lab.t.Helper()
	got := w.States()
	for _, want := range wanted {
		if len(got) <= len(want) && slices.Equal(got, want[:len(got)]) {
			return len(got) == len(want)
		}
	}
	w.lab.t.Fatalf("the states are %v, want %v", got, wanted)
	return false
}

func (w *Watcher) history() string {
	var text strings.Builder
	for i, board := range w.Boards() {
		fmt.Fprintf(&text, "%d: %s\n", i, encode(board.Sessions))
	}
	return text.String() + w.stderr.String()
}
