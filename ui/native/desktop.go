// Package native supplies what Fyne lacks: windows that float above the others
// without taking the keyboard, and an event loop that sleeps. Whatever the
// system refuses is logged, and leaves an ordinary window.
package native

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"log/slog"
	"os"

	"github.com/go-gl/glfw/v3.3/glfw"

	"telltale/internal/home"
)

// Desktop is the window system. The zero Desktop makes ordinary windows and
// no native call, and cannot be run. Only Do may be called off the main thread.
type Desktop struct {
	// joined is set once GLFW has started.
	joined  bool
	system  system
	windows []*Window
	// followed are the ordinary windows that FollowFocus knows.
	followed []*glfw.Window
	handBack handBack
	loop     loop
	// noOpenGL says why no window can be shown. It is nil if one can.
	noOpenGL error
}

// system is the part that X11 and macOS each do their own way.
type system interface {
	// run does work that comes from outside an event.
	run(work func())
	// float runs once, before the window first appears.
	float(w *glfw.Window, role Role) error
	// prepare runs before each appearance and each change of size.
	prepare(w *glfw.Window, size image.Point, radius float32, appearing bool) error
	// lift puts an ordinary window above the panel, or back among the others.
	lift(w *glfw.Window, lifted bool)
	// present puts an ordinary window in front, even if the system refuses the app the keyboard.
	present(w *glfw.Window)
	// active reports whether the keyboard is the app's, on a system where it can be so with no window.
	active() bool
	// buttonDown reports a mouse button that is held anywhere, on a system where a click takes the keyboard.
	buttonDown() bool
	// yieldKeyboard gives the keyboard to the app that the user was last in.
	yieldKeyboard()
	conceal(w *glfw.Window, concealed bool)
	inspect(w *glfw.Window) []Check
	inspectTray() error
}

// Requests are what the system may ask of the app. They run on the main thread.
type Requests struct {
	Reopen func()
	Quit   func()
}

// Open joins the window system, until ctx ends. Call it on the main thread, before Fyne makes a window.
func Open(ctx context.Context, requests Requests) (*Desktop, error) {
	native := home.Native()
	err := Attempt(func() error {
		if native {
			// With a menu bar of its own, GLFW would put the app in the Dock.
			glfw.InitHint(glfw.CocoaMenubar, glfw.False)
		}
		if err := glfw.Init(); err != nil {
			return err
		}
		// This finishes launching on macOS, and panics where Init only logged its failure.
		glfw.PollEvents()
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open the display (%w); without one, use 'telltale watch'", err)
	}
	glfw.WindowHint(glfw.FocusOnShow, glfw.False)
	glfw.WindowHintString(glfw.X11ClassName, "Telltale")
	glfw.WindowHintString(glfw.X11InstanceName, "telltale-panel")

	d := &Desktop{joined: true, noOpenGL: probeOpenGL()}
	if d.noOpenGL != nil {
		slog.Warn("there is no OpenGL, so no window can open; the menu-bar item and alerts carry on", "cause", d.noOpenGL)
	}
	d.loop.ctx = ctx
	if !native {
		return d, nil
	}
	d.loop.parks = cmp.Or(os.Getenv("TELLTALE_PARK"), parkByDefault) == "on"
	logFailure("join the window system", func() (err error) {
		d.system, err = connect(requests)
		return err
	})
	return d, nil
}

// WindowsError says why no window may be shown, and is nil if one may. Floating windows then stay hidden by themselves.
func (d *Desktop) WindowsError() error { return d.noOpenGL }

// Attempt turns a panic into an error. GLFW, purego and systray all panic when the system refuses them.
func Attempt(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}

func logFailure(task string, call func() error) (succeeded bool) {
	err := Attempt(call)
	if err != nil {
		slog.Warn("a native call failed; carrying on without it", "task", task, "cause", err)
	}
	return err == nil
}
