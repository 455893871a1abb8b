package native

import (
	"errors"
	"fmt"
	"image"
	"os"

	"github.com/ebitengine/purego/objc"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// Parking has not been run on a Mac.
const parkByDefault = "off"

// Values from AppKit's headers.
const (
	accessoryPolicy = 1 // NSApplicationActivationPolicyAccessory

	statusLevel = 25  // NSStatusWindowLevel
	popUpLevel  = 101 // NSPopUpMenuWindowLevel

	canJoinAllSpaces    = 1 << 0 // NSWindowCollectionBehavior…
	stationary          = 1 << 4
	ignoresCycle        = 1 << 6
	fullScreenAuxiliary = 1 << 8

	trackEnterAndExit = 0x01 // NSTracking…
	trackMoves        = 0x02
	trackAlways       = 0x80
	trackVisibleRect  = 0x200

	sharingNone     = 0 // NSWindowSharing…
	sharingReadOnly = 1

	noAnimation = 2 // NSWindowAnimationBehaviorNone

	coreEventClass = 'a'<<24 | 'e'<<16 | 'v'<<8 | 't' // kCoreEventClass
	reopenEvent    = 'r'<<24 | 'a'<<16 | 'p'<<8 | 'p' // kAEReopenApplication
	quitEvent      = 'q'<<24 | 'u'<<16 | 'i'<<8 | 't' // kAEQuitApplication
)

type rect struct{ X, Y, Width, Height float64 }

// cocoa sets up GLFW's NSWindows through the Objective-C runtime.
type cocoa struct{ app objc.ID }

func connect(requests Requests) (system, error) {
	defer pool()()
	c := cocoa{send(class("NSApplication"), "sharedApplication")}
	send(c.app, "setActivationPolicy:", accessoryPolicy)
	logFailure("hear of reopening and quitting", func() error { return listen(requests) })
	return c, nil
}

// listen takes over two Apple events. GLFW ignores the first, and refuses the second, which would cancel a logout.
func listen(requests Requests) error {
	reopen, quit := objc.RegisterName("reopen:reply:"), objc.RegisterName("quit:reply:")
	listener, err := objc.RegisterClass("TelltaleListener", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{
		{Cmd: reopen, Fn: func(objc.ID, objc.SEL, objc.ID, objc.ID) { requests.Reopen() }},
		{Cmd: quit, Fn: func(objc.ID, objc.SEL, objc.ID, objc.ID) { requests.Quit() }},
	})
	if err != nil {
		return err
	}
	const setHandler = "setEventHandler:andSelector:forEventClass:andEventID:"
	handler, manager := send(objc.ID(listener), "new"), send(class("NSAppleEventManager"), "sharedAppleEventManager")
	send(manager, setHandler, handler, reopen, uint32(coreEventClass), uint32(reopenEvent))
	send(manager, setHandler, handler, quit, uint32(coreEventClass), uint32(quitEvent))
	return nil
}

func (c cocoa) float(w *glfw.Window, role Role) error {
	defer pool()()
	window, level := id(w), statusLevel
	if role == Popup {
		level = popUpLevel
	}
	send(window, "setLevel:", level)
	send(window, "setCollectionBehavior:", canJoinAllSpaces|stationary|ignoresCycle|fullScreenAuxiliary)
	send(window, "setAnimationBehavior:", noAnimation)
	send(window, "setCanHide:", false)

	// GLFW tracks the pointer only in the key window, which this seldom is.
	view := send(window, "contentView")
	area := send(send(class("NSTrackingArea"), "alloc"), "initWithRect:options:owner:userInfo:",
		rect{}, trackEnterAndExit|trackMoves|trackAlways|trackVisibleRect, view, objc.ID(0))
	send(view, "addTrackingArea:", area)

	c.handBackKeyboard(w)
	w.SetAttrib(glfw.Decorated, glfw.False)
	return nil
}

// handBackKeyboard undoes the activation that a click causes, since only an NSPanel can refuse it.
func (c cocoa) handBackKeyboard(w *glfw.Window) {
	var previous int32
	var entered glfw.CursorEnterCallback
	entered = w.SetCursorEnterCallback(func(w *glfw.Window, inside bool) {
		entered(w, inside)
		logFailure("note the active app", func() error {
			front := send(send(class("NSWorkspace"), "sharedWorkspace"), "frontmostApplication")
			if pid := ask[int32](front, "processIdentifier"); int(pid) != os.Getpid() {
				previous = pid
			}
			return nil
		})
	})
	var clicked glfw.MouseButtonCallback
	clicked = w.SetMouseButtonCallback(func(w *glfw.Window, button glfw.MouseButton, action glfw.Action, keys glfw.ModifierKey) {
		clicked(w, button, action, keys)
		logFailure("hand back the keyboard", func() error {
			// A key window at the normal level is one that the click opened to be typed in.
			key := send(c.app, "keyWindow")
			if action == glfw.Release && (key == 0 || ask[int](key, "level") >= statusLevel) {
				send(send(class("NSRunningApplication"), "runningApplicationWithProcessIdentifier:", previous), "activateWithOptions:", 0)
			}
			return nil
		})
	})
}

func (cocoa) prepare(w *glfw.Window, _ image.Point, radius float32, _ bool) error {
	defer pool()()
	window := id(w)
	view := send(window, "contentView")
	send(window, "setOpaque:", false)
	send(window, "setBackgroundColor:", send(class("NSColor"), "clearColor"))
	send(view, "setWantsLayer:", true)
	layer := send(view, "layer")
	send(layer, "setCornerRadius:", float64(radius))
	send(layer, "setMasksToBounds:", true)
	send(window, "setHasShadow:", true)
	send(window, "invalidateShadow")
	return nil
}

func (cocoa) conceal(w *glfw.Window, concealed bool) {
	sharing := sharingReadOnly
	if concealed {
		sharing = sharingNone
	}
	send(id(w), "setSharingType:", sharing)
}

func (c cocoa) inspect(w *glfw.Window) []Check {
	level, behaviour := ask[int](id(w), "level"), ask[uint](id(w), "collectionBehavior")
	policy := ask[int](c.app, "activationPolicy")
	return []Check{
		expect("always on top", level == statusLevel, fmt.Sprint("level ", level)),
		expect("on every desktop", behaviour&canJoinAllSpaces != 0, fmt.Sprint("collection behaviour ", behaviour)),
		expect("not in the Dock", policy == accessoryPolicy, fmt.Sprint("activation policy ", policy)),
		expect("takes no keys", !ask[bool](id(w), "isKeyWindow"), "that it is the key window"),
	}
}

// inspectTray looks for the window that AppKit gives a status item.
func (c cocoa) inspectTray() error {
	defer pool()()
	windows := send(c.app, "windows")
	for i := range ask[int](windows, "count") {
		if ask[bool](send(windows, "objectAtIndex:", i), "isKindOfClass:", class("NSStatusBarWindow")) {
			return nil
		}
	}
	return errors.New("the app has no window in the menu bar")
}

func id(w *glfw.Window) objc.ID { return objc.ID(uintptr(w.GetCocoaWindow())) }

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

// pool opens an autorelease pool, and returns what drains it.
func pool() func() {
	p := send(class("NSAutoreleasePool"), "new")
	return func() { send(p, "drain") }
}

func send(receiver objc.ID, selector string, args ...any) objc.ID {
	return ask[objc.ID](receiver, selector, args...)
}

// ask sends a message. An unknown selector would raise an exception that Go
// cannot catch, so it panics first, for Attempt. A message to nil returns zero.
func ask[T any](receiver objc.ID, selector string, args ...any) T {
	name := objc.RegisterName(selector)
	if receiver != 0 && !objc.Send[bool](receiver, objc.RegisterName("respondsToSelector:"), name) {
		panic("this macOS has no " + selector)
	}
	return objc.Send[T](receiver, name, args...)
}
