package settings

import (
	"os"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

// toyAgent takes no hooks, and has a setting of each kind.
func toyAgent() agents.Agent {
	return agents.Agent{
		Profile: sessions.Profile{ID: "toy", Title: "Toy"},
		Settings: []home.Key{
			home.SwitchKey("toy_usage_limits", "read its limits", true),
			home.ListKey("toy_tags", "tags to follow"),
		},
	}
}

// operate changes every setting on the screen but private mode, which would hide the rest.
func (r *rig) operate() {
	for _, s := range slices.Clone(r.form.slots) {
		if s.id == "Private mode/switch" {
			continue
		}
		for r.focused() != s.widget && s.widget.Visible() && !isDisabled(s.widget) {
			r.window.Canvas().FocusNext()
		}
		switch s.widget.(type) {
		case *toggleWidget:
			r.key(fyne.KeySpace)
		case *choiceWidget:
			r.key(fyne.KeyRight)
		case *fieldWidget:
			text := home.Expand("~")
			if r.form.screen.title == "General" {
				text = "127.0.0.1:7411"
			}
			r.typeOver(text)
			r.key(fyne.KeyReturn)
		}
		r.settle()
	}
}

func isDisabled(w controlWidget) bool { return w.(fyne.Disableable).Disabled() }

func TestEverySettingCanBeChangedFromTheKeyboard(t *testing.T) {
	r := openRig(t, "Agents", toyAgent())
	r.options.Demo = true // This leaves out the system's permissions.
	r.press("Show all agents")
	for _, page := range pages() {
		r.goTo(page.title)
		r.operate()
	}
	r.goTo("Checks")
	r.press("Allow more…")
	r.press("/switch")
	r.key(fyne.KeyEscape)
	r.goTo("General")
	r.press("Private mode")

	for _, key := range home.Keys(r.options.Agents.Keys()...) {
		if key.Get(r.stored()) == key.Get(home.Defaults()) {
			t.Errorf("nothing in the window changes %s", key.Name)
		}
	}
}

func TestAnAgentsOwnSettingsAreDrawnWithTheirHelp(t *testing.T) {
	r := openRig(t, "Agents", toyAgent())
	r.expect("Toy Usage limits Read its limits.", "Tags Tags to follow.")
	r.expectNo("Toy Hooks")
}

func TestASwitchInstallsItsAddon(t *testing.T) {
	addon := claude.Agent().Setup.Addon
	r := openRig(t, "Agents")
	installed := func() bool { return addon.Present(home.Expand("~/.claude")) }
	r.press("Limits")
	r.until("the mod is installed", installed)
	r.settle()
	r.press("Limits")
	r.until("the mod is removed", func() bool { return !installed() })

	r.settle()
	r.options.Demo = true
	r.press("Limits")
	r.until("the switch is on", func() bool { return addon.Switch.On(r.stored()) })
	if installed() {
		t.Error("the demo installed the mod")
	}
}

func TestABadValueIsRefusedWhereItIsTyped(t *testing.T) {
	r := newRig(t)
	r.options.Room = func() float32 { return 300 }
	r.Open()
	r.tabTo("HTTP")
	r.typeOver("0.0.0.0:80")
	r.key(fyne.KeyReturn)
	scroll := r.form.scroll
	if below := scroll.Content.MinSize().Height - scroll.Offset.Y - scroll.Size().Height; below > sectionGap+rowPadding {
		t.Errorf("the reason is out of view, with %v of the page below", below)
	}
	r.expect("Not saved. Use a loopback address", "0.0.0.0:80")
	if r.stored().Listen != "" {
		t.Error("the setting should stay off")
	}
	r.key(fyne.KeyEscape)
	r.expect("Answer HTTP requests")
	r.expectNo("Not saved.", "0.0.0.0:80")
}

func TestTextIsSavedByLeavingItsField(t *testing.T) {
	for name, leave := range map[string]func(*rig){
		"Tab":          func(r *rig) { r.window.Canvas().FocusNext() },
		"another page": func(r *rig) { r.turnTo(0) },
		"closing":      func(r *rig) { r.close() },
	} {
		t.Run(name, func(t *testing.T) {
			r := openRig(t, "Notifications")
			r.tabTo("/field")
			r.typeOver("say done")
			leave(r)
			r.settle()
			if got := r.stored().AlertCommand; got != "say done" {
				t.Errorf("the command is %q", got)
			}
		})
	}
}

func TestTypingOutlastsViewsAndAnotherApp(t *testing.T) {
	r := openRig(t, "Notifications")
	r.tabTo("/field")
	field := r.focused()
	r.typeOver("say ")
	field.FocusLost()
	r.store(key("alert_on_done"), "true")
	r.settle()
	field.FocusGained()
	if r.focused() != field || r.stored().AlertCommand != "" {
		t.Fatal("the focus moved, or half a command was saved")
	}
	field.TypedRune('x')
	r.key(fyne.KeyReturn)
	if got := r.stored().AlertCommand; got != "say x" {
		t.Errorf("the command is %q", got)
	}
}

func TestAnOldViewDoesNotFlipASwitchBack(t *testing.T) {
	r := openRig(t, "Checks")
	old := r.stored()
	old.Reports = false
	r.press("Guard/switch")
	r.Update(api.View{Settings: old})
	r.settle()
	if r.focused().(*toggleWidget).Checked {
		t.Error("the guard's switch is on again")
	}
}

func TestASettingThatCannotBeSavedSaysSoAndGoesBack(t *testing.T) {
	const damaged = "{ oops"
	r := openRig(t, "Checks")
	must(t, home.WriteFile(r.home.SettingsPath(), []byte(damaged)))
	r.press("Guard/switch")
	r.settle()
	r.expect("Could not save this setting.", "settings.json")
	text, err := os.ReadFile(r.home.SettingsPath())
	if err != nil || string(text) != damaged || !r.focused().(*toggleWidget).Checked {
		t.Errorf("the switch stayed off, or the file is now %q, %v", text, err)
	}
}

func TestHomesAreAList(t *testing.T) {
	homes := claude.Agent().Homes.More
	r := openRig(t, "Agents")
	r.store(homes, home.Expand("~/.claude")) // As an install records it.
	r.settle()
	r.expectNo("Remove")

	must(t, os.Mkdir(home.Expand("~/work, old"), 0o700))
	for _, step := range []struct{ typed, shown string }{
		{"work", "Not added. Give the whole path"},
		{"~/nowhere", "Not added. There is no folder ~/nowhere"},
		{"~/program", "Not added. That is a file"},
		{"~/.claude/", "Not added. That home is always watched"},
		{" ~/work, old/ ", "~/work, old Remove"},
	} {
		r.tabTo("another home/field")
		r.typeOver(step.typed)
		r.key(fyne.KeyReturn)
		r.untilShown(step.shown)
	}
	if got := homes.List(r.stored()); !slices.Contains(got, home.Expand("~/work, old")) {
		t.Errorf("the homes are %q", got)
	}

	r.press("work, old/Remove")
	if got := homes.List(r.stored()); len(got) != 1 || r.form.indexOf(r.focused()) < 0 {
		t.Errorf("the homes are %q, and the focus is on %T", got, r.focused())
	}
}

func TestAHotKeyFromTheCommandLineIsShown(t *testing.T) {
	r := openRig(t, "General")
	r.store(key("hot_key"), "shift+alt+k")
	r.untilShown("Shift")
}

func TestHotKeysAreNamedAsOnTheKeyboard(t *testing.T) {
	for system, want := range map[string]string{
		"darwin": "Control-Option-Command-Space",
		"linux":  "Ctrl+Alt+Super+Space",
	} {
		if got := hotKeyLabel("ctrl+alt+super+space", system); got != want {
			t.Errorf("on %s: %q, want %q", system, got, want)
		}
	}
}

func TestEveryOfferedHotKeyCanBeSaved(t *testing.T) {
	r := openRig(t, "General")
	r.tabTo("Hot key")
	saved := map[string]bool{}
	offered := r.focused().(*choiceWidget).Options
	for range offered {
		r.key(fyne.KeyRight)
		saved[r.stored().HotKey] = true
	}
	if len(saved) != len(offered) || r.stored().HotKey != "" {
		t.Errorf("going round %q saved %v, and ended on %q", offered, saved, r.stored().HotKey)
	}
}
