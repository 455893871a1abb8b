package agents_test

import (
	"slices"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
)

const (
	claudeID sessions.ID = "claude:a"
	codexID  sessions.ID = "codex:b"
)

// The statuses of Claude Code's session file.
const (
	fileBusy    = "busy"
	fileWaiting = "waiting"
	fileIdle    = "idle"
	fileShell   = "shell"
)

// The documented limits of the board.
const (
	editorGrace    = 500 * time.Millisecond
	stopGrace      = time.Second
	waitingLife    = 5 * time.Second
	unverifiedLife = 30 * time.Second
	silentCall     = time.Minute
	headlessLinger = time.Minute
	appLinger      = 10 * time.Minute
	markLife       = 30 * 24 * time.Hour
	maxWaiting     = 256
	maxHooksOnly   = 32
)

func known() agents.List { return agents.List{claude.Agent(), codex.Agent()} }

func profiles() []sessions.Profile { return known().Profiles() }

func compose(board *sessions.Board, display sessions.Display) sessions.Snapshot {
	display.Surfaces = sessions.SurfacesOf(profiles())
	return sessions.Compose(display, board.Listing())
}

func stamp(at time.Time) time.Time { return at.UTC().Truncate(time.Second) }

// scene drives a board with its own clock, and records every state that one session shows.
type scene struct {
	*testing.T
	board      *sessions.Board
	now        time.Time
	due        time.Time
	place      sessions.Place
	log        sessions.Log
	own        any
	unattended bool
	states     []sessions.State
}

func newScene(t *testing.T, id sessions.ID) *scene {
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	place := sessions.Place{ID: id, Surface: claude.Surface, Folder: "/home/dev/shop", PID: 100, Started: now.Add(-time.Hour)}
	if id.Agent() == codex.ID {
		place.Surface = codex.CLI
	}
	return &scene{T: t, board: sessions.NewBoard(profiles(), sessions.Memory{}, now), now: now, place: place}
}

// claudeScene starts with an idle Claude session, and codexScene with a held rollout.
func claudeScene(t *testing.T) *scene {
	s := newScene(t, claudeID)
	s.apply(s.registered(fileIdle, ""))
	return s.forget()
}

func codexScene(t *testing.T) *scene {
	s := newScene(t, codexID)
	s.apply(s.found())
	return s.forget()
}

func (s *scene) forget() *scene {
	s.states = nil
	return s
}

func (s *scene) apply(facts ...sessions.Fact) {
	was := s.session().State
	s.due = s.board.Apply(s.now, facts...)
	if state := s.session().State; state != was {
		s.states = append(s.states, state)
	}
}

// tell lets a moment pass and applies one batch.
func (s *scene) tell(facts ...sessions.Fact) {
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

func (s *scene) snapshot() sessions.Snapshot {
	return compose(s.board, sessions.Display{ShowHeadless: true})
}

func (s *scene) session() sessions.Session {
	session, _ := s.snapshot().Session(s.place.ID)
	return session
}

// found is all that the session's files say now.
func (s *scene) found() sessions.Found {
	return sessions.Found{Observation: sessions.Observation{Place: s.place, Log: s.log, Own: s.own}, Unattended: s.unattended}
}

func foundAt(place sessions.Place) sessions.Found {
	return sessions.Found{Observation: sessions.Observation{Place: place}}
}

// registered changes Claude Code's session file.
func (s *scene) registered(status, waitingFor string) sessions.Found {
	s.own = claude.SessionStatus{Status: status, WaitingFor: waitingFor, At: s.now}
	return s.found()
}

func (s *scene) file(status string) { s.tell(s.registered(status, "")) }

func (s *scene) logs(change func(*sessions.Log)) {
	s.wait(10 * time.Millisecond)
	change(&s.log)
	s.apply(s.found())
}

func (s *scene) begin() {
	s.logs(func(l *sessions.Log) { l.Turn, l.Calls = sessions.Turn{ID: s.now.String(), Began: s.now}, nil })
}

func (s *scene) end(ending sessions.Ending) {
	s.logs(func(l *sessions.Log) { l.Turn.Ended, l.Turn.Ending, l.Moved, l.Calls = s.now, ending, s.now, nil })
}

func (s *scene) opens(calls ...sessions.Call) {
	s.logs(func(l *sessions.Log) {
		l.Calls, l.Moved = calls, s.now
		for i := range calls {
			calls[i].Began = s.now
		}
	})
}

// start opens a turn as the session's agent does.
func (s *scene) start() {
	if s.place.ID.Agent() == claude.ID {
		s.file(fileBusy)
	}
	s.begin()
	s.wait(2 * time.Second)
}

// finish ends a turn as the session's agent does, and lets it settle.
func (s *scene) finish(ending sessions.Ending) {
	s.end(ending)
	if s.place.ID.Agent() == claude.ID {
		s.file(fileIdle)
	}
	s.wait(2 * time.Second)
}

func (s *scene) turn(ending sessions.Ending) {
	s.start()
	s.finish(ending)
}

func (s *scene) hook(signal sessions.Signal) {
	signal.ID, signal.Verified = s.place.ID, true
	s.tell(signal)
}

func (s *scene) hooks(kinds ...sessions.SignalKind) {
	for _, kind := range kinds {
		s.hook(sessions.Signal{Kind: kind})
	}
}

func (s *scene) act(verb sessions.Verb) {
	s.Helper()
	if err := s.board.Act(sessions.Action{Verb: verb, ID: s.place.ID}, s.now); err != nil {
		s.Fatal(err)
	}
	s.apply()
}

// restart replaces the board with one that has only what the old one stored.
func (s *scene) restart(facts ...sessions.Fact) {
	s.board = sessions.NewBoard(profiles(), s.board.Memory(s.now), s.now)
	s.forget().apply(append([]sessions.Fact{s.found()}, facts...)...)
}

// shows asserts every state shown since the last assertion. The empty State is a session that has gone.
func (s *scene) shows(want ...sessions.State) {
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

func command(id, text string) sessions.Call {
	return sessions.Call{ID: id, Kind: sessions.CommandCall, Detail: sessions.Detail{Command: text}}
}

func play(t *testing.T, open func(*testing.T) *scene, cases map[string]func(*scene)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) { run(open(t)) })
	}
}
