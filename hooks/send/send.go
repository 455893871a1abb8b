// Package send carries signals from a hook to the monitor.
package send

import (
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"telltale/hooks/event"
	"telltale/internal/home"
)

// sendPatience is how long a stopped or wedged monitor can hold up an agent, for each signal.
const sendPatience = 60 * time.Millisecond

// SentHeader dates a signal, in milliseconds since 1970.
const SentHeader = "Telltale-Sent"

// ErrNoMonitor is returned by Send when nothing listens on the socket.
var ErrNoMonitor = errors.New("no monitor is running")

// Send is Post, and waits for the answer.
func Send(dir home.Dir, e event.Event) error {
	confirm, err := Post(dir, e)
	if err != nil {
		return err
	}
	return confirm()
}

// Post strips an event and posts it to the monitor. Calling confirm waits for the answer, which keeps
// a session's signals in order. The request is written by hand: an http.Client's
// set-up would cost more than the rest of the hook call.
func Post(dir home.Dir, e event.Event) (confirm func() error, err error) {
	// Connecting to a Unix socket succeeds or fails at once.
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: dir.Socket()})
	if err != nil {
		return nil, ErrNoMonitor
	}
	body := e.Strip()
	request := fmt.Appendf(nil, "POST /v1/signal?agent=%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n", e.Agent)
	request = fmt.Appendf(request, "%s: %d\r\n", SentHeader, time.Now().UnixMilli())
	if token, _ := dir.Token(); token != "" { // Without one the signal still changes the colour.
		request = fmt.Appendf(request, "Authorization: Bearer %s\r\n", token)
	}
	request = fmt.Appendf(request, "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(body), body)

	if err = conn.SetWriteDeadline(time.Now().Add(sendPatience)); err == nil {
		_, err = conn.Write(request)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func() error { return errors.Join(accepted(conn), conn.Close()) }, nil
}

func accepted(conn net.Conn) error {
	if err := conn.SetReadDeadline(time.Now().Add(sendPatience)); err != nil {
		return err
	}
	const want = "HTTP/1.1 204"
	status := make([]byte, len(want))
	if _, err := io.ReadFull(conn, status); err != nil {
		return err
	}
	if string(status) != want {
		return fmt.Errorf("the monitor answered %q", status)
	}
	return nil
}
