// Package monitor is the loop that turns sources into snapshots, and its client.
// Whichever process holds the home's lock runs the loop; the others follow it over the socket.
package monitor

import (
	"context"
	"errors"
	"sync"
	"time"

	"telltale/agents"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	// rejoinPause is the wait between losing the monitor and trying again to reach or become it.
	rejoinPause = 50 * time.Millisecond
	// unservedPatience is how long a member tries to reach the lock's holder before it watches for itself.
	unservedPatience = time.Second
)

// Options shape the monitor while this process runs it.
type Options struct {
	Agents agents.List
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
	Health(context.Context) (api.Health, error)
}

// Member runs the monitor, or follows it and takes over when it goes.
// While the lock's holder does not answer, it keeps a board of its own.
type Member struct {
	dir     home.Dir
	options Options
	feed    feed
	done    chan struct{}
	// served is when this member was last known to have a working monitor.
	served time.Time

	mu      sync.Mutex
	current backend
}

var _ api.Monitor = (*Member)(nil)

// Join makes this process a member until ctx ends.
func Join(ctx context.Context, dir home.Dir, options Options) (*Member, error) {
	if err := dir.Create(); err != nil && options.MustServe {
		return nil, err
	}
	m := &Member{dir: dir, options: options, done: make(chan struct{}), served: time.Now()}
	play, err := m.takeRole(ctx)
	if err != nil {
		return nil, err
	}
	go m.stay(ctx, play)
	return m, nil
}

// takeRole prepares to follow if another process has the lock and has lately answered, and else to host.
// Its result plays that role until it ends.
func (m *Member) takeRole(ctx context.Context) (play func(), err error) {
	lock, lockErr := lockHome(m.dir)
	if errors.Is(lockErr, errLocked) && time.Since(m.served) < unservedPatience {
		remote := newClient(m.dir)
		m.use(remote)
		return func() {
			if remote.follow(ctx, &m.feed) {
				m.served = time.Now()
			}
		}, nil
	}
	host, err := newHost(m.dir, m.options, &m.feed, lock, lockErr)
	if err != nil {
		return nil, err
	}
	m.use(host.loop)
	return func() {
		host.run(ctx)
		m.served = time.Now()
	}, nil
}

func (m *Member) stay(ctx context.Context, play func()) {
	defer close(m.done)
	// A port that is taken must not leave everyone without a monitor.
	m.options.MustServe = false
	for play(); sleep(ctx, rejoinPause); play() {
		play, _ = m.takeRole(ctx) // Without MustServe it cannot fail.
	}
}

// sleep reports whether the pause ended before ctx did.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// Wait returns once the context has ended and the state is stored.
func (m *Member) Wait() { <-m.done }

func (m *Member) use(current backend) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.current = current
}

func (m *Member) backend() backend {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.current
}

// Watch implements api.Monitor.
func (m *Member) Watch(ctx context.Context) <-chan api.View { return m.feed.watch(ctx) }

// Act implements api.Monitor.
func (m *Member) Act(ctx context.Context, action sessions.Action) error {
	return m.backend().Act(ctx, action)
}

// Locate implements api.Monitor.
func (m *Member) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	return m.backend().Locate(ctx, id)
}

// Health implements api.Monitor.
func (m *Member) Health(ctx context.Context) (api.Health, error) { return m.backend().Health(ctx) }
