package native

import (
	"slices"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// RaiseFocused keeps the app's ordinary windows above its floating ones for as long as they have the keyboard,
// so that the panel never covers what is being worked in. Call it whenever the app gains or loses the keyboard.
func (d *Desktop) RaiseFocused() {
	if d.system == nil {
		return
	}
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if slices.ContainsFunc(d.windows, func(floating *Window) bool { return floating.fyne == window }) {
			continue
		}
		// Only a window that has yet to be shown, or is closing, fails here.
		_ = Attempt(func() error {
			handle := handleOf(window)
			d.system.lift(handle, handle.GetAttrib(glfw.Focused) == glfw.True)
			return nil
		})
	}
}

// handleOf finds the GLFW window behind one of Fyne's. Under Fyne's test driver there is none.
func handleOf(window fyne.Window) (handle *glfw.Window) {
	if backed, ok := window.(interface{ RunWithContext(func()) }); ok {
		backed.RunWithContext(func() { handle = glfw.GetCurrentContext() })
	}
	return handle
}
