package native

import (
	"slices"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// keyboardPoll is the pace of looking while a button is down or an ordinary window is open.
// Neither a release outside our windows nor the closing of a window is sure to raise an event.
const keyboardPoll = 100 * time.Millisecond

// handBack feeds the keyboard's state machine, and makes its moves.
type handBack struct {
	machine keyboard
	// window is the ordinary window that last had the keyboard. It may have been destroyed since.
	window *glfw.Window
	// polling is set while a look is booked.
	polling bool
}

// refuseKeyboard has a floating window give back the keyboard whenever it gets it.
// Each look is queued, since the event may come while Fyne is destroying a window.
func (d *Desktop) refuseKeyboard(handle *glfw.Window) {
	var focused glfw.FocusCallback
	focused = handle.SetFocusCallback(func(_ *glfw.Window, gained bool) {
		focused(handle, gained)
		d.Do(d.settleKeyboard)
	})
	var clicked glfw.MouseButtonCallback
	clicked = handle.SetMouseButtonCallback(
		func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, keys glfw.ModifierKey) {
			clicked(handle, button, action, keys)
			if action == glfw.Release {
				d.Do(d.settleKeyboard)
			}
		})
}

func (d *Desktop) settleKeyboard() {
	if d.system == nil {
		return
	}
	logFailure("hand back the keyboard", func() error {
		move := d.handBack.machine.step(d.keyboardFacts())
		switch move {
		case giveToWindow:
			d.handBack.window.Focus()
		case giveToOtherApp:
			d.system.yieldKeyboard()
		case leave, awaitRelease:
		}
		if move == awaitRelease || d.hasOrdinaryWindow() {
			d.pollKeyboard()
		}
		return nil
	})
}

func (d *Desktop) pollKeyboard() {
	if d.handBack.polling {
		return
	}
	d.handBack.polling = true
	time.AfterFunc(keyboardPoll, func() {
		d.Do(func() {
			d.handBack.polling = false
			d.settleKeyboard()
		})
	})
}

func (d *Desktop) keyboardFacts() keyboardFacts {
	facts := keyboardFacts{holder: otherApp, buttonDown: d.system.buttonDown()}
	if d.system.active() {
		facts.holder = noWindow
	}
	for _, window := range d.windows {
		if window.glfw == nil {
			continue
		}
		if hasKeyboard(window.glfw) {
			facts.holder = floatingWindow
		}
		// The button may be up, with its release still on the way to Fyne.
		if window.glfw.GetMouseButton(glfw.MouseButtonLeft) == glfw.Press && window.visible {
			facts.buttonDown = true
		}
	}
	ordinary := d.ordinaryWindows()
	if i := slices.IndexFunc(ordinary, hasKeyboard); i >= 0 {
		facts.holder, d.handBack.window = ordinaryWindow, ordinary[i]
	}
	last := d.handBack.window
	facts.windowShown = slices.Contains(ordinary, last) && last.GetAttrib(glfw.Iconified) == glfw.False
	return facts
}

func hasKeyboard(handle *glfw.Window) bool { return handle.GetAttrib(glfw.Focused) == glfw.True }
