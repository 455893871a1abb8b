package native

import (
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"telltale/ui/internal/x11"
)

const parkByDefault = "on"

// inputHint is the flag in WM_HINTS that says its second field, "takes input", is set.
const inputHint = 1

// xorg sets the properties of ICCCM and EWMH over a connection of its own.
// Each request is checked, so that it is done before GLFW's connection maps the window.
type xorg struct{ x11.Display }

func connect(Requests) (system, error) {
	display, err := x11.Open()
	if err != nil {
		return nil, err
	}
	logFailure("round the corners", func() error { return shape.Init(display.Conn) })
	return xorg{display}, nil
}

func (x xorg) float(w *glfw.Window, role Role) error {
	kind := "_NET_WM_WINDOW_TYPE_UTILITY"
	var unmanaged error
	if role == Popup {
		kind = "_NET_WM_WINDOW_TYPE_POPUP_MENU"
		unmanaged = xproto.ChangeWindowAttributesChecked(x.Conn, id(w), xproto.CwOverrideRedirect, []uint32{1}).Check()
	}
	err := errors.Join(unmanaged,
		x.SetAtoms(id(w), "_NET_WM_WINDOW_TYPE", kind),
		x.SetNumbers(id(w), "_NET_WM_USER_TIME", xproto.AtomCardinal, 0),
		x.SetNumbers(id(w), "WM_HINTS", xproto.AtomWmHints, inputHint, 0, 0, 0, 0, 0, 0, 0, 0),
	)
	if err == nil {
		w.SetAttrib(glfw.Decorated, glfw.False)
	}
	return err
}

func (x xorg) prepare(w *glfw.Window, size image.Point, radius float32, appearing bool) error {
	if appearing {
		// The window manager drops these whenever the window is hidden.
		err := errors.Join(
			x.SetNumbers(id(w), "_NET_WM_DESKTOP", xproto.AtomCardinal, x11.AllDesktops),
			x.SetAtoms(id(w), "_NET_WM_STATE",
				"_NET_WM_STATE_ABOVE", "_NET_WM_STATE_STICKY", "_NET_WM_STATE_SKIP_TASKBAR", "_NET_WM_STATE_SKIP_PAGER"),
			xproto.ConfigureWindowChecked(x.Conn, id(w), xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove}).Check(),
		)
		if err != nil {
			return err
		}
	}
	return shape.RectanglesChecked(x.Conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted,
		id(w), 0, 0, rounded(size, float64(radius))).Check()
}

// rounded covers a rectangle with round corners in overlapping ones, one for each line of a corner.
func rounded(size image.Point, radius float64) []xproto.Rectangle {
	var parts []xproto.Rectangle
	for y := 0; y <= int(radius) && 2*y < size.Y; y++ {
		rise := max(radius-float64(y)-0.5, 0)
		inset := int(math.Round(radius - math.Sqrt(radius*radius-rise*rise)))
		parts = append(parts, xproto.Rectangle{
			X: int16(inset), Y: int16(y), Width: uint16(size.X - 2*inset), Height: uint16(size.Y - 2*y),
		})
	}
	return parts
}

func (xorg) run(work func()) { work() }

func (xorg) lift(w *glfw.Window, lifted bool) {
	above := glfw.False
	if lifted {
		above = glfw.True
	}
	w.SetAttrib(glfw.Floating, above)
}

// On X11 the window manager raises a new window, and keeps the keyboard from a floating one.
func (xorg) present(*glfw.Window) {}
func (xorg) active() bool         { return false }
func (xorg) buttonDown() bool     { return false }
func (xorg) yieldKeyboard()       {}

// conceal does nothing: any X11 client may read any window.
func (xorg) conceal(*glfw.Window, bool) {}

func (x xorg) inspect(w *glfw.Window) []Check {
	desktop, hints := x.Numbers(id(w), "_NET_WM_DESKTOP"), x.Numbers(id(w), "WM_HINTS")
	has := func(name string) bool { return x.Lists(id(w), "_NET_WM_STATE", name) }
	return []Check{
		// Only a window manager sets WM_STATE. Without one, the rest would be our own words read back.
		expect("window manager", len(x.Numbers(id(w), "WM_STATE")) > 0, "none"),
		expect("always on top", has("_NET_WM_STATE_ABOVE"), "no _NET_WM_STATE_ABOVE"),
		expect("on every desktop", slices.Contains(desktop, x11.AllDesktops) || has("_NET_WM_STATE_STICKY"), desktop),
		expect("not in the taskbar", has("_NET_WM_STATE_SKIP_TASKBAR"), "no _NET_WM_STATE_SKIP_TASKBAR"),
		expect("takes no keys", len(hints) > 1 && hints[1] == 0 && w.GetAttrib(glfw.Focused) == glfw.False, "that it does"),
	}
}

// inspectTray looks for this process among the items that the tray's watcher lists.
func (xorg) inspectTray() error {
	const watcher = "org.kde.StatusNotifierWatcher"
	bus, err := dbus.SessionBus() // The connection that systray uses.
	if err != nil {
		return err
	}
	var items []string
	err = bus.Object(watcher, "/StatusNotifierWatcher").StoreProperty(watcher+".RegisteredStatusNotifierItems", &items)
	if err != nil {
		return fmt.Errorf("no tray answers (%w); on GNOME, install the AppIndicator extension", err)
	}
	for _, item := range items {
		owner, _, _ := strings.Cut(strings.Replace(item, "@", "/", 1), "/")
		if slices.Contains(bus.Names(), owner) {
			return nil
		}
	}
	return fmt.Errorf("the tray lists no item of process %d", os.Getpid())
}

func id(w *glfw.Window) xproto.Window { return xproto.Window(w.GetX11Window()) }
