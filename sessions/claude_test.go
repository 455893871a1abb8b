package sessions

import (
	"testing"
	"time"
)

func TestClaudeWithoutHooks(t *testing.T) {
	play(t, claudeScene, map[string]func(*scene){
		"green waits until the file has rested": func(s *scene) {
			s.start()
			s.end(Answered)
			s.file(fileIdle)
			s.wait(settling - time.Millisecond)
			s.shows(Working)
			s.wait(time.Millisecond)
			s.shows(Done)
		},
		"a transcript that lags shows no idle on the way to done": func(s *scene) {
			s.start()
			s.file(fileIdle)
			s.wait(500 * time.Millisecond)
			s.end(Answered)
			s.shows(Working, Done)
		},
		"a file that lags shows no idle on the way to working": func(s *scene) {
			s.turn(Answered)
			s.begin()
			s.wait(500 * time.Millisecond)
			s.file(fileBusy)
			s.shows(Working, Done, Working)
		},
		"a turn that ends before the file says busy is still done": func(s *scene) {
			s.begin()
			s.end(Answered)
			s.file(fileBusy)
			s.file(fileIdle)
			s.wait(time.Minute)
			s.shows(Working, Done)
		},
		"a queued prompt shows no green between its turns": func(s *scene) {
			s.start()
			s.end(Answered)
			s.file(fileIdle)
			s.turn(Answered)
			s.shows(Working, Done)
		},
		"an approved command is working while it runs": func(s *scene) {
			s.start()
			s.opens(command("1", "make deploy"))
			s.tell(s.registered(fileWaiting, "permission prompt"))
			s.says("make deploy")
			s.file(fileBusy)
			s.wait(time.Hour)
			s.says("Running a command")
			s.shows(Working, Asking, Working)
		},
		"the second of two dialogs has its own text and age": func(s *scene) {
			s.start()
			s.opens(command("1", "first"), command("2", "second"))
			s.file(fileWaiting)
			s.says("first")
			s.wait(time.Minute)
			s.opens(command("2", "second"))
			s.says("second")
			if since := s.session().Since; !since.Equal(stamp(s.now)) {
				s.Fatalf("the second dialog dates from %v", since)
			}
			s.shows(Working, Asking)
		},
		"a question and a plan are named in our words": func(s *scene) {
			s.start()
			s.opens(Call{Kind: PlanCall, Detail: Detail{Description: "the plan"}})
			s.file(fileWaiting)
			s.says("Plan to approve")
			s.tell(s.registered(fileWaiting, "input needed"))
			s.says("Has a question")
		},
		"Esc at a dialog is idle": func(s *scene) {
			s.start()
			s.file(fileWaiting)
			s.finish(Interrupted)
			s.shows(Working, Asking, Idle)
		},
		"Esc that leaves no trace does not bring back the last answer": func(s *scene) {
			s.turn(Answered)
			s.file(fileBusy)
			s.file(fileIdle)
			s.wait(time.Minute)
			s.shows(Working, Done, Working, Idle)
		},
		"the user's own dialog asks nothing": func(s *scene) {
			s.turn(Answered)
			s.tell(s.registered(fileWaiting, "dialog open"))
			s.wait(time.Minute)
			s.shows(Working, Done)
		},
		"an unknown status changes nothing": func(s *scene) {
			s.start()
			s.file("pondering")
			s.wait(time.Minute)
			s.shows(Working)
		},
		"a touched transcript is not work": func(s *scene) {
			s.logs(func(l *Log) { l.Turn = Turn{Began: s.now.Add(-48 * time.Hour)} })
			s.wait(time.Minute)
			s.shows()
		},
		"an API error is red": func(s *scene) {
			s.start()
			s.log.Turn.Fault = RateLimited
			s.finish(Errored)
			s.shows(Working, Failed)
			s.says("Failed: rate limited")
		},
		"a dev server does not hide done": func(s *scene) {
			s.start()
			s.end(Answered)
			s.file(fileShell)
			s.wait(time.Second)
			s.act(MarkSeen)
			s.says("1 shell still running")
			s.file(fileIdle)
			s.shows(Working, Done, Background, Idle)
		},
		"a subagent that outlives the turn holds green back": func(s *scene) {
			s.start()
			s.log.Subagents = 1
			s.end(Answered)
			s.wait(time.Minute)
			s.logs(func(l *Log) { l.Subagents = 0 })
			s.file(fileIdle)
			s.wait(time.Second)
			s.shows(Working, Background, Done)
		},
		"a killed subagent does not hold it back for ever": func(s *scene) {
			s.start()
			s.log.Subagents = 1
			s.finish(Answered)
			s.start()
			s.shows(Working, Background, Done, Working)
		},
		"a killed session leaves": func(s *scene) {
			s.start()
			s.tell(Left{claudeID})
			s.shows(Working, "")
		},
	})
}

