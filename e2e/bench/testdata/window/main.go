// Window is the least that a panel can cost: a Fyne window of the same size, and a tray item.
package main

import (
	"flag"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

func main() {
	height := flag.Int("height", 220, "the window's height")
	change := flag.Duration("change", 0, "how often the label changes; never if zero")
	flag.Parse()

	bare := app.New()
	bare.(desktop.App).SetSystemTrayMenu(fyne.NewMenu("Bare"))
	window := bare.NewWindow("Bare")
	label := widget.NewLabel("Bare")
	window.SetContent(container.NewVBox(label))
	window.Resize(fyne.NewSize(320, float32(*height)))
	go func() {
		for tick := 0; *change > 0; tick++ {
			time.Sleep(*change)
			fyne.Do(func() { label.SetText(fmt.Sprint("Bare ", tick%2)) })
		}
	}()
	window.ShowAndRun()
}
