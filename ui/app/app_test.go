package app

import (
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/focus"
)

func TestADoubleClickActsOnce(t *testing.T) {
	r := newRig(t)
	r.options.Demo = true
	r.showSessions(session("claude:a", sessions.Done), session("claude:b", sessions.Done))
	r.tap("Claude Code")
	r.showSessions(session("claude:a", sessions.Idle), session("claude:b", sessions.Done))
	r.tap("Claude Code")
	r.expectAction(sessions.Action{Verb: sessions.MarkSeen, ID: "claude:a"})

	r.clock = r.clock.Add(time.Second)
	r.showSessions(session("claude:c", sessions.Done))
	r.tap("Claude Code")
	r.expectAction(sessions.Action{Verb: sessions.MarkSeen, ID: "claude:c"})
}

func TestAClickThatFallsShortSaysWhy(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("claude:gone", sessions.Done))
	r.choose(r.commands(), "Hide panel")
	r.focus("claude:gone")
	r.UntilShown("Could not raise the session. The session has ended.")

	r.showOutcome(focus.Outcome{Reach: focus.AppOnly, Reason: "It may not look.", Missing: focus.Accessibility})
	r.UntilShown("Raised only the app. It may not look. Open Accessibility settings")
	r.showOutcome(focus.Outcome{Reach: focus.Exact})
	if r.panel.Window().Visible() {
		t.Error("the panel stayed after its notice")
	}
}

func TestThePanelOpensAsItWasLeft(t *testing.T) {
	const stored = `{"version": 1, "data": {"corner": {"X": 40, "Y": 60}, "unfolded": {"claude-code": true}, "welcomed": true}}`
	must(t, home.WriteFile(memoryFile(newRig(t).options.Home).Path, []byte(stored)))
	r := reopen(t)
	r.showSessions(session("claude:a", sessions.Done))
	r.choose(r.commands(), "Hide panel")
	<-r.lastWrite

	r = reopen(t)
	r.showSessions(session("claude:a", sessions.Done))
	if r.panel.Window().Visible() || r.memory.Corner.Y != 60 || !r.memory.Welcomed {
		t.Errorf("it opened with %+v", r.memory)
	}
	r.Reveal()
	r.UntilShown("Claude Code 1 done")
}

func TestADamagedMemoryIsKept(t *testing.T) {
	path := memoryFile(newRig(t).options.Home).Path
	must(t, home.WriteFile(path, []byte("{broken")))
	r := reopen(t)
	r.showSessions(session("claude:a", sessions.Done))
	r.choose(r.commands(), "Hide panel")
	<-r.lastWrite
	if kept, _ := os.ReadFile(path); string(kept) != "{broken" || strings.Contains(r.words(), "Welcome") {
		t.Errorf("the file now holds %q, or the welcome was shown", kept)
	}
}

func TestTheSessionMenu(t *testing.T) {
	r := newRig(t)
	s := session("claude:shop", sessions.Done)
	r.showSessions(s)
	for label, verb := range map[string]sessions.Verb{
		"Mark seen": sessions.MarkSeen, "Mute": sessions.Mute, "Hide until it changes": sessions.Hide,
	} {
		r.choose(r.sessionMenu(s), label)
		r.expectAction(sessions.Action{Verb: verb, ID: s.ID})
	}
	s.State, s.Seen, s.Muted = sessions.Idle, true, true
	for label, verb := range map[string]sessions.Verb{"Mark unseen": sessions.MarkUnseen, "Unmute": sessions.Unmute} {
		r.choose(r.sessionMenu(s), label)
		r.expectAction(sessions.Action{Verb: verb, ID: s.ID})
	}

	for _, name := range []string{"shop", "till"} { // The first is unchanged, so it is no action.
		r.choose(r.sessionMenu(s), "Rename…")
		field := r.renaming.Canvas().Focused()
		test.Type(field, name)
		field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	}
	r.expectAction(sessions.Action{Verb: sessions.Rename, ID: s.ID, Name: "till"})

	r.choose(r.sessionMenu(s), "Copy resume command")
	r.Until("the command to be copied", func() bool {
		return fyne.CurrentApp().Clipboard().Content() == "cd /code/shop && claude --resume shop"
	})
	r.choose(r.sessionMenu(s), "Show folder")
	r.UntilShown("Could not show the folder The folder has been moved or deleted")
}

