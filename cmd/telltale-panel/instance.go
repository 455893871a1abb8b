package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"

	"telltale/internal/home"
)

// errShown says that another panel has the home, and has been asked to show itself.
var errShown = errors.New("the panel is already running")

// An instanceLock keeps a home to one panel. Connecting to its socket asks that panel to show itself.
type instanceLock struct {
	lock     *flock.Flock
	listener net.Listener
}

// lockInstance keeps trying for a while, since the other panel may be just starting or just leaving.
func lockInstance(dir home.Dir) (*instanceLock, error) {
	const timeout, pause = 3 * time.Second, 20 * time.Millisecond
	lock, socket := flock.New(dir.Path("panel.lock")), dir.Path("panel.sock")
	for start := time.Now(); ; time.Sleep(pause) {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("%w; set TELLTALE_HOME to a folder that you can write", err)
		}
		if locked {
			listener, err := listenAfresh(socket)
			if err != nil {
				return nil, errors.Join(err, lock.Close())
			}
			return &instanceLock{lock, listener}, nil
		}
		conn, err := net.Dial("unix", socket)
		if err == nil {
			conn.Close()
			return nil, errShown
		}
		if time.Since(start) > timeout {
			return nil, fmt.Errorf("another panel is running but does not answer (%w); quit it first", err)
		}
	}
}

func listenAfresh(socket string) (net.Listener, error) {
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, fmt.Errorf("%w; set TELLTALE_HOME to a short path that you can write", err)
	}
	return listener, nil
}

// serve calls reveal for each later start, until the lock is released.
func (l *instanceLock) serve(reveal func()) {
	for {
		conn, err := l.listener.Accept()
		if err != nil {
			return
		}
		conn.Close()
		reveal()
	}
}

func (l *instanceLock) release() {
	l.listener.Close()
	l.lock.Close()
}
