package panel

import (
	"strings"

	"telltale/sessions"
	"telltale/ui/look"
)

// A drawing is a list of shapes. It is plain data, so one that has not changed is not drawn again.
// Text and icons are placed by their middle line.
type drawing []shape

func (d *drawing) add(shapes ...shape) { *d = append(*d, shapes...) }

// text writes from x rightwards, and returns where it ends.
func (d *drawing) text(x, y float32, text string, f font, color look.Color) float32 {
	d.add(textShape{x, y, text, f, color})
	return x + f.width(text)
}

// textBefore writes up to x, and returns where it starts.
func (d *drawing) textBefore(x, y float32, text string, f font, color look.Color) float32 {
	x -= f.width(text)
	d.text(x, y, text, f, color)
	return x
}

// paragraph wraps text below top, and returns its bottom.
func (d *drawing) paragraph(x, top, width float32, text string, f font, color look.Color) float32 {
	for _, line := range f.wrap(text, width) {
		d.text(x, top+lineHeight/2, line, f, color)
		top += lineHeight
	}
	return top
}

// paragraphWithCode is paragraph for a text of our own, in which commands stand between backticks.
func (d *drawing) paragraphWithCode(left, top, width float32, text string) float32 {
	x := left
	for i, part := range strings.Split(text, "`") {
		f, color := smallFont, look.Soft
		if isCode := i%2 == 1; isCode {
			f, color = codeFont, look.Text
		}
		line := ""
		for word := range strings.SplitAfterSeq(part, " ") {
			if x+f.width(line+word) > left+width {
				d.text(x, top+lineHeight/2, line, f, color)
				x, line = left, ""
				top += lineHeight
			}
			line += word
		}
		x = d.text(x, top+lineHeight/2, line, f, color)
	}
	return top + lineHeight
}

func (d *drawing) box(a area, radius float32, color look.Color) { d.add(boxShape{a, radius, color}) }

func (d *drawing) icon(x, y, size float32, name string) { d.add(iconShape{around(x, y, size), name}) }

func (d *drawing) disc(x, y, size float32, color look.Color) {
	d.add(arcShape{area: around(x, y, size), hole: -1, to: 1, color: color})
}

// pill is a box with round ends, and is sharper than one of Fyne's.
func (d *drawing) pill(a area, color look.Color) {
	radius := a.height / 2
	d.box(area{a.x + radius, a.y, a.width - a.height, a.height}, 0, color)
	d.disc(a.x+radius, a.y+radius, a.height, color)
	d.disc(a.x+a.width-radius, a.y+radius, a.height, color)
}

// lamp draws a lamp. A question's has a halo, which blinks by swelling, so that the lamp itself is never weak.
func (d *drawing) lamp(x, y float32, lamp sessions.Lamp, flash bool) {
	switch {
	case lamp != sessions.Lamp(sessions.Asking):
	case flash:
		d.icon(x, y, lampSize+8, "halo-flash")
	default:
		d.icon(x, y, lampSize+4, "halo")
	}
	d.icon(x, y, lampSize, string(lamp))
}

// ring shows how full a context window is.
func (d *drawing) ring(x, y float32, percent int) {
	const size, hole, nearlyFull = 12, 0.62, 85
	used := look.Soft
	if percent >= nearlyFull {
		used = look.Gauge
	}
	d.add(
		arcShape{area: around(x, y, size), hole: hole, to: 1, color: look.Button},
		arcShape{area: around(x, y, size), hole: hole, to: float64(percent) / 100, color: used},
	)
}

const toggleWidth = 26

// toggle draws a switch from x rightwards.
func (d *drawing) toggle(x, y float32, on bool) {
	track, knobX := look.Button, x+7
	if on {
		track, knobX = look.Accent, x+toggleWidth-7
	}
	d.pill(area{x, y - 7, toggleWidth, 14}, track)
	d.disc(knobX, y, 10, look.OnAccent)
}
