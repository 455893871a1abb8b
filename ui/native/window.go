package native

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// CornerRadius is how far a floating window's corners are rounded, in Fyne's units.
const CornerRadius = 10

// Role is what a floating window is for.
type Role int

// A Panel stays on screen. A Popup comes and goes above it.
const (
	Panel Role = iota
	Popup
)

// Window is a borderless window that stays on top, on every desktop, and never takes the keyboard.
type Window struct {
	desktop *Desktop
	role    Role
	fyne    fyne.Window
	// glfw is nil until the window is first shown, and under Fyne's test driver.
	glfw *glfw.Window

	floats    bool
	visible   bool
	concealed bool
	size      fyne.Size
	place     Placement
}

// NewWindow makes a hidden window. A request to close it only calls onClose.
func (d *Desktop) NewWindow(title string, role Role, content fyne.CanvasObject, onClose func()) *Window {
	w := &Window{desktop: d, role: role, fyne: fyne.CurrentApp().NewWindow(title)}
	w.fyne.SetPadded(false)
	w.fyne.SetFixedSize(true)
	w.fyne.SetCloseIntercept(onClose)
	w.fyne.SetContent(container.New(creationHook{w}, content))
	d.windows = append(d.windows, w)
	return w
}

// creationHook is a layout, because measuring the content is the one call
// that Fyne makes between creating a window and showing it.
type creationHook struct{ window *Window }

func (creationHook) Layout(content []fyne.CanvasObject, size fyne.Size) { content[0].Resize(size) }

func (h creationHook) MinSize([]fyne.CanvasObject) fyne.Size {
	if h.window.glfw == nil {
		h.window.adopt()
	}
	return fyne.NewSquareSize(1)
}

// adopt finds the GLFW window behind Fyne's, once there is one, and makes it float.
func (w *Window) adopt() {
	w.glfw = handleOf(w.fyne)
	if w.glfw == nil {
		return
	}
	w.reportLeaving()
	if system := w.desktop.system; system != nil {
		w.floats = logFailure("float a window", func() error { return system.float(w.glfw, w.role) })
	}
	if w.floats {
		w.desktop.refuseKeyboard(w.glfw)
	}
	w.Conceal(w.concealed)
	w.arrange()
}

// reportLeaving ends a hover when the pointer leaves the window, which Fyne does not notice.
func (w *Window) reportLeaving() {
	var lastX, lastY float64
	var moved glfw.CursorPosCallback
	moved = w.glfw.SetCursorPosCallback(func(window *glfw.Window, x, y float64) {
		lastX, lastY = x, y
		moved(window, x, y)
	})
	w.glfw.SetCursorEnterCallback(func(window *glfw.Window, entered bool) {
		switch {
		case window.GetMouseButton(glfw.MouseButtonLeft) == glfw.Press:
		case entered:
			// Some window managers make a still pointer leave and enter at each click.
			moved(window, lastX, lastY)
		default:
			moved(window, -1, -1)
		}
	})
}

// Show gives the window a size and a place, and shows it if it is hidden.
func (w *Window) Show(size fyne.Size, place Placement) {
	if w.desktop.noOpenGL != nil {
		return
	}
	w.size, w.place = size, place
	if w.glfw != nil {
		w.arrange()
	}
	w.fyne.Resize(size)
	if !w.visible {
		w.fyne.Show()
		w.visible = true
	}
}

func (w *Window) arrange() {
	size := w.pixels(w.size)
	if w.floats {
		radius := CornerRadius * w.fyne.Canvas().Scale()
		logFailure("shape a window", func() error {
			return w.desktop.system.prepare(w.glfw, size, radius, !w.visible)
		})
	}
	// An ordinary window stays where its title bar was dragged.
	if screens := workAreas(); len(screens) > 0 && (w.floats || !w.visible) {
		w.MoveTo(w.place(size, screens))
	}
}

// Hide takes the window off the screen.
func (w *Window) Hide() {
	w.visible = false
	w.fyne.Hide()
}

// Visible reports whether the window is on the screen.
func (w *Window) Visible() bool { return w.visible }

// Ordinary reports that the window could not be made to float, and so may take the keyboard.
func (w *Window) Ordinary() bool { return w.glfw != nil && !w.floats }

// Conceal asks the system to leave the window out of screen captures, where it can be asked.
func (w *Window) Conceal(concealed bool) {
	w.concealed = concealed
	if w.floats {
		logFailure("conceal a window", func() error { w.desktop.system.conceal(w.glfw, concealed); return nil })
	}
}

// MoveTo puts the window's top left corner at a point on the screen.
func (w *Window) MoveTo(corner image.Point) {
	if w.glfw == nil {
		return
	}
	w.glfw.SetPos(corner.X, corner.Y)
	// Fyne shows a window where it last heard that it was, so it must hear of this at once.
	if !w.visible {
		moved := w.glfw.SetPosCallback(nil)
		w.glfw.SetPosCallback(moved)
		moved(w.glfw, corner.X, corner.Y)
	}
}

// Bounds is where a part of the window, given in Fyne's units, is on the screen.
func (w *Window) Bounds(at fyne.Position, size fyne.Size) image.Rectangle {
	corner := w.pixels(at)
	if w.glfw != nil {
		corner = corner.Add(image.Pt(w.glfw.GetPos()))
	}
	return image.Rectangle{corner, corner.Add(w.pixels(size))}
}

// Pointer is where the pointer is on the screen.
func (w *Window) Pointer() image.Point {
	if w.glfw == nil {
		return image.Point{}
	}
	// GLFW measures from the window, which the window manager may be moving just then.
	for {
		corner := image.Pt(w.glfw.GetPos())
		x, y := w.glfw.GetCursorPos()
		if corner == image.Pt(w.glfw.GetPos()) {
			return corner.Add(image.Pt(int(x), int(y)))
		}
	}
}

// Room is the greatest height that fits on the window's screen, in Fyne's units.
func (w *Window) Room() float32 {
	if w.glfw == nil || len(workAreas()) == 0 {
		return math.MaxFloat32
	}
	screen := nearest(image.Pt(w.glfw.GetPos()), workAreas())
	return float32(int(float32(screen.Dy()-2*gap) / w.fyne.Canvas().Scale()))
}

// Inspect reads back from the system what was set on the window.
func (w *Window) Inspect() []Check {
	var checks []Check
	var err error = ErrOrdinary
	if w.floats {
		err = Attempt(func() error { checks = w.desktop.system.inspect(w.glfw); return nil })
	}
	return append([]Check{{"floating window", err}}, checks...)
}

func (w *Window) pixels(v fyne.Vector2) image.Point {
	x, y := v.Components()
	scale := w.fyne.Canvas().Scale()
	return image.Pt(int(math.Ceil(float64(x*scale))), int(math.Ceil(float64(y*scale))))
}

func workAreas() []image.Rectangle {
	var areas []image.Rectangle
	for _, monitor := range glfw.GetMonitors() {
		// On X11 a screen outside the window manager's one work area comes back with no size.
		if x, y, width, height := monitor.GetWorkarea(); width > 0 && height > 0 {
			areas = append(areas, image.Rect(x, y, x+width, y+height))
		}
	}
	return areas
}
