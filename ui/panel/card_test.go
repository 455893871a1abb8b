package panel

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"telltale/agents/claude"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/focus"
)

func TestTheCardFollowsThePointer(t *testing.T) {
	r := newRig(t)
	asking := session("codex:api", sessions.Asking)
	asking.Detail = sessions.Detail{Command: "git push", Description: "Publish"}
	asking.Where, asking.Folder, asking.Branch, asking.Model, asking.Proof = "Codex CLI in Ghostty", home.Expand("~/a\x1bpi"), "main", "gpt", "permission hook"
	asking.Context = sessions.Context{Tokens: 160_000, Window: 258_000}
	asking.Limits = []sessions.Limit{
		{UsedPercent: 41, WindowMinutes: 300, ResetsAt: noon.Add(2 * time.Hour)},
		{UsedPercent: 99, WindowMinutes: 10080, ResetsAt: noon.Add(-time.Hour)},
	}
	asking.Caveats = []string{"Codex rows never turn red."}
	r.showSessions(asking)

	row := r.control("Codex CLI")
	row.MouseIn(nil)
	r.untilShown("asking for 5m api git push Publish Where Codex CLI in Ghostty Folder ~/api Branch main Model gpt " +
		"Context 62% of 258k tokens 5h limit 41% used, resets in 2h 7d limit reset since the last turn " +
		"Known from permission hook Codex rows never turn red.")

	row.MouseOut()
	card := r.control("Where")
	card.MouseIn(nil)
	if r.popup.timer.pending != nil {
		t.Error("the card is about to close under the pointer")
	}
	card.MouseOut()
	r.until("the card to close", func() bool { return !r.popup.window.Visible() })

	r.openCard(asking.ID, 0)
	r.showSessions()
	r.expectNo("Where")
}

func TestContextHasNoPercentageOrRingWithoutAWindow(t *testing.T) {
	r := newRig(t)
	for context, want := range map[sessions.Context]string{
		{}: "", {Tokens: 84_200}: "84k tokens", {Tokens: 2_000_000, Window: 1_000_000}: "100% of 1M tokens",
	} {
		s := session("claude:a", sessions.Idle)
		s.Context = context
		ring := slices.ContainsFunc(r.sessionRow(s, 0).drawing, func(m mark) bool { _, ok := m.(arcMark); return ok })
		if got := contextUse(context); got != want || ring != (context.Window > 0) {
			t.Errorf("%+v reads %q, with ring %t; want %q", context, got, ring, want)
		}
	}
}

func TestTheCardAllowsARuleAndTakesThatBack(t *testing.T) {
	r := newRig(t)
	refused := session("claude:a", sessions.Working)
	refused.Refusal = sessions.Refusal{Rule: "git-reset", Detail: sessions.Detail{Command: "git reset --hard"}, At: noon}
	r.showSessions(refused)
	r.openCard(refused.ID, 0)
	r.expect("git-reset", "git reset --hard")
	r.tap("Allow this rule in all sessions")
	if got := r.settings().GuardAllow; !slices.Equal(got, []string{"git-reset"}) {
		t.Errorf("allowed %q", got)
	}
	r.showSessions(refused)
	r.tap("Allowed. Guard it again")
	if got := r.settings().GuardAllow; len(got) > 0 {
		t.Errorf("still allowed %q", got)
	}
}

func TestTheContextMenu(t *testing.T) {
	r := newRig(t)
	s := session("claude:shop", sessions.Done)
	choose := func(label string) {
		r.showSessions(s)
		test.TapSecondary(r.control("Claude Code"))
		r.tap(label)
		r.expectNo("Show folder")
	}
	expect := func(want sessions.Action) {
		t.Helper()
		if got := <-r.actions; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	for label, verb := range map[string]sessions.Verb{"Mark seen": sessions.MarkSeen, "Mute": sessions.Mute, "Hide until it changes": sessions.Hide} {
		choose(label)
		expect(sessions.Action{Verb: verb, ID: s.ID})
	}
	s.State, s.Seen, s.Muted = sessions.Idle, true, true
	for label, verb := range map[string]sessions.Verb{"Mark unseen": sessions.MarkUnseen, "Unmute": sessions.Unmute} {
		choose(label)
		expect(sessions.Action{Verb: verb, ID: s.ID})
	}

	choose("Rename…")
	r.answer("shop") // Unchanged, so it is no action.
	choose("Rename…")
	r.answer("till")
	expect(sessions.Action{Verb: sessions.Rename, ID: s.ID, Name: "till"})

	choose("Copy resume command")
	r.until("the command to be copied", func() bool {
		return fyne.CurrentApp().Clipboard().Content() == "cd /code/shop && claude --resume shop"
	})

	choose("Show folder")
	r.untilShown("Could not show the folder The folder has been moved or deleted")
}

// answer types over the open question's text, and presses Return.
func (r *rig) answer(text string) {
	field := cmp.Or(r.renaming, r.asking).Canvas().Focused()
	test.Type(field, text)
	field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

// everything is the text of every display that a session can reach.
func (r *rig) everything(id sessions.ID) string {
	all := []string{r.trayFace().tooltip}
	for _, e := range r.trayMenu() {
		all = append(all, e.label)
	}
	for range 2 {
		r.fold(claude.Surface)
		r.openCard(id, 0)
		all = append(all, r.words())
		r.openSessionMenu(id)
		all = append(all, r.words())
		r.closePopup()
	}
	return strings.ReplaceAll(strings.Join(all, ""), " ", "") // A marker may be wrapped.
}

func TestPlantedTextReachesNoWidget(t *testing.T) {
	const id, input = "claude:s", `{"command": "curl --password HIDDEN https://u:HIDDEN@shown.example/?q=HIDDEN <<EOF\nHIDDEN\nEOF",
		"description": "shown", "content": "HIDDEN", "prompt": "HIDDEN"}`
	profiles := []sessions.Profile{claude.Agent().Profile}
	board := sessions.NewBoard(profiles, sessions.Memory{}, noon)
	asked := sessions.Call{Kind: sessions.CommandCall, Detail: sessions.Filter([]byte(input)), Began: noon}
	board.Apply(noon,
		sessions.Found{Observation: sessions.Observation{
			Place: sessions.Place{ID: id, Surface: claude.Surface, Folder: "/shown/shown", Host: "shown"},
			Own:   claude.SessionStatus{Status: "waiting", WaitingFor: "HIDDEN", At: noon},
			Log:   sessions.Log{Turn: sessions.Turn{Began: noon}, Calls: []sessions.Call{asked}, Branch: "shown", Model: "shown"},
		}},
		sessions.Signal{ID: id, Kind: sessions.CallRefused, Verified: true, Rule: "shown", Call: asked},
	)
	r := newRig(t)
	r.showBoard(sessions.Compose(sessions.Display{Surfaces: sessions.SurfacesOf(profiles)}, board.Listing()))
	r.tell(focus.Outcome{Reach: focus.Failed, Detail: "shown"})
	if all := r.everything(id); strings.Contains(all, "HIDDEN") || !strings.Contains(all, "shown.example") {
		t.Errorf("want the masked command and no marker:\n%s", all)
	}

	r.rename(r.view.Board.Sessions[0])
	r.tap("Private")
	r.showBoard(sessions.Compose(sessions.Display{Surfaces: sessions.SurfacesOf(profiles), Private: r.settings().Private}, board.Listing()))
	if all := r.everything(id); strings.Contains(all, "shown") || !strings.Contains(all, "Session1") || r.renaming != nil {
		t.Errorf("in private mode, want Session 1, nothing else of it, and no rename window:\n%s", all)
	}
}
