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
	// unservedTimeout is how long a node tries to reach the lock's holder before it watches for itself.
	unservedTimeout = time.Second
)

// Options shape the monitor while this process runs it.
type Options struct {
	Agents agents.List
	// Listen is a loopback address that overrides the setting.
	Listen string
	// MustServe makes it an error if the socket or port cannot be opened. A display can do without them.
	MustServe bool
	// ServesLink makes the node the far side of another machine's link.
	// Unwatched is then when that machine last had this one's board, if it ever did.
	ServesLink bool
	Unwatched  time.Time
	// Source replaces detection. Its first batch, even if empty, starts the board.
	Source func(context.Context, chan<- []sessions.Fact)
}

// backend answers for the monitor: the loop in this process, or a client of another.
type backend interface {
	Act(context.Context, sessions.Action) error
	Locate(context.Context, sessions.ID) (sessions.Place, error)
	Health(context.Context) (api.Health, error)
	api.Relayer
}

// Node runs the monitor, or follows it and takes over when it goes.
// While the lock's holder does not answer, it keeps a board of its own.
type Node struct {
	dir     home.Dir
	options Options
	feed    feed
	done    chan struct{}
	// served is when this node was last known to have a working monitor.
	served time.Time

	mu      sync.Mutex
	current backend
}

var _ api.Monitor = (*Node)(nil)

// Join makes this process a node until ctx ends.
func Join(ctx context.Context, dir home.Dir, options Options) (*Node, error) {
	if err := dir.Create(); err != nil && options.MustServe {
		return nil, err
	}
	n := &Node{dir: dir, options: options, done: make(chan struct{}), served: time.Now()}
	runRole, err := n.takeRole(ctx)
	if err != nil {
		return nil, err
	}
	go n.run(ctx, runRole)
	return n, nil
}

// takeRole prepares to follow if another process has the lock and has lately answered, and else to lead.
// Its result plays that role until it ends.
func (n *Node) takeRole(ctx context.Context) (runRole func(), err error) {
	lock, lockErr := lockHome(n.dir)
	if errors.Is(lockErr, errLocked) && time.Since(n.served) < unservedTimeout {
		client := api.NewClient(n.dir)
		n.use(client)
		follow := client.Follow
		if n.options.ServesLink {
			follow = client.FollowOwn
		}
		return func() {
			if follow(ctx, n.feed.publish) {
				n.served = time.Now()
			}
		}, nil
	}
	l, err := newLeader(n.dir, n.options, &n.feed, lock, lockErr)
	if err != nil {
		return nil, err
	}
	n.use(l)
	return func() {
		l.run(ctx)
		n.served = time.Now()
	}, nil
}

// run plays one role after another, until ctx ends.
func (n *Node) run(ctx context.Context, runRole func()) {
	defer close(n.done)
	// A port that is taken must not leave everyone without a monitor.
	n.options.MustServe = false
	for {
		runRole()
		if !sleep(ctx, rejoinPause) {
			return
		}
		runRole, _ = n.takeRole(ctx) // Without MustServe it cannot fail.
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
func (n *Node) Wait() { <-n.done }

func (n *Node) use(current backend) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.current = current
}

func (n *Node) backend() backend {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.current
}

// Watch implements api.Monitor.
func (n *Node) Watch(ctx context.Context) <-chan api.View { return n.feed.watch(ctx) }

// Act implements api.Monitor.
func (n *Node) Act(ctx context.Context, action sessions.Action) error {
	return n.backend().Act(ctx, action)
}

// Locate implements api.Monitor.
func (n *Node) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	return n.backend().Locate(ctx, id)
}

// Health implements api.Monitor.
func (n *Node) Health(ctx context.Context) (api.Health, error) { return n.backend().Health(ctx) }

// Relay implements api.Monitor.
func (n *Node) Relay(ctx context.Context, request api.Request) (api.Answer, error) {
	return n.backend().Relay(ctx, request)
}
