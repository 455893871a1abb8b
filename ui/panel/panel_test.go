package panel

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/focus"
	"telltale/ui/look"
)

func TestAFoldedRowShowsItsMostUrgentSession(t *testing.T) {
	r := newRig(t)
	done := session("claude:checkout", sessions.Done)
	done.Verdict, done.Claim = sessions.Stale, sessions.Tests
	r.showSessions(session("claude:docs", sessions.Working), done)
	r.expect("Claude Code 2 checkout · Says tests pass, edited since", "Codex CLI no sessions", "ChatGPT app", "Editor extension")
	r.expectNo("docs")

	test.Tap(r.list.Objects[1].(*control))
	r.expect("Claude Code 1 done · 1 working", "5m docs Working", "5m checkout Says tests pass")
}

func TestARowThatHoldsCodexIsNeverRed(t *testing.T) {
	r := newRig(t)
	failed, codex := session("claude:app", sessions.Failed), session("codex:api", sessions.Idle)
	failed.Reason, failed.Surface, codex.Surface = "server error", sessions.EditorExtension, sessions.EditorExtension
	board := snapshot(failed, codex)
	board.Rows[3].State = sessions.Stopped
	isRed := func(label string) bool {
		return slices.ContainsFunc(r.control(label).piece.drawing, func(m mark) bool {
			text, _ := m.(textMark)
			lamp, _ := m.(iconMark)
			return text.ink == look.Bad || lamp.name == string(sessions.Failed)
		})
	}
	r.showBoard(board)
	if isRed("Editor extension") {
		t.Error("the folded row is red")
	}
	r.fold(sessions.EditorExtension)
	if isRed("Editor extension") || !isRed("app") {
		t.Error("unfolded, only the Claude session's own line should be red")
	}
}

func crowd(count int) []sessions.Session {
	var all []sessions.Session
	for i := range count {
		all = append(all, session(sessions.ID(fmt.Sprint("claude:project-", i)), sessions.Idle))
		all[i].Surface = surfaces[i*4/count]
	}
	return all
}

func (r *rig) unfoldAll() {
	for _, surface := range surfaces {
		r.memory.Unfolded[surface] = true
	}
}

func TestTheListScrollsPastFifteenSessions(t *testing.T) {
	r := newRig(t)
	r.unfoldAll()
	for count, want := range map[int]bool{15: false, 16: true, 400: true} {
		r.showSessions(crowd(count)...)
		if scrolls := r.list.extent.Height > r.scroll.Size().Height; scrolls != want {
			t.Errorf("with %d sessions, scrolling is %t", count, scrolls)
		}
	}
}

func TestTextStaysInsideItsRow(t *testing.T) {
	for _, name := range []string{strings.Repeat("very-long-", 20) + "end", strings.Repeat("決済サービス", 12) + "end", strings.Repeat("é👩‍👩‍👧", 30) + "end"} {
		r := newRig(t)
		long := session("claude:x", sessions.Asking)
		long.Name, long.Folder, long.Muted, long.Detail.Command = name, name, true, strings.Repeat("run ", 50)
		all := []sessions.Session{long}
		for _, state := range sessions.States() {
			all = append(all, session(sessions.ID("claude:"+state), state))
		}
		all[1].Since = noon
		r.showSessions(all...)
		for range 2 {
			r.openCard(long.ID, 0)
			r.expect("end")
			for _, c := range r.controls() {
				expectNoOverlap(t, c)
			}
			r.fold(claude.Surface)
		}
	}
}

func expectNoOverlap(t *testing.T, c *control) {
	t.Helper()
	var taken []image.Rectangle
	for _, text := range texts(c) {
		at, size := text.Position(), text.Size()
		box := image.Rect(int(at.X)+1, int(at.Y)+2, int(at.X+size.Width), int(at.Y+size.Height)-2)
		if box.Max.X > int(c.Size().Width) || slices.ContainsFunc(taken, box.Overlaps) {
			t.Errorf("%q overflows, or runs into other text", text.Text)
		}
		taken = append(taken, box)
	}
}

func TestNothingIsRedrawnUntilItChanges(t *testing.T) {
	r := newRig(t)
	first := func(label string) fyne.CanvasObject { return texts(r.control(label))[0] }
	r.showSessions(session("claude:a", sessions.Working), session("codex:b", sessions.Working))
	unchanged, changed := first("Claude Code"), first("Codex CLI")
	r.showSessions(session("claude:a", sessions.Working), session("codex:b", sessions.Done))
	if first("Claude Code") != unchanged || first("Codex CLI") == changed {
		t.Error("only the row that changed should have been drawn again")
	}
	if r.nextRefresh != 0 {
		t.Errorf("a still panel booked a refresh in %v", r.nextRefresh)
	}

	r.clock = noon.Add(20 * time.Second)
	r.fold(claude.Surface)
	if r.nextRefresh != 40*time.Second {
		t.Errorf("an age of 5m20s booked a refresh in %v, want 40s", r.nextRefresh)
	}
}

