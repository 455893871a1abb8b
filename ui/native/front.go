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
	ordinary := d.ordinaryWindows()
	opened := slices.DeleteFunc(slices.Clone(ordinary), func(handle *glfw.Window) bool {
		return slices.Contains(d.followed, handle)
	})
	d.followed = ordinary
	for _, handle := range opened {
		logFailure("follow a window's focus", func() error {
			d.follow(handle, gained)
			return nil
		})
	}
	if len(opened) == 0 {
		opened = ordinary // One that was already open has been asked for again.
	}
	for _, handle := range opened {
		d.present(handle)
	}
	d.settleKeyboard()
}

// Center puts an ordinary window in the middle of its screen. While every display sleeps there is none,
// and Fyne would panic.
func (d *Desktop) Center(window fyne.Window) {
	if d.joined && len(workAreas()) > 0 {
		window.CenterOnScreen()
	}
}

// ordinaryWindows lists the open windows that do not float.
func (d *Desktop) ordinaryWindows() []*glfw.Window {
	var ordinary []*glfw.Window
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if slices.ContainsFunc(d.windows, func(floating *Window) bool { return floating.fyne == window }) {
			continue
		}
		if handle := handleOf(window); handle != nil {
			ordinary = append(ordinary, handle)
		}
	}
	return ordinary
}

func (d *Desktop) present(handle *glfw.Window) {
	if d.system == nil {
		return
	}
	logFailure("bring a window forward", func() error {
		d.system.present(handle)
		return nil
	})
}

func (d *Desktop) follow(handle *glfw.Window, gained func()) {
	var tellFyne glfw.FocusCallback
	tellFyne = handle.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		tellFyne(handle, focused)
		d.lift(handle, focused)
		if focused {
			gained()
		}
	})
	d.lift(handle, hasKeyboard(handle))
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
