package panel

import (
	"math"

	"telltale/ui/look"
	"telltale/ui/native"
)

// An element is a part of a window: what it looks like, and what the pointer does there.
type element struct {
	// key tells it from the others in its layer. Those with none are told apart by their order.
	key string
	area
	drawing
	// hoverRect is the part that lights up under the pointer.
	hoverRect area
	onTap     func()
	onMenu    func()
	onHover   func(over bool)
}

// separator draws a line along the element's top.
func (e *element) separator() { e.box(area{margin, 0, e.width - 2*margin, 1}, 0, look.Separator) }

// border is a floating window's edge. It is drawn in thin parts, because
// one rounded box of the window's size would cost more than all else in a frame.
func border(width, height float32) element {
	const radius, diameter = native.CornerRadius, 2 * native.CornerRadius
	e := element{area: area{0, 0, width, height}}
	e.box(area{radius, 0, width - diameter, 1}, 0, look.Edge)
	e.box(area{radius, height - 1, width - diameter, 1}, 0, look.Edge)
	e.box(area{0, radius, 1, height - diameter}, 0, look.Edge)
	e.box(area{width - 1, radius, 1, height - diameter}, 0, look.Edge)
	right, bottom := width-diameter, height-diameter
	for i, at := range [][2]float32{{right, 0}, {right, bottom}, {0, bottom}, {0, 0}} {
		e.add(arcShape{
			area: area{at[0], at[1], diameter, diameter}, hole: 1 - 1.0/radius,
			from: float64(i) / 4, to: float64(i+1) / 4, color: look.Edge,
		})
	}
	return e
}

const buttonHeight = 22

// A buttonStyle is a button's two colours.
type buttonStyle struct{ background, text look.Color }

var (
	plainButton   = buttonStyle{look.Button, look.Text}
	primaryButton = buttonStyle{look.Accent, look.OnAccent}
)

// button is as wide as its label needs.
func button(x, y float32, label string, style buttonStyle, onTap func()) element {
	const padding = 10
	width := float32(math.Ceil(float64(buttonFont.width(label)))) + 2*padding
	return wideButton(area{x, y, width, buttonHeight}, label, style, onTap)
}

func wideButton(place area, label string, style buttonStyle, onTap func()) element {
	face := area{0, 0, place.width, place.height}
	e := element{area: place, hoverRect: face, onTap: onTap}
	e.box(face, 6, style.background)
	e.text((place.width-buttonFont.width(label))/2, place.height/2, label, buttonFont, style.text)
	return e
}
