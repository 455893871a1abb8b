//go:build lab

package e2e

import (
	"image"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"telltale/e2e/lab"
)

// The rest of the first release's home is opened by the tests of cmd/telltale.
func TestReleasedPanelKeepsItsPlace(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		stored, err := txtar.ParseFile("../cmd/telltale/testdata/release/home.txtar")
		l.Check(err)
		l.Check(lab.TelltaleHome.Create())
		for _, file := range stored.Files {
			if file.Name == ".telltale/panel.json" {
				l.WriteFile(lab.Home+"/"+file.Name, string(file.Data))
			}
		}
		d := l.Desktop()
		d.Panel()
		window := d.Window("Telltale")
		l.Eventually("the panel to stand where it was left", func() bool {
			return window.Bounds().Min == image.Pt(300, 300)
		})
	})
}
