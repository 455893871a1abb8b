package remote

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// boardTimeout is how long the answer to an action waits for the board that shows it, which an action may not change.
const boardTimeout = 100 * time.Millisecond

// FarSide serves one link, on the machine that the sessions run on.
type FarSide struct {
	Version string
	// Join shares or runs the monitor until ctx ends. Its views must have Own.
	// What has ended since unwatched, if that is set, has been seen by nobody.
	Join func(ctx context.Context, unwatched time.Time) (api.Monitor, error)
	// Answer serves the requests about one session that the monitor cannot.
	Answer func(context.Context, sessions.Place, api.Request) (api.Answer, error)

	timing timing
}

// Serve returns when its input closes, the pings stop or ctx ends. A write that blocks does not hold it up.
func (s FarSide) Serve(ctx context.Context, input io.Reader, output io.Writer) error {
	if s.timing == (timing{}) {
		s.timing = usualTiming()
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	silence := time.AfterFunc(s.timing.giveUp, stop)
	defer silence.Stop()

	served := &farLink{FarSide: s, output: output, stop: stop, boardSent: make(chan struct{})}
	ended := make(chan error, 1)
	go func() { ended <- served.read(ctx, input, silence) }()
	select {
	case <-ctx.Done():
		return nil
	case err := <-ended:
		return err
	}
}

// farLink is a FarSide at work.
type farLink struct {
	FarSide
	monitor api.Monitor
	stop    context.CancelFunc

	// mu guards the rest. boardSent is closed, and replaced, after each board.
	mu        sync.Mutex
	output    io.Writer
	boardSent chan struct{}
}

func (l *farLink) read(ctx context.Context, input io.Reader, silence *time.Timer) error {
	l.write([]byte("\n")) // A start-up file may have left a line unfinished.
	l.send(frame{Hello: &hello{Protocol: protocol, Oldest: oldestProtocol, Version: l.Version}})
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		var f frame
		if err := json.Unmarshal(lines.Bytes(), &f); err != nil {
			return errors.New("this command is for another Telltale to run; see 'telltale machines --help'")
		}
		silence.Reset(l.timing.giveUp)
		switch {
		case f.Hello != nil && l.monitor == nil:
			if err := l.begin(ctx, *f.Hello); err != nil {
				return err
			}
		case f.Request != nil && l.monitor != nil:
			go l.answer(ctx, f.Call, *f.Request)
		}
	}
	return lines.Err()
}

func (l *farLink) begin(ctx context.Context, near hello) (err error) {
	var unwatched time.Time
	if near.AwaySeconds > 0 {
		unwatched = time.Now().Add(-time.Duration(near.AwaySeconds) * time.Second)
	}
	l.monitor, err = l.Join(ctx, unwatched)
	if err != nil {
		return err
	}
	go l.sendBoards(ctx)
	go l.sendHeartbeats(ctx)
	return nil
}

func (l *farLink) sendHeartbeats(ctx context.Context) {
	beats := time.Tick(l.timing.beat)
	for {
		select {
		case <-ctx.Done():
			return
		case <-beats:
			l.send(frame{})
		}
	}
}

// sendBoards pauses after each by its size. The changes of a pause come as one.
func (l *farLink) sendBoards(ctx context.Context) {
	for view := range l.monitor.Watch(ctx) {
		size := l.send(frame{Board: boardOf(view)})
		l.mu.Lock()
		close(l.boardSent)
		l.boardSent = make(chan struct{})
		l.mu.Unlock()
		time.Sleep(time.Duration(max(size, minFrameCost)) * time.Second / sendRate)
	}
}

func boardOf(view api.View) *board {
	all := view.Own.Sessions
	if len(all) <= maxSessions {
		return &board{Sessions: all, Troubled: view.Troubled}
	}
	kept := map[sessions.ID]bool{}
	for _, session := range slices.SortedStableFunc(slices.Values(all), sessions.CompareUrgency)[:maxSessions] {
		kept[session.ID] = true
	}
	urgent := slices.DeleteFunc(slices.Clone(all), func(s sessions.Session) bool { return !kept[s.ID] })
	return &board{Sessions: urgent, Omitted: len(all) - maxSessions, Troubled: view.Troubled}
}

func (l *farLink) answer(ctx context.Context, call int, request api.Request) {
	answer, err := l.carryOut(ctx, request)
	var line []byte
	if err == nil {
		line, err = frame{Call: call, Answer: &answer}.encode()
	}
	if err != nil {
		l.send(frame{Call: call, Error: err.Error(), Gone: errors.Is(err, sessions.ErrNoSession)})
		return
	}
	l.write(line)
}

func (l *farLink) carryOut(ctx context.Context, request api.Request) (api.Answer, error) {
	if request.Kind == api.Act {
		return api.Answer{}, l.act(ctx, request.Action)
	}
	place, err := l.monitor.Locate(ctx, request.ID)
	if err != nil {
		return api.Answer{}, err
	}
	return l.Answer(ctx, place, request)
}

// act lets the board go first, so that whoever asked finds it changed.
func (l *farLink) act(ctx context.Context, action sessions.Action) error {
	l.mu.Lock()
	boardSent := l.boardSent
	l.mu.Unlock()
	if err := l.monitor.Act(ctx, action); err != nil {
		return err
	}
	select {
	case <-boardSent:
	case <-time.After(boardTimeout):
	}
	return nil
}

// send returns the frame's size. A frame that cannot be sent ends the link.
func (l *farLink) send(f frame) int {
	line, err := f.encode()
	if err != nil {
		l.stop()
	}
	l.write(line)
	return len(line)
}

func (l *farLink) write(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := l.output.Write(line); err != nil {
		l.stop()
	}
}
