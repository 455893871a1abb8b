//go:build lab

package e2e

import (
	"image"
	"strings"
	"testing"

	"telltale/e2e/lab"
)

const (
	welcomeTitle  = "Welcome to Telltale"
	settingsTitle = "Telltale Settings"
)

// settingsKeys drives the settings window with real keys.
type settingsKeys struct {
	lab     *lab.Lab
	desktop *lab.Desktop
	window  lab.Window
}

// waitSettings returns once the window has the keyboard by its own doing.
func waitSettings(l *lab.Lab, d *lab.Desktop, title string) settingsKeys {
	window := d.Window(title)
	l.Eventually(title+" to have the keyboard", window.Active)
	return settingsKeys{lab: l, desktop: d, window: window}
}

func (s settingsKeys) press(keys ...string) {
	for _, key := range keys {
		s.desktop.Xdotool("key", key)
	}
}

func (s settingsKeys) waitSetting(name, want string) {
	s.lab.Eventually(name+" to be "+want, func() bool {
		return strings.TrimSpace(s.lab.Telltale("config", "get", name)) == want
	})
}

func isBlue(red, _, blue uint32) bool      { return blue > 2*red && blue>>8 > 0xc0 }
func isGreen(red, green, blue uint32) bool { return green > 2*red && 2*green > 3*blue }
func isLight(red, _, _ uint32) bool        { return red>>8 > 0x70 }
func isButtonGrey(red, green, blue uint32) bool {
	return red>>8 == 0x39 && green>>8 == 0x3c && blue>>8 == 0x43
}
func isRed(red, green, _ uint32) bool { return red > 2*green && red>>8 > 0xc0 }

// waitColor waits for a colour to come to an area or leave it, which is how a test knows that slow work has been drawn.
func (s settingsKeys) waitColor(what string, area image.Rectangle, is func(red, green, blue uint32) bool, want bool) {
	s.lab.Eventually(what, func() bool {
		picture := s.window.Image()
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if red, green, blue, _ := picture.At(x, y).RGBA(); is(red, green, blue) {
					return want
				}
			}
		}
		return !want
	})
}

func TestSettingsInstallAndRemoveFromTheKeyboard(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		const (
			agentFile = lab.Home + "/.claude/settings.json"
			loginItem = lab.Home + "/.config/autostart/telltale.desktop"
		)
		// The first agent's button, short of where switches stand; its lamp on Agents; and a dialog's answers.
		installButton := image.Rect(640, 172, 680, 188)
		hooksLamp := image.Rect(204, 120, 224, 150)
		answers := image.Rect(400, 515, 760, 560)

		d := l.Desktop()
		l.Setenv("FYNE_THEME", "dark")
		claude := l.Claude(lab.Say("Hello."))
		before := l.ReadFile(agentFile)
		app := l.Start("telltale-panel")

		s := waitSettings(l, d, welcomeTitle)
		s.press("Return")
		s.waitColor("the button that installs", installButton, isBlue, true)
		s.press("shift+Tab", "shift+Tab", "space") // Past Back, to Start at login.
		l.Eventually("the login item", func() bool { return l.Exists(loginItem) })

		install := func() {
			s.press("space")
			s.waitColor("the preview", installButton, isBlue, false)
			s.press("shift+Tab", "shift+Tab", "space") // Show the change
			s.waitColor("the added lines", image.Rect(30, 100, 400, 300), isGreen, true)
			if l.ReadFile(agentFile) != before {
				t.Fatal("the file changed before the preview was accepted")
			}
			s.press("Tab", "Tab", "Return")
			l.Eventually("the hooks", func() bool { return strings.Contains(l.ReadFile(agentFile), "hook --agent claude") })
			s.waitColor("the button that removes", installButton, isButtonGrey, true)
		}
		s.press("Tab", "Tab", "Tab")
		install()
		s.press("space") // The focus stays in the row, whose button is now Remove hooks.
		l.Eventually("the file as it was", func() bool { return l.ReadFile(agentFile) == before })
		s.waitColor("the button that installs", installButton, isBlue, true)
		install()
		s.press("Escape")
		waitHidden(l, d, welcomeTitle)

		d.Tray.Choose("Settings")
		s = waitSettings(l, d, settingsTitle)
		s.press("Down", "Down")
		s.waitColor("the lamp of hooks that have not called", hooksLamp, isLight, true)
		s.waitColor("no green lamp before a hook has called", hooksLamp, isGreen, false)
		claude.TUI().Submit("Go.")
		s.waitColor("the green lamp", hooksLamp, isGreen, true)

		s.press("ctrl+8", "Tab", "Tab", "space") // About, Remove everything…
		s.waitColor("the question", answers, isRed, true)
		s.press("shift+Tab", "space") // Remove and quit
		result := app.Wait()
		remains := l.Exists(string(lab.TelltaleHome)) || l.Exists(loginItem)
		if result.Code != 0 || l.ReadFile(agentFile) != before || remains {
			left := l.Exec("find", string(lab.TelltaleHome), loginItem).Stdout
			t.Errorf("removing everything ended with %+v and left:\n%s", result, left)
		}
	})
}

func TestSettingsTakeKeysAndClicksOnAShortScreen(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		screen := image.Rect(0, 0, 1024, 480)
		d := l.DesktopOfSize(screen.Dx(), screen.Dy())
		l.Start("telltale-panel")
		s := waitSettings(l, d, welcomeTitle)
		if !s.window.Bounds().In(screen) {
			t.Errorf("the window is at %v", s.window.Bounds())
		}
		s.press("Return", "Return")
		waitHidden(l, d, welcomeTitle)

		d.Tray.Choose("Settings")
		s = waitSettings(l, d, settingsTitle)
		s.press("Tab", "Tab", "space", "Down", "Down", "Return") // The hot key's menu
		s.waitSetting("hot_key", "ctrl+alt+space")

		s.press("Tab", "Tab", "Tab", "Tab", "Tab") // The last field, which has to be scrolled to.
		d.Xdotool("type", "localhost:7411")
		s.press("Return")
		s.waitSetting("listen", "127.0.0.1:7411")

		s.window.Click(90, 62) // Notifications
		s.window.Click(708, 133)
		s.waitSetting("alert_on_done", "true")

		s.press("Tab")
		d.Xdotool("type", "echo one, two")
		s.press("ctrl+w")
		waitHidden(l, d, settingsTitle)
		s.waitSetting("alert_command", "echo one, two")
	})
}
