package settings

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"telltale/agents/claude"
	"telltale/hooks/brief"
	"telltale/hooks/event"
	"telltale/hooks/guard"
	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

// prompt gives the brief a prompt of the user's.
func (r *rig) prompt(session, text string) {
	r.store(key("brief"), "true")
	prompt := event.Event{Agent: claude.ID, Name: event.UserPromptSubmit, Session: session, Prompt: text}
	brief.Check(event.Call{Event: prompt, Caller: claude.Agent().ForHooks(), Home: r.home, Settings: r.stored()})
}

// allowInEachScope allows three rules, as a session's card would, and returns their ids.
func (r *rig) allowInEachScope() []string {
	rules := guard.Rules()
	for _, allowance := range []allow.Allowance{
		{Scope: allow.Once, Rule: rules[0].ID, Command: "rm -r acme", Digest: "1", Expires: noon.Add(10 * time.Minute)},
		{Scope: allow.InRepository, Rule: rules[1].ID, Repository: "/clients/acme"},
		{Scope: allow.Everywhere, Rule: rules[2].ID},
	} {
		must(r.t, allow.Grant(r.home, allowance, noon))
	}
	r.sendView()
	return []string{rules[0].ID, rules[1].ID, rules[2].ID}
}

func TestAllowancesAreListedByMeaningAndTakenBack(t *testing.T) {
	r := openRig(t, "Checks")
	ids := r.allowInEachScope()
	r.Foreground()
	for index, scope := range []string{"Once, until 12:10 rm -r acme", "In /clients/acme", "Everywhere"} {
		r.untilShown(" may " + guard.Meaning(ids[index]) + " " + scope)
	}
	for left := 2; left >= 0; left-- {
		r.press("Take back")
		r.until("a row to go", func() bool { return strings.Count(r.words(), "Take back") == left })
	}
	if left, err := allow.List(r.home, r.stored(), noon); len(left) > 0 || err != nil {
		t.Errorf("still allowed: %v, %v", left, err)
	}
}

func TestAProposalCanBeAccepted(t *testing.T) {
	r := openRig(t, "Working rules")
	r.prompt("first", "Always use tabs in Makefiles")
	r.prompt("second", "Always use tabs in Makefiles")
	must(t, brief.Reflect(r.home))
	r.Foreground()
	r.untilShown("Proposed for")
	r.press("Accept")
	r.until("the proposal to go", func() bool { return !strings.Contains(r.words(), "Proposed for") })
	if rules, err := brief.Rules(r.home); err != nil || len(rules) != 1 || rules[0].Status != brief.Active {
		t.Errorf("the rules are %+v, %v", rules, err)
	}
}

func TestARuleCanBeForgotten(t *testing.T) {
	r := openRig(t, "Working rules")
	r.prompt("s", "remember: use tabs")
	r.Foreground()
	r.untilShown("use tabs")
	r.press("Forget")
	r.untilShown("No rules yet")
}

func TestPrivateModeHidesFoldersAndNames(t *testing.T) {
	r := newRig(t)
	r.prompt("s", "remember: use tabs")
	r.allowInEachScope()
	r.store(claude.Agent().Homes.More, "/clients/acme")
	r.store(key("alert_command"), "notify acme")
	r.monitor.health.Store(&api.Health{Troubles: []sessions.Trouble{{Cause: "cannot read /clients/acme"}}})
	r.Open()
	r.until("the facts", func() bool { return r.facts.hooks != nil && !r.facts.healthLoading })
	r.expect("acme")
	r.outcomes[hooksOf(claude.ID)] = outcome{headline: "Failed.", detail: "/clients/acme is damaged"}

	r.press("Private mode") // No view follows: it must not wait for one.
	for _, page := range pages() {
		r.goTo(page.title)
		r.expectNo("acme", "use tabs", "~/", home.Expand("~"))
	}
	for _, step := range []struct{ page, button, dialog string }{
		{"Agents", "Install hooks…", "Install hooks in"},
		{"About", "Remove everything…", "Remove everything?"},
	} {
		r.goTo(step.page)
		r.press(step.button)
		r.untilShown(step.dialog)
		r.expectNo("opus", ".claude", ".telltale", "Show the change")
		r.key(fyne.KeyEscape)
	}
}