func TestClaudeWithHooks(t *testing.T) {
	play(t, claudeScene, map[string]func(*scene){
		"the prompt's hook is first, and a lagging file changes nothing": func(s *scene) {
			s.hooks(Prompted)
			s.shows(Working)
			s.wait(900 * time.Millisecond)
			s.turn(Answered)
			s.shows(Done)
		},
		"a repeated fact does not undo a hook": func(s *scene) {
			idle := s.registered(fileIdle, "")
			s.tell(idle)
			s.hooks(Prompted)
			s.tell(Found{Place: s.place}, idle, Logged{claudeID, s.log})
			s.wait(5 * time.Second)
			s.shows(Working)
		},
		"work that no file bears out rests after a minute": func(s *scene) {
			s.hooks(Prompted)
			s.wait(leadLife)
			s.shows(Working, Idle)
		},
		"a blocked Stop is never green": func(s *scene) {
			s.start()
			s.hooks(Stopping)
			s.end(Answered)
			s.wait(time.Minute)
			s.shows(Working)
		},
		"Stop buys a slow transcript more time": func(s *scene) {
			s.start()
			s.hooks(Stopping)
			s.file(fileIdle)
			s.wait(2 * time.Second)
			s.end(Answered)
			s.shows(Working, Done)
		},
		"StopFailure is red at once, and one look clears both tellings": func(s *scene) {
			s.start()
			s.hook(Signal{Kind: TurnFailed, Fault: SignedOut})
			s.shows(Working, Failed)
			s.hooks(CallStarted, CallEnded)
			s.says("Failed: sign-in needed")
			s.act(MarkSeen)
			s.finish(Errored)
			s.shows(Idle)
			s.restart(s.registered(fileIdle, ""))
			s.shows(Idle)
		},
		"the next turn ends a failure": func(s *scene) {
			s.start()
			s.hooks(TurnFailed)
			s.finish(Errored)
			s.turn(Answered)
			s.shows(Working, Failed, Working, Done)
		},
		"an answer cut short is done": func(s *scene) {
			s.start()
			s.hook(Signal{Kind: TurnFailed, Fault: OutputLimited})
			s.shows(Working, Done)
		},
		"late tool events and noise leave green alone": func(s *scene) {
			s.turn(Answered)
			s.hooks(CallStarted, CallEnded, Noise, SessionStarted, SubagentStopped)
			s.shows(Working, Done)
		},
		"a notification asks until its call ends": func(s *scene) {
			s.start()
			s.hook(Signal{Kind: CallStarted, Call: command("1", "git push")})
			s.hooks(PermissionAsked, SubagentStopped)
			s.hook(Signal{Kind: CallEnded, Subagent: "x"})
			s.wait(time.Hour)
			s.says("git push")
			s.hook(Signal{Kind: CallEnded, Call: Call{ID: "1"}})
			s.says("Working")
			s.shows(Working, Asking, Working)
		},
		"a subagent's start answers a notification": func(s *scene) {
			s.start()
			s.hooks(PermissionAsked)
			s.hook(Signal{Kind: SubagentStarted, Subagent: "x"})
			s.shows(Working, Asking, Working)
		},
		"a notification that crosses the answer is ignored": func(s *scene) {
			s.start()
			s.file(fileWaiting)
			s.file(fileBusy)
			s.hooks(PermissionAsked)
			s.shows(Working, Asking, Working)
		},
		"a background subagent's call does not replace the dialog's text": func(s *scene) {
			s.start()
			s.hook(Signal{Kind: CallStarted, Call: command("1", "git push")})
			s.file(fileWaiting)
			s.hook(Signal{Kind: CallStarted, Subagent: "x", Call: command("2", "ls")})
			s.says("git push")
		},
		"a subagent that starts after Stop is background": func(s *scene) {
			s.start()
			s.hooks(Stopping)
			s.end(Answered)
			s.hook(Signal{Kind: SubagentStarted, Subagent: "x"})
			s.shows(Working, Background)
		},
		"the card keeps the guard's last refusal": func(s *scene) {
			s.hook(Signal{Kind: CallRefused, Rule: "git-reset", Call: command("1", "git reset --hard")})
			if got := s.session().Refusal; got.Rule != "git-reset" || got.Detail.Command != "git reset --hard" {
				s.Fatalf("refusal is %+v", got)
			}
		},
	})
}
