package native

import (
	"fmt"
	"image"
	"os"

	"github.com/ebitengine/purego/objc"
	"github.com/go-gl/glfw/v3.3/glfw"

	"telltale/ui/internal/apple"
)

// Parking has not been run on a Mac.
const parkByDefault = "off"

// Values from AppKit's headers. `make lint-mac` looks up the name in each comment.
const (
	accessoryPolicy = 1 // NSApplicationActivationPolicy.Accessory

	normalLevel = 0   // NSNormalWindowLevel
	statusLevel = 25  // NSStatusWindowLevel
	popUpLevel  = 101 // NSPopUpMenuWindowLevel
	liftedLevel = statusLevel + 1

	canJoinAllSpaces    = 1 << 0 // NSWindowCollectionBehavior.CanJoinAllSpaces
	stationary          = 1 << 4 // NSWindowCollectionBehavior.Stationary
	ignoresCycle        = 1 << 6 // NSWindowCollectionBehavior.IgnoresCycle
	fullScreenAuxiliary = 1 << 8 // NSWindowCollectionBehavior.FullScreenAuxiliary

	trackEnterAndExit = 0x01  // NSTrackingAreaOptions.MouseEnteredAndExited
	trackMoves        = 0x02  // NSTrackingAreaOptions.MouseMoved
	trackAlways       = 0x80  // NSTrackingAreaOptions.ActiveAlways
	trackVisibleRect  = 0x200 // NSTrackingAreaOptions.InVisibleRect

	sharingNone     = 0 // NSWindowSharingType.None
	sharingReadOnly = 1 // NSWindowSharingType.ReadOnly

	noAnimation = 2 // NSWindowAnimationBehavior.None

	awakeUntilTheMacSleeps = 0x00EFFFFF // NSActivityOptions.UserInitiatedAllowingIdleSystemSleep

	coreEventClass = 'a'<<24 | 'e'<<16 | 'v'<<8 | 't' // kCoreEventClass
	reopenEvent    = 'r'<<24 | 'a'<<16 | 'p'<<8 | 'p' // kAEReopenApplication
	quitEvent      = 'q'<<24 | 'u'<<16 | 'i'<<8 | 't' // kAEQuitApplication
)

type rect struct{ X, Y, Width, Height float64 }

// cocoa sets up GLFW's NSWindows through the Objective-C runtime.
type cocoa struct{ app objc.ID }

func connect(requests Requests) (system, error) {
	defer apple.Pool()()
	c := cocoa{apple.Send(apple.Class("NSApplication"), "sharedApplication")}
	apple.Send(c.app, "setActivationPolicy:", accessoryPolicy)
	logFailure("hear of reopening and quitting", func() error { return listen(requests) })
	logFailure("opt out of App Nap", stayAwake)
	return c, nil
}

// stayAwake keeps timers and replies to hooks on time while the panel is hidden. The Mac may still sleep.
func stayAwake() error {
	process := apple.Send(apple.Class("NSProcessInfo"), "processInfo")
	reason := apple.String("Watching coding agents")
	activity := apple.Send(process, "beginActivityWithOptions:reason:", uint64(awakeUntilTheMacSleeps), reason)
	apple.Send(activity, "retain") // It lasts as long as this object does.
	return nil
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
	handler := apple.Send(objc.ID(listener), "new")
	manager := apple.Send(apple.Class("NSAppleEventManager"), "sharedAppleEventManager")
	apple.Send(manager, setHandler, handler, reopen, uint32(coreEventClass), uint32(reopenEvent))
	apple.Send(manager, setHandler, handler, quit, uint32(coreEventClass), uint32(quitEvent))
	return nil
}

// run gives work a pool. Fyne's loop has none, so each icon that systray sets would leak.
func (cocoa) run(work func()) {
	defer apple.Pool()()
	work()
}

