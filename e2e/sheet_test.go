//go:build lab

package e2e

import (
	"image"
	"strings"
	"testing"

	"telltale/e2e/lab"
)

// waitAccent waits for a blue button, which is how a test knows that a page has been drawn.
func waitAccent(l *lab.Lab, w lab.Window, at image.Point, want bool) {
	l.Eventually("the button at "+at.String(), func() bool {
		red, _, blue, _ := w.Image().At(at.X, at.Y).RGBA()
		return (blue > 2*red && blue>>8 > 0xc0) == want
	})
}

func TestSheetInstallsAndRemoves(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		const settings, loginItem = lab.Home + "/.claude/settings.json", lab.Home + "/.config/autostart/telltale.desktop"
		// Near the right end of a button, clear of its label.
		claudeButton, lastButton := image.Pt(612, 131), image.Pt(612, 515)
		d := l.Desktop()
		l.Claude()
		before := l.ReadFile(settings)
		app := l.Start("telltale-panel")
		sheet := d.Window("Telltale Settings")
		press := func(at image.Point) {
			waitAccent(l, sheet, at, true)
			sheet.Click(at.X, at.Y)
		}
		install := func() {
			press(claudeButton)
			waitAccent(l, sheet, claudeButton, false)
			if l.ReadFile(settings) != before {
				t.Fatal("the file changed before the preview was accepted")
			}
			press(lastButton)
			l.Eventually("the hooks", func() bool { return strings.Contains(l.ReadFile(settings), "hook --agent claude") })
			l.Eventually("the green lamp", func() bool {
				red, green, _, _ := sheet.Image().At(31, 120).RGBA()
				return green > 2*red
			})
		}

		install()
		sheet.Click(claudeButton.X, claudeButton.Y) // Remove
		l.Eventually("the file as it was", func() bool { return l.ReadFile(settings) == before })
		install()

		l.Telltale("config", "set", "start_at_login", "true")
		l.Eventually("the login item", func() bool { return l.Exists(loginItem) })
		press(lastButton) // Done
		waitHidden(l, d, "Telltale Settings")

		d.Tray.Choose("Settings")
		sheet = d.Window("Telltale Settings")
		waitAccent(l, sheet, image.Pt(120, 30), true)
		sheet.Click(612, 237) // Remove everything…
		waitAccent(l, sheet, lastButton, true)
		sheet.Click(520, 515) // Remove and quit
		result := app.Wait()
		if result.Code != 0 || l.ReadFile(settings) != before || l.Exists(string(lab.TelltaleHome)) || l.Exists(loginItem) {
			t.Errorf("removing everything ended with %+v and left:\n%s", result, l.Exec("find", string(lab.TelltaleHome), loginItem).Stdout)
		}
	})
}

func TestSheetFitsAShortScreen(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		screen := image.Rect(0, 0, 1024, 480)
		d := l.DesktopOfSize(screen.Dx(), screen.Dy())
		l.Start("telltale-panel")
		sheet := d.Window("Telltale Settings")
		done := image.Pt(612, sheet.Bounds().Dy()-25)
		waitAccent(l, sheet, done, true)
		if !sheet.Bounds().In(screen) {
			t.Errorf("the sheet is at %v", sheet.Bounds())
		}
		sheet.Click(done.X, done.Y)
		waitHidden(l, d, "Telltale Settings")
	})
}