func TestOnlyAskingBlinks(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("claude:a", sessions.Asking), session("codex:b", sessions.Stopped))
	lit := r.trayFace()
	r.clock = r.clock.Add(r.nextRefresh)
	r.refresh()
	if dim := r.trayFace(); lit.icon != "asking" || dim.icon != "asking-dim" || dim.title != "2" {
		t.Errorf("the menu bar showed %+v and then %+v", lit, dim)
	}
	r.showSessions(session("claude:a", sessions.Working))
	if r.trayFace().icon != "working" || r.nextRefresh != 0 {
		t.Error("the blink outlived the question")
	}
}

func TestADoubleClickActsOnce(t *testing.T) {
	r := newRig(t)
	r.demo = true
	r.showSessions(session("claude:a", sessions.Done), session("claude:b", sessions.Done))
	r.tap("Claude Code")
	r.showSessions(session("claude:a", sessions.Idle), session("claude:b", sessions.Done))
	r.tap("Claude Code")
	first := <-r.actions

	r.clock = r.clock.Add(time.Second)
	r.showSessions(session("claude:c", sessions.Done))
	r.tap("Claude Code")
	if next := <-r.actions; first.ID != "claude:a" || next.ID != "claude:c" {
		t.Errorf("the clicks reached %s and %s, want a and c", first.ID, next.ID)
	}
}

func TestAClickMaySlipButADragIsNoClick(t *testing.T) {
	for distance, want := range map[float32]bool{3: true, 40: false} {
		r := newRig(t)
		r.showSessions(session("claude:a", sessions.Done))
		chevron := r.list.Objects[1].(*control)
		chevron.Dragged(&fyne.DragEvent{Dragged: fyne.NewDelta(-distance, 0)})
		chevron.DragEnd()
		if clicked, moved := r.memory.Unfolded[claude.Surface], r.memory.Corner != nil; clicked != want || moved == want {
			t.Errorf("after %v pixels: clicked %t, moved %t", distance, clicked, moved)
		}
	}
}

func TestAFailedClickShowsEvenAHiddenPanel(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("claude:gone", sessions.Done))
	r.setHidden(true)
	call(r.trayMenu()[1].do)
	r.untilShown("Could not raise the session. The session has ended.")

	r.tell(focus.Outcome{Reach: focus.AppOnly, Reason: "It may not look.", Missing: focus.Accessibility})
	r.expect("Raised only the app. It may not look.", "Open Accessibility settings")
	r.tell(focus.Outcome{Reach: focus.Exact})
	if r.window.Visible() {
		t.Error("the panel stayed after its notice")
	}
}

func TestThePanelRemembers(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("codex:a", sessions.Done))
	r.fold(codex.CLI)
	r.setHidden(true)
	<-r.lastWrite

	r = reopen(t)
	r.showSessions(session("codex:a", sessions.Done))
	r.expectNo("Codex")
	r.Reveal()
	r.untilShown("Codex CLI 1 done")
}

func TestADamagedMemoryIsKept(t *testing.T) {
	path := memoryFile(newRig(t).home).Path
	must(t, home.WriteFile(path, []byte("{broken")))
	r := reopen(t)
	r.showSessions(session("codex:a", sessions.Done))
	r.fold(codex.CLI)
	r.expect("Codex CLI 1 done")
	r.expectNo("Welcome")
	<-r.lastWrite
	if kept, _ := os.ReadFile(path); string(kept) != "{broken" {
		t.Errorf("the file now holds %q", kept)
	}
}

func TestTrayWording(t *testing.T) {
	for _, test := range [][2]string{
		{trayTitle(2, "darwin"), "2"}, {trayTitle(0, "darwin"), ""}, {trayTitle(0, "linux"), "Telltale"},
		{trayLabel("my_app", "darwin"), "my_app"}, {trayLabel("my_app", "linux"), "my__app"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func BenchmarkRefresh(b *testing.B) {
	for _, count := range []int{10, 400} {
		b.Run(fmt.Sprint(count, " sessions"), func(b *testing.B) {
			r := newRig(b)
			r.unfoldAll()
			r.showSessions(crowd(count)...)
			for b.Loop() {
				r.refresh()
			}
		})
	}
}
