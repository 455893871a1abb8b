//go:build lab

package e2e

import (
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"telltale/e2e/lab"
)

// TestScreenshot makes the README's picture from three demos: unfolded with a card, private, and light.
func TestScreenshot(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		const scale = 2
		d := l.DesktopOfSize(2020, 1100)
		l.Exec("display", "-window", "root", "-size", "8x8", "xc:#3b4252") // It exits 1 when it has worked.
		l.Setenv("FYNE_SCALE", "2")
		var placed []lab.Window
		open := func(theme string, corner image.Point) lab.Window {
			l.Setenv("FYNE_THEME", theme)
			d.Panel("--demo")
			d.Tray.WaitItem("mobile — failed")
			var windows []lab.Window
			l.Eventually("one more panel", func() bool {
				windows = slices.DeleteFunc(d.Windows("Telltale"), func(w lab.Window) bool { return slices.Contains(placed, w) })
				return len(windows) == 1
			})
			w := windows[0]
			dragBy(d, w, corner.Sub(w.Bounds().Min))
			l.Eventually("the panel to move", func() bool { return w.Bounds().Min == corner })
			placed = append(placed, w)
			return w
		}

		open("dark", image.Pt(1340, 570))
		d.Tray.Choose("Private mode")
		main := open("dark", image.Pt(656, 50))
		open("light", image.Pt(1340, 50))
		for _, row := range []int{3, 1, 0} {
			unfold(l, main, scale*panelChevronX, scale*(panelFirstRow+row*panelRowPitch))
		}
		main.Hover(scale*panelRowX, scale*215) // api-server
		d.Window("Telltale card")

		// Each panel's asking lamp, and the card's, must be drawn and in the bright part of its blink.
		lamps := []image.Point{{1382 - 9, 570 + 142}, {1382 - 9, 50 + 142}, {698 - 9, 50 + 362}, {92 - 9, 50 + 394 + 46}}
		l.Eventually("the lamps to be lit", func() bool {
			picture, err := png.Decode(strings.NewReader(l.ReadFile(d.Screenshot("panel"))))
			l.Check(err)
			return !slices.ContainsFunc(lamps, func(at image.Point) bool {
				red, _, blue, _ := picture.At(at.X, at.Y).RGBA()
				return red>>8 < 0xf0 || blue>>8 > 0x40
			})
		})
	})
}
