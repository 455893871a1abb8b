// Package send carries signals from a hook to the monitor.
package send

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"telltale/hooks/event"
	"telltale/internal/home"
)

// sendTimeout is how long a stopped or wedged monitor can hold up an agent, for each signal.
const sendTimeout = 60 * time.Millisecond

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
// a session's signals in order.
func Post(dir home.Dir, e event.Event) (confirm func() error, err error) {
	// Connecting to a Unix socket succeeds or fails at once.
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: dir.Socket()})
	if err != nil {
		return nil, ErrNoMonitor
	}
	if err := writeSignal(conn, dir, e); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func() error { return errors.Join(readAnswer(conn), conn.Close()) }, nil
}

func writeSignal(conn net.Conn, dir home.Dir, e event.Event) error {
	url := "http://localhost/v1/signal?agent=" + string(e.Agent)
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(e.Strip()))
	if err != nil {
		return err
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(SentHeader, strconv.FormatInt(time.Now().UnixMilli(), 10))
	// Without a token the signal still changes the colour.
	if token, _ := dir.Token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if err := conn.SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	return request.Write(conn)
}

func readAnswer(conn net.Conn) error {
	if err := conn.SetReadDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusNoContent {
		return fmt.Errorf("the monitor answered %d", answer.StatusCode)
	}
	return nil
}
