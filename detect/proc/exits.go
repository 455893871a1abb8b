package proc

import "errors"

// ExitWatcher learns from the kernel when processes end. One goroutine uses it.
type ExitWatcher struct {
	// Exited receives a value after one or more of the watched processes have ended.
	Exited <-chan struct{}
	// queue is nil where the kernel offers none.
	queue *exitQueue
	// handles has the kernel's handle for each watched process.
	handles map[life]int
}

// life is what identifies a Process.
type life struct {
	pid   int
	ticks uint64
}

// NewExitWatcher starts a watcher of no process. Close it when done.
func NewExitWatcher() *ExitWatcher {
	exited := make(chan struct{}, 1)
	w := &ExitWatcher{Exited: exited, handles: map[life]int{}}
	queue, err := newExitQueue()
	if err != nil {
		return w
	}
	w.queue = queue
	go queue.run(func() {
		select {
		case exited <- struct{}{}:
		default:
		}
	})
	return w
}

// Watch sets the processes to watch. It reports false if the kernel will not tell
// of some, which must then be checked with Alive. One that has already ended is among those.
func (w *ExitWatcher) Watch(processes []Process) (all bool) {
	wanted := make(map[life]bool, len(processes))
	for _, p := range processes {
		wanted[life{p.PID, p.Ticks}] = true
	}
	// Removing comes first: on macOS the handle is the pid, which a new process may have been given.
	for key, handle := range w.handles {
		if !wanted[key] {
			w.queue.remove(handle)
			delete(w.handles, key)
		}
	}
	all = true
	for _, p := range processes {
		if _, watched := w.handles[life{p.PID, p.Ticks}]; !watched && w.add(p) != nil {
			all = false
		}
	}
	return all
}

func (w *ExitWatcher) add(p Process) error {
	if w.queue == nil {
		return errors.ErrUnsupported
	}
	handle, err := w.queue.add(p.PID)
	if err != nil {
		return err
	}
	// The pid may have been given to another process before the kernel was asked.
	if !p.Alive() {
		w.queue.remove(handle)
		return ErrGone
	}
	w.handles[life{p.PID, p.Ticks}] = handle
	return nil
}

// Close stops watching.
func (w *ExitWatcher) Close() {
	w.Watch(nil)
	if w.queue != nil {
		w.queue.close()
	}
}
