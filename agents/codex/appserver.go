package codex

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"telltale/detect/proc"
	"telltale/internal/home"
)

const (
	// greetingTimeout covers connecting and the first reading of every thread.
	greetingTimeout = 5 * time.Second
	// maxMessage is large because a thread's description quotes its first prompt.
	maxMessage = 8 << 20
)

// appServer is a passive client of Codex's JSON-RPC interface. It subscribes to no thread, answers
// no request, and picks only ids and statuses out of what it hears, never a preview or a name.
type appServer struct {
	conn    *websocket.Conn
	calls   int64
	threads map[string]DaemonStatus
}

// watchThreads reports the loaded threads, at first and on each change, until something fails.
// It says nothing to the server unless expected still holds once it is connected.
func watchThreads(ctx context.Context, socket string, expected func() bool, report func(map[string]DaemonStatus)) error {
	greeting, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		// The socket is a link, because a home's path may be too long for an address.
		return new(net.Dialer).DialContext(ctx, "unix", home.Resolve(socket))
	}}
	defer transport.CloseIdleConnections()
	conn, _, err := websocket.Dial(greeting, "ws://localhost/", &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}})
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // The reason for leaving is the error that matters.
	if !expected() {
		return proc.ErrGone
	}
	conn.SetReadLimit(maxMessage)
	server := appServer{conn: conn, threads: map[string]DaemonStatus{}}
	if err := server.greet(greeting); err != nil {
		return err
	}
	for changed := true; ; {
		if changed {
			report(maps.Clone(server.threads))
		}
		_, message, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		changed = server.notice(message)
	}
}

var errDeclined = errors.New("the daemon declined")

func (a *appServer) greet(ctx context.Context) error {
	if _, err := a.call(ctx, "initialize", `{"clientInfo":{"name":"telltale","version":"1"}}`); err != nil {
		return err
	}
	if err := a.conn.Write(ctx, websocket.MessageText, []byte(`{"method":"initialized"}`)); err != nil {
		return err
	}
	loaded, err := a.call(ctx, "thread/loaded/list", `{}`)
	if err != nil {
		return err
	}
	for _, id := range gjson.GetBytes(loaded, "result.data").Array() {
		thread, err := a.call(ctx, "thread/read", `{"threadId":`+id.Raw+`}`)
		// A thread may have been unloaded since, and a notice that came meanwhile is at least as new.
		if _, noticed := a.threads[id.Str]; err == nil && !noticed {
			a.set(id.Str, gjson.GetBytes(thread, "result.thread.status"))
		} else if err != nil && !errors.Is(err, errDeclined) {
			return err
		}
	}
	return nil
}

// call returns the reply to a request, and takes in the notices that come before it.
func (a *appServer) call(ctx context.Context, method, params string) ([]byte, error) {
	a.calls++
	request := fmt.Appendf(nil, `{"id":%d,"method":%q,"params":%s}`, a.calls, method, params)
	if err := a.conn.Write(ctx, websocket.MessageText, request); err != nil {
		return nil, err
	}
	for {
		_, message, err := a.conn.Read(ctx)
		switch {
		case err != nil:
			return nil, err
		case gjson.GetBytes(message, "method").Exists() || gjson.GetBytes(message, "id").Int() != a.calls:
			a.notice(message)
		case gjson.GetBytes(message, "error").Exists():
			return nil, fmt.Errorf("%w %s, with code %d", errDeclined, method, gjson.GetBytes(message, "error.code").Int())
		default:
			return message, nil
		}
	}
}

// notice takes in a message, and reports whether it changed a thread.
func (a *appServer) notice(message []byte) bool {
	switch gjson.GetBytes(message, "method").Str {
	case "thread/status/changed":
		return a.set(gjson.GetBytes(message, "params.threadId").Str, gjson.GetBytes(message, "params.status"))
	case "thread/closed":
		return a.set(gjson.GetBytes(message, "params.threadId").Str, gjson.Result{})
	default:
		return false
	}
}

// set records a status. One that is not understood leaves the thread unknown, and so to the hooks.
func (a *appServer) set(thread string, status gjson.Result) (changed bool) {
	before, known := a.threads[thread]
	flags := status.Get("activeFlags")
	kind := status.Get("type").Str
	active := kind == "active" && flags.IsArray()
	if !active && kind != "idle" && kind != "systemError" {
		delete(a.threads, thread)
		return known
	}
	now := DaemonStatus{Known: true}
	for _, flag := range flags.Array() {
		now.Approval = now.Approval || flag.Str == "waitingOnApproval"
		now.Question = now.Question || flag.Str == "waitingOnUserInput"
	}
	a.threads[thread] = now
	return !known || now != before
}
