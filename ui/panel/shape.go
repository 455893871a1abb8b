package panel

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"telltale/ui/look"
)

// A shape is a comparable value that can make the object that shows it.
type shape interface{ object() fyne.CanvasObject }

type area struct{ x, y, width, height float32 }

func around(x, y, size float32) area { return area{x - size/2, y - size/2, size, size} }

func (a area) size() fyne.Size { return fyne.NewSize(a.width, a.height) }

// fill gives an object this place and size.
func (a area) fill(object fyne.CanvasObject) fyne.CanvasObject {
	if at := fyne.NewPos(a.x, a.y); at != object.Position() {
		object.Move(at)
	}
	object.Resize(a.size())
	return object
}

type textShape struct {
	x, y  float32
	text  string
	font  font
	color look.Color
}

func (s textShape) object() fyne.CanvasObject {
	text := s.font.object(s.text)
	text.Color = theme.Color(s.color)
	size := text.MinSize()
	// Fyne stretches text that does not start on a whole pixel.
	x := float32(math.Round(float64(s.x)))
	y := float32(math.Floor(float64(s.y-size.Height/2)+0.3)) - s.font.rise
	return area{x, y, size.Width, size.Height}.fill(text)
}

type boxShape struct {
	area
	radius float32
	color  look.Color
}

func (s boxShape) object() fyne.CanvasObject {
	return s.fill(&canvas.Rectangle{FillColor: theme.Color(s.color), CornerRadius: s.radius})
}

type iconShape struct {
	area
	name string
}

func (s iconShape) object() fyne.CanvasObject { return s.fill(look.NewIcon(s.name, s.width)) }

// arcShape is a band of a circle. Fyne's own circles and arcs blur on a dense screen.
type arcShape struct {
	area
	// hole is a fraction of the radius.
	hole float64
	// from and to are fractions of the circle, clockwise from the top.
	from, to float64
	color    look.Color
}

func (s arcShape) object() fyne.CanvasObject {
	paint := color.NRGBAModel.Convert(theme.Color(s.color)).(color.NRGBA)
	return s.fill(canvas.NewRasterWithPixels(func(x, y, pixels, _ int) color.Color {
		radius := float64(pixels) / 2
		right, up := float64(x)+0.5-radius, radius-float64(y)-0.5
		distance, angle := math.Hypot(right, up), math.Pi-math.Atan2(right, -up)
		// How far the pixel's centre is inside the nearest edge says how much of it is covered.
		inside := min(radius-distance, distance-s.hole*radius)
		if s.to-s.from < 1 {
			inside = min(inside, (angle-2*math.Pi*s.from)*distance, (2*math.Pi*s.to-angle)*distance)
		}
		pixel := paint
		pixel.A = uint8(float64(paint.A) * max(0, min(inside+0.5, 1)))
		return pixel
	}))
}