func (cocoa) float(w *glfw.Window, role Role) error {
	defer apple.Pool()()
	window, level := id(w), statusLevel
	if role == Popup {
		level = popUpLevel
	}
	apple.Send(window, "setLevel:", level)
	apple.Send(window, "setCollectionBehavior:", canJoinAllSpaces|stationary|ignoresCycle|fullScreenAuxiliary)
	apple.Send(window, "setAnimationBehavior:", noAnimation)
	apple.Send(window, "setCanHide:", false)

	// GLFW tracks the pointer only in the key window, which this seldom is.
	view := apple.Send(window, "contentView")
	area := apple.Send(apple.Send(apple.Class("NSTrackingArea"), "alloc"), "initWithRect:options:owner:userInfo:",
		rect{}, trackEnterAndExit|trackMoves|trackAlways|trackVisibleRect, view, objc.ID(0))
	apple.Send(view, "addTrackingArea:", area)

	w.SetAttrib(glfw.Decorated, glfw.False)
	return nil
}

// present is needed because, since macOS 14, an app's activation is only a request.
func (cocoa) present(w *glfw.Window) { apple.Send(id(w), "orderFrontRegardless") }

func (c cocoa) active() bool { return apple.Ask[bool](c.app, "isActive") }

func (cocoa) buttonDown() bool {
	return apple.Ask[uint](apple.Class("NSEvent"), "pressedMouseButtons") != 0
}

// yieldKeyboard relies on the menu bar, which stays with the last ordinary app while an accessory app is active.
func (c cocoa) yieldKeyboard() {
	defer apple.Pool()()
	workspace := apple.Send(apple.Class("NSWorkspace"), "sharedWorkspace")
	owner := apple.Send(workspace, "menuBarOwningApplication")
	isOther := int(apple.Ask[int32](owner, "processIdentifier")) != os.Getpid()
	if isOther && apple.Ask[bool](owner, "activateWithOptions:", 0) {
		return
	}
	apple.Send(c.app, "deactivate")
}

func (cocoa) lift(w *glfw.Window, lifted bool) {
	level := normalLevel
	if lifted {
		level = liftedLevel
	}
	apple.Send(id(w), "setLevel:", level)
}

func (cocoa) prepare(w *glfw.Window, _ image.Point, radius float32, _ bool) error {
	defer apple.Pool()()
	window := id(w)
	view := apple.Send(window, "contentView")
	apple.Send(window, "setOpaque:", false)
	apple.Send(window, "setBackgroundColor:", apple.Send(apple.Class("NSColor"), "clearColor"))
	apple.Send(view, "setWantsLayer:", true)
	layer := apple.Send(view, "layer")
	apple.Send(layer, "setCornerRadius:", float64(radius))
	apple.Send(layer, "setMasksToBounds:", true)
	apple.Send(window, "setHasShadow:", true)
	apple.Send(window, "invalidateShadow")
	return nil
}

func (cocoa) conceal(w *glfw.Window, concealed bool) {
	sharing := sharingReadOnly
	if concealed {
		sharing = sharingNone
	}
	apple.Send(id(w), "setSharingType:", sharing)
}

func (c cocoa) inspect(w *glfw.Window) []Check {
	level, behaviour := apple.Ask[int](id(w), "level"), apple.Ask[uint](id(w), "collectionBehavior")
	policy := apple.Ask[int](c.app, "activationPolicy")
	return []Check{
		expect("always on top", level == statusLevel, fmt.Sprint("level ", level)),
		expect("on every desktop", behaviour&canJoinAllSpaces != 0, fmt.Sprint("collection behaviour ", behaviour)),
		expect("not in the Dock", policy == accessoryPolicy, fmt.Sprint("activation policy ", policy)),
		expect("takes no keys", !apple.Ask[bool](id(w), "isKeyWindow"), "that it is the key window"),
	}
}

// inspectTray looks for the window that AppKit gives a status item. It is there even if the notch hides it.
func (c cocoa) inspectTray() error {
	defer apple.Pool()()
	windows := apple.Send(c.app, "windows")
	for i := range apple.Ask[int](windows, "count") {
		if apple.Ask[bool](apple.Send(windows, "objectAtIndex:", i), "isKindOfClass:", apple.Class("NSStatusBarWindow")) {
			return nil
		}
	}
	return Reading("the app has no window in the menu bar")
}

func id(w *glfw.Window) objc.ID { return objc.ID(uintptr(w.GetCocoaWindow())) }
