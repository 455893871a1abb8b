package agents_test

import (
	"errors"
	"testing"
	"time"

	"telltale/sessions"
)

func TestSeen(t *testing.T) {
	play(t, codexScene, map[string]func(*scene){
		"an answer from before first sight is not news": func(s *scene) {
			s.turn(sessions.Answered)
			s.board = sessions.NewBoard(profiles(), sessions.Memory{}, s.now)
			s.restart()
			s.shows(sessions.Idle)
		},
		"a turn that ends while Telltale is off is": func(s *scene) {
			s.start()
			s.log.Turn.Ended, s.log.Turn.Ending = s.now, sessions.Answered
			s.wait(time.Hour)
			s.restart()
			s.shows(sessions.Done)
			if since := s.session().Since; !since.Equal(stamp(s.log.Turn.Ended)) {
				s.Fatalf("done since %v", since)
			}
		},
		"a look lasts across restarts, and can be taken back": func(s *scene) {
			s.turn(sessions.Answered)
			s.act(sessions.MarkAllSeen)
			s.restart()
			s.act(sessions.MarkUnseen)
			s.shows(sessions.Idle, sessions.Done)
		},
		"an answer dated earlier, by a clock set back, is still news": func(s *scene) {
			s.turn(sessions.Answered)
			s.act(sessions.MarkSeen)
			s.forget().now = s.now.Add(-time.Minute)
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
		},
		"a hidden session stays hidden until it changes": func(s *scene) {
			s.turn(sessions.Answered)
			s.act(sessions.Hide)
			s.act(sessions.MarkAllSeen)
			s.restart()
			s.shows()
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
		},
		"a headless run keeps its ending for a minute, and never alerts": func(s *scene) {
			s.place.Headless = true
			s.tell(s.found())
			s.turn(sessions.Answered)
			s.tell(sessions.Left{ID: codexID})
			s.wait(headlessLinger - time.Second)
			if !s.session().Silent || len(compose(s.board, sessions.Display{}).Sessions) > 0 {
				s.Fatal("a headless run may alert, or ignores the setting")
			}
			s.wait(time.Second)
			s.shows(sessions.Working, sessions.Done, "")
		},
		"marks are pruned a month after their session leaves": func(s *scene) {
			s.wait(2 * markLife)
			if len(s.board.Memory(s.now).Marks) != 1 {
				s.Fatal("pruned a live session")
			}
			s.tell(sessions.Left{ID: codexID})
			if len(s.board.Memory(s.now.Add(markLife-time.Hour)).Marks) != 1 || len(s.board.Memory(s.now.Add(markLife+time.Hour)).Marks) != 0 {
				s.Fatal("the mark did not last a month")
			}
		},
		"an unknown session or verb is refused": func(s *scene) {
			if err := s.board.Act(sessions.Action{Verb: sessions.MarkSeen, ID: "codex:none"}, s.now); !errors.Is(err, sessions.ErrNoSession) {
				s.Fatal(err)
			}
			if err := s.board.Act(sessions.Action{Verb: "dance", ID: codexID}, s.now); !errors.Is(err, sessions.ErrNoAction) {
				s.Fatal(err)
			}
		},
	})
}

func TestClaudeAppOutlivesItsProcess(t *testing.T) {
	s := claudeScene(t)
	s.place.InApp = true
	s.tell(s.found())
	s.start()
	s.end(sessions.Answered)
	s.tell(sessions.Left{ID: claudeID})
	s.wait(appLinger - time.Second)
	s.shows(sessions.Working, sessions.Done)
	s.place.PID, s.place.Started = 200, s.now
	s.tell(s.registered(fileBusy, ""))
	s.shows(sessions.Working)
}

func TestVerdictLastsUntilTheNextPrompt(t *testing.T) {
	s := claudeScene(t)
	s.turn(sessions.Answered)
	ended := s.board.Unjudged()
	if len(ended) != 1 || len(s.board.Unjudged()) != 0 {
		t.Fatalf("handed out %v, or handed it out twice", ended)
	}
	verdict := sessions.Judged{ID: claudeID, Turn: ended[0].Turn.Ended, Judgement: sessions.Judgement{Verdict: sessions.Stale, Claim: sessions.Tests}}
	s.tell(verdict)
	s.shows(sessions.Working, sessions.Done)
	s.act(sessions.MarkSeen)
	s.says("Says tests pass, edited since")
	s.turn(sessions.Answered)
	s.tell(verdict)
	s.says("Finished")
}
