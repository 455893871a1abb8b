package settings

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

func TestItOpensOnGeneralEveryTime(t *testing.T) {
	r := openRig(t, "About")
	r.expect("Version 1.2.3")
	r.key(fyne.KeyEscape)
	if r.isOpen() {
		t.Fatal("Escape did not close the window")
	}
	r.Open()
	if r.form.screen.title != "General" || r.focused() != r.sidebar {
		t.Errorf("it opened on %q, with the focus on %T", r.form.screen.title, r.focused())
	}
}

func TestAClosedWindowDoesNoWork(t *testing.T) {
	r := newRig(t)
	writes := r.lastWrite
	r.options.Monitor = nil // Asking it anything would panic.
	r.Update(api.View{Troubled: true})
	r.Foreground()
	if r.lastWrite != writes || len(r.work) > 0 || r.isOpen() {
		t.Error("a view set work going")
	}
}

func TestWorkThatEndsAfterClosingIsDropped(t *testing.T) {
	r := openRig(t, "Agents")
	r.press("Install hooks…")
	r.close()
	r.settle()
	r.Open()
	r.settle()
	r.expectNo("Install hooks in")
}

func TestTroubleIsFirstOnThePageThatOpens(t *testing.T) {
	r := openRig(t, "Legend")
	trouble := sessions.Trouble{Topic: "sessions", Cause: "permission denied", Cure: "make it readable"}
	r.monitor.health.Store(&api.Health{Troubles: []sessions.Trouble{trouble}})
	r.sendView()
	r.Open()
	r.untilShown("General Something is not working Permission denied. Make it readable.")

	r.monitor.health.Store(&api.Health{})
	r.sendView()
	r.until("the trouble to go", func() bool { return !strings.Contains(r.words(), "Something is not working") })
}

func TestTheFocusedControlIsAlwaysInView(t *testing.T) {
	r := newRig(t)
	r.options.Room = func() float32 { return 300 }
	r.Open()
	for _, step := range []func(){r.window.Canvas().FocusNext, r.window.Canvas().FocusPrevious} {
		for range r.form.slots {
			step()
			if at := r.form.indexOf(r.focused()); at >= 0 {
				s := r.form.slots[at]
				top := r.form.topOf(s)
				if top < 0 || top+s.widget.Size().Height > r.form.scroll.Size().Height || !s.ring.Visible() {
					t.Errorf("%s is at %v, and its ring is visible: %v", s.id, top, s.ring.Visible())
				}
			}
		}
	}
}

func TestAPageWithNoControlsScrollsFromTheKeyboard(t *testing.T) {
	r := openRig(t, "Legend")
	var offsets []float32
	for _, key := range []fyne.KeyName{fyne.KeyPageDown, fyne.KeyEnd, fyne.KeyHome} {
		r.key(key)
		offsets = append(offsets, -r.form.scroll.Content.Position().Y)
	}
	if offsets[0] <= 0 || offsets[1] <= offsets[0] || offsets[2] != 0 {
		t.Errorf("Page Down, End and Home scrolled to %v", offsets)
	}
}

func TestTheLegendExplainsEverything(t *testing.T) {
	r := openRig(t, "Legend")
	for _, lamp := range sessions.Lamps() {
		r.expect(lamp.Meaning())
	}
	for _, warning := range sessions.Warnings() {
		r.expect(warning.Sentence(sessions.Tests) + " " + warning.Meaning())
	}
	for _, verdict := range sessions.Verdicts() {
		r.expect(verdict.Sentence(sessions.Tests) + " " + verdict.Meaning())
	}
	for _, agent := range r.options.Agents {
		for _, surface := range agent.Surfaces {
			r.expect(surface.Blind)
		}
	}
}

func TestNoPageUsesOurJargon(t *testing.T) {
	jargon := regexp.MustCompile(`(?i)\b(route|rollout|surface|brief|receipt|headless|loopback)s?\b`)
	r := openRig(t, "Agents")
	r.press("Show all agents")
	for _, page := range pages() {
		r.goTo(page.title)
		if word := jargon.FindString(r.words()); word != "" {
			t.Errorf("%s says %q", page.title, word)
		}
	}
}

func TestTheFirstRunExplainsAndInstallsNothing(t *testing.T) {
	r := newRig(t)
	r.Welcome()
	r.expect("Welcome to Telltale")
	for _, lamp := range sessions.Lamps() {
		r.expect(lamp.Meaning())
	}
	r.key(fyne.KeyReturn)
	r.untilShown("Claude Code Hooks not installed")
	r.expect("Notify me", "Start at login")
	r.expectNo("Codex")

	r.press("Install hooks…")
	r.untilShown("Guard Stops a command")
	r.key(fyne.KeyEscape)
	r.press("Done")
	_, err := os.Stat(r.home.Program())
	if r.isOpen() || err == nil || r.agentFile() != claudeSettings {
		t.Error("the window stayed, or something was installed")
	}
}

func TestDiagnosticsNameNothing(t *testing.T) {
	r := openRig(t, "About")
	trouble := sessions.Trouble{Topic: "logs", Cause: "cannot read /clients/acme", Cure: "make /clients/acme readable"}
	r.monitor.health.Store(&api.Health{Running: true, Troubles: []sessions.Trouble{trouble}})
	r.press("Copy diagnostics")
	r.untilShown("Copied.")
	text := fyne.CurrentApp().Clipboard().Content()
	if !strings.Contains(text, "1.2.3") || !strings.Contains(text, "Claude Code") {
		t.Errorf("the diagnostics lack the version or the agent:\n%s", text)
	}
	if strings.Contains(text, "acme") || strings.Contains(text, home.Expand("~")) {
		t.Errorf("the diagnostics name a folder:\n%s", text)
	}
}

func TestRemoveEverythingAsksFirst(t *testing.T) {
	r := openRig(t, "About")
	answers := []func(){
		func() { r.key(fyne.KeyEscape) },
		func() { r.key(fyne.KeyReturn) },
		func() { r.press("Remove and quit") },
	}
	for index, answer := range answers {
		r.press("Remove everything…")
		r.untilShown("Remove everything?")
		answer()
		if want := index == len(answers)-1; (r.Removal() != nil) != want || r.quit != want {
			t.Errorf("after answer %d: removal %v, quitting %v", index, r.Removal(), r.quit)
		}
	}
}

func TestTheDemoChangesNothingOutsideItsHome(t *testing.T) {
	r := newRig(t)
	r.options.Demo = true
	r.Open()
	r.goTo("Agents")
	r.expect("The demo installs nothing.")
	r.goTo("About")
	r.window.Canvas().FocusNext()
	if r.focused() != r.sidebar {
		t.Error("About has a button that works")
	}
}
