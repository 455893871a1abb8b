package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

const (
	// replyTimeout is how long a monitor may take to answer before it counts as stuck.
	replyTimeout = 2 * time.Second
	// relayTimeout is longer than the monitor waits for another machine.
	relayTimeout = time.Minute
	// pingEvery is how often a follower checks on the monitor: one that was stopped, as by Ctrl-Z, keeps its stream open.
	pingEvery = 5 * time.Second
)

// Client speaks to the monitor in another process.
type Client struct {
	dir       home.Dir
	transport *http.Transport
}

// NewClient connects to nothing yet.
func NewClient(dir home.Dir) Client {
	return Client{dir, &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", dir.Socket())
		},
		DisableKeepAlives:     true,
		ResponseHeaderTimeout: replyTimeout,
	}}
}

func (c Client) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	token, err := c.dir.Token()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the monitor does not answer: %w", err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusGone {
		return nil, sessions.ErrNoSession
	}
	reason, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusBadGateway {
		return nil, errors.Join(errors.New(string(bytes.TrimSpace(reason))), err) // It is another machine's fault.
	}
	return nil, errors.Join(fmt.Errorf("the monitor refused: %s", bytes.TrimSpace(reason)), err)
}

// fetch returns the first document of a reply.
func fetch[T any](ctx context.Context, c Client, method, path string, body []byte) (T, error) {
	var document T
	reply, err := c.open(ctx, method, path, body)
	if err != nil {
		return document, err
	}
	defer reply.Close()
	err = json.NewDecoder(reply).Decode(&document)
	return document, err
}

// View asks for the present view.
func (c Client) View(ctx context.Context) (View, error) {
	return fetch[View](ctx, c, http.MethodGet, "/v1/views", nil)
}

// Follow passes on the monitor's views, until it or ctx ends. It reports whether the monitor answered to the last.
func (c Client) Follow(ctx context.Context, publish func(View)) (answered bool) {
	return follow(ctx, c, "/v1/views", publish)
}

// FollowOwn is Follow for the far side of a link, whose views need only Own and Troubled.
func (c Client) FollowOwn(ctx context.Context, publish func(View)) (answered bool) {
	return follow(ctx, c, "/v1/views?own", func(view ownView) { publish(view.withOwn()) })
}

func follow[T any](ctx context.Context, c Client, path string, publish func(T)) (answered bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stream, err := c.open(ctx, http.MethodGet, path, nil)
	if err != nil {
		return false
	}
	defer stream.Close()
	go func() {
		defer stop()
		c.pingUntilSilent(ctx)
	}()
	decoder := json.NewDecoder(stream)
	for {
		var view T
		if decoder.Decode(&view) != nil {
			return ctx.Err() == nil
		}
		publish(view)
	}
}

func (c Client) pingUntilSilent(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pingEvery):
		}
		if !c.Answers(ctx) {
			return
		}
	}
}

// Answers reports whether a monitor is there and not stuck.
func (c Client) Answers(ctx context.Context) bool {
	_, err := c.Health(ctx)
	return err == nil
}

// Act implements Monitor.
func (c Client) Act(ctx context.Context, action sessions.Action) error {
	body, err := json.Marshal(action)
	if err == nil {
		_, err = fetch[struct{}](ctx, c, http.MethodPost, "/v1/action", body)
	}
	return err
}

// Locate implements Monitor.
func (c Client) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	return fetch[sessions.Place](ctx, c, http.MethodGet, "/v1/place?id="+url.QueryEscape(string(id)), nil)
}

// Health implements Monitor.
func (c Client) Health(ctx context.Context) (Health, error) {
	return fetch[Health](ctx, c, http.MethodGet, "/v1/health", nil)
}

// Relay implements Monitor.
func (c Client) Relay(ctx context.Context, request Request) (Answer, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return Answer{}, err
	}
	c.transport = c.transport.Clone()
	c.transport.ResponseHeaderTimeout = relayTimeout
	return fetch[Answer](ctx, c, http.MethodPost, "/v1/relay", body)
}
