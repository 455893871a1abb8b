package native

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
)

const parkByDefault = "on"

const (
	// allDesktops is the _NET_WM_DESKTOP of a window that is on every one.
	allDesktops = 0xFFFFFFFF
	// inputHint is the flag in WM_HINTS that says its second field, "takes input", is set.
	inputHint = 1
)

// x11 sets the properties of ICCCM and EWMH over a connection of its own.
// Each request is checked, so that it is done before GLFW's connection maps the window.
type x11 struct{ conn *xgb.Conn }

func connect(Requests) (system, error) {
	// xgb remarks on a missing authority file even when it connects without one.
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, err
	}
	logFailure("round the corners", func() error { return shape.Init(conn) })
	return x11{conn}, nil
}

func (x x11) float(w *glfw.Window, role Role) error {
	kind := "_NET_WM_WINDOW_TYPE_UTILITY"
	var unmanaged error
	if role == Popup {
		kind = "_NET_WM_WINDOW_TYPE_POPUP_MENU"
		unmanaged = xproto.ChangeWindowAttributesChecked(x.conn, id(w), xproto.CwOverrideRedirect, []uint32{1}).Check()
	}
	err := errors.Join(unmanaged,
		x.set(w, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, x.atom(kind)),
		x.set(w, "_NET_WM_USER_TIME", xproto.AtomCardinal, 0),
		x.set(w, "WM_HINTS", xproto.AtomWmHints, inputHint, 0, 0, 0, 0, 0, 0, 0, 0),
	)
	if err == nil {
		w.SetAttrib(glfw.Decorated, glfw.False)
	}
	return err
}

func (x x11) prepare(w *glfw.Window, size image.Point, radius float32, appearing bool) error {
	if appearing {
		// The window manager drops these whenever the window is hidden.
		err := errors.Join(
			x.set(w, "_NET_WM_DESKTOP", xproto.AtomCardinal, allDesktops),
			x.set(w, "_NET_WM_STATE", xproto.AtomAtom, x.atom("_NET_WM_STATE_ABOVE"), x.atom("_NET_WM_STATE_STICKY"),
				x.atom("_NET_WM_STATE_SKIP_TASKBAR"), x.atom("_NET_WM_STATE_SKIP_PAGER")),
			xproto.ConfigureWindowChecked(x.conn, id(w), xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove}).Check(),
		)
		if err != nil {
			return err
		}
	}
	return shape.RectanglesChecked(x.conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted,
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

func (x11) run(work func()) { work() }

// conceal does nothing: any X11 client may read any window.
func (x11) conceal(*glfw.Window, bool) {}

func (x x11) inspect(w *glfw.Window) []Check {
	state, desktop, hints := x.get(w, "_NET_WM_STATE"), x.get(w, "_NET_WM_DESKTOP"), x.get(w, "WM_HINTS")
	has := func(name string) bool { return slices.Contains(state, x.atom(name)) }
	return []Check{
		// Only a window manager sets WM_STATE. Without one, the rest would be our own words read back.
		expect("window manager", len(x.get(w, "WM_STATE")) > 0, "none"),
		expect("always on top", has("_NET_WM_STATE_ABOVE"), "no _NET_WM_STATE_ABOVE"),
		expect("on every desktop", slices.Contains(desktop, allDesktops) || has("_NET_WM_STATE_STICKY"), desktop),
		expect("not in the taskbar", has("_NET_WM_STATE_SKIP_TASKBAR"), "no _NET_WM_STATE_SKIP_TASKBAR"),
		expect("takes no keys", len(hints) > 1 && hints[1] == 0 && w.GetAttrib(glfw.Focused) == glfw.False, "that it does"),
	}
}

// inspectTray looks for this process among the items that the tray's watcher lists.
func (x11) inspectTray() error {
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

// atom returns None on failure, which the request that uses it then reports.
func (x x11) atom(name string) uint32 {
	reply, err := xproto.InternAtom(x.conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	return uint32(reply.Atom)
}

func (x x11) set(w *glfw.Window, property string, kind xproto.Atom, values ...uint32) error {
	data := make([]byte, 4*len(values))
	for i, value := range values {
		xgb.Put32(data[4*i:], value)
	}
	return xproto.ChangePropertyChecked(x.conn, xproto.PropModeReplace, id(w),
		xproto.Atom(x.atom(property)), kind, 32, uint32(len(values)), data).Check()
}

func (x x11) get(w *glfw.Window, property string) []uint32 {
	const most = 64
	reply, err := xproto.GetProperty(x.conn, false, id(w), xproto.Atom(x.atom(property)), xproto.GetPropertyTypeAny, 0, most).Reply()
	if err != nil || reply.Format != 32 {
		return nil
	}
	values := make([]uint32, reply.ValueLen)
	for i := range values {
		values[i] = xgb.Get32(reply.Value[4*i:])
	}
	return values
}
