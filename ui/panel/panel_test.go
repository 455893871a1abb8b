package panel

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/internal/menu"
	"telltale/ui/look"
)

func contradicted(id sessions.ID) sessions.Session {
	s := session(id, sessions.Done)
	s.Verdict, s.Claim, s.Warning = sessions.Contradicted, sessions.Tests, sessions.ClaimContradicted
	s.Finding = s.Warning
	return s
}

func TestAWarningLeadsItsFoldedRow(t *testing.T) {
	r := newRig(t)
	older := session("claude:docs", sessions.Done)
	older.Since = noon.Add(-time.Hour)
	all := []sessions.Session{older, contradicted("claude:checkout"), session("claude:api", sessions.Working)}
	r.showSessions(all...)
	r.Expect("Claude Code 3 checkout · Says tests pass, but they failed", "Codex CLI", "ChatGPT app", "Editor extension")
	r.ExpectNo("docs", "Start")
	if !r.draws("Claude Code", "warning", "") || !r.draws("Claude Code", "", look.Orange) || r.nextRefresh != 0 {
		t.Error("want a still triangle, and orange words")
	}
	r.tap("Claude Code")
	r.expectAsked("focus claude:checkout")

	test.Tap(r.list.Objects[1].(*control))
	r.Expect("Claude Code 1 to check · 1 done · 1 working", "5m api Working", "5m checkout Says tests pass")

	r.showBoard(compose(true, all...))
	r.ExpectNo("checkout")
	if !r.draws("Claude Code", "warning", "") || !r.draws("Session 2", "warning", "") {
		t.Error("private mode hides the warning")
	}
}

func TestARowThatHoldsCodexIsNeverRed(t *testing.T) {
	r := newRig(t)
	failed, other := session("claude:app", sessions.Failed), session("codex:api", sessions.Idle)
	failed.Reason, failed.Surface, other.Surface = "server error", sessions.EditorExtension, sessions.EditorExtension
	isRed := func(label string) bool { return r.draws(label, string(sessions.Failed), look.Bad) }
	r.showSessions(failed, other)
	if isRed("Editor extension") {
		t.Error("the folded row is red")
	}
	r.fold(sessions.EditorExtension)
	if isRed("Editor extension") || !isRed("app") {
		t.Error("unfolded, only the Claude session's own line should be red")
	}
}

func TestAnIdleSessionTakesOneLine(t *testing.T) {
	r := newRig(t)
	r.layout.Unfolded[claude.Surface] = true
	r.showSessions(session("claude:quiet", sessions.Idle), session("claude:busy", sessions.Working))
	r.ExpectNo("Idle")
	if r.control("quiet").Size().Height >= r.control("busy").Size().Height {
		t.Error("the idle row is as tall as one with two lines")
	}
}

func TestEmptyRowsAndTheHint(t *testing.T) {
	r := newRig(t)
	r.showSessions()
	r.Expect("Codex CLI", "Start claude or codex and send a prompt. Its row lights up here.")
	r.settings.ShowEmptyRows = false
	r.showSessions()
	r.Expect("Start claude")
	r.ExpectNo("Codex CLI")
	r.showSessions(session("codex:api", sessions.Idle))
	r.Expect("Codex CLI")
	r.ExpectNo("Claude Code", "Start")
}

func TestTheFooter(t *testing.T) {
	r := newRig(t)
	board := compose(false)
	board.Hidden = make([]sessions.Session, 1)
	board.Limits = []sessions.AgentLimit{
		{Title: "Claude, 5 hours", Limit: sessions.Limit{UsedPercent: 83, ResetsAt: noon.Add(140 * time.Minute)}},
	}
	r.Show(api.View{Board: board, Troubled: true})
	r.Expect("83% · resets 14:20 Claude, 5 hours")
	r.ExpectNo("Start")
	for _, label := range []string{"1 hidden", "Something is not working…", "Private", "Settings"} {
		r.tap(label)
	}
	r.expectAsked("show hidden", "settings", "private", "settings")

	r.clock = r.clock.Add(r.nextRefresh)
	r.refresh()
	r.ExpectNo("83%")
}

func (r *rig) showCrowd(count int) {
	surfaces := sessions.SurfacesOf(profiles)
	var all []sessions.Session
	for i := range count {
		s := session(sessions.ID(fmt.Sprint("claude:project-", i)), sessions.Working)
		s.Surface = surfaces[i*len(surfaces)/count].ID
		r.layout.Unfolded[s.Surface] = true
		all = append(all, s)
	}
	r.showSessions(all...)
}

func TestTheListScrollsPastFifteenSessions(t *testing.T) {
	r := newRig(t)
	for count, want := range map[int]bool{15: false, 16: true, 400: true} {
		r.showCrowd(count)
		if scrolls := r.list.minSize.Height > r.scroll.Size().Height; scrolls != want {
			t.Errorf("with %d sessions, scrolling is %t", count, scrolls)
		}
	}
}

