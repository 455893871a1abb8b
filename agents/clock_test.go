package agents_test

import (
	"testing"
	"time"

	"telltale/sessions"
)

func TestTurnsGoOnAfterTheClockJumps(t *testing.T) {
	for _, open := range []func(*testing.T) *scene{claudeScene, codexScene} {
		for _, jump := range []time.Duration{-time.Minute, -48 * time.Hour, 2 * markLife} {
			s := open(t)
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
			s.now = s.now.Add(jump)
			s.tell()
			s.shows()

			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
			s.start()
			s.now = s.now.Add(jump)
			s.finish(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)

			s.restart(s.registered(fileIdle, ""))
			s.shows(sessions.Done)
		}
	}
}

func TestSignalsThatWaitedAreOldNews(t *testing.T) {
	for _, open := range []func(*testing.T) *scene{claudeScene, codexScene} {
		s := open(t)
		s.turn(sessions.Answered)
		s.hook(sessions.Signal{Kind: sessions.Prompted, Turn: "an earlier turn", Delay: time.Minute})
		s.hook(sessions.Signal{Kind: sessions.PermissionAsked, Turn: "an earlier turn", Delay: time.Minute})
		s.shows(sessions.Working, sessions.Done)
	}
	s := codexScene(t)
	s.start()
	s.hook(sessions.Signal{Kind: sessions.PermissionAsked, Delay: 1500 * time.Millisecond})
	s.shows(sessions.Working, sessions.Asking)
}
