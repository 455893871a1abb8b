package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// exitQueue is an epoll set of pidfds, which Linux has had since 5.3.
type exitQueue struct {
	fd int
	// file lets Go's own poller wait for the set, so that no thread is blocked on it.
	file *os.File
}

func newExitQueue() (*exitQueue, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return &exitQueue{fd, os.NewFile(uintptr(fd), "process exits")}, nil
}

func (q *exitQueue) add(pid int) (handle int, err error) {
	pidfd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0, err
	}
	err = unix.EpollCtl(q.fd, unix.EPOLL_CTL_ADD, pidfd, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT})
	if err != nil {
		unix.Close(pidfd)
		return 0, err
	}
	return pidfd, nil
}

func (q *exitQueue) remove(handle int) { unix.Close(handle) }

// run calls exited after each exit, until the queue is closed.
func (q *exitQueue) run(exited func()) {
	conn, err := q.file.SyscallConn()
	if err != nil {
		return
	}
	events := make([]unix.EpollEvent, 16)
	// Read calls this again whenever the set is readable, and fails only when the file is closed.
	_ = conn.Read(func(fd uintptr) (done bool) {
		for {
			n, err := unix.EpollWait(int(fd), events, 0)
			if err != nil || n == 0 {
				return false
			}
			exited()
		}
	})
}

func (q *exitQueue) close() { q.file.Close() }