func TestOnlyRowsInSightAreDrawn(t *testing.T) {
	r := newRig(t)
	r.showCrowd(400)
	r.Expect("project-0 ")
	r.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -1e6)})
	r.Expect("project-399")
	r.ExpectNo("project-0 ")
	if drawn := len(r.list.Objects); drawn > 25 {
		t.Errorf("%d rows are drawn", drawn)
	}
	r.showCrowd(8)
	r.Expect("Claude Code", "project-0 ", "project-7")
}

func TestTextStaysInsideItsRow(t *testing.T) {
	for _, name := range []string{
		strings.Repeat("very-long-", 20) + "end",
		strings.Repeat("決済サービス", 12) + "end",
		strings.Repeat("é👩‍👩‍👧", 30) + "end",
	} {
		r := newRig(t)
		long := session("claude:x", sessions.Asking)
		long.Home, long.Context = name, sessions.Context{Tokens: 9, Window: 10}
		long.Name, long.Folder, long.Muted, long.Detail.Command = name, name, true, strings.Repeat("run ", 50)
		all := []sessions.Session{long}
		for _, state := range sessions.States() {
			all = append(all, session(sessions.ID("claude:"+state), state))
		}
		all[1].Since = noon
		board := compose(false, all...)
		board.Limits = []sessions.AgentLimit{
			{Title: name, Limit: sessions.Limit{UsedPercent: 100, ResetsAt: noon.Add(72 * time.Hour)}},
		}
		r.showBoard(board)
		for range 2 {
			r.openCard(long.ID, 0)
			r.Expect("end")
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

func TestANewQuestionBlinksAndThenRests(t *testing.T) {
	r := newRig(t)
	asking := session("claude:a", sessions.Asking)
	asking.Since = noon
	r.showSessions(asking, session("codex:old", sessions.Asking))
	flashes := 0
	for r.nextRefresh > 0 && r.clock.Before(noon.Add(time.Hour)) {
		r.clock = r.clock.Add(r.nextRefresh)
		r.refresh()
		if r.draws("Claude Code", "halo-flash", "") {
			flashes++
		}
		if r.draws("Codex CLI", "halo-flash", "") || !r.draws("Claude Code", "asking", "") {
			t.Fatal("an old question flashed, or the new one's lamp went out")
		}
	}
	if blinked := r.clock.Sub(noon); flashes != 15 || blinked != look.BlinkFor {
		t.Errorf("it flashed %d times in %v", flashes, blinked)
	}
}

func TestASessionOutOfReachShowsNoState(t *testing.T) {
	r := newRig(t)
	lost := session("claude:trainer", sessions.Asking)
	lost.ID, lost.Machine, lost.OutOfReach = "devbox/claude:trainer", "devbox", true
	lost.Since, lost.Folder = noon, home.Expand("~/there")
	r.showSessions(lost)
	r.Expect("trainer · devbox · Out of reach; was asking")
	if r.nextRefresh != 0 || r.draws("Claude Code", "halo", "") {
		t.Error("it blinks, or has a question's halo")
	}
	r.openCard(lost.ID, 0)
	r.Expect("trainer devbox Out of reach")
	r.ExpectNo("asking for", "~")
}

func TestAClickMaySlipButADragIsNoClick(t *testing.T) {
	for distance, want := range map[float32]bool{3: true, 40: false} {
		r := newRig(t)
		r.showSessions(session("claude:a", sessions.Done))
		chevron := r.list.Objects[1].(*control)
		chevron.Dragged(&fyne.DragEvent{Dragged: fyne.NewDelta(-distance, 0)})
		chevron.DragEnd()
		clicked, moved := r.layout.Unfolded[claude.Surface], r.layout.Corner != nil
		if clicked != want || moved == want {
			t.Errorf("after %v pixels: clicked %t, moved %t", distance, clicked, moved)
		}
	}
}

func TestANoticeShowsEvenAHiddenPanel(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("codex:a", sessions.Done))
	r.SetHidden(true)
	r.ExpectNo("Codex")
	r.Announce(Notice{Headline: "It failed.", Detail: "Why.", Remedy: menu.Item{Label: "Mend", Do: r.actions.OpenSettings}})
	r.Expect("It failed. Why.")
	r.tap("Mend")
	r.expectAsked("settings")
	if r.window.Visible() {
		t.Error("the panel stayed after its notice")
	}
}

func TestContextMenus(t *testing.T) {
	r := newRig(t)
	r.showSessions(session("codex:a", sessions.Done))
	test.TapSecondary(r.control("Codex CLI"))
	r.tap("Mute")
	r.ExpectNo("Mute")
	r.control("Codex CLI").MouseIn(nil)
	if r.popup.timer.Pending() {
		t.Error("a card is about to open where the menu was")
	}
	r.fold(codex.CLI)
	test.TapSecondary(r.control("Codex CLI"))
	r.ExpectNo("Absent")
	r.tap("Quit")
	r.expectAsked("mute", "quit")
}

func BenchmarkRefresh(b *testing.B) {
	for _, count := range []int{20, 400} {
		b.Run(fmt.Sprint(count, " sessions"), func(b *testing.B) {
			r := newRig(b)
			r.showCrowd(count)
			for b.Loop() {
				r.refresh()
			}
		})
	}
}
