package panel

import "time"

// A timer holds one piece of future work for the main thread. Setting it again replaces that work.
type timer struct {
	do      func(func())
	pending *time.Timer
}

func (t *timer) after(wait time.Duration, work func()) {
	t.stop()
	var self *time.Timer
	self = time.AfterFunc(wait, func() {
		t.do(func() {
			// It may have been stopped while it waited for the main thread.
			if t.pending == self {
				work()
			}
		})
	})
	t.pending = self
}

func (t *timer) stop() {
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
}
