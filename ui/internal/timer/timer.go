// Package timer schedules work for the main thread.
package timer

import "time"

// A Timer holds one piece of future work. Setting it again replaces that work. Use it on the main thread only.
type Timer struct {
	do      func(func())
	pending *time.Timer
}

// New makes a timer that hands its work to the main thread through do.
func New(do func(func())) *Timer { return &Timer{do: do} }

// After runs work once wait has passed.
func (t *Timer) After(wait time.Duration, work func()) {
	t.Stop()
	var self *time.Timer
	self = time.AfterFunc(wait, func() {
		t.do(func() {
			// It may have been stopped while it waited for the main thread.
			if t.pending == self {
				t.pending = nil
				work()
			}
		})
	})
	t.pending = self
}

// Stop drops the work, if there is any.
func (t *Timer) Stop() {
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
}

// Pending reports whether there is work to come.
func (t *Timer) Pending() bool { return t.pending != nil }
