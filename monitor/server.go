package monitor

import (
	"cmp"
	"context"
	"encoding/json"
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

// requestPatience is how long a client may take to send a request, or stay silent between two.
const requestPatience = 10 * time.Second

// server is one listening address. A nil server is closed.
type server struct {
	address  string
	listener net.Listener
	http     *http.Server
}

func (h *host) serve(network, address string, handler http.Handler) (*server, error) {
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	s := &server{address, listener, &http.Server{
		Handler:        handler,
		ReadTimeout:    requestPatience,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(h.log.Handler(), slog.LevelWarn),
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

func (h *host) openSocket() (err error) {
	if h.token, err = h.dir.EnsureToken(); err != nil {
		return err
	}
	path := h.dir.Socket()
	if limit := len(syscall.RawSockaddrUnix{}.Path) - 1; len(path) > limit {
		return fmt.Errorf("the socket's path %s is longer than the system's limit of %d bytes; set TELLTALE_HOME to a shorter one", path, limit)
	}
	// We hold the lock, so any socket here is a dead monitor's.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if h.socket, err = h.serve("unix", path, h.route().OnSocket(h.clientRoutes())); err != nil {
		return err
	}
	return os.Chmod(path, 0o600)
}

// openLoopback makes the port match the settings.
func (h *host) openLoopback() (err error) {
	address := cmp.Or(h.options.Listen, h.settings.Listen)
	if h.token == "" || h.loopback == nil && address == "" || h.loopback != nil && h.loopback.address == address {
		return nil
	}
	h.loopback.close()
	h.loopback = nil
	bound := ""
	if address != "" {
		if h.loopback, err = h.serve("tcp", address, h.route().OnLoopback()); err == nil {
			bound = h.loopback.listener.Addr().String()
		}
	}
	h.loop.post(func(time.Time) { h.loop.listening = bound })
	if err != nil {
		return fmt.Errorf("cannot listen: %w", err)
	}
	return nil
}

func (h *host) route() api.Route {
	return api.Route{
		Token:  h.token,
		Agents: h.options.Agents.ForHooks(),
		Signal: func(signal sessions.Signal) { h.loop.tell(signal) },
		Status: func(ctx context.Context) (sessions.Snapshot, error) {
			view, err := h.view(ctx)
			return view.Board.Status(), err
		},
		Homes: h.agentHomes,
	}
}

// view reads the settings first, so that a status asked for just after "config set private true" is private.
func (h *host) view(ctx context.Context) (api.View, error) {
	h.reloadSettings()
	return h.loop.view(ctx)
}

func (h *host) agentHomes(agent sessions.Agent) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	found, _ := h.options.Agents.Find(agent)
	return found.Homes.Dirs(h.settings)
}

func (h *host) clientRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/watch", func(w http.ResponseWriter, r *http.Request) {
		h.stream(w, r, func(view api.View) any { return view.Board.Status() })
	})
	mux.HandleFunc("GET /v1/views", func(w http.ResponseWriter, r *http.Request) {
		h.stream(w, r, func(view api.View) any { return view })
	})
	mux.HandleFunc("GET /v1/health", func(w http.ResponseWriter, r *http.Request) {
		health, err := h.loop.Health(r.Context())
		api.Reply(w, health, err)
	})
	mux.HandleFunc("GET /v1/place", func(w http.ResponseWriter, r *http.Request) {
		place, err := h.loop.Locate(r.Context(), sessions.ID(r.URL.Query().Get("id")))
		api.Reply(w, place, err)
	})
	mux.HandleFunc("POST /v1/action", h.act)
	return mux
}

func (h *host) act(w http.ResponseWriter, r *http.Request) {
	var action sessions.Action
	err := json.NewDecoder(r.Body).Decode(&action)
	if err == nil {
		if err = h.loop.Act(r.Context(), action); !errors.Is(err, sessions.ErrNoAction) {
			api.Reply(w, struct{}{}, err)
			return
		}
	}
	http.Error(w, err.Error(), http.StatusBadRequest)
}

// stream writes a document a line until the client goes.
func (h *host) stream(w http.ResponseWriter, r *http.Request, document func(api.View) any) {
	if _, err := h.view(r.Context()); err != nil {
		api.Reply(w, nil, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	_ = writeLines(flushing{w}, h.loop.feed.watch(r.Context()), document) // It fails only when the client has gone.
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(line []byte) (int, error) {
	n, err := f.ResponseWriter.Write(line)
	return n, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}
