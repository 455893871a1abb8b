package native

import (
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// longestPark bounds the wait of what Fyne queues for itself, such as a change of theme.
const longestPark = time.Second

// loop parks Fyne's event loop, which would otherwise poll 60 times a second.
// Each frame queues one park, so whatever ends a park is drawn before the next.
type loop struct {
	parks   bool
	done    <-chan struct{}
	waiting atomic.Int32
	queued  bool
	undrawn bool
}

// Do runs work on the main thread, as fyne.Do does, and wakes the loop for it.
// Work that comes after the Desktop's context has ended is dropped.
func (d *Desktop) Do(work func()) {
	l := &d.loop
	l.waiting.Add(1)
	fyne.Do(func() {
		defer l.waiting.Add(-1)
		select {
		case <-l.done:
		default:
			l.undrawn = true
			d.run(work)
		}
	})
	if l.parks {
		wake()
	}
}

func (d *Desktop) run(work func()) {
	if d.system == nil {
		work()
		return
	}
	d.system.run(work)
}

func wake() {
	// It fails only once GLFW has shut down, when there is nothing left to wake.
	_ = Attempt(func() error { glfw.PostEmptyEvent(); return nil })
}

// Rest lets the loop sleep between events from now on, where that is switched on.
func (d *Desktop) Rest() {
	l := &d.loop
	if !l.parks {
		return
	}
	go func() {
		<-l.done
		wake()
	}()
	// An animation is the only way to hear of a frame. This one draws nothing.
	frames := fyne.NewAnimation(time.Hour, func(float32) {
		l.undrawn = false
		if !l.queued && !d.hasOrdinaryWindow() {
			l.queued = true
			fyne.Do(l.park)
		}
	})
	frames.RepeatCount = fyne.AnimationRepeatForever
	frames.Start()
}

// hasOrdinaryWindow reports a window whose stock widgets may be animating.
func (d *Desktop) hasOrdinaryWindow() bool {
	return len(fyne.CurrentApp().Driver().AllWindows()) > len(d.windows)
}

func (l *loop) park() {
	l.queued = false
	select {
	case <-l.done:
	default:
		if !l.undrawn && l.waiting.Load() == 0 {
			glfw.WaitEventsTimeout(longestPark.Seconds())
		}
	}
}
