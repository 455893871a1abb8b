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

// A seat is the right to be a home's one panel. To connect to its socket is to ask that panel to show itself.
type seat struct {
	lock     *flock.Flock
	listener net.Listener
}

// takeSeat keeps trying for a while, since the other panel may be just starting or just leaving.
func takeSeat(dir home.Dir) (*seat, error) {
	const patience, pause = 3 * time.Second, 20 * time.Millisecond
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
			return &seat{lock, listener}, nil
		}
		knock, err := net.Dial("unix", socket)
		if err == nil {
			knock.Close()
			return nil, errShown
		}
		if time.Since(start) > patience {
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

// answer calls reveal for each later start, until the seat is left.
func (s *seat) answer(reveal func()) {
	for {
		knock, err := s.listener.Accept()
		if err != nil {
			return
		}
		knock.Close()
		reveal()
	}
}

func (s *seat) leave() {
	s.listener.Close()
	s.lock.Close()
}
