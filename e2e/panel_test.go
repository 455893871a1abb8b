//go:build lab

package e2e

import (
	"image"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/e2e/lab"
)

// Places in the panel, in pixels at a scale of 1, while its rows are folded and hold sessions.
const (
	panelRowX     = 200
	panelChevronX = 305
	panelRowPitch = 48
	panelFirstRow = 20
)

func dragBy(d *lab.Desktop, w lab.Window, by image.Point) {
	from := w.Bounds().Min.Add(image.Pt(panelRowX, panelFirstRow))
	half, to := from.Add(by.Div(2)), from.Add(by)
	d.Xdotool("mousemove", from.X, from.Y, "mousedown", 1, "mousemove", half.X, half.Y, "mousemove", to.X, to.Y, "mouseup", 1)
}

func waitHidden(l *lab.Lab, d *lab.Desktop, title string) {
	l.Eventually(title+" to be hidden", func() bool { return len(d.Windows(title)) == 0 })
}

func unfold(l *lab.Lab, w lab.Window, x, y int) {
	folded := w.Bounds().Dy()
	w.Click(x, y)
	l.Eventually("the row to unfold", func() bool { return w.Bounds().Dy() > folded })
}

// clickFooter clicks on the panel's last line, once a menu that was over it has gone.
func clickFooter(l *lab.Lab, d *lab.Desktop, w lab.Window, x int) {
	waitHidden(l, d, "Telltale card")
	w.Click(x, w.Bounds().Dy()-17)
}

// hasColor reports whether the pixel at a point is close to a colour given as 0xRRGGBB.
func hasColor(picture image.Image, at image.Point, rgb uint32) bool {
	red, green, blue, _ := picture.At(at.X, at.Y).RGBA()
	near := func(got, want uint32) bool { return max(got>>8, want&0xff)-min(got>>8, want&0xff) < 6 }
	return near(red, rgb>>16) && near(green, rgb>>8) && near(blue, rgb)
}

func TestPanelFloatsAndLeavesTheKeyboardAlone(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		editor := d.Xterm("editor")
		editor.Activate()
		app := d.Panel("--demo")
		floats := func(when string) lab.Window {
			w := d.Window("Telltale")
			l.Eventually("the panel to float "+when, func() bool {
				state := w.Property("_NET_WM_STATE")
				return strings.Contains(state, "ABOVE") && strings.Contains(state, "SKIP_TASKBAR") &&
					strings.HasSuffix(w.Property("_NET_WM_DESKTOP"), "4294967295") &&
					strings.HasSuffix(w.Property("_NET_FRAME_EXTENTS"), "0, 0, 0, 0")
			})
			if got := w.Bounds(); got.Max.X != 1432 || got.Min.Y != 180 {
				t.Errorf("%s the panel is at %v, want the right edge, below the alerts", when, got)
			}
			l.Consistently("the editor to keep the keyboard "+when, 300*time.Millisecond, editor.Active)
			return w
		}
		w := floats("at start")

		d.Tray.WaitItem("mobile — failed")
		if title := d.Tray.Title(); title != "5" {
			t.Errorf("the menu bar says %q, want the 5 that are asking, failed, stopped or to check", title)
		}
		unfold(l, w, panelChevronX, panelFirstRow)
		floats("after a click")

		d.Tray.Choose("Hide panel")
		waitHidden(l, d, "Telltale")
		d.Tray.Restart()
		d.Tray.Choose("Show panel")
		floats("when shown again")

		d.Tray.Choose("Quit")
		if result := app.Wait(); result.Code != 0 || l.Exists(string(lab.TelltaleHome)) {
			t.Errorf("the demo ended with %+v, or touched the real home", result)
		}
	})
}

