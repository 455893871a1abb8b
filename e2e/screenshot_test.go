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

// TestScreenshot makes the README's picture from three demos: unfolded with a card, light, and private.
func TestScreenshot(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		const scale = 2
		d := l.DesktopOfSize(2080, 1150)
		l.Exec("display", "-window", "root", "-size", "8x8", "xc:#3b4252") // It exits 1 when it has worked.
		l.Setenv("FYNE_SCALE", "2")
		var placed []lab.Window
		open := func(theme string, corner image.Point) lab.Window {
			l.Setenv("FYNE_THEME", theme)
			d.Panel("--demo")
			d.Tray.WaitItem("importer")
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

		open("dark", image.Pt(1390, 592))
		d.Tray.Choose("Private mode")
		main := open("dark", image.Pt(706, 40))
		open("light", image.Pt(1390, 40))
		for _, row := range []int{1, 0} {
			unfold(l, main, scale*panelChevronX, scale*(panelFirstRow+row*panelRowPitch))
		}
		main.Hover(scale*panelRowX, scale*55) // discount-bug
		card := d.Window("Telltale card")
		l.Eventually("the card to be drawn", func() bool {
			return hasColor(card.Image(), image.Pt(scale*17, scale*24), warningOrange)
		})
		// The panels blink together, and the picture shows them between two flashes.
		besideLamp := image.Pt(1390+scale*11, 40+scale*(panelFirstRow+panelRowPitch))
		l.Eventually("a lamp at rest", func() bool {
			picture, err := png.Decode(strings.NewReader(l.ReadFile(d.Screenshot("panel"))))
			l.Check(err)
			return hasColor(picture, besideLamp, 0xfafafb)
		})
	})
}
