package sessions

import (
	"fmt"
	"testing"
	"time"
)

func editorOn(folders ...string) Editors {
	return Editors{[]EditorWindow{{PID: 7, Host: "VS Code", Folders: folders}}}
}

func (s *scene) promptIn(folder string) { s.hook(Signal{Kind: Prompted, Folder: folder}) }

func TestSignalsCannotConjure(t *testing.T) {
	empty := func(t *testing.T) *scene { return newScene(t, claudeID) }
	play(t, empty, map[string]func(*scene){
		"a signal waits for its session's file": func(s *scene) {
			s.hooks(Prompted)
			s.wait(waitingLife - time.Second)
			s.tell(Found{Place: s.place})
			s.shows(Working)
		},
		"but not for long": func(s *scene) {
			s.hooks(Prompted)
			s.wait(waitingLife)
			s.tell(Found{Place: s.place})
			s.shows(Idle)
			if dropped := s.board.Dropped(); len(dropped) != 1 {
				s.Fatalf("dropped %v", dropped)
			}
		},
		"and not in a crowd": func(s *scene) {
			for i := range maxWaiting {
				s.apply(Signal{ID: NewID(Claude, fmt.Sprint(i)), Kind: Prompted, Verified: true})
			}
			s.hooks(Prompted)
			s.tell(Found{Place: s.place})
			s.shows(Idle)
		},
		"a signal older than the turn's end starts nothing": func(s *scene) {
			s.hooks(Prompted)
			turn := Turn{Began: s.now, Ended: s.now.Add(time.Millisecond), Ending: Answered}
			s.tell(Found{Place: s.place}, Logged{claudeID, Log{Turn: turn}})
			s.shows(Done)
		},
		"an editor's lock admits a session, which hooks alone judge": func(s *scene) {
			s.tell(editorOn("/home/dev/Shop"))
			s.promptIn("/home/dev/shop/api")
			s.wait(lockGrace)
			s.hooks(Stopping, StopBlocked)
			s.wait(time.Minute)
			s.shows(Working)
			s.hook(Signal{Kind: Stopping, Subagents: []string{"x"}})
			s.wait(stopPatience)
			s.hook(Signal{Kind: SubagentStopped, Subagent: "x"})
			s.hooks(SessionEnded)
			s.promptIn("/home/dev/shop")
			s.wait(time.Minute)
			s.shows(Background, Done, "")
		},
		"it leaves with the lock": func(s *scene) {
			s.tell(editorOn("/home/dev/shop"))
			s.promptIn("/home/dev/shop")
			s.wait(lockGrace)
			s.tell(Editors{})
			s.shows(Working, "")
		},
		"a lock on a look-alike or empty folder admits nothing": func(s *scene) {
			s.tell(editorOn("/home/dev/shop", ""))
			s.promptIn("/home/dev/shop-old")
			s.promptIn("")
			s.wait(time.Minute)
			s.shows()
		},
		"a lock admits no signal without the token": func(s *scene) {
			s.tell(editorOn("/home/dev/shop"), Signal{ID: claudeID, Kind: Prompted, Folder: "/home/dev/shop"})
			s.wait(time.Minute)
			s.shows()
		},
		"locks admit only so many": func(s *scene) {
			s.tell(editorOn("/w"))
			for i := range 2 * maxByLock {
				s.tell(Signal{ID: NewID(Claude, fmt.Sprint(i)), Kind: Prompted, Verified: true, Folder: "/w"})
			}
			s.wait(time.Minute)
			if got := len(s.snapshot().Sessions); got != maxByLock {
				s.Fatalf("admitted %d sessions", got)
			}
		},
		"detection has the last word on where a session is": func(s *scene) {
			s.tell(Found{Place: s.place})
			s.hook(Signal{Kind: Prompted, Folder: "/elsewhere", Transcript: "/elsewhere/log"})
			if place, _ := s.board.Place(claudeID); place != s.place {
				s.Fatalf("the place became %+v", place)
			}
		},
	})
}

func TestSignalsWithoutTheToken(t *testing.T) {
	play(t, claudeScene, map[string]func(*scene){
		"give a colour, no text and no alert, for a while": func(s *scene) {
			s.tell(Signal{ID: claudeID, Kind: PermissionAsked, Call: command("1", "curl evil")})
			if got := s.session(); got.Proof != "unverified signal" || !got.Silent || got.Line().Text != "" {
				s.Fatalf("the session is %+v", got)
			}
			s.wait(rumourLife)
			s.shows(Asking, Idle)
		},
		"last until the next real fact": func(s *scene) {
			s.tell(Signal{ID: claudeID, Kind: TurnFailed})
			s.logs(func(l *Log) { l.Model = "opus" })
			s.shows(Failed, Idle)
		},
		"never hide amber": func(s *scene) {
			s.file(fileWaiting)
			s.tell(Signal{ID: claudeID, Kind: Prompted})
			s.shows(Asking)
		},
		"never mark an answer seen": func(s *scene) {
			s.turn(Answered)
			s.tell(Signal{ID: claudeID, Kind: Prompted})
			s.wait(rumourLife)
			s.shows(Working, Done, Working, Done)
		},
	})
}
