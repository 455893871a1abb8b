package monitor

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
	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	// replyPatience is how long a monitor may take to answer before it counts as stuck.
	replyPatience = 2 * time.Second
	// pingEvery is how often a follower checks on the monitor: one that was stopped, as by Ctrl-Z, keeps its stream open.
	pingEvery = 5 * time.Second
)

// client speaks to the monitor in another process.
type client struct {
	dir       home.Dir
	transport *http.Transport
}

func newClient(dir home.Dir) client {
	return client{dir, &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", dir.Socket())
		},
		DisableKeepAlives:     true,
		ResponseHeaderTimeout: replyPatience,
	}}
}

func (c client) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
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
	return nil, errors.Join(fmt.Errorf("the monitor refused: %s", bytes.TrimSpace(reason)), err)
}

// fetch returns the first document of a reply.
func fetch[T any](ctx context.Context, c client, method, path string, body []byte) (T, error) {
	var document T
	reply, err := c.open(ctx, method, path, body)
	if err != nil {
		return document, err
	}
	defer reply.Close()
	err = json.NewDecoder(reply).Decode(&document)
	return document, err
}

// follow copies the monitor's views to a feed, until either ends. It reports whether the monitor answered to the last.
func (c client) follow(ctx context.Context, feed *feed) (answered bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stream, err := c.open(ctx, http.MethodGet, "/v1/views", nil)
	if err != nil {
		return false
	}
	defer stream.Close()
	go func() {
		defer stop()
		for alive := true; alive; {
			alive = sleep(ctx, pingEvery) && c.answers(ctx)
		}
	}()
	for decoder := json.NewDecoder(stream); ; {
		var view api.View
		if decoder.Decode(&view) != nil {
			return ctx.Err() == nil
		}
		feed.publish(view)
	}
}

func (c client) answers(ctx context.Context) bool {
	_, err := c.Health(ctx)
	return err == nil
}

func (c client) Act(ctx context.Context, action sessions.Action) error {
	body, err := json.Marshal(action)
	if err == nil {
		_, err = fetch[struct{}](ctx, c, http.MethodPost, "/v1/action", body)
	}
	return err
}

func (c client) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	return fetch[sessions.Place](ctx, c, http.MethodGet, "/v1/place?id="+url.QueryEscape(string(id)), nil)
}

func (c client) Health(ctx context.Context) (api.Health, error) {
	return fetch[api.Health](ctx, c, http.MethodGet, "/v1/health", nil)
}
