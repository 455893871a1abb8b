package native

import (
	"slices"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// FollowFocus keeps the app's ordinary windows above its floating ones for as long as they have the keyboard,
// so that the panel never covers what is being worked in. Call it after opening one. From then on
// it calls gained whenever that window gets the keyboard, which Fyne stops telling once a window has closed with it.
func (d *Desktop) FollowFocus(gained func()) {
	var ordinary []fyne.Window
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if slices.ContainsFunc(d.windows, func(floating *Window) bool { return floating.fyne == window }) {
			continue
		}
		ordinary = append(ordinary, window)
		if !slices.Contains(d.followed, window) {
			logFailure("follow a window's focus", func() error {
				d.follow(handleOf(window), gained)
				return nil
			})
		}
	}
	d.followed = ordinary
}

func (d *Desktop) follow(handle *glfw.Window, gained func()) {
	if handle == nil {
		return
	}
	var tellFyne glfw.FocusCallback
	tellFyne = handle.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		tellFyne(handle, focused)
		d.lift(handle, focused)
		if focused {
			gained()
		}
	})
	d.lift(handle, handle.GetAttrib(glfw.Focused) == glfw.True)
}

func (d *Desktop) lift(handle *glfw.Window, lifted bool) {
	if d.system == nil {
		return
	}
	logFailure("lift a window", func() error {
		d.system.lift(handle, lifted)
		return nil
	})
}

// handleOf finds the GLFW window behind one of Fyne's. Under Fyne's test driver there is none.
func handleOf(window fyne.Window) (handle *glfw.Window) {
	if backed, ok := window.(interface{ RunWithContext(func()) }); ok {
		backed.RunWithContext(func() { handle = glfw.GetCurrentContext() })
	}
	return handle
}
