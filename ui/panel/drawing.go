package panel

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"telltale/sessions"
	"telltale/ui/look"
)

// A drawing is a list of marks. It is plain data, so one that has not changed is not drawn again.
// Text and icons are placed by their middle line.
type drawing []mark

// A mark is a comparable value that can make the object that shows it.
type mark interface{ object() fyne.CanvasObject }

type area struct{ x, y, width, height float32 }

func around(x, y, size float32) area { return area{x - size/2, y - size/2, size, size} }

func (a area) position() fyne.Position { return fyne.NewPos(a.x, a.y) }
func (a area) size() fyne.Size         { return fyne.NewSize(a.width, a.height) }

func (a area) fill(object fyne.CanvasObject) fyne.CanvasObject {
	object.Move(a.position())
	object.Resize(a.size())
	return object
}

type textMark struct {
	x, y float32
	text string
	font font
	ink  look.Color
}

func (m textMark) object() fyne.CanvasObject {
	text := m.font.object(m.text)
	text.Color = theme.Color(m.ink)
	size := text.MinSize()
	// Fyne stretches text that does not start on a whole pixel.
	x, y := math.Round(float64(m.x)), math.Floor(float64(m.y-size.Height/2)+0.3)
	return area{float32(x), float32(y), size.Width, size.Height}.fill(text)
}

type boxMark struct {
	area
	radius float32
	ink    look.Color
}

func (m boxMark) object() fyne.CanvasObject {
	return m.fill(&canvas.Rectangle{FillColor: theme.Color(m.ink), CornerRadius: m.radius})
}

type iconMark struct {
	area
	name string
}

func (m iconMark) object() fyne.CanvasObject {
	return m.fill(look.NewIcon(m.name, m.width))
}

// arcMark is a band that runs clockwise from the top. Fyne's own circles and arcs blur on a dense screen.
type arcMark struct {
	area
	// hole and turn are fractions of the radius and of the circle.
	hole, turn float64
	ink        look.Color
}

func (m arcMark) object() fyne.CanvasObject {
	paint := color.NRGBAModel.Convert(theme.Color(m.ink)).(color.NRGBA)
	return m.fill(canvas.NewRasterWithPixels(func(x, y, pixels, _ int) color.Color {
		radius := float64(pixels) / 2
		right, up := float64(x)+0.5-radius, radius-float64(y)-0.5
		distance, angle := math.Hypot(right, up), math.Pi-math.Atan2(right, -up)
		// How far the pixel's centre is inside the nearest edge says how much of it is covered.
		inside := min(radius-distance, distance-m.hole*radius)
		if m.turn < 1 {
			inside = min(inside, (2*math.Pi*m.turn-angle)*distance)
		}
		pixel := paint
		pixel.A = uint8(float64(paint.A) * max(0, min(inside+0.5, 1)))
		return pixel
	}))
}

// text writes from x rightwards, and returns where it ends.
func (d *drawing) text(x, y float32, text string, f font, in look.Color) float32 {
	*d = append(*d, textMark{x, y, text, f, in})
	return x + f.width(text)
}

// textBefore writes up to x, and returns where it starts.
func (d *drawing) textBefore(x, y float32, text string, f font, in look.Color) float32 {
	x -= f.width(text)
	d.text(x, y, text, f, in)
	return x
}

// paragraph wraps text below top, and returns its bottom.
func (d *drawing) paragraph(x, top, width float32, text string, f font, in look.Color) float32 {
	for _, line := range f.wrap(text, width) {
		d.text(x, top+lineHeight/2, line, f, in)
		top += lineHeight
	}
	return top
}

func (d *drawing) box(a area, radius float32, in look.Color) { *d = append(*d, boxMark{a, radius, in}) }

func (d *drawing) icon(x, y, size float32, name string) {
	*d = append(*d, iconMark{around(x, y, size), name})
}

// lamp draws a state. Only asking has a dim phase, for its blink.
func (d *drawing) lamp(x, y, size float32, state sessions.State, dim bool) {
	if state == sessions.Asking && !dim {
		d.icon(x, y, size+6, "halo")
	}
	d.icon(x, y, size, lampIcon(state, dim))
}

func lampIcon(state sessions.State, dim bool) string {
	switch {
	case state == "":
		return "unlit"
	case state == sessions.Asking && dim:
		return "asking-dim"
	default:
		return string(state)
	}
}

// ring shows how full a context window is.
func (d *drawing) ring(x, y float32, percent int) {
	const size, hole, nearlyFull = 13, 0.64, 85
	used := look.Soft
	if percent >= nearlyFull {
		used = look.Amber
	}
	*d = append(*d, arcMark{around(x, y, size), hole, 1, look.Button}, arcMark{around(x, y, size), hole, float64(percent) / 100, used})
}

// toggle draws a switch from x rightwards.
func (d *drawing) toggle(x, y float32, on bool) {
	track, knob := look.Button, x+7
	if on {
		track, knob = look.Accent, x+19
	}
	d.box(area{x, y - 7, 26, 14}, 7, track)
	*d = append(*d, arcMark{around(knob, y, 10), -1, 1, look.OnAccent})
}
