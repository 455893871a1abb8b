// Package api is the monitor's interface: what displays need from it, and its HTTP routes.
package api

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/hooks/send"
	"telltale/sessions"
)

const (
	// maxBody is the size past which a request is refused.
	maxBody = 1 << 20
)

// Route is the public part of the monitor's HTTP interface.
type Route struct {
	Token string
	// Agents are those whose signals are taken.
	Agents []event.Agent
	// Signal takes a signal whose Verified and Transcript have been checked.
	Signal func(sessions.Signal)
	// Board is what the status document is made from.
	Board func(context.Context) (sessions.Snapshot, error)
	// Homes lists the folders that an agent's transcripts may be in.
	Homes func(sessions.Agent) []string
}

// OnSocket serves the route, and passes other requests that have the token to clients.
func (r Route) OnSocket(clients http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.serve(w, req, clients) })
}

// OnLoopback serves the route to a port that a web page could also reach, through a rebound name.
func (r Route) OnLoopback() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if !isLoopback(req.Host) {
			http.Error(w, "the Host header must name this machine's loopback", http.StatusForbidden)
			return
		}
		r.serve(w, req, http.NotFoundHandler())
	})
}

func (r Route) serve(w http.ResponseWriter, req *http.Request, others http.Handler) {
	_, fromPage := req.Header["Origin"]
	_, offered := req.Header["Authorization"]
	verified := r.accepts(req.Header.Get("Authorization"))
	isSignal := req.URL.Path == "/v1/signal" && req.Method == http.MethodPost
	req.Body = http.MaxBytesReader(w, req.Body, maxBody)
	switch {
	case fromPage:
		http.Error(w, "requests from web pages are refused", http.StatusForbidden)
	case !verified && (offered || !isSignal):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "send the contents of the token file as Authorization: Bearer", http.StatusUnauthorized)
	case isSignal:
		r.signal(w, req, verified)
	case req.URL.Path == "/v1/status" && req.Method == http.MethodGet:
		board, err := r.Board(req.Context())
		Reply(w, StatusOf(board, asksForAll(req)), err)
	case req.URL.Path == "/v1/signal" || req.URL.Path == "/v1/status":
		http.Error(w, "use POST /v1/signal or GET /v1/status", http.StatusMethodNotAllowed)
	default:
		others.ServeHTTP(w, req)
	}
}

func (r Route) accepts(authorization string) bool {
	scheme, token, _ := strings.Cut(authorization, " ")
	return r.Token != "" && strings.EqualFold(scheme, "Bearer") &&
		subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(r.Token)) == 1
}

func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func (r Route) signal(w http.ResponseWriter, req *http.Request, verified bool) {
	body, err := io.ReadAll(req.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "a signal may be at most 1 MiB", http.StatusRequestEntityTooLarge)
		return
	}
	query := req.URL.Query()
	agent, known := event.Find(r.Agents, sessions.Agent(query.Get("agent")))
	if !known {
		err = errors.New("add " + event.Choices(r.Agents, "?agent="))
	}
	var signal sessions.Signal
	if err == nil {
		signal, err = agent.Signal(body, event.Name(query.Get("event")))
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if verified {
		signal.Verified = true
		if sent, err := strconv.ParseInt(req.Header.Get(send.SentHeader), 10, 64); err == nil {
			signal.Delay = max(time.Since(time.UnixMilli(sent)), 0)
		}
		signal.Transcript = confine(signal.Transcript, r.Homes(agent.ID))
	} else {
		signal = sessions.Signal{ID: signal.ID, Kind: signal.Kind, Subagent: signal.Subagent}
	}
	r.Signal(signal)
	w.WriteHeader(http.StatusNoContent)
}

// Reply answers a request with a JSON document, or with the error that came in its place.
func Reply(w http.ResponseWriter, document any, err error) {
	switch {
	case errors.Is(err, sessions.ErrNoSession):
		http.Error(w, err.Error(), http.StatusGone)
	case err != nil:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(document) // It fails only when the client has gone.
	}
}
