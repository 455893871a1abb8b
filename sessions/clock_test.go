package sessions

import (
	"testing"
	"time"
)

func TestTurnsGoOnAfterTheClockJumps(t *testing.T) {
	for _, open := range []func(*testing.T) *scene{claudeScene, codexScene} {
		for _, jump := range []time.Duration{-time.Minute, -48 * time.Hour, 2 * markLife} {
			s := open(t)
			s.turn(Answered)
			s.shows(Working, Done)
			s.now = s.now.Add(jump)
			s.tell()
			s.shows()

			s.turn(Answered)
			s.shows(Working, Done)
			s.start()
			s.now = s.now.Add(jump)
			s.finish(Answered)
			s.shows(Working, Done)

			s.restart(s.registered(fileIdle, ""))
			s.shows(Done)
		}
	}
}

func TestSignalsThatWaitedAreOldNews(t *testing.T) {
	for _, open := range []func(*testing.T) *scene{claudeScene, codexScene} {
		s := open(t)
		s.turn(Answered)
		s.hook(Signal{Kind: Prompted, Turn: "an earlier turn", Delay: time.Minute})
		s.hook(Signal{Kind: PermissionAsked, Turn: "an earlier turn", Delay: time.Minute})
		s.shows(Working, Done)
	}
	s := codexScene(t)
	s.start()
	s.hook(Signal{Kind: PermissionAsked, Delay: 1500 * time.Millisecond})
	s.shows(Working, Asking)
}
