package agents_test

import (
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/sessions"
)

func TestClaudeWithoutHooks(t *testing.T) {
	play(t, claudeScene, map[string]func(*scene){
		"green waits until the file has rested": func(s *scene) {
			s.start()
			s.end(sessions.Answered)
			s.file(fileIdle)
			s.wait(sessions.Settling - time.Millisecond)
			s.shows(sessions.Working)
			s.wait(time.Millisecond)
			s.shows(sessions.Done)
		},
		"a transcript that lags shows no idle on the way to done": func(s *scene) {
			s.start()
			s.file(fileIdle)
			s.wait(500 * time.Millisecond)
			s.end(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
		},
		"a file that lags shows no idle on the way to working": func(s *scene) {
			s.turn(sessions.Answered)
			s.begin()
			s.wait(500 * time.Millisecond)
			s.file(fileBusy)
			s.shows(sessions.Working, sessions.Done, sessions.Working)
		},
		"a turn that ends before the file says busy is still done": func(s *scene) {
			s.begin()
			s.end(sessions.Answered)
			s.file(fileBusy)
			s.file(fileIdle)
			s.wait(time.Minute)
			s.shows(sessions.Working, sessions.Done)
		},
		"a queued prompt shows no green between its turns": func(s *scene) {
			s.start()
			s.end(sessions.Answered)
			s.file(fileIdle)
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
		},
		"an approved command is working while it runs": func(s *scene) {
			s.start()
			s.opens(command("1", "make deploy"))
			s.tell(s.registered(fileWaiting, "permission prompt"))
			s.says("make deploy")
			s.file(fileBusy)
			s.wait(time.Hour)
			s.says("Running a command")
			s.shows(sessions.Working, sessions.Asking, sessions.Working)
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
			s.shows(sessions.Working, sessions.Asking)
		},
		"a question and a plan are named in our words": func(s *scene) {
			s.start()
			s.opens(sessions.Call{Kind: sessions.PlanCall, Detail: sessions.Detail{Description: "the plan"}})
			s.file(fileWaiting)
			s.says("Plan to approve")
			s.tell(s.registered(fileWaiting, "input needed"))
			s.says("Has a question")
		},
		"Esc at a dialog is idle": func(s *scene) {
			s.start()
			s.file(fileWaiting)
			s.finish(sessions.Interrupted)
			s.shows(sessions.Working, sessions.Asking, sessions.Idle)
		},
		"Esc that leaves no trace does not bring back the last answer": func(s *scene) {
			s.turn(sessions.Answered)
			s.file(fileBusy)
			s.file(fileIdle)
			s.wait(time.Minute)
			s.shows(sessions.Working, sessions.Done, sessions.Working, sessions.Idle)
		},
		"the user's own dialog asks nothing": func(s *scene) {
			s.turn(sessions.Answered)
			s.tell(s.registered(fileWaiting, "dialog open"))
			s.wait(time.Minute)
			s.shows(sessions.Working, sessions.Done)
		},
		"an unknown status changes nothing": func(s *scene) {
			s.start()
			s.file("pondering")
			s.wait(time.Minute)
			s.shows(sessions.Working)
		},
		"a touched transcript is not work": func(s *scene) {
			s.logs(func(l *sessions.Log) { l.Turn = sessions.Turn{Began: s.now.Add(-48 * time.Hour)} })
			s.wait(time.Minute)
			s.shows()
		},
		"an API error is red": func(s *scene) {
			s.start()
			s.log.Turn.Fault = sessions.RateLimited
			s.finish(sessions.Errored)
			s.shows(sessions.Working, sessions.Failed)
			s.says("Failed: rate limited")
		},
		"a dev server does not hide done": func(s *scene) {
			s.start()
			s.end(sessions.Answered)
			s.file(fileShell)
			s.wait(time.Second)
			s.act(sessions.MarkSeen)
			s.says("1 shell still running")
			s.file(fileIdle)
			s.shows(sessions.Working, sessions.Done, sessions.Background, sessions.Idle)
		},
		"a subagent that outlives the turn holds green back": func(s *scene) {
			s.start()
			s.log.Subagents = 1
			s.end(sessions.Answered)
			s.wait(time.Minute)
			s.logs(func(l *sessions.Log) { l.Subagents = 0 })
			s.file(fileIdle)
			s.wait(2 * time.Second)
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Background, sessions.Working, sessions.Done)
		},
		"a subagent that is known before its turn is not yet background": func(s *scene) {
			s.file(fileBusy)
			s.logs(func(l *sessions.Log) { l.Subagents = 1 })
			s.wait(time.Second)
			s.begin()
			s.end(sessions.Answered)
			s.shows(sessions.Working, sessions.Background)
		},
		"work that cannot be named is background once the turn is closed": func(s *scene) {
			s.start()
			s.end(sessions.Answered)
			s.wait(time.Minute)
			s.shows(sessions.Working)
			s.logs(func(l *sessions.Log) { l.Closed = true })
			s.says("Background work still running")
		},
		"a slow start of a queued prompt shows no green": func(s *scene) {
			s.start()
			s.log.Queued = true
			s.finish(sessions.Answered)
			s.log.Queued = false
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
		},
		"a slash command is not work": func(s *scene) {
			s.turn(sessions.Answered)
			s.own = claude.SessionStatus{Status: fileBusy, At: s.now, Unprompted: true}
			s.tell(s.found())
			s.wait(100 * time.Millisecond)
			s.file(fileIdle)
			s.wait(time.Minute)
			s.shows(sessions.Working, sessions.Done, sessions.Idle)
		},
		"the command that began a conversation is not work": func(s *scene) {
			s.own = claude.SessionStatus{Status: fileBusy, At: s.now, Unprompted: true}
			s.restart()
			s.file(fileIdle)
			s.wait(time.Minute)
			s.shows(sessions.Idle)
		},
		"the user's own dialog hides no shell": func(s *scene) {
			s.file(fileShell)
			s.tell(s.registered(fileWaiting, "dialog open"))
			s.wait(time.Minute)
			s.shows(sessions.Background)
		},
		"the user's own dialog asks nothing after an Esc that left the turn open": func(s *scene) {
			s.start()
			s.file(fileIdle)
			s.wait(time.Minute)
			s.tell(s.registered(fileWaiting, "dialog open"))
			s.wait(time.Minute)
			s.shows(sessions.Working, sessions.Idle)
		},
		"a turn that a dialog pauses is asking at first sight": func(s *scene) {
			s.start()
			s.tell(s.registered(fileWaiting, "dialog open"))
			s.wait(time.Minute)
			s.shows(sessions.Working, sessions.Asking)
			s.restart()
			s.shows(sessions.Asking)
		},
		"a killed subagent does not hold it back for ever": func(s *scene) {
			s.start()
			s.log.Subagents = 1
			s.finish(sessions.Answered)
			s.wait(2 * time.Second)
			s.log.Subagents = 0
			s.start()
			s.shows(sessions.Working, sessions.Background, sessions.Done, sessions.Working)
		},
		"a killed session leaves": func(s *scene) {
			s.start()
			s.tell(sessions.Left{ID: claudeID})
			s.shows(sessions.Working, "")
		},
	})
}