func TestPanelCardMenuAndRename(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		editor := d.Xterm("editor")
		d.Panel("--demo")
		d.Tray.WaitItem("mobile — failed")
		w := d.Window("Telltale")

		w.Hover(panelRowX, panelFirstRow+panelRowPitch)
		if card, panel := d.Window("Telltale card").Bounds(), w.Bounds(); card.Max.X > panel.Min.X || !editor.Active() {
			t.Errorf("the card at %v covers the panel at %v, or took the keyboard", card, panel)
		}
		d.Xdotool("mousemove", 5, 890)
		waitHidden(l, d, "Telltale card")

		w.Hover(panelRowX, panelFirstRow)
		d.Xdotool("click", 3)
		var menu lab.Window
		l.Eventually("the menu", func() bool {
			menu = d.Window("Telltale card")
			return menu.Bounds().Overlaps(w.Bounds())
		})
		menu.Click(60, 41) // Rename…
		l.Eventually("the rename window to take the keyboard", d.Window("Rename session").Active)
		d.Xdotool("type", "gift_cards")
		d.Xdotool("key", "Return")
		d.Tray.WaitItem("gift__cards — Says tests pass, but they failed") // A tray shows a doubled underscore as one.
		waitHidden(l, d, "Rename session")

		w.Hover(panelRowX, panelFirstRow)
		d.Xdotool("click", 3)
		l.Eventually("the menu again", func() bool { return menu.Bounds().Overlaps(w.Bounds()) && len(d.Windows("Telltale card")) > 0 })
		menu.Click(60, menu.Bounds().Dy()-17) // Hide until it changes
		d.Tray.WaitItem("Show 1 hidden")
		clickFooter(l, d, w, 180)
		d.Tray.WaitItem("gift__cards")

		clickFooter(l, d, w, 66) // Private
		d.Tray.WaitItem("Session 2 — done")
	})
}

func TestPanelFollowsAnAgentAndRemembersItself(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		claude := l.Claude(lab.Shell("touch x").NeedingApproval(), lab.Say("Done."))
		l.WriteFile("/tmp/opener/xdg-open", "#!/bin/sh\ncp \"$1\" /tmp/opened.html\n")
		l.Must("chmod", "+x", "/tmp/opener/xdg-open")
		l.Setenv("PATH", "/tmp/opener:"+os.Getenv("PATH"))
		app := d.Panel()
		tui := claude.TUI()
		tui.Submit("Go.")
		d.Tray.WaitItem("shop — asking")
		if title := d.Tray.Title(); title != "1" {
			t.Errorf("the menu bar says %q, want 1", title)
		}
		tui.Approve()
		d.Tray.WaitItem("shop — done")

		w := d.Window("Telltale")
		w.Hover(panelRowX, panelFirstRow)
		card := d.Window("Telltale card")
		card.Click(150, card.Bounds().Dy()-23) // Open report
		l.Eventually("the report to open", func() bool {
			return l.Exists("/tmp/opened.html") && strings.Contains(l.ReadFile("/tmp/opened.html"), "touch x")
		})

		unfold(l, w, panelChevronX, panelFirstRow)
		left := w.Bounds().Add(image.Pt(-600, 200))
		dragBy(d, w, image.Pt(-600, 200))
		l.Eventually("the panel to follow the drag", func() bool { return w.Bounds() == left })
		d.Tray.Choose("Hide panel")
		waitHidden(l, d, "Telltale")
		if result := app.Stop(); result.Code != 0 {
			t.Errorf("SIGTERM ended the panel with %+v", result)
		}

		d.Panel()
		d.Tray.WaitItem("shop — done") // The drag was no click.
		d.Tray.WaitItem("Show panel")
		waitHidden(l, d, "Telltale")
		l.Must("telltale-panel")
		w = d.Window("Telltale")
		l.Eventually("the panel to come back as it was left", func() bool { return w.Bounds() == left })
	})
}

func TestPanelGivesWayToTheSettingsWindow(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.DesktopOfSize(900, 700)
		editor := d.Xterm("editor")
		d.Panel("--demo")
		panel := d.Window("Telltale")
		d.Tray.Choose("Settings")
		settings := d.Window("Telltale Settings")
		isAbove := func(upper, lower lab.Window) bool {
			stack := l.Must("xprop", "-root", "-f", "_NET_CLIENT_LIST_STACKING", "32c", "_NET_CLIENT_LIST_STACKING")
			return strings.Index(stack, " "+upper.ID) > strings.Index(stack, " "+lower.ID)
		}
		l.Eventually("the settings window to be above the panel", func() bool { return isAbove(settings, panel) })
		editor.Activate()
		l.Eventually("the panel to be on top again", func() bool { return isAbove(panel, editor) && isAbove(editor, settings) })
		settings.Activate()
		l.Eventually("the settings window to come back on top", func() bool { return isAbove(settings, panel) })

		d.Xdotool("key", "Escape")
		waitHidden(l, d, "Telltale Settings")
		d.Tray.Choose("Settings")
		settings = d.Window("Telltale Settings")
		l.Eventually("the next settings window to be on top", func() bool { return isAbove(settings, panel) })
	})
}

