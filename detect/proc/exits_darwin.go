package proc

import (
	"errors"

	"golang.org/x/sys/unix"
)

// exitQueue is a kqueue with a process filter for each pid, and a user event that ends the wait.
type exitQueue struct{ fd int }

func newExitQueue() (*exitQueue, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, err
	}
	unix.CloseOnExec(fd)
	q := &exitQueue{fd}
	if err := q.change(unix.Kevent_t{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD | unix.EV_CLEAR}); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return q, nil
}

func (q *exitQueue) change(event unix.Kevent_t) error {
	_, err := unix.Kevent(q.fd, []unix.Kevent_t{event}, nil, nil)
	return err
}

func (q *exitQueue) add(pid int) (handle int, err error) {
	event := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT}
	return pid, q.change(event)
}

func (q *exitQueue) remove(handle int) {
	// The kernel has already dropped the filter of a process that has exited.
	_ = q.change(unix.Kevent_t{Ident: uint64(handle), Filter: unix.EVFILT_PROC, Flags: unix.EV_DELETE})
}

// run calls exited after each exit, until the queue is closed.
func (q *exitQueue) run(exited func()) {
	defer unix.Close(q.fd)
	events := make([]unix.Kevent_t, 1)
	for {
		n, err := unix.Kevent(q.fd, nil, events, nil)
		switch {
		case errors.Is(err, unix.EINTR) || n == 0:
		case err != nil || events[0].Filter == unix.EVFILT_USER:
			return
		default:
			exited()
		}
	}
}

func (q *exitQueue) close() {
	_ = q.change(unix.Kevent_t{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}) // It fails only if run has already returned.
}
