package settings

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"telltale/ui/look"
)

const (
	cardRadius   = 8
	ringWidth    = 3
	switchWidth  = 34
	switchHeight = 20
	knobMargin   = 2
)

// A box is a rectangle whose colours follow the system's light or dark look. Either colour may be empty.
type box struct {
	widget.BaseWidget
	fill, stroke        look.Color
	strokeWidth, radius float32
}

func newBox(fill look.Color, radius float32) *box {
	b := &box{fill: fill, radius: radius}
	b.ExtendBaseWidget(b)
	return b
}

// newCard is the background of a section's rows.
func newCard() *box {
	card := newBox(look.Card, cardRadius)
	card.stroke, card.strokeWidth = look.Separator, 1
	return card
}

// newRing is the mark of the control that has the keyboard.
func newRing() *box {
	ring := newBox("", theme.InputRadiusSize()+ringWidth)
	ring.stroke, ring.strokeWidth = look.Ring, ringWidth-1
	ring.Hidden = true
	return ring
}

func (b *box) CreateRenderer() fyne.WidgetRenderer {
	shape := &canvas.Rectangle{}
	renderer := &boxRenderer{WidgetRenderer: widget.NewSimpleRenderer(shape), box: b, shape: shape}
	renderer.Refresh()
	return renderer
}

type boxRenderer struct {
	fyne.WidgetRenderer
	box   *box
	shape *canvas.Rectangle
}

func (r *boxRenderer) Refresh() {
	r.shape.FillColor, r.shape.StrokeColor = color.Transparent, color.Transparent
	if r.box.fill != "" {
		r.shape.FillColor = theme.Color(r.box.fill)
	}
	if r.box.stroke != "" {
		r.shape.StrokeColor = theme.Color(r.box.stroke)
	}
	r.shape.StrokeWidth, r.shape.CornerRadius = r.box.strokeWidth, r.box.radius
	r.shape.Refresh()
}

// switchRenderer draws a check box as a switch.
type switchRenderer struct {
	check       *widget.Check
	track, knob *canvas.Rectangle
}

func newSwitchRenderer(check *widget.Check) *switchRenderer {
	r := &switchRenderer{
		check: check,
		track: &canvas.Rectangle{CornerRadius: switchHeight / 2},
		knob:  &canvas.Rectangle{CornerRadius: switchHeight/2 - knobMargin},
	}
	r.Refresh()
	return r
}

func (r *switchRenderer) Destroy()                     {}
func (r *switchRenderer) MinSize() fyne.Size           { return fyne.NewSize(switchWidth, switchHeight) }
func (r *switchRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.track, r.knob} }

func (r *switchRenderer) Layout(fyne.Size) {
	r.track.Resize(r.MinSize())
	r.knob.Resize(fyne.NewSquareSize(switchHeight - 2*knobMargin))
}

func (r *switchRenderer) Refresh() {
	track, knobX := look.Edge, float32(knobMargin)
	if r.check.Checked {
		track, knobX = look.Accent, switchWidth-switchHeight+knobMargin
	}
	r.track.FillColor = theme.Color(track)
	r.knob.FillColor = theme.Color(look.OnAccent)
	r.knob.Move(fyne.NewPos(knobX, knobMargin))
	r.track.Refresh()
	r.knob.Refresh()
}