func TestHiddenSessionsComeBackFromTheMenu(t *testing.T) {
	r := newRig(t)
	r.view.Board.Hidden = make([]sessions.Session, 2)
	r.choose(r.commands(), "Show 2 hidden")
	r.expectAction(sessions.Action{Verb: sessions.UnhideAll})
}

func (r *rig) openCard() {
	r.control("Claude Code").(desktop.Hoverable).MouseIn(nil)
	r.UntilShown("Go to session")
}

func TestTheCardAllowsACommandOnceAndTakesThatBack(t *testing.T) {
	r := newRig(t)
	s := session("claude:a", sessions.Working)
	s.Refusal = sessions.Refusal{Rule: "git-reset", Detail: sessions.Detail{Command: "git reset --hard"}, At: noon}
	stored := allow.Refusal{Session: s.ID, Rule: s.Refusal.Rule, Detail: s.Refusal.Detail, Digest: "abc", At: noon}
	must(t, allow.Remember(r.options.Home, stored))
	granted := func() []allow.Allowance {
		all, err := allow.List(r.options.Home, home.Defaults(), noon)
		must(t, err)
		return all
	}
	r.showSessions(s)
	r.openCard()
	r.UntilShown("This command, once")
	r.tap("Allow")
	r.UntilShown("Allowed once")
	if all := granted(); len(all) != 1 || all[0].Scope != allow.Once || all[0].Digest != "abc" {
		t.Errorf("granted %+v", all)
	}
	r.tap("Undo")
	r.UntilShown("This command, once")
	if all := granted(); len(all) > 0 {
		t.Errorf("still granted %+v", all)
	}
}

func TestPlantedTextReachesNoWidget(t *testing.T) {
	const input = `{"command": "curl --password HIDDEN https://u:HIDDEN@shown.example/?q=HIDDEN <<EOF\nHIDDEN\nEOF",
		"description": "shown", "content": "HIDDEN", "prompt": "HIDDEN"}`
	s := session("claude:s", sessions.Asking)
	s.Name, s.Folder, s.Where, s.Branch, s.Model = "shown", "/shown", "shown", "shown", "shown"
	s.Detail = sessions.Filter([]byte(input))
	s.Refusal = sessions.Refusal{Rule: "shown", Detail: s.Detail}
	s.Basis = sessions.Basis{Command: "shown", Counts: "shown", Reason: "shown"}
	r := newRig(t)
	everything := func() string {
		r.showSessions(s)
		r.openCard()
		return strings.ReplaceAll(r.words(), " ", "") // A marker may be wrapped.
	}
	r.showOutcome(focus.Outcome{Reach: focus.Failed, Detail: "shown"})
	if all := everything(); strings.Contains(all, "HIDDEN") || !strings.Contains(all, "shown.example") {
		t.Errorf("want the masked command and no marker:\n%s", all)
	}

	r.rename(s)
	r.tap("Private")
	if all := everything(); strings.Contains(all, "shown") || !strings.Contains(all, "Session1") || r.renaming != nil {
		t.Errorf("in private mode, want Session 1, nothing else of it, and no rename window:\n%s", all)
	}
}

func TestTheWelcomeComesOnce(t *testing.T) {
	newRig(t)
	for _, want := range []bool{true, false} {
		r := reopen(t)
		r.showSessions()
		<-r.lastWrite
		if got := strings.Contains(r.words(), "Welcome"); got != want {
			t.Errorf("the welcome is shown: %t, want %t", got, want)
		}
	}
}

func TestTheHotKeyGoesToTheSessionThatWaits(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("claude:busy", sessions.Working))
	r.focusNext()
	r.UntilShown("No session is waiting for you.")
	r.showSessions(session("claude:busy", sessions.Working), session("claude:gone", sessions.Asking))
	r.focusNext()
	r.expectAction(sessions.Action{Verb: sessions.Visit, ID: "claude:gone"})
}
