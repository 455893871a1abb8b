package panel

import (
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/brief"
	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

const claudeSettings = "{\n  \"model\": \"opus\"\n}\n"

func newSheetRig(t *testing.T, settings string) (r *rig, read func() string) {
	r = newRig(t)
	path := home.Expand("~/.claude/settings.json")
	must(t, home.WriteFile(path, []byte(settings)))
	r.showSessions()
	r.tap("Settings")
	r.untilShown("Codex Not found")
	return r, func() string {
		text, err := os.ReadFile(path)
		must(t, err)
		return string(text)
	}
}

func TestInstallIsPreviewedAndRemoveUndoesIt(t *testing.T) {
	r, read := newSheetRig(t, claudeSettings)
	r.expect("Claude Code Hooks not installed")
	r.tap("Install…")
	r.untilShown("hook --agent claude")
	r.tap("Receipt gate")
	r.tap("Cancel")
	if read() != claudeSettings || !r.settings().ReceiptGate {
		t.Error("the preview changed the file, or its switch did nothing")
	}

	r.tap("Install…")
	r.untilShown("The change to ~/.claude/settings.json")
	r.tap("Install")
	r.untilShown("Claude Code Working · no signal yet")
	if !strings.Contains(read(), "hook --agent claude") {
		t.Errorf("the file holds no hooks:\n%s", read())
	}

	for _, damage := range []func(string) error{os.Remove, func(path string) error { return os.Chmod(path, 0o600) }} {
		must(t, damage(r.home.Program()))
		r.surveyAfresh()
		r.untilShown("Needs repair")
		r.tap("Repair…")
		r.untilShown("already right")
		r.tap("Install")
		r.untilShown("Claude Code Working")
	}

	r.tap("Remove")
	r.untilShown("Claude Code Hooks not installed")
	if read() != claudeSettings {
		t.Errorf("the file is now:\n%s", read())
	}
}

func TestADamagedFileIsExplainedAndLeftAlone(t *testing.T) {
	const damaged = "{\n  oops\n}"
	r, read := newSheetRig(t, damaged)
	r.planInstall(claude.ID, r.sheet.found.agents[claude.ID])
	r.untilShown("Cannot install the hooks.")
	r.expect("line 2")
	if read() != damaged {
		t.Errorf("the file is now:\n%s", read())
	}
}

func TestTroubleShowsInTheFooterAndLeadsToItsCure(t *testing.T) {
	r := newRig(t)
	r.monitor = fakeMonitor{troubles: []sessions.Trouble{{Topic: "sessions", Cause: "permission denied", Cure: "make it readable"}}}
	r.show(api.View{Board: snapshot(), Troubled: true})
	r.tap("Something is not working…")
	r.untilShown("Permission denied. Make it readable.")
}

func TestRemoveEverythingAsksFirst(t *testing.T) {
	r, _ := newSheetRig(t, claudeSettings)
	for _, answer := range []string{"Cancel", "Remove and quit"} {
		r.tap("Remove everything…")
		r.untilShown("Remove everything?")
		r.tap(answer)
		if want := answer != "Cancel"; (r.sheet.removal != nil) != want || (r.ctx.Err() != nil) != want {
			t.Errorf("after %s: removal %v, quitting %v", answer, r.sheet.removal, r.ctx.Err())
		}
	}
}

func TestEverySettingCanBeChanged(t *testing.T) {
	r, _ := newSheetRig(t, claudeSettings)
	r.demo = true // This leaves out the login item and the system's permission.
	for _, name := range []string{"Checks", "General"} {
		r.tap(name)
		for _, object := range slices.Clone(r.sheet.body.Objects) {
			test.Tap(object.(*control))
			if r.asking != nil {
				r.answer("127.0.0.1:7411")
			}
		}
	}
	r.tap("Checks")
	r.tap("Never")
	for _, key := range home.Keys(r.agents.Keys()...) {
		if key.Get(r.settings()) == key.Get(home.Defaults()) {
			t.Errorf("nothing in the sheet changes %s", key.Name)
		}
	}
}

func TestABadValueIsRefusedWhereItIsTyped(t *testing.T) {
	r, _ := newSheetRig(t, claudeSettings)
	r.tap("General")
	test.Tap(r.sheet.body.Objects[8].(*control))
	r.answer("0.0.0.0:80")
	if r.asking == nil || r.asking.Title() != "Loopback address" || r.settings().Listen != "" {
		t.Error("the question should stay open, and the setting off")
	}
}

// prompt gives the brief a prompt of the user's.
func (r *rig) prompt(session, text string) {
	must(r.t, r.home.UpdateSettings(func(s *home.Settings) error { s.Brief = true; return nil }))
	prompt := event.Event{Agent: claude.ID, Name: event.UserPromptSubmit, Session: session, Prompt: text}
	brief.Check(event.Call{Event: prompt, Caller: claude.Agent().ForHooks(), Home: r.home, Settings: r.settings()})
}

func (r *rig) stateRule(text string) {
	r.prompt("s", "remember: "+text)
	r.survey()
	r.tap("Rules")
	r.untilShown(text)
}

func TestAProposalCanBeAccepted(t *testing.T) {
	r, _ := newSheetRig(t, claudeSettings)
	r.prompt("first", "Always use tabs in Makefiles")
	r.prompt("second", "Always use tabs in Makefiles")
	must(t, brief.Reflect(r.home))
	r.survey()
	r.tap("Rules")
	r.untilShown("Proposed for")
	r.tap("Accept")
	r.until("the proposal to go", func() bool { return !strings.Contains(r.words(), "Proposed for") })
	if rules, err := brief.Rules(r.home); err != nil || len(rules) != 1 || rules[0].Status != brief.Active {
		t.Errorf("the rules are %+v, %v", rules, err)
	}
}

func TestARuleCanBeForgotten(t *testing.T) {
	r, _ := newSheetRig(t, claudeSettings)
	r.stateRule("use tabs")
	r.tap("Forget")
	r.untilShown("No rules yet")
}

func TestPrivateModeHidesPathsAndRulesInTheSheet(t *testing.T) {
	r, _ := newSheetRig(t, claudeSettings)
	r.stateRule("use tabs")
	must(t, r.home.UpdateSettings(func(s *home.Settings) error { return codex.Agent().Homes.More.Set(s, "/clients/acme") }))
	private := snapshot()
	private.Private = true
	r.showBoard(private)
	r.sheet.results[claude.ID] = notice{headline: "Failed.", detail: "/clients/acme is damaged"}
	for _, name := range []string{"Checks", "General", "Rules", "Legend", "Hooks"} {
		r.tap(name)
		r.expectNo("acme", "use tabs", "~/")
	}
	for _, step := range [][2]string{{"Install…", "Install hooks"}, {"Remove everything…", "Remove everything?"}} {
		r.tap(step[0])
		r.untilShown(step[1])
		r.expectNo("opus", ".claude", ".telltale")
		r.tap("Cancel")
	}
}

func TestTheWelcomeComesOnceAndInstallsNothing(t *testing.T) {
	newRig(t)
	r := reopen(t)
	r.showSessions()
	r.untilShown("Codex Not found")
	r.expect("Welcome to Telltale", "Notifications", "Start at login")
	r.tap("Done")
	<-r.lastWrite

	r = reopen(t)
	r.showSessions()
	r.expectNo("Welcome")
	if _, err := os.Stat(r.home.Program()); err == nil {
		t.Error("something was installed")
	}
}
