// Package hooks handles one call from an agent: it runs the checks, signals the monitor and makes one reply.
package hooks

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"telltale/hooks/brief"
	"telltale/hooks/event"
	"telltale/hooks/gate"
	"telltale/hooks/guard"
	"telltale/hooks/internal/session"
	"telltale/hooks/send"
	"telltale/internal/home"
)

const (
	// timeout is the time that a call may take.
	timeout = 900 * time.Millisecond
	// longTimeout is most of the time that the agent allows. It applies where giving up on
	// an overloaded machine would hold up a harmless command, lose a rule that the user typed,
	// or start a session without the user's rules.
	longTimeout = 4 * time.Second
	// logTimeout is how long a reply that is already late waits for the log.
	logTimeout = 50 * time.Millisecond
)

// A check is given every event, and picks its own by name and setting.
type check struct {
	name string
	run  func(event.Call) event.Answer
}

// checks are those of one call. The guard is apart, since nothing may delay it and its failure is an answer too.
type checks struct {
	guard  func(event.Call) event.Answer
	others []check
}

// Request is one call, as the command line gives it.
type Request struct {
	// Caller is the agent that calls, and Agents are all that have hooks.
	Caller event.Agent
	Agents []event.Agent
	// Named is the event that the hook's entry names, if it names one.
	Named   event.Name
	Payload io.Reader
}

// Handle returns what the hook should print, which is usually nothing.
// It may leave a late check running, so the program must exit afterwards.
func Handle(request Request) []byte {
	// The report is last, to learn whether a gate blocked the stop.
	return handle(request, checks{guard: guard.Check, others: []check{
		{"session start", session.NoteStart},
		{"secret scan", guard.ScanSecrets},
		{"gate", gate.Check},
		{"brief", brief.Check},
		{"report", writeReport},
	}})
}

// handle does all the work on another goroutine, which it abandons at the deadline.
func handle(request Request, checks checks) []byte {
	r := &run{request: request, began: time.Now(), timer: time.NewTimer(longTimeout)}
	defer r.timer.Stop()
	done := make(chan []byte, 1)
	go func() { done <- r.work(checks) }()
	select {
	case reply := <-done:
		return reply
	case <-r.timer.C:
		return r.giveUp()
	}
}

// run is one call, from payload to reply.
type run struct {
	request Request
	began   time.Time
	timer   *time.Timer
	// progress is nil until the payload has been read.
	progress atomic.Pointer[progress]
}

// progress is the step that is under way, and the call with the answers so far.
type progress struct {
	step    string
	call    event.Call
	guarded bool
}

func (r *run) work(checks checks) []byte {
	var call event.Call
	var cut bool
	err := shielded(func() (err error) {
		call, cut, err = r.receive()
		return err
	})
	if err != nil {
		return r.request.Caller.Complaint(err)
	}
	r.timer.Reset(time.Until(call.Deadline))

	r.attempt(progress{step: "settings", call: call}, func() error {
		call.Settings, _ = call.Home.Settings() // A damaged file gives the defaults, guard included; doctor reports it.
		return nil
	})
	if cut {
		return replyToOversized(call)
	}
	call = call.Share()
	guarded := r.attempt(progress{step: "guard", call: call}, func() error {
		call.Earlier = checks.guard(call)
		return nil
	})
	if !guarded {
		call.Earlier = guard.Unreadable(call, "the guard failed")
	}

	// The monitor takes the signal in while the other checks run.
	var confirm func() error
	r.step("signal", call, func() (err error) {
		confirm, err = post(call)
		return err
	})
	for _, check := range checks.others {
		r.step(check.name, call, func() error {
			call.Earlier = call.Earlier.Merge(check.run(call))
			return nil
		})
	}
	if confirm != nil {
		r.step("signal", call, func() error { return confirmAndTellDenial(call, confirm) })
	}
	return call.Reply()
}

// receive reads the payload, or the start of one that is too large, which it reports as cut.
// The call has the default settings.
func (r *run) receive() (call event.Call, cut bool, err error) {
	payload, cut, err := readPayload(r.request.Payload)
	if err != nil {
		return call, cut, err
	}
	e, err := r.request.Caller.Decode(payload, r.request.Named)
	if err != nil && cut {
		err = errOversized
	}
	if err != nil {
		return call, cut, err
	}
	dir, err := home.Find()
	if err != nil {
		// The guard needs no home, and nothing can be read or stored below this one.
		dir = os.DevNull
	}
	return event.Call{
		Event:    e,
		Caller:   r.request.Caller,
		Agents:   r.request.Agents,
		Home:     dir,
		Settings: home.Defaults(),
		Log:      dir.Logger(),
		Deadline: r.began.Add(timeoutOf(e.Name)),
	}, cut, nil
}

func timeoutOf(name event.Name) time.Duration {
	switch name {
	case event.PreToolUse, event.UserPromptSubmit, event.SessionStart:
		return longTimeout
	default:
		return timeout
	}
}

// post sends the call's signal. Confirm is nil if none was sent.
func post(call event.Call) (confirm func() error, err error) {
	// A notify program needs no approval, so it must not pass for proof that hooks arrive.
	if call.Name == event.Notify {
		return nil, nil
	}
	return send.Post(call.Home, call.Event)
}

func confirmAndTellDenial(call event.Call, confirm func() error) error {
	if err := confirm(); err != nil {
		return err
	}
	if denial, denied := call.Denied(call.Earlier); denied {
		return send.Send(call.Home, denial)
	}
	return nil
}

// step is attempt, for what comes after the guard.
func (r *run) step(name string, call event.Call, work func() error) {
	r.attempt(progress{step: name, call: call, guarded: true}, work)
}

// attempt does one step, and logs its error or its panic.
func (r *run) attempt(now progress, work func() error) (succeeded bool) {
	r.progress.Store(&now)
	err := shielded(work)
	if err != nil && !errors.Is(err, send.ErrNoMonitor) {
		now.call.Log.Error("a step of the hook failed", "step", now.step, "event", now.call.Name, "cause", err)
	}
	return err == nil
}

// giveUp replies with what the checks have said so far.
func (r *run) giveUp() []byte {
	reached := r.progress.Load()
	if reached == nil {
		return r.request.Caller.Complaint(errors.New("the payload never ended"))
	}
	call := reached.call
	if !reached.guarded {
		call.Earlier = guard.Unreadable(call, "the guard ran out of time")
	}
	// What held the step up may be the disk that the log is on.
	logged := make(chan struct{})
	go func() {
		call.Log.Error("a step of the hook took too long", "step", reached.step, "event", call.Name)
		close(logged)
	}()
	select {
	case <-logged:
	case <-time.After(logTimeout):
	}
	return call.Reply()
}

// shielded turns a panic into an error.
func shielded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError(cause)
		}
	}()
	return work()
}

// panicError keeps only the runtime's own messages; any other could quote the conversation.
func panicError(cause any) error {
	if err, ok := cause.(runtime.Error); ok {
		return fmt.Errorf("panic: %w", err)
	}
	return fmt.Errorf("panic with a %T", cause)
}
