package panel

import (
	"image"

	"fyne.io/fyne/v2"
)

// drag moves the panel with the pointer.
type drag struct {
	panel *Panel
	// grip is the point of the panel that was pressed.
	grip   image.Point
	moving bool
}

func (d *drag) grab(at fyne.Position) {
	window := d.panel.window
	d.grip = window.Bounds(fyne.Position{}, fyne.NewSize(at.X, at.Y)).Size()
}

func (d *drag) follow() {
	d.moving = true
	d.panel.closePopup()
	d.panel.window.MoveTo(d.corner())
}

func (d *drag) drop() {
	d.moving = false
	d.panel.size = fyne.Size{} // Placing it again brings it back onto a screen.
	d.panel.layout.Corner = new(d.corner())
	d.panel.layoutChanged()
}

func (d *drag) corner() image.Point { return d.panel.window.Pointer().Sub(d.grip) }
