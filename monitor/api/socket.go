package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"

	"telltale/internal/textutil"
	"telltale/sessions"
)

// This file has the routes by which Telltale's own programs talk to the monitor, and the streams.

// Server is the monitor in the process that runs it.
type Server interface {
	Monitor
	// View waits for a view that has all that has happened so far.
	View(ctx context.Context) (View, error)
}

// SocketRoutes serves what only the socket offers.
func SocketRoutes(monitor Server) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/watch", func(w http.ResponseWriter, r *http.Request) {
		stream(w, r, monitor, func(view View) sessions.Snapshot { return StatusOf(view.Board, asksForAll(r)) })
	})
	mux.HandleFunc("GET /v1/views", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("own") {
			stream(w, r, monitor, func(view View) ownView { return ownView{View{Troubled: view.Troubled}, &view.Own} })
			return
		}
		stream(w, r, monitor, func(view View) View { return view })
	})
	mux.HandleFunc("GET /v1/health", func(w http.ResponseWriter, r *http.Request) {
		health, err := monitor.Health(r.Context())
		Reply(w, health, err)
	})
	mux.HandleFunc("GET /v1/place", func(w http.ResponseWriter, r *http.Request) {
		place, err := monitor.Locate(r.Context(), sessions.ID(r.URL.Query().Get("id")))
		Reply(w, place, err)
	})
	mux.HandleFunc("POST /v1/action", func(w http.ResponseWriter, r *http.Request) { act(w, r, monitor) })
	mux.HandleFunc("POST /v1/relay", func(w http.ResponseWriter, r *http.Request) { relay(w, r, monitor) })
	return mux
}

// ownView is what the far side of a link follows.
type ownView struct {
	View
	// Listing is missing from a release that knows of no other machines, which sends its whole view.
	Listing *sessions.Listing `json:"own,omitempty"`
}

func (v ownView) withOwn() View {
	if v.Listing != nil {
		v.Own = *v.Listing
	} else {
		v.Own.Sessions = slices.Concat(v.Board.Sessions, v.Board.Hidden)
	}
	return v.View
}

func relay(w http.ResponseWriter, r *http.Request, monitor Relayer) {
	var request Request
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer, err := monitor.Relay(r.Context(), request)
	if err != nil && !errors.Is(err, sessions.ErrNoSession) {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	Reply(w, answer, err)
}

func act(w http.ResponseWriter, r *http.Request, monitor Monitor) {
	var action sessions.Action
	if err := json.NewDecoder(r.Body).Decode(&action); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	err := monitor.Act(r.Context(), action)
	if errors.Is(err, sessions.ErrNoAction) {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	Reply(w, struct{}{}, err)
}

// stream writes a document a line until the client goes.
func stream[T any](w http.ResponseWriter, r *http.Request, monitor Server, document func(View) T) {
	if _, err := monitor.View(r.Context()); err != nil {
		Reply(w, nil, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	_ = writeLines(flushing{w}, monitor.Watch(r.Context()), document) // It fails only when the client has gone.
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(line []byte) (int, error) {
	n, err := f.ResponseWriter.Write(line)
	return n, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}

// StatusOf makes the status document, which has other agents' rows and other machines' sessions only if all is set.
func StatusOf(board sessions.Snapshot, all bool) sessions.Snapshot {
	if all {
		return board.StatusOfAll()
	}
	return board.Status()
}

func asksForAll(r *http.Request) bool {
	all, _ := strconv.ParseBool(r.URL.Query().Get("all")) // Anything else asks for the plain document.
	return all
}

// WriteStatuses writes a status document a line, for each view that changes it.
func WriteStatuses(w io.Writer, views <-chan View, all bool) error {
	return writeLines(w, views, func(view View) sessions.Snapshot { return StatusOf(view.Board, all) })
}

func writeLines[T any](w io.Writer, views <-chan View, document func(View) T) error {
	line, last := new(bytes.Buffer), new(bytes.Buffer)
	for view := range views {
		line.Reset()
		if err := textutil.WriteJSON(line, document(view)); err != nil {
			return err
		}
		if bytes.Equal(line.Bytes(), last.Bytes()) {
			continue
		}
		if _, err := w.Write(line.Bytes()); err != nil {
			return err
		}
		line, last = last, line
	}
	return nil
}
