package panel

import (
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/sessions"
)

func TestTheCardFollowsThePointer(t *testing.T) {
	r := newRig(t)
	asking := session("codex:api", sessions.Asking)
	asking.Detail = sessions.Detail{Command: "git push", Description: "Publish"}
	asking.Where, asking.Folder = "Codex CLI in Ghostty", home.Expand("~/a\x1bpi")
	asking.Branch, asking.Model = "main", "gpt"
	asking.Context = sessions.Context{Tokens: 160_000, Window: 258_000}
	asking.Limits = []sessions.Limit{
		{UsedPercent: 41, WindowMinutes: 300, ResetsAt: noon.Add(2 * time.Hour)},
		{UsedPercent: 99, WindowMinutes: 10080, ResetsAt: noon.Add(-time.Hour)},
	}
	asking.Caveats = []string{"Codex rows never turn red."}
	r.showSessions(asking)

	row := r.control("Codex CLI")
	row.MouseIn(nil)
	r.UntilShown("asking for 5m api git push Publish Where Codex CLI in Ghostty Folder ~/api Branch main Model gpt " +
		"Context 62% of 258k tokens 5h limit 41% used, resets in 2h 7d limit reset since the last turn")
	r.Expect("Codex rows never turn red.")

	row.MouseOut()
	card := r.control("Where")
	card.MouseIn(nil)
	if r.popup.timer.Pending() {
		t.Error("the card is about to close under the pointer")
	}
	card.MouseOut()
	r.Until("the card to close", func() bool { return !r.popup.window.Visible() })

	r.openCard(asking.ID, 0)
	r.showSessions()
	r.ExpectNo("Where")
}

func TestTheCardGivesTheRunBehindAWarning(t *testing.T) {
	r := newRig(t)
	s := contradicted("claude:shop")
	s.Basis = sessions.Basis{Command: "pytest -q", Counts: "2 failed, 31 passed", Reason: "no later run"}
	r.showSessions(s)
	for label, action := range map[string]string{"Go to session": "focus", "Open report": "report"} {
		r.openCard(s.ID, 0)
		r.Expect("finished 5m ago shop Says tests pass, but they failed pytest -q 2 failed, 31 passed No later run")
		r.tap(label)
		r.expectAsked(action + " claude:shop")
		r.ExpectNo("pytest")
	}
}

func TestContextHasNoPercentageOrRingWithoutAWindow(t *testing.T) {
	r := newRig(t)
	for context, want := range map[sessions.Context]string{
		{}: "", {Tokens: 84_200}: "84k tokens", {Tokens: 2_000_000, Window: 1_000_000}: "100% of 1M tokens",
	} {
		s := session("claude:a", sessions.Idle)
		s.Context = context
		ring := slices.ContainsFunc(r.sessionRow(s, area{}).drawing, func(s shape) bool {
			_, isArc := s.(arcShape)
			return isArc
		})
		if got := contextUse(context); got != want || ring != (context.Window > 0) {
			t.Errorf("%+v reads %q, with ring %t; want %q", context, got, ring, want)
		}
	}
}

func TestTheCardOffersThreeWaysToAllowARefusedCommand(t *testing.T) {
	r := newRig(t)
	refused := session("claude:a", sessions.Working)
	refused.Refusal = sessions.Refusal{Rule: "git-reset", Detail: sessions.Detail{Command: "git reset --hard"}, At: noon}
	r.choices.Summary = "This would discard 3 changed files."
	for _, scope := range []allow.Scope{allow.Once, allow.InRepository, allow.Everywhere} {
		r.choices.Offers = append(r.choices.Offers, allow.Offer{Allowance: allow.Allowance{Scope: scope}})
	}
	r.showSessions(refused)
	r.openCard(refused.ID, 0)
	r.UntilShown("git reset --hard This would discard 3 changed files. This command, once, within 10 minutes " +
		"This rule, in this repository This rule, everywhere")
	for _, button := range r.popup.layer.Objects[1:4] {
		test.Tap(button.(*control))
	}
	r.expectAsked("toggle once", "toggle repository", "toggle everywhere")

	r.choices.Offers = slices.Clone(r.choices.Offers)
	r.choices.Offers[0].Granted = true
	r.UntilShown("Allowed once. Tell the agent to try again")
	r.Expect("Undo")

	// Loads for the first command are still to come back.
	refused.Refusal.Detail.Command = "git clean -fd"
	r.showSessions(refused)
	r.Step()
	r.Expect("git clean -fd")
	r.ExpectNo("Undo", "Allow ")
}
