// Package monitor is the loop that turns sources into snapshots, and its client.
// Whichever process holds the home's lock runs the loop; the others follow it over the socket.
package monitor

import (
	"context"
	"errors"
	"sync"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui"
)

const (
	// rejoinPause is the wait between losing the monitor and trying again to reach or become it.
	rejoinPause = 50 * time.Millisecond
	// maxRejoinPause is what that wait grows to while trying keeps failing.
	maxRejoinPause = 2 * time.Second
)

// Options shape the monitor while this process runs it.
type Options struct {
	// Listen is a loopback address that overrides the setting.
	Listen string
	// MustServe makes it an error if the socket or port cannot be opened. A display can do without them.
	MustServe bool
	// Source replaces detection. Its first batch, even if empty, starts the board.
	Source func(context.Context, chan<- []sessions.Fact)
}

// backend answers for the monitor: the loop in this process, or a client of another.
type backend interface {
	Act(context.Context, sessions.Action) error
	Locate(context.Context, sessions.ID) (sessions.Place, error)
	Health(context.Context) (ui.Health, error)
}

// Member runs the monitor, or follows it and takes over when it goes.
type Member struct {
	dir     home.Dir
	options Options
	feed    feed
	done    chan struct{}

	mu      sync.Mutex
	current backend
}

var _ ui.Monitor = (*Member)(nil)

// Join makes this process a member until ctx ends.
func Join(ctx context.Context, dir home.Dir, options Options) (*Member, error) {
	if err := dir.Create(); err != nil && options.MustServe {
		return nil, err
	}
	m := &Member{dir: dir, options: options, done: make(chan struct{})}
	play, err := m.takeRole(ctx)
	if err != nil {
		return nil, err
	}
	go m.stay(ctx, play)
	return m, nil
}

// takeRole prepares to host if the lock is free, and else to follow. Its result plays that role until it ends.
func (m *Member) takeRole(ctx context.Context) (play func(), err error) {
	host, err := newHost(m.dir, m.options, &m.feed)
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case errors.Is(err, errLocked):
		remote := newClient(m.dir)
		m.current = remote
		return func() { remote.follow(ctx, &m.feed) }, nil
	case err != nil:
		return nil, err
	default:
		m.current = host.loop
		return func() { host.run(ctx) }, nil
	}
}

func (m *Member) stay(ctx context.Context, play func()) {
	defer close(m.done)
	pause := rejoinPause
	for {
		began := time.Now()
		play()
		if time.Since(began) > pause {
			pause = rejoinPause
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		pause = min(2*pause, maxRejoinPause)
		// A port that is taken must not leave everyone without a monitor.
		m.options.MustServe = false
		play, _ = m.takeRole(ctx) // Without MustServe it cannot fail.
	}
}

// Wait returns once the context has ended and the state is stored.
func (m *Member) Wait() { <-m.done }

func (m *Member) backend() backend {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.current
}

// Watch implements ui.Monitor.
func (m *Member) Watch(ctx context.Context) <-chan ui.View { return m.feed.watch(ctx) }

// Act implements ui.Monitor.
func (m *Member) Act(ctx context.Context, action sessions.Action) error {
	return m.backend().Act(ctx, action)
}

// Locate implements ui.Monitor.
func (m *Member) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	return m.backend().Locate(ctx, id)
}

// Health implements ui.Monitor.
func (m *Member) Health(ctx context.Context) (ui.Health, error) { return m.backend().Health(ctx) }
