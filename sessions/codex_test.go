package sessions

import (
	"strings"
	"testing"
	"time"
)

func (s *scene) flag(approval bool) { s.tell(Flagged{ID: codexID, Known: true, Approval: approval}) }

func (s *scene) asks(id, text string) {
	s.hook(Signal{Kind: CallStarted, Call: command(id, text)})
	s.hook(Signal{Kind: PermissionAsked, Call: command("", text)})
}

func TestCodex(t *testing.T) {
	play(t, codexScene, map[string]func(*scene){
		"Stop alone ends nothing": func(s *scene) {
			s.start()
			s.hooks(Stopping)
			s.wait(24 * time.Hour)
			s.shows(Working)
			s.finish(Answered)
			s.shows(Done)
		},
		"a turn older than its holder is only present": func(s *scene) {
			s.log.Turn = Turn{Began: s.now.AddDate(-1, 0, 0)}
			s.restart()
			s.shows(Present)
		},
		"an error is stopped, with the reason": func(s *scene) {
			s.start()
			s.hooks(TurnFailed)
			s.log.Turn.Fault = UsageLimited
			s.finish(Errored)
			s.shows(Working, Stopped)
			s.says("Stopped: usage limit reached")
		},
		"a compaction leaves nothing to read": func(s *scene) {
			s.turn(Unanswered)
			s.shows(Working, Idle)
		},
		"a prompt's hook that trails its turn starts nothing": func(s *scene) {
			s.turn(Answered)
			s.hook(Signal{Kind: Prompted, Turn: s.log.Turn.ID})
			s.shows(Working, Done)
		},
		"the daemon's flag decides, and the hook adds the text": func(s *scene) {
			s.flag(false)
			s.start()
			s.asks("1", "git push")
			s.shows(Working)
			s.flag(true)
			s.says("git push")
			s.flag(false)
			s.wait(settling)
			s.shows(Asking, Working)
		},
		"a question straight after another has its own age, and so its own alert": func(s *scene) {
			s.start()
			s.flag(true)
			s.wait(time.Minute)
			s.flag(false)
			s.flag(true)
			s.shows(Working, Asking)
			if age := s.now.Sub(s.session().Since); age > time.Second {
				s.Fatalf("it has been asking for %v", age)
			}
		},
		"Esc at the daemon's dialog shows no blue on the way to idle": func(s *scene) {
			s.start()
			s.flag(true)
			s.flag(false)
			s.finish(Interrupted)
			s.shows(Working, Asking, Idle)
		},
		"an answered dialog stays answered when the daemon goes": func(s *scene) {
			s.start()
			s.flag(true)
			s.asks("1", "git push")
			s.flag(false)
			s.tell(Flagged{ID: codexID})
			s.wait(time.Second)
			s.shows(Working, Asking, Working)
		},
		"without the daemon, amber lasts until each call ends": func(s *scene) {
			s.start()
			s.asks("1", "first")
			s.asks("2", "second")
			if caveat := s.session().Caveats[0]; !strings.Contains(caveat, "already be approved") {
				s.Fatalf("the card says %q", caveat)
			}
			s.hook(Signal{Kind: CallEnded, Call: Call{ID: "1"}})
			s.says("second")
			s.hook(Signal{Kind: CallEnded, Call: Call{ID: "2"}})
			s.shows(Working, Asking, Working)
		},
		"a declined call ends when the turn moves on": func(s *scene) {
			s.start()
			s.opens(Call{ID: "script"})
			s.asks("1", "git push")
			s.logs(func(l *Log) { l.Moved = s.now })
			s.shows(Working, Asking)
			s.opens()
			s.shows(Working)
		},
		"an interrupt shows no blue on the way to idle": func(s *scene) {
			s.start()
			s.asks("1", "git push")
			s.hooks(TurnInterrupted)
			s.wait(300 * time.Millisecond)
			s.finish(Interrupted)
			s.shows(Working, Asking, Idle)
		},
		"automatic review asks nobody": func(s *scene) {
			s.log.AutoReview = true
			s.start()
			s.asks("1", "git push")
			s.shows(Working)
		},
		"an open question outlasts its turn and a look": func(s *scene) {
			s.start()
			s.log.Question = true
			s.finish(Answered)
			s.act(MarkSeen)
			s.says("Has a question")
			s.logs(func(l *Log) { l.Question = false })
			s.shows(Working, Asking, Done)
		},
		"subagents hold green back": func(s *scene) {
			s.start()
			s.log.Subagents = 2
			s.finish(Answered)
			s.says("2 subagents still running")
			s.logs(func(l *Log) { l.Subagents = 0 })
			s.shows(Working, Background, Done)
		},
		"a thread with no terminal left goes when its turn is over": func(s *scene) {
			s.start()
			s.tell(Found{Place: s.place, Unattended: true})
			s.shows(Working)
			s.finish(Answered)
			s.tell(Found{Place: s.place})
			s.shows("", Done)
		},
		"the ChatGPT app admits what it cannot see, until it signals": func(s *scene) {
			s.place.Surface = ChatGPTApp
			s.tell(Found{Place: s.place})
			s.start()
			s.opens(command("1", "make"))
			s.wait(silentCall)
			s.says("Tool call open, may be waiting for you")
			s.hooks(Noise)
			s.says("Running a command")
			s.shows(Working)
			if caveats := s.session().Caveats; len(caveats) != 1 {
				s.Fatalf("the card still says %q", caveats)
			}
		},
	})
}
