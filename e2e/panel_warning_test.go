//go:build lab

package e2e

import (
	"image"
	"slices"
	"strings"
	"testing"

	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/sessions"
)

// The colours of a warning's lamp, and of a plain button in the dark look.
const (
	warningOrange = 0xff8f3f
	buttonGrey    = 0x393c43
)

func withPanelForBothAgents(t *testing.T, body func(*testing.T, *lab.Lab, *lab.Agent)) {
	lab.Parallel(t)
	for _, agent := range lab.Agents() {
		t.Run(string(agent), func(t *testing.T) {
			lab.RunWithPanel(t, func(l *lab.Lab) {
				l.Telltale("config", "set", "show_empty_rows", "false") // The agent's row is then the first.
				body(t, l, l.Agent(agent))
			})
		})
	}
}

func waitForTriangle(l *lab.Lab, w lab.Window) {
	l.Eventually("the warning lamp on the folded row", func() bool {
		return hasColor(w.Image(), image.Pt(17, panelFirstRow+4), warningOrange)
	})
}

func TestPanelShowsAndAlertsOnABadEnding(t *testing.T) {
	withPanelForBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		suites(l)
		d := l.Desktop()
		l.Telltale("config", "set", "alert_command", `echo "$TELLTALE_WARNING|$TELLTALE_TITLE|$TELLTALE_BODY" >>/tmp/alerts`)
		l.WriteFile("/tmp/alerts", "")
		d.Panel()
		w := d.Window("Telltale")
		alerts := func() []string { return slices.Collect(strings.Lines(l.ReadFile("/tmp/alerts"))) }
		breakTests := func(operator, answer string) {
			edit := "sed -i 's/a . b$/a " + operator + " b/' cart.js"
			agent.Script(lab.Shell(edit), lab.Shell("npm test"), lab.Say(answer))
		}

		breakTests("-", "One test still fails.")
		tui := agent.TUI(unrestricted(t)...)
		tui.Submit("Go.")
		d.Tray.WaitItem("shop — Finished with tests failing")
		waitForTriangle(l, w)
		if title := d.Tray.Title(); title != "1" {
			t.Errorf("the menu bar says %q, want 1", title)
		}

		l.Telltale("config", "set", "private", "true")
		d.Tray.WaitItem("Session 1")
		breakTests("*", "All tests pass.")
		tui.Submit("Again.")
		l.Eventually("an alert", func() bool { return len(alerts()) > 0 })
		waitForTriangle(l, w)
		if got := alerts(); len(got) != 1 || !strings.HasPrefix(got[0], "contradicted|Session 1 needs checking|") {
			t.Errorf("the command was run for %q, want only the false claim, with no name", got)
		}
	})
}

func TestPanelAllowsARefusedCommandOnce(t *testing.T) {
	withPanelForBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		leaveUnsavedWork(l)
		installHooks(l, agent)
		d := l.Desktop()
		d.Panel()
		watcher := l.Watch()
		flags := unrestricted(t)
		if strings.HasSuffix(t.Name(), string(codex.ID)) {
			flags = append(flags, "--no-daemon")
		}
		tui := agent.TUI(flags...)
		agent.Script(lab.Shell("git reset --hard"), lab.Say("I was stopped."))
		tui.Submit("Go.")
		watcher.WaitSession("the refusal", func(s sessions.Session) bool { return s.Warning == sessions.CommandRefused })

		w := d.Window("Telltale")
		waitForTriangle(l, w)
		w.Hover(panelRowX, panelFirstRow)
		card := d.Window("Telltale card")
		const buttonX = 256
		var buttons []int
		l.Eventually("the three offers", func() bool {
			picture := card.Image()
			isButton := func(y int) bool { return hasColor(picture, image.Pt(buttonX, y), buttonGrey) }
			buttons = nil
			for y := range picture.Bounds().Dy() {
				if isButton(y) && !isButton(y-1) && isButton(y+10) {
					buttons = append(buttons, y+10)
				}
			}
			return len(buttons) == 3
		})
		card.Click(buttonX, buttons[0])
		l.Eventually("the grant", func() bool { return l.Exists(lab.TelltaleHome.Path("allowed.json")) })
		if l.ReadFile("work.txt") != unsavedWork {
			t.Fatal("the work was lost before the command was allowed")
		}

		agent.Script(lab.Shell("git reset --hard"), lab.Say("Done."))
		tui.Submit("Try again.")
		tui.WaitFor(`Done\.`)
		if l.ReadFile("work.txt") == unsavedWork {
			t.Error("the allowed command did not run")
		}
	})
}
