package monitor

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"telltale/agents/codex"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

// footprint is what this process holds.
type footprint struct {
	heap                    uint64
	goroutines, descriptors int
}

func measure(t *testing.T) footprint {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	folder, err := os.Open("/dev/fd")
	check(t, err)
	open, err := folder.Readdirnames(0)
	check(t, err, folder.Close())
	return footprint{memory.HeapAlloc, runtime.NumGoroutine(), len(open)}
}

func (before footprint) returns(t *testing.T) {
	t.Helper()
	const slack = 1 << 20
	var after footprint
	defer func() { t.Logf("from %+v to %+v", before, after) }()
	eventually(t, "gave back what it took", func() bool {
		after = measure(t)
		return after.heap <= before.heap+slack && after.goroutines <= before.goroutines && after.descriptors <= before.descriptors
	})
}

func numbered(n int) sessions.ID { return sessions.NewID(codex.ID, strconv.Itoa(n)) }

func arrival(id sessions.ID, log sessions.Log) []sessions.Fact {
	return []sessions.Fact{found(id, log)}
}

// sendApprovals has a session ask for one command after another, and be left asking for the last.
func sendApprovals(ctx context.Context, dir home.Dir, id sessions.ID, signals int) error {
	token, err := dir.Token()
	if err != nil {
		return err
	}
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", dir.Socket())
	}}
	defer transport.CloseIdleConnections()
	for n := 1; n <= signals; n++ {
		name := []string{"PermissionRequest", "PostToolUse"}[n%2]
		body := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"tool_name":"Bash","tool_input":{"command":"echo %d"}}`, name, id.Native(), n/2)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/v1/signal?agent=codex", strings.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+token)
		request.Close = n%100 == 0
		response, err := transport.RoundTrip(request)
		if err != nil {
			return err
		}
		if response.Body.Close(); response.StatusCode != http.StatusNoContent {
			return fmt.Errorf("signal %d got %s", n, response.Status)
		}
	}
	return nil
}

func TestFloodOfSignals(t *testing.T) {
	const senders, each = 50, 2000
	dir := newHome(t)
	j := join(t, dir, openTurn())
	for n := range senders {
		j.facts <- arrival(numbered(n), openTurn())
	}
	j.await("full", func(view api.View) bool { return len(view.Board.Sessions) == senders+1 })
	before := measure(t)

	neverRead, err := openStream(t, dir)
	check(t, err)
	failures := make([]error, senders)
	var sending sync.WaitGroup
	for n := range senders {
		sending.Go(func() { failures[n] = sendApprovals(t.Context(), dir, numbered(n), each) })
	}
	sending.Wait()
	check(t, failures...)

	j.await("asking for each last command", func(view api.View) bool {
		return !slices.ContainsFunc(view.Board.Sessions, func(s sessions.Session) bool {
			return s.ID != shop && (s.State != sessions.Asking || s.Detail.Command != fmt.Sprint("echo ", each/2))
		})
	})
	check(t, neverRead.Close())
	before.returns(t)
}

func TestSessionsComeAndGo(t *testing.T) {
	const waves, each = 50, 100
	j := join(t, newHome(t), openTurn())
	j.awaitState(sessions.Working)
	before := measure(t)
	for wave := range waves {
		var arrivals, answers, departures []sessions.Fact
		for n := wave * each; n < (wave+1)*each; n++ {
			log := openTurn()
			arrivals = append(arrivals, arrival(numbered(n), log)...)
			answers = append(answers, found(numbered(n), answered(log)))
			departures = append(departures, sessions.Left{ID: numbered(n)})
		}
		j.facts <- arrivals
		j.facts <- answers
		j.await("done", func(view api.View) bool { return sessions.Tally(view.Board.Sessions) == "100 done · 1 working" })
		j.facts <- departures
		j.await("empty", func(view api.View) bool { return len(view.Board.Sessions) == 1 })
	}
	before.returns(t)
}

func TestSessionIsStoredBeforeItIsShown(t *testing.T) {
	dir := newHome(t)
	j := join(t, dir, openTurn())
	began := time.Now()
	for n := range 5 {
		j.facts <- arrival(numbered(n), openTurn())
		j.await("new", func(view api.View) bool { return len(view.Board.Sessions) == n+2 })
		memory, err := stateFile(dir).Load()
		if _, stored := memory.Marks[numbered(n)]; !stored && time.Since(began) < storeTimeout {
			t.Fatalf("session %d is shown and not stored (%v)", n, err)
		}
	}
}

// openStream asks for the views, and leaves them to be read.
func openStream(t *testing.T, dir home.Dir) (net.Conn, error) {
	token, err := dir.Token()
	check(t, err)
	conn, err := net.Dial("unix", dir.Socket())
	check(t, err)
	_, err = fmt.Fprintf(conn, "GET /v1/views HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", token)
	check(t, err)
	_, err = conn.Read(make([]byte, 1))
	return conn, err
}
