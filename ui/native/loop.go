package native

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// longestPark bounds the wait of what Fyne queues for itself, such as a change of theme.
const longestPark = time.Second

// loop adds a turn after a frame of Fyne's event loop. A turn parks the loop, which would otherwise
// poll 60 times a second, and then runs the work that has come. The next frame draws the result.
//
// Other goroutines never call fyne.Do. Fyne stops by itself at SIGINT and SIGTERM, and from then on
// fyne.Do runs the work on the caller's goroutine, with GLFW shut down.
type loop struct {
	ctx   context.Context
	parks bool
	// turnBooked belongs to the main thread.
	turnBooked bool

	mutex  sync.Mutex
	work   []func()
	parked bool
}

// Run runs the event loop until the Desktop's context ends. It first calls started, on the main thread.
func (d *Desktop) Run(started func()) {
	application := fyne.CurrentApp()
	dropStopHook(application.Lifecycle())
	application.Lifecycle().SetOnStarted(func() {
		started()
		// An animation is the only way to hear of a frame. This one draws nothing.
		frames := fyne.NewAnimation(time.Hour, func(float32) { d.bookTurn() })
		frames.RepeatCount = fyne.AnimationRepeatForever
		frames.Start()
	})
	context.AfterFunc(d.loop.ctx, d.loop.wake)
	application.Run()
}

// dropStopHook removes the hook in which Fyne saves its preferences, of which Telltale has none.
// Fyne hands the hook to its loop just as that stops, and then sometimes waits for it forever.
func dropStopHook(lifecycle fyne.Lifecycle) {
	if hooked, ok := lifecycle.(interface{ SetOnStoppedHookExecuted(hook func()) }); ok {
		hooked.SetOnStoppedHookExecuted(nil)
	}
}

// Do queues work for the main thread, and wakes the loop for it.
// Work is dropped once the Desktop's context has ended or the loop has stopped.
func (d *Desktop) Do(work func()) {
	l := &d.loop
	l.mutex.Lock()
	l.work = append(l.work, work)
	l.mutex.Unlock()
	l.wake()
}

func (d *Desktop) bookTurn() {
	l := &d.loop
	if l.turnBooked {
		return
	}
	if l.isNeeded() || d.mayPark() {
		l.turnBooked = true
		fyne.Do(d.takeTurn)
	}
}

func (d *Desktop) takeTurn() {
	l := &d.loop
	if d.mayPark() {
		l.park(longestPark, l.isNeeded)
	}
	for _, work := range l.takeWork() {
		if l.ctx.Err() == nil {
			d.runWork(work)
		}
	}
	if l.ctx.Err() != nil {
		// The turn stays booked, so that it is the last.
		fyne.CurrentApp().Quit()
		return
	}
	l.turnBooked = false
}

func (d *Desktop) runWork(work func()) {
	if d.system == nil {
		work()
		return
	}
	d.system.run(work)
}

func (d *Desktop) mayPark() bool { return d.loop.parks && !d.hasOrdinaryWindow() }

// hasOrdinaryWindow reports a window whose stock widgets may be animating.
func (d *Desktop) hasOrdinaryWindow() bool {
	return len(fyne.CurrentApp().Driver().AllWindows()) > len(d.windows)
}

// isNeeded reports that there is work to run, or that it is time to quit.
func (l *loop) isNeeded() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.work) > 0 || l.ctx.Err() != nil
}

func (l *loop) takeWork() []func() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	work := l.work
	l.work = nil
	return work
}

// park sleeps until an event, a wake or the timeout, unless there is a reason to stay awake.
// That is asked once the loop counts as parked, so that no wake can fall between the two.
func (l *loop) park(timeout time.Duration, stayAwake func() bool) {
	l.setParked(true)
	defer l.setParked(false)
	if !stayAwake() {
		glfw.WaitEventsTimeout(timeout.Seconds())
	}
}

func (l *loop) setParked(parked bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.parked = parked
}

// wake ends a park. While it holds the mutex the main thread cannot leave the park, and so cannot shut GLFW down.
func (l *loop) wake() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.parked {
		logFailure("wake the event loop", func() error { glfw.PostEmptyEvent(); return nil })
	}
}
