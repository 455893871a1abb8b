package agents_test

import (
	"errors"
	"strings"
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

func (s *scene) judge(judgement sessions.Judgement) {
	s.tell(sessions.Judged{ID: s.place.ID, Turn: s.log.Turn.Ended, Judgement: judgement})
}

func (s *scene) lights(want sessions.Lamp) {
	s.Helper()
	if got := s.snapshot().Lamp(); got != want {
		s.Fatalf("the lamp is %q, want %q", got, want)
	}
}

func TestWarnings(t *testing.T) {
	failing := sessions.Judgement{Tests: sessions.TestsFailed, Warning: sessions.TestsFailing}
	refuse := sessions.Signal{Kind: sessions.CallRefused, Call: command("1", "git reset --hard")}
	play(t, codexScene, map[string]func(*scene){
		"one lights its own lamp until it is seen, in private mode too": func(s *scene) {
			s.turn(sessions.Answered)
			s.judge(failing)
			s.lights(sessions.WarningLamp)
			if private := compose(s.board, sessions.Display{Private: true}); private.NeedingUser() != 1 || private.Sessions[0].Line().Text != "" {
				s.Fatalf("in private mode: %+v", private)
			}
			s.act(sessions.MarkSeen)
			s.lights(sessions.Lamp(sessions.Idle))
			s.says("Finished with tests failing")
			s.shows(sessions.Working, sessions.Done, sessions.Idle)
		},
		"a refused last command is one, across a restart and until the next turn": func(s *scene) {
			s.start()
			s.hook(refuse)
			s.finish(sessions.Answered)
			s.restart()
			s.lights(sessions.WarningLamp)
			s.says("The guard stopped its last command")
			s.turn(sessions.Answered)
			s.lights(sessions.Lamp(sessions.Done))
		},
		"a refusal that another command followed is none": func(s *scene) {
			s.start()
			s.hook(refuse)
			s.hook(sessions.Signal{Kind: sessions.CallStarted, Call: command("2", "git stash")})
			s.finish(sessions.Answered)
			s.lights(sessions.Lamp(sessions.Done))
		},
		"what the log shows comes before a refusal": func(s *scene) {
			s.start()
			s.hook(refuse)
			s.finish(sessions.Answered)
			s.judge(failing)
			s.says("Finished with tests failing")
		},
	})
}

func TestLooking(t *testing.T) {
	play(t, codexScene, map[string]func(*scene){
		"sees an ending once it is known to have no warning": func(s *scene) {
			s.turn(sessions.Answered)
			ended := s.session().Since
			s.act(sessions.Look)
			s.shows(sessions.Working, sessions.Done)
			s.judge(sessions.Judgement{})
			s.shows(sessions.Idle)
			if since := s.session().Since; !since.Equal(ended) {
				s.Fatalf("it ended at %v, and is dated %v", ended, since)
			}
		},
		"silences a warning, and leaves it": func(s *scene) {
			s.turn(sessions.Answered)
			s.act(sessions.Look)
			s.judge(sessions.Judgement{Warning: sessions.ClaimContradicted})
			s.lights(sessions.WarningLamp)
			if !s.session().Silent {
				s.Fatal("it may alert")
			}
		},
		"silences one question, and not the next": func(s *scene) {
			s.start()
			s.flag(true)
			s.act(sessions.Look)
			s.wait(time.Minute)
			silenced := s.session().Silent
			s.flag(false)
			s.flag(true)
			if !silenced || s.session().Silent {
				s.Fatalf("silent: first %t, then %t", silenced, s.session().Silent)
			}
		},
		"says nothing of an ending that is still to come": func(s *scene) {
			s.start()
			s.act(sessions.Look)
			s.finish(sessions.Answered)
			s.judge(sessions.Judgement{})
			s.shows(sessions.Working, sessions.Done)
		},
	})
}

func TestHiding(t *testing.T) {
	play(t, codexScene, map[string]func(*scene){
		"is counted, and can be taken back": func(s *scene) {
			s.act(sessions.Hide)
			if hidden := s.snapshot().Hidden; len(hidden) != 1 || hidden[0].Name != "shop" {
				s.Fatalf("hidden: %+v", hidden)
			}
			s.act(sessions.UnhideAll)
			s.shows("", sessions.Present)
		},
		"does not swallow the next dialog": func(s *scene) {
			s.start()
			s.flag(true)
			s.wait(time.Minute)
			s.act(sessions.Hide)
			s.flag(false)
			s.flag(true)
			s.shows(sessions.Working, sessions.Asking, "", sessions.Asking)
		},
	})
}

func TestLimits(t *testing.T) {
	s := codexScene(t)
	resets := s.now.Add(time.Hour)
	s.log.Limits = []sessions.Limit{{UsedPercent: 100, WindowMinutes: 300, ResetsAt: resets}, {UsedPercent: 74, WindowMinutes: 7 * 24 * 60}}
	s.start()
	s.log.Turn.Fault = sessions.UsageLimited
	s.finish(sessions.Errored)
	s.says("Stopped: usage limit reached, resets " + sessions.Clock(resets, s.now))
	if limits := s.snapshot().Limits; len(limits) != 1 || limits[0].Title != "Codex, 5 hours" {
		t.Errorf("the limits are %+v", limits)
	}
	s.wait(time.Hour)
	if limits := s.snapshot().Limits; len(limits) != 0 {
		t.Errorf("after the reset, the limits are %+v", limits)
	}
}

func TestANewProcessStartsWithNothingPending(t *testing.T) {
	s := codexScene(t)
	s.start()
	s.asks("1", "git push")
	s.place.PID, s.place.Started = 200, s.now
	s.tell(s.found())
	s.shows(sessions.Working, sessions.Asking, sessions.Present)
}

func TestTheCardSaysWhatItCannotKnow(t *testing.T) {
	s := codexScene(t)
	mentions := func(text string) bool { return strings.Contains(strings.Join(s.session().Caveats, " "), text) }
	s.place.Surface, s.place.Version = sessions.EditorExtension, sessions.Version{99, 0, 0}
	s.tell(s.found(), foundAt(sessions.Place{ID: claudeID, Surface: sessions.EditorExtension}))
	s.tell(sessions.Signal{ID: claudeID, Kind: sessions.Noise, Verified: true})
	if !mentions("invisible") || !mentions("99.0.0 is newer") {
		t.Errorf("after another agent's hook, the card says %q", s.session().Caveats)
	}
	s.hooks(sessions.Noise)
	if mentions("invisible") {
		t.Errorf("with hooks, the card says %q", s.session().Caveats)
	}
	s.wait(2 * time.Hour)
	s.start()
	if !mentions("invisible") {
		t.Errorf("after the hooks were removed, the card says %q", s.session().Caveats)
	}
}