func TestPanelStartsQuietlyInAnyLocale(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		for _, locale := range []string{"C.UTF-8", "C", "POSIX", "de_DE.UTF-8", ""} {
			l.Setenv("LANG", locale)
			if result := l.Exec("telltale-panel", "--version"); result.Code != 0 || result.Stderr != "" {
				t.Errorf("with LANG=%s: %+v", locale, result)
			}
		}
	})
}

func TestPanelSelfTest(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		if result := l.Exec("telltale-panel"); result.Code != 2 || !strings.Contains(result.Stderr, "telltale watch") {
			t.Errorf("with no display: %+v, want exit code 2 and a pointer to telltale watch", result)
		}
		d := l.Desktop()
		report := l.Must("telltale-panel", "--self-test")
		for _, part := range []string{"always on top", "on every desktop", "not in the taskbar", "menu-bar item", "open files", "a signal"} {
			if !strings.Contains(report, "ok    "+part) {
				t.Errorf("the self-test does not pass %q:\n%s", part, report)
			}
		}

		l.Setenv("TELLTALE_NATIVE", "off")
		if result := l.Exec("telltale-panel", "--self-test"); result.Code != 2 || !strings.Contains(result.Stdout, "FAIL  floating window") {
			t.Errorf("with native calls off: %+v, want a failure", result)
		}
		d.Panel("--demo")
		d.Tray.WaitItem("mobile — failed")
		w := d.Window("Telltale")
		unfold(l, w, panelChevronX, panelFirstRow)
		if state := w.Property("_NET_WM_STATE"); strings.Contains(state, "ABOVE") {
			t.Errorf("with native calls off, the window has %s", state)
		}
	})
}

func TestPanelDrawsNothingWhileIdle(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		d.Panel()
		redraws := d.Window("Telltale").Redraws()
		quiet := func(period time.Duration) bool {
			before := redraws()
			time.Sleep(period)
			return redraws() == before
		}
		l.Eventually("the first frames to be drawn", func() bool { return quiet(time.Second) })
		if !quiet(3 * time.Second) {
			t.Error("an idle panel was redrawn")
		}
		idle := redraws()
		l.Telltale("config", "set", "private", "true")
		l.Eventually("a change to be drawn", func() bool { return redraws() > idle })
	})
}

func TestPanelQuitsCleanlyAtASignal(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		for _, parking := range []string{"on", "off"} {
			l.Setenv("TELLTALE_PARK", parking)
			for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
				panel := d.Panel()
				d.Window("Telltale")
				l.Check(syscall.Kill(panel.PID(), signal))
				if result := panel.Wait(); result.Code != 0 || result.Stderr != "" {
					t.Errorf("%v, with parking %s: %+v", signal, parking, result)
				}
			}
		}
	})
}

func TestPanelRefreshesTheHooksProgramAndOutlivesServe(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		program := lab.TelltaleHome.Program()
		l.Check(lab.TelltaleHome.Create())
		l.WriteFile(program, "an older build")
		l.Check(os.Chtimes(program, time.Time{}, time.Unix(0, 0)))
		serve := l.Start("telltale", "serve")
		l.Eventually("the monitor", func() bool { return l.Exists(lab.TelltaleHome.Path("telltale.sock")) })
		d.Panel()
		l.Must(program, "--version")

		d.Tray.WaitItem("Claude Code — no sessions")
		l.Kill(serve.PID())
		l.Claude(lab.Shell("touch x")).TUI().Submit("Go.")
		d.Tray.WaitItem("shop — asking")
	})
}
