package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// requestTimeout is how long a client may take to send a request, or stay silent between two.
const requestTimeout = 10 * time.Second

// server is one listening address. A nil server is closed.
type server struct {
	address  string
	listener net.Listener
	http     *http.Server
}

func (l *leader) serve(network, address string, handler http.Handler) (*server, error) {
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	s := &server{address, listener, &http.Server{
		Handler:        handler,
		ReadTimeout:    requestTimeout,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(l.log.Handler(), slog.LevelWarn),
	}}
	go s.http.Serve(listener) //nolint:errcheck // It returns when the server is closed.
	return s, nil
}

func (s *server) close() {
	if s != nil {
		// The listener first: the server does not own it until its goroutine has started.
		_, _ = s.listener.Close(), s.http.Close()
	}
}

func (l *leader) openSocket() (err error) {
	if l.token, err = l.dir.EnsureToken(); err != nil {
		return err
	}
	path := l.dir.Socket()
	if limit := len(syscall.RawSockaddrUnix{}.Path) - 1; len(path) > limit {
		return fmt.Errorf("the socket's path %s is longer than the system's limit of %d bytes; set TELLTALE_HOME to a shorter one", path, limit)
	}
	// We hold the lock, so any socket here is a dead monitor's.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if l.socket, err = l.serve("unix", path, l.route().OnSocket(api.SocketRoutes(l))); err != nil {
		return err
	}
	return os.Chmod(path, 0o600)
}

// openLoopback makes the port match the settings.
func (l *leader) openLoopback() (err error) {
	address := cmp.Or(l.options.Listen, l.settings.Listen)
	current := ""
	if l.loopback != nil {
		current = l.loopback.address
	}
	if l.token == "" || address == current {
		return nil
	}
	l.loopback.close()
	l.loopback = nil
	bound := ""
	if address != "" {
		if l.loopback, err = l.serve("tcp", address, l.route().OnLoopback()); err == nil {
			bound = l.loopback.listener.Addr().String()
		}
	}
	l.loop.post(func(time.Time) { l.loop.listening = bound })
	if err != nil {
		return fmt.Errorf("cannot listen: %w", err)
	}
	return nil
}

func (l *leader) route() api.Route {
	return api.Route{
		Token:  l.token,
		Agents: l.options.Agents.ForHooks(),
		Signal: func(signal sessions.Signal) { l.loop.tell(signal) },
		Board: func(ctx context.Context) (sessions.Snapshot, error) {
			view, err := l.View(ctx)
			return view.Board, err
		},
		Homes: l.agentHomes,
	}
}

// View reads the settings first, so that a status asked for just after "config set private true" is private.
func (l *leader) View(ctx context.Context) (api.View, error) {
	l.reloadSettings()
	l.reloadMachines()
	return l.loop.view(ctx)
}

func (l *leader) agentHomes(agent sessions.Agent) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	found, _ := l.options.Agents.Find(agent)
	return found.Homes.Dirs(l.settings)
}

// Watch implements api.Server.
func (l *leader) Watch(ctx context.Context) <-chan api.View { return l.loop.feed.watch(ctx) }

// Health implements api.Server.
func (l *leader) Health(ctx context.Context) (api.Health, error) { return l.loop.Health(ctx) }