func TestClaudeWithHooks(t *testing.T) {
	play(t, claudeScene, map[string]func(*scene){
		"the prompt's hook is first, and a lagging file changes nothing": func(s *scene) {
			s.hooks(sessions.Prompted)
			s.shows(sessions.Working)
			s.wait(900 * time.Millisecond)
			s.turn(sessions.Answered)
			s.shows(sessions.Done)
		},
		"a repeated fact does not undo a hook": func(s *scene) {
			idle := s.registered(fileIdle, "")
			s.tell(idle)
			s.hooks(sessions.Prompted)
			s.tell(idle)
			s.wait(5 * time.Second)
			s.shows(sessions.Working)
		},
		"work that no file bears out rests after a minute": func(s *scene) {
			s.hooks(sessions.Prompted)
			s.wait(sessions.PromptLife)
			s.shows(sessions.Working, sessions.Idle)
		},
		"a blocked Stop is never green": func(s *scene) {
			s.start()
			s.hooks(sessions.Stopping)
			s.end(sessions.Answered)
			s.wait(time.Minute)
			s.shows(sessions.Working)
		},
		"Stop buys a slow transcript more time": func(s *scene) {
			s.start()
			s.hooks(sessions.Stopping)
			s.file(fileIdle)
			s.wait(2 * time.Second)
			s.end(sessions.Answered)
			s.shows(sessions.Working, sessions.Done)
		},
		"StopFailure is red at once, and one look clears both tellings": func(s *scene) {
			s.start()
			s.hook(sessions.Signal{Kind: sessions.TurnFailed, Fault: sessions.SignedOut})
			s.shows(sessions.Working, sessions.Failed)
			s.hooks(sessions.CallStarted, sessions.CallEnded)
			s.says("Failed: sign-in needed")
			s.act(sessions.MarkSeen)
			s.finish(sessions.Errored)
			s.shows(sessions.Idle)
			s.restart(s.registered(fileIdle, ""))
			s.shows(sessions.Idle)
		},
		"the next turn ends a failure": func(s *scene) {
			s.start()
			s.hooks(sessions.TurnFailed)
			s.finish(sessions.Errored)
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Failed, sessions.Working, sessions.Done)
		},
		"a turn begun right after a failure still waits for its queued prompt": func(s *scene) {
			s.start()
			s.hooks(sessions.TurnFailed)
			s.end(sessions.Errored)
			s.file(fileIdle)
			s.file(fileBusy)
			s.hook(sessions.Signal{Kind: sessions.Prompted, Turn: "next"})
			s.logs(func(l *sessions.Log) { l.Turn = sessions.Turn{ID: "next", Began: s.now} })
			s.wait(time.Second)
			s.log.Queued = true
			s.finish(sessions.Answered)
			s.log.Queued = false
			s.turn(sessions.Answered)
			s.shows(sessions.Working, sessions.Failed, sessions.Working, sessions.Done)
		},
		"an answer cut short is done": func(s *scene) {
			s.start()
			s.hook(sessions.Signal{Kind: sessions.TurnFailed, Fault: sessions.OutputLimited})
			s.shows(sessions.Working, sessions.Done)
		},
		"late tool events and noise leave green alone": func(s *scene) {
			s.turn(sessions.Answered)
			s.hooks(sessions.CallStarted, sessions.CallEnded, sessions.Noise, sessions.SessionStarted, sessions.SubagentStopped)
			s.shows(sessions.Working, sessions.Done)
		},
		"a notification asks until its call ends": func(s *scene) {
			s.start()
			s.hook(sessions.Signal{Kind: sessions.CallStarted, Call: command("1", "git push")})
			s.hooks(sessions.PermissionAsked, sessions.SubagentStopped)
			s.hook(sessions.Signal{Kind: sessions.CallEnded, Subagent: "x"})
			s.wait(time.Hour)
			s.says("git push")
			s.hook(sessions.Signal{Kind: sessions.CallEnded, Call: sessions.Call{ID: "1"}})
			s.says("Working")
			s.shows(sessions.Working, sessions.Asking, sessions.Working)
		},
		"a notice that another session needs input changes nothing": func(s *scene) {
			s.turn(sessions.Answered)
			s.hooks(sessions.InputWanted)
			s.shows(sessions.Working, sessions.Done)
		},
		"a subagent's start answers a notification": func(s *scene) {
			s.start()
			s.hooks(sessions.PermissionAsked)
			s.hook(sessions.Signal{Kind: sessions.SubagentStarted, Subagent: "x"})
			s.shows(sessions.Working, sessions.Asking, sessions.Working)
		},
		"a notification that crosses the answer is ignored": func(s *scene) {
			s.start()
			s.file(fileWaiting)
			s.file(fileBusy)
			s.hooks(sessions.PermissionAsked)
			s.shows(sessions.Working, sessions.Asking, sessions.Working)
		},
		"a background subagent's call does not replace the dialog's text": func(s *scene) {
			s.start()
			s.hook(sessions.Signal{Kind: sessions.CallStarted, Call: command("1", "git push")})
			s.file(fileWaiting)
			s.hook(sessions.Signal{Kind: sessions.CallStarted, Subagent: "x", Call: command("2", "ls")})
			s.says("git push")
		},
		"a subagent that starts after Stop is background": func(s *scene) {
			s.start()
			s.hooks(sessions.Stopping)
			s.end(sessions.Answered)
			s.hook(sessions.Signal{Kind: sessions.SubagentStarted, Subagent: "x"})
			s.shows(sessions.Working, sessions.Background)
		},
		"the card keeps the guard's last refusal": func(s *scene) {
			s.hook(sessions.Signal{Kind: sessions.CallRefused, Rule: "git-reset", Call: command("1", "git reset --hard")})
			if got := s.session().Refusal; got.Rule != "git-reset" || got.Detail.Command != "git reset --hard" {
				s.Fatalf("refusal is %+v", got)
			}
		},
	})
}
