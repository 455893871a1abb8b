package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	// maxNoise is how much start-up files may print before the greeting.
	maxNoise = 1 << 20
	// maxStrays is how many lines a job that they started may print later.
	maxStrays    = 100
	writeTimeout = 2 * time.Second
)

var (
	errOutOfReach = errors.New("its machine is out of reach")
	errSilent     = errors.New("nothing has been heard from it")
)

// connection is one life of a link, from the greeting on. One goroutine reads it, and any may call.
type connection struct {
	machine   Machine
	timing    timing
	transport *transport
	lines     *bufio.Scanner
	// version and greeted are the far side's release, and its clock at the greeting.
	version string
	greeted time.Time

	// heard is when the last frame came. onSilence is called when two beats have been missed since then.
	heard     time.Time
	onSilence func()
	strays    int
	// cost is what has come since windowStart.
	cost        int
	windowStart time.Time

	closed chan struct{}
	// mu guards the rest, and keeps lines whole.
	mu       sync.Mutex
	lastCall int
	calls    map[int]chan frame
}

// dial starts the far side and greets it. Away is how long its board has been missed.
func (m Machine) dial(ctx context.Context, pace timing, away time.Duration) (*connection, error) {
	t, err := m.start(ctx, "exec "+m.programWord()+" "+Subcommand)
	if err != nil {
		return nil, err
	}
	c := &connection{
		machine: m, timing: pace, transport: t, heard: time.Now(), onSilence: func() {},
		closed: make(chan struct{}), calls: map[int]chan frame{},
	}
	c.lines = bufio.NewScanner(c)
	c.lines.Buffer(nil, maxLine)
	if err := c.greet(away); err != nil {
		return nil, c.close(err)
	}
	return c, nil
}

func (c *connection) greet(away time.Duration) error {
	for noise := 0; noise < maxNoise && c.lines.Scan(); noise += len(c.lines.Bytes()) + 1 {
		var first frame
		if json.Unmarshal(c.lines.Bytes(), &first) != nil || first.Hello == nil {
			continue
		}
		if err := c.machine.checkProtocol(*first.Hello); err != nil {
			return err
		}
		c.version, c.greeted, c.heard = quoted(first.Hello.Version), first.Now, time.Now()
		awaySeconds := int((away + time.Second - 1) / time.Second)
		return c.send(frame{Hello: &hello{Protocol: protocol, Oldest: oldestProtocol, AwaySeconds: awaySeconds}})
	}
	ended := c.lines.Err() == nil && !c.lines.Scan()
	if ended {
		return io.EOF
	}
	return c.machine.neverGreeted()
}

// Read waits on the far side, by the time of its last whole frame, so that a trickle cannot pass for life.
func (c *connection) Read(buffer []byte) (int, error) {
	for _, limit := range []time.Duration{c.timing.outOfReach, c.timing.giveUp} {
		if err := c.transport.output.SetReadDeadline(c.heard.Add(limit)); err != nil {
			return 0, err
		}
		n, err := c.transport.output.Read(buffer)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		c.onSilence()
	}
	return 0, errSilent
}

// next returns the next frame. It has already answered a heartbeat, and passed an answer to its caller.
func (c *connection) next() (frame, error) {
	// After an error, the scanner would still give the part of a line that it has.
	for c.lines.Scan() && c.lines.Err() == nil {
		line := c.lines.Bytes()
		if c.floods(len(line)) {
			return frame{}, c.machine.misbehaved("sent a flood")
		}
		if !bytes.ContainsRune(line, '{') && c.strays < maxStrays {
			c.strays++
			continue
		}
		f, err := c.decode(line)
		if err != nil {
			return frame{}, err
		}
		c.heard = time.Now()
		if f.isHeartbeat() {
			return f, c.send(frame{})
		}
		c.deliver(f)
		return f, nil
	}
	switch err := c.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return frame{}, c.machine.misbehaved(fmt.Sprintf("sent a line of more than %d MiB", maxLine>>20))
	case err != nil:
		return frame{}, err
	default:
		return frame{}, io.EOF
	}
}

func (c *connection) decode(line []byte) (frame, error) {
	// Counting comes first, since a line of empty sessions would decode to hundreds of times its size.
	if holdsTooMany(line) {
		return frame{}, c.machine.misbehaved(fmt.Sprintf("sent more than a board of %d sessions", maxSessions))
	}
	var f frame
	if json.Unmarshal(line, &f) != nil || f.Now.IsZero() {
		return frame{}, c.machine.misbehaved("sent nonsense")
	}
	return f, nil
}

func (c *connection) floods(size int) bool {
	if time.Since(c.windowStart) > floodWindow {
		c.windowStart, c.cost = time.Now(), 0
	}
	c.cost += max(size, minFrameCost)
	return c.cost > floodCost
}

func (c *connection) deliver(f frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if caller, waits := c.calls[f.Call]; waits {
		delete(c.calls, f.Call)
		caller <- f
	}
}

func (c *connection) send(f frame) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.transport.input.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return f.write(c.transport.input)
}

// call sends a request and waits for its answer.
func (c *connection) call(ctx context.Context, request api.Request) (api.Answer, error) {
	answers := make(chan frame, 1)
	c.mu.Lock()
	c.lastCall++
	number := c.lastCall
	c.calls[number] = answers
	c.mu.Unlock()
	defer c.deliver(frame{Call: number}) // It forgets a call that got no answer.

	if err := c.send(frame{Call: number, Request: &request}); err != nil {
		return api.Answer{}, errOutOfReach
	}
	select {
	case <-ctx.Done():
		return api.Answer{}, fmt.Errorf("its machine did not answer: %w", ctx.Err())
	case <-c.closed:
		return api.Answer{}, errOutOfReach
	case f := <-answers:
		return f.outcome()
	}
}

func (f frame) outcome() (api.Answer, error) {
	switch {
	case f.Gone:
		return api.Answer{}, sessions.ErrNoSession
	case f.Answer == nil:
		return api.Answer{}, errors.New("its machine says: " + quoted(f.Error))
	default:
		return *f.Answer, nil
	}
}

// close ends the connection, and explains the error that it is closed for.
func (c *connection) close(cause error) *Fault {
	close(c.closed)
	end := c.transport.end(exitTimeout)
	if _, explained := errors.AsType[*Fault](cause); explained || errors.Is(cause, errSilent) {
		return asFault(cause)
	}
	if c.greeted.IsZero() {
		return c.machine.explain(end)
	}
	if said := end.lastWords(); said != "" {
		return asFault(errors.New(said))
	}
	return asFault(errors.New("the connection was closed"))
}
