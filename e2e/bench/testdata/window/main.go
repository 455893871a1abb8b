// Window is the least that a panel can cost: a Fyne window of the same size, and a tray item.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

func main() {
	bare := app.New()
	bare.(desktop.App).SetSystemTrayMenu(fyne.NewMenu("Bare"))
	window := bare.NewWindow("Bare")
	window.SetContent(widget.NewLabel("Bare"))
	window.Resize(fyne.NewSize(320, 220))
	window.ShowAndRun()
}
