package native

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Check is one thing that was read back from the system. Err is nil if it holds.
type Check struct {
	Name string
	Err  error
}

// Reading is an error that holds only Telltale's own words and the system's numbers, so it may be published.
type Reading string

func (r Reading) Error() string { return string(r) }

// ErrOrdinary is the result of every check that needs native calls, when there are none.
const ErrOrdinary Reading = "native calls are off or have failed; unset TELLTALE_NATIVE, and see the log"

func expect(name string, holds bool, found any) Check {
	if holds {
		return Check{Name: name}
	}
	return Check{name, Reading(fmt.Sprint("the system reports ", found))}
}

// InspectTray reads back whether the menu-bar item is there.
func (d *Desktop) InspectTray() error {
	if d.system == nil {
		return ErrOrdinary
	}
	return Attempt(d.system.inspectTray)
}

// InspectKeyboard checks that an ordinary window has the keyboard if one is open, and that another app has it if not.
func (d *Desktop) InspectKeyboard() error {
	if d.system == nil {
		return ErrOrdinary
	}
	want := otherApp
	if d.hasOrdinaryWindow() {
		want = ordinaryWindow
	}
	names := [...]string{
		otherApp: "another app", ordinaryWindow: "an ordinary window", floatingWindow: "the panel", noWindow: "no window",
	}
	return Attempt(func() error {
		if found := d.keyboardFacts().holder; found != want {
			return Reading(names[found] + " has the keyboard")
		}
		return nil
	})
}

// InspectParking parks the loop for one turn, whether or not parking is on. It must sleep, and wake when told to.
func (d *Desktop) InspectParking() error {
	// Any event ends a park early, but a loop that does not sleep makes thousands of turns.
	const nap, timeout, mostTurns = 100 * time.Millisecond, 3 * time.Second, 200
	var woken atomic.Bool
	start := time.Now()
	time.AfterFunc(nap, func() {
		woken.Store(true)
		d.loop.wake()
	})
	return Attempt(func() error {
		turns := 0
		for ; !woken.Load(); turns++ {
			d.loop.park(timeout, woken.Load)
		}
		switch {
		case time.Since(start) >= timeout:
			return Reading("the loop did not wake")
		case turns > mostTurns:
			return Reading("the loop did not sleep")
		default:
			return nil
		}
	})
}

// probeOpenGL asks for the context that Fyne will. If Fyne were refused one, it would end the process.
func probeOpenGL() error {
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.CocoaGraphicsSwitching, glfw.True)
	return Attempt(func() error {
		window, err := glfw.CreateWindow(1, 1, "", nil, nil)
		if err != nil {
			return err
		}
		if window == nil {
			return errors.New("the system made no window")
		}
		window.Destroy()
		return nil
	})
}
