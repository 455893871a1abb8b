package sessions

import (
	"errors"
	"testing"
	"time"
)

func TestSeen(t *testing.T) {
	play(t, codexScene, map[string]func(*scene){
		"an answer from before first sight is not news": func(s *scene) {
			s.turn(Answered)
			s.board = NewBoard(Memory{}, s.now)
			s.restart()
			s.shows(Idle)
		},
		"a turn that ends while Telltale is off is": func(s *scene) {
			s.start()
			s.log.Turn.Ended, s.log.Turn.Ending = s.now, Answered
			s.wait(time.Hour)
			s.restart()
			s.shows(Done)
			if since := s.session().Since; !since.Equal(stamp(s.log.Turn.Ended)) {
				s.Fatalf("done since %v", since)
			}
		},
		"a look lasts across restarts, and can be taken back": func(s *scene) {
			s.turn(Answered)
			s.act(MarkAllSeen)
			s.restart()
			s.act(MarkUnseen)
			s.shows(Idle, Done)
		},
		"an answer dated earlier, by a clock set back, is still news": func(s *scene) {
			s.turn(Answered)
			s.act(MarkSeen)
			s.forget().now = s.now.Add(-time.Minute)
			s.turn(Answered)
			s.shows(Working, Done)
		},
		"a hidden session stays hidden until it changes": func(s *scene) {
			s.turn(Answered)
			s.act(Hide)
			s.act(MarkAllSeen)
			s.restart()
			s.shows()
			s.turn(Answered)
			s.shows(Working, Done)
		},
		"a headless run keeps its ending for a minute, and never alerts": func(s *scene) {
			s.place.Headless = true
			s.tell(Found{Place: s.place})
			s.turn(Answered)
			s.tell(Left{codexID})
			s.wait(headlessLinger - time.Second)
			if !s.session().Silent || len(s.board.Snapshot(Display{}).Sessions) > 0 {
				s.Fatal("a headless run may alert, or ignores the setting")
			}
			s.wait(time.Second)
			s.shows(Working, Done, "")
		},
		"marks are pruned a month after their session leaves": func(s *scene) {
			s.wait(2 * markLife)
			if len(s.board.Memory(s.now).Marks) != 1 {
				s.Fatal("pruned a live session")
			}
			s.tell(Left{codexID})
			if len(s.board.Memory(s.now.Add(markLife-time.Hour)).Marks) != 1 || len(s.board.Memory(s.now.Add(markLife+time.Hour)).Marks) != 0 {
				s.Fatal("the mark did not last a month")
			}
		},
		"an unknown session or verb is refused": func(s *scene) {
			if err := s.board.Act(Action{Verb: MarkSeen, ID: "codex:none"}, s.now); !errors.Is(err, ErrNoSession) {
				s.Fatal(err)
			}
			if err := s.board.Act(Action{Verb: "dance", ID: codexID}, s.now); !errors.Is(err, ErrNoAction) {
				s.Fatal(err)
			}
		},
	})
}

func TestClaudeAppOutlivesItsProcess(t *testing.T) {
	s := claudeScene(t)
	s.place.ClaudeApp = true
	s.tell(Found{Place: s.place})
	s.start()
	s.end(Answered)
	s.tell(Left{claudeID})
	s.wait(claudeAppLinger - time.Second)
	s.shows(Working, Done)
	s.place.PID, s.place.Started = 200, s.now
	s.tell(Found{Place: s.place}, s.registered(fileBusy, ""))
	s.shows(Working)
}

func TestVerdictLastsUntilTheNextPrompt(t *testing.T) {
	s := claudeScene(t)
	s.turn(Answered)
	ended := s.board.Unjudged()
	if len(ended) != 1 || len(s.board.Unjudged()) != 0 {
		t.Fatalf("handed out %v, or handed it out twice", ended)
	}
	verdict := Judged{ID: claudeID, Turn: ended[0].Turn.Ended, Judgement: Judgement{Verdict: Stale, Claim: Tests}}
	s.tell(verdict)
	s.shows(Working, Done)
	s.act(MarkSeen)
	s.says("Says tests pass, edited since")
	s.turn(Answered)
	s.tell(verdict)
	s.says("Finished")
}
