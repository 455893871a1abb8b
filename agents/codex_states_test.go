package agents_test

import (
	"strings"
	"testing"
	"time"

	"telltale/agents/codex"
	"telltale/sessions"
)

func (s *scene) flag(approval bool) { s.daemon(codex.DaemonStatus{Known: true, Approval: approval}) }

func (s *scene) daemon(status codex.DaemonStatus) {
	s.own = status
	s.tell(s.found())
}

func (s *scene) asks(id, text string) {
	s.hook(sessions.Signal{Kind: sessions.CallStarted, Call: command(id, text)})
	s.hook(sessions.Signal{Kind: sessions.PermissionAsked, Call: command("", text)})
}

func TestCodex(t *testing.T) {
	play(t, codexScene, map[string]func(*scene){
		"Stop alone ends nothing": func(s *scene) {
			s.start()
			s.hooks(sessions.Stopping)
			s.wait(24 * time.Hour)
			s.shows(sessions.Working)
			s.finish(sessions.Answered)
			s.shows(sessions.Done)
		},
		"a turn older than its holder is only present": func(s *scene) {
			s.log.Turn = sessions.Turn{Began: s.now.AddDate(-1, 0, 0)}
			s.restart()
			s.shows(sessions.Present)
		},
		"an error is stopped, with the reason": func(s *scene) {
			s.start()
			s.hooks(sessions.TurnFailed)
			s.log.Turn.Fault = sessions.UsageLimited
			s.finish(sessions.Errored)
			s.shows(sessions.Working, sessions.Stopped)
			s.says("Stopped: usage limit reached")
		},
		"a compaction leaves nothing to read": func(s *scene) {
			s.turn(sessions.Unanswered)
			s.shows(sessions.Working, sessions.Idle)
		},
		"a prompt's hook that trails its turn starts nothing": func(s *scene) {
			s.turn(sessions.Answered)
			s.hook(sessions.Signal{Kind: sessions.Prompted, Turn: s.log.Turn.ID})
			s.shows(sessions.Working, sessions.Done)
		},
		"the daemon's flag decides, and the hook adds the text": func(s *scene) {
			s.flag(false)
			s.start()
			s.asks("1", "git push")
			s.shows(sessions.Working)
			s.flag(true)
			s.says("git push")
			s.flag(false)
			s.wait(sessions.Settling)
			s.shows(sessions.Asking, sessions.Working)
		},
		"a question straight after another has its own age, and so its own alert": func(s *scene) {
			s.start()
			s.flag(true)
			s.wait(time.Minute)
			s.flag(false)
			s.flag(true)
			s.shows(sessions.Working, sessions.Asking)
			if age := s.now.Sub(s.session().Since); age > time.Second {
				s.Fatalf("it has been asking for %v", age)
			}
		},
		"Esc at the daemon's dialog shows no blue on the way to idle": func(s *scene) {
			s.start()
			s.flag(true)
			s.flag(false)
			s.finish(sessions.Interrupted)
			s.shows(sessions.Working, sessions.Asking, sessions.Idle)
		},
		"nor does it when Codex is slow to end the turn": func(s *scene) {
			s.start()
			s.flag(true)
			s.log.Aborting = true
			s.flag(true)
			s.flag(false)
			s.wait(sessions.LogLag / 2)
			s.finish(sessions.Interrupted)
			s.shows(sessions.Working, sessions.Asking, sessions.Idle)
		},
		"an answered dialog stays answered when the daemon goes": func(s *scene) {
			s.start()
			s.flag(true)
			s.asks("1", "git push")
			s.flag(false)
			s.daemon(codex.DaemonStatus{})
			s.wait(time.Second)
			s.shows(sessions.Working, sessions.Asking, sessions.Working)
		},
		"without the daemon, amber lasts until each call ends": func(s *scene) {
			s.start()
			s.asks("1", "first")
			s.asks("2", "second")
			if caveat := s.session().Caveats[0]; !strings.Contains(caveat, "already be approved") {
				s.Fatalf("the card says %q", caveat)
			}
			s.hook(sessions.Signal{Kind: sessions.CallEnded, Call: sessions.Call{ID: "1"}})
			s.says("second")
			s.hook(sessions.Signal{Kind: sessions.CallEnded, Call: sessions.Call{ID: "2"}})
			s.shows(sessions.Working, sessions.Asking, sessions.Working)
		},
		"a declined call ends when the turn moves on": func(s *scene) {
			s.start()
			s.opens(sessions.Call{ID: "script"})
			s.asks("1", "git push")
			s.logs(func(l *sessions.Log) { l.Moved = s.now })
			s.shows(sessions.Working, sessions.Asking)
			s.opens()
			s.shows(sessions.Working)
		},
		"an interrupt shows no blue on the way to idle": func(s *scene) {
			s.start()
			s.asks("1", "git push")
			s.hooks(sessions.TurnInterrupted)
			s.wait(300 * time.Millisecond)
			s.finish(sessions.Interrupted)
			s.shows(sessions.Working, sessions.Asking, sessions.Idle)
		},
		"automatic review asks nobody": func(s *scene) {
			s.log.AutoReview = true
			s.start()
			s.asks("1", "git push")
			s.shows(sessions.Working)
		},
		"an open question outlasts its turn and a look": func(s *scene) {
			s.start()
			s.log.Question = true
			s.finish(sessions.Answered)
			s.act(sessions.MarkSeen)
			s.says("Has a question")
			s.logs(func(l *sessions.Log) { l.Question = false })
			s.shows(sessions.Working, sessions.Asking, sessions.Done)
		},
		"subagents hold green back": func(s *scene) {
			s.start()
			s.log.Subagents = 2
			s.finish(sessions.Answered)
			s.says("2 subagents still running")
			s.logs(func(l *sessions.Log) { l.Subagents = 0 })
			s.shows(sessions.Working, sessions.Background, sessions.Done)
		},
		"a thread with no terminal left goes when its turn is over": func(s *scene) {
			s.start()
			s.unattended = true
			s.tell(s.found())
			s.shows(sessions.Working)
			s.finish(sessions.Answered)
			s.unattended = false
			s.tell(s.found())
			s.shows("", sessions.Done)
		},
		"the ChatGPT app admits what it cannot see, until it signals": func(s *scene) {
			s.place.Surface = codex.ChatGPTApp
			s.tell(s.found())
			s.start()
			s.opens(command("1", "make"))
			s.wait(silentCall)
			s.says("Tool call open, may be waiting for you")
			s.hooks(sessions.Noise)
			s.says("Running a command")
			s.shows(sessions.Working)
			if caveats := s.session().Caveats; len(caveats) != 1 {
				s.Fatalf("the card still says %q", caveats)
			}
		},
	})
}
