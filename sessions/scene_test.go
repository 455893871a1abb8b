package sessions

import (
	"slices"
	"testing"
	"time"
)

const (
	claudeID ID = "claude:a"
	codexID  ID = "codex:b"
)

// scene drives a board with its own clock, and records every state that one session shows.
type scene struct {
	*testing.T
	board  *Board
	now    time.Time
	due    time.Time
	place  Place
	log    Log
	states []State
}

func newScene(t *testing.T, id ID) *scene {
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	place := Place{ID: id, Surface: ClaudeCode, Folder: "/home/dev/shop", PID: 100, Started: now.Add(-time.Hour)}
	if id.Agent() == Codex {
		place.Surface = CodexCLI
	}
	return &scene{T: t, board: NewBoard(Memory{}, now), now: now, place: place}
}

// claudeScene starts with an idle Claude session, and codexScene with a held rollout.
func claudeScene(t *testing.T) *scene {
	s := newScene(t, claudeID)
	s.apply(Found{Place: s.place}, s.registered(fileIdle, ""))
	return s.forget()
}

func codexScene(t *testing.T) *scene {
	s := newScene(t, codexID)
	s.apply(Found{Place: s.place})
	return s.forget()
}

func (s *scene) forget() *scene {
	s.states = nil
	return s
}

func (s *scene) apply(facts ...Fact) {
	was := s.session().State
	s.due = s.board.Apply(s.now, facts...)
	if state := s.session().State; state != was {
		s.states = append(s.states, state)
	}
}

// tell lets a moment pass and applies one batch.
func (s *scene) tell(facts ...Fact) {
	s.wait(10 * time.Millisecond)
	s.apply(facts...)
}

// wait wakes the board only when it asked to be woken, as the monitor does.
func (s *scene) wait(d time.Duration) {
	end := s.now.Add(d)
	for !s.due.IsZero() && !s.due.After(end) {
		if !s.due.After(s.now) {
			s.Fatalf("the board asked at %v to be woken at %v", s.now, s.due)
		}
		s.now = s.due
		s.apply()
	}
	s.now = end
}

func (s *scene) snapshot() Snapshot { return s.board.Snapshot(Display{ShowHeadless: true}) }

func (s *scene) session() Session {
	session, _ := s.snapshot().Session(s.place.ID)
	return session
}

func (s *scene) registered(status, waitingFor string) Registered {
	return Registered{ID: s.place.ID, Status: status, WaitingFor: waitingFor, At: s.now}
}

func (s *scene) file(status string) { s.tell(s.registered(status, "")) }

func (s *scene) logs(change func(*Log)) {
	s.wait(10 * time.Millisecond)
	change(&s.log)
	s.apply(Logged{s.place.ID, s.log})
}

func (s *scene) begin() {
	s.logs(func(l *Log) { l.Turn, l.Calls = Turn{ID: s.now.String(), Began: s.now}, nil })
}

func (s *scene) end(ending Ending) {
	s.logs(func(l *Log) { l.Turn.Ended, l.Turn.Ending, l.Moved, l.Calls = s.now, ending, s.now, nil })
}

func (s *scene) opens(calls ...Call) {
	s.logs(func(l *Log) {
		l.Calls, l.Moved = calls, s.now
		for i := range calls {
			calls[i].Began = s.now
		}
	})
}

// start opens a turn as the session's agent does.
func (s *scene) start() {
	if s.place.ID.Agent() == Claude {
		s.file(fileBusy)
	}
	s.begin()
	s.wait(2 * time.Second)
}

// finish ends a turn as the session's agent does, and lets it settle.
func (s *scene) finish(ending Ending) {
	s.end(ending)
	if s.place.ID.Agent() == Claude {
		s.file(fileIdle)
	}
	s.wait(2 * time.Second)
}

func (s *scene) turn(ending Ending) {
	s.start()
	s.finish(ending)
}

func (s *scene) hook(signal Signal) {
	signal.ID, signal.Verified = s.place.ID, true
	s.tell(signal)
}

func (s *scene) hooks(kinds ...SignalKind) {
	for _, kind := range kinds {
		s.hook(Signal{Kind: kind})
	}
}

func (s *scene) act(verb Verb) {
	s.Helper()
	if err := s.board.Act(Action{Verb: verb, ID: s.place.ID}, s.now); err != nil {
		s.Fatal(err)
	}
	s.apply()
}

// restart replaces the board with one that has only what the old one stored.
func (s *scene) restart(facts ...Fact) {
	s.board = NewBoard(s.board.Memory(s.now), s.now)
	s.forget().apply(append([]Fact{Found{Place: s.place}, Logged{s.place.ID, s.log}}, facts...)...)
}

// shows asserts every state shown since the last assertion. The empty State is a session that has gone.
func (s *scene) shows(want ...State) {
	s.Helper()
	if !slices.Equal(s.states, want) {
		s.Fatalf("showed %q, want %q", s.states, want)
	}
	s.forget()
}

func (s *scene) says(want string) {
	s.Helper()
	if got := s.session().Line().Text; got != want {
		s.Fatalf("says %q, want %q", got, want)
	}
}

func command(id, text string) Call {
	return Call{ID: id, Kind: CommandCall, Detail: Detail{Command: text}}
}

func play(t *testing.T, open func(*testing.T) *scene, cases map[string]func(*scene)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) { run(open(t)) })
	}
}
