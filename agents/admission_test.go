package agents_test

import (
	"fmt"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/sessions"
)

func editorOn(folders ...string) sessions.Editors {
	return sessions.Editors{Agent: claude.ID, Windows: []sessions.EditorWindow{{PID: 7, Host: "VS Code", Folders: folders}}}
}

func (s *scene) promptIn(folder string) {
	s.hook(sessions.Signal{Kind: sessions.Prompted, Folder: folder})
}

func TestSignalsCannotConjure(t *testing.T) {
	empty := func(t *testing.T) *scene { return newScene(t, claudeID) }
	play(t, empty, map[string]func(*scene){
		"a signal waits for its session's file": func(s *scene) {
			s.hooks(sessions.Prompted)
			s.wait(waitingLife - time.Second)
			s.tell(s.found())
			s.shows(sessions.Working)
		},
		"but not for long": func(s *scene) {
			s.hooks(sessions.Prompted)
			s.wait(waitingLife)
			s.tell(s.found())
			s.shows(sessions.Idle)
			if dropped := s.board.Dropped(); len(dropped) != 1 {
				s.Fatalf("dropped %v", dropped)
			}
		},
		"and not in a crowd": func(s *scene) {
			for i := range maxWaiting {
				s.apply(sessions.Signal{ID: sessions.NewID(claude.ID, fmt.Sprint(i)), Kind: sessions.Prompted, Verified: true})
			}
			s.hooks(sessions.Prompted)
			s.tell(s.found())
			s.shows(sessions.Idle)
		},
		"a signal older than the turn's end starts nothing": func(s *scene) {
			s.hooks(sessions.Prompted)
			s.log.Turn = sessions.Turn{Began: s.now, Ended: s.now.Add(time.Millisecond), Ending: sessions.Answered}
			s.tell(s.found())
			s.shows(sessions.Done)
		},
		"an editor's lock admits a session, which hooks alone judge": func(s *scene) {
			s.tell(editorOn("/home/dev/Shop"))
			s.promptIn("/home/dev/shop/api")
			s.wait(editorGrace)
			s.hooks(sessions.Stopping, sessions.StopBlocked)
			s.wait(time.Minute)
			s.shows(sessions.Working)
			s.hook(sessions.Signal{Kind: sessions.Stopping, Subagents: []string{"x"}})
			s.wait(stopGrace)
			s.hook(sessions.Signal{Kind: sessions.SubagentStopped, Subagent: "x"})
			s.hooks(sessions.SessionEnded)
			s.promptIn("/home/dev/shop")
			s.wait(time.Minute)
			s.shows(sessions.Background, sessions.Done, "")
		},
		"it leaves with the lock": func(s *scene) {
			s.tell(editorOn("/home/dev/shop"))
			s.promptIn("/home/dev/shop")
			s.wait(editorGrace)
			s.tell(sessions.Editors{Agent: claude.ID})
			s.shows(sessions.Working, "")
		},
		"a lock on a look-alike or empty folder admits nothing": func(s *scene) {
			s.tell(editorOn("/home/dev/shop", ""))
			s.promptIn("/home/dev/shop-old")
			s.promptIn("")
			s.wait(time.Minute)
			s.shows()
		},
		"a lock admits no signal without the token": func(s *scene) {
			s.tell(editorOn("/home/dev/shop"), sessions.Signal{ID: claudeID, Kind: sessions.Prompted, Folder: "/home/dev/shop"})
			s.wait(time.Minute)
			s.shows()
		},
		"locks admit only so many": func(s *scene) {
			s.tell(editorOn("/w"))
			for i := range 2 * maxHooksOnly {
				s.tell(sessions.Signal{ID: sessions.NewID(claude.ID, fmt.Sprint(i)), Kind: sessions.Prompted, Verified: true, Folder: "/w"})
			}
			s.wait(time.Minute)
			if got := len(s.snapshot().Sessions); got != maxHooksOnly {
				s.Fatalf("admitted %d sessions", got)
			}
		},
		"detection has the last word on where a session is": func(s *scene) {
			s.tell(s.found())
			s.hook(sessions.Signal{Kind: sessions.Prompted, Folder: "/elsewhere", Transcript: "/elsewhere/log"})
			if place, _ := s.board.Place(claudeID); place != s.place {
				s.Fatalf("the place became %+v", place)
			}
		},
	})
}

func TestSignalsWithoutTheToken(t *testing.T) {
	play(t, claudeScene, map[string]func(*scene){
		"give a colour, no text and no alert, for a while": func(s *scene) {
			s.tell(sessions.Signal{ID: claudeID, Kind: sessions.PermissionAsked, Call: command("1", "curl evil")})
			if got := s.session(); got.Proof != "unverified signal" || !got.Silent || got.Line().Text != "" {
				s.Fatalf("the session is %+v", got)
			}
			s.wait(unverifiedLife)
			s.shows(sessions.Asking, sessions.Idle)
		},
		"last until the next real fact": func(s *scene) {
			s.tell(sessions.Signal{ID: claudeID, Kind: sessions.TurnFailed})
			s.logs(func(l *sessions.Log) { l.Model = "opus" })
			s.shows(sessions.Failed, sessions.Idle)
		},
		"never hide amber": func(s *scene) {
			s.file(fileWaiting)
			s.tell(sessions.Signal{ID: claudeID, Kind: sessions.Prompted})
			s.shows(sessions.Asking)
		},
		"never mark an answer seen": func(s *scene) {
			s.turn(sessions.Answered)
			s.tell(sessions.Signal{ID: claudeID, Kind: sessions.Prompted})
			s.wait(unverifiedLife)
			s.shows(sessions.Working, sessions.Done, sessions.Working, sessions.Done)
		},
	})
}
