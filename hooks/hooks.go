// Package hooks handles one call from an agent: it signals the monitor, runs the checks and makes one reply.
package hooks

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"
	"time"

	"telltale/hooks/brief"
	"telltale/hooks/event"
	"telltale/hooks/gate"
	"telltale/hooks/guard"
	"telltale/hooks/send"
	"telltale/internal/home"
)

// The time that a call may take. Where giving up on an overloaded machine would let a
// command run unguarded, or lose a rule that the user typed, it gets most of the entry's timeout.
const (
	longBudget = 4 * time.Second
	budget     = 900 * time.Millisecond
)

// A check is given every event, and picks its own by name and setting.
type check struct {
	name string
	run  func(event.Call) event.Answer
}

// checks lists them in the order that they run. The report is last, to learn whether a gate blocked the stop.
func checks() []check {
	return []check{
		{"guard", guard.Check},
		{"secret scan", guard.ScanSecrets},
		{"gate", gate.Check},
		{"brief", brief.Check},
		{"report", writeReport},
	}
}

// Handle returns what the hook should print for a payload, which is usually nothing.
// It may leave a late check running, so the program must exit afterwards.
func Handle(agent event.Agent, all []event.Agent, input io.Reader) []byte {
	return handle(agent, all, input, checks())
}

// handle does all the work on one other goroutine, which it abandons at the deadline.
// A goroutine and a timer for each step would cost a tenth of the whole call.
func handle(agent event.Agent, all []event.Agent, input io.Reader, checks []check) []byte {
	r := &run{agent: agent, all: all, began: time.Now(), timer: time.NewTimer(longBudget)}
	defer r.timer.Stop()
	done := make(chan []byte, 1)
	go func() {
		growStack(false)
		done <- r.work(input, checks)
	}()
	select {
	case reply := <-done:
		return reply
	case <-r.timer.C:
		return r.giveUp()
	}
}

// run is one call, from payload to reply.
type run struct {
	agent event.Agent
	all   []event.Agent
	began time.Time
	timer *time.Timer
	// progress is nil until the payload has been read.
	progress atomic.Pointer[progress]
}

// progress is the step that is under way, and the call with the answers so far.
type progress struct {
	step string
	call event.Call
}

func (r *run) work(input io.Reader, checks []check) []byte {
	var call event.Call
	if err := shielded(func() (err error) { call, err = r.prepare(input); return err }); err != nil {
		return r.agent.Complaint(err)
	}
	r.timer.Reset(time.Until(call.Deadline))

	// The monitor takes the signal in while the checks run.
	// A notify program needs no trust, so it must not pass for proof that hooks arrive.
	var confirm func() error
	if call.Name != event.Notify {
		r.step("signal", call, func() (err error) { confirm, err = send.Post(call.Home, call.Event); return err })
	}
	for _, c := range checks {
		r.step(c.name, call, func() error { call.Earlier = call.Earlier.Merge(c.run(call)); return nil })
	}
	if confirm != nil {
		r.step("signal", call, func() error {
			denial, denied := call.Denied(call.Earlier)
			if err := confirm(); err != nil || !denied {
				return err
			}
			return send.Send(call.Home, denial)
		})
	}
	return call.Caller.Reply(call.Event, call.Earlier)
}

func (r *run) prepare(input io.Reader) (event.Call, error) {
	e, err := receive(r.agent, input)
	if err != nil {
		return event.Call{}, err
	}
	dir, err := home.Find()
	if err != nil {
		return event.Call{}, err
	}
	settings, _ := dir.Settings() // A damaged file gives the defaults, guard included; doctor reports it.
	call := event.Call{Event: e, Caller: r.agent, Agents: r.all, Home: dir, Settings: settings, Log: dir.Logger(), Deadline: r.began.Add(budget)}
	if e.Name == event.PreToolUse || e.Name == event.UserPromptSubmit {
		call.Deadline = r.began.Add(longBudget)
	}
	return call.Share(), nil
}

func (r *run) step(name string, call event.Call, work func() error) {
	r.progress.Store(&progress{name, call})
	if err := shielded(work); err != nil && !errors.Is(err, send.ErrNoMonitor) {
		call.Log.Error("a step of the hook failed", "step", name, "event", call.Name, "cause", err)
	}
}

// giveUp replies with what the checks have said so far.
func (r *run) giveUp() []byte {
	reached := r.progress.Load()
	if reached == nil {
		return r.agent.Complaint(errors.New("the payload never ended"))
	}
	call := reached.call
	call.Log.Error("a step of the hook took too long", "step", reached.step, "event", call.Name)
	return call.Caller.Reply(call.Event, call.Earlier)
}

// growStack makes the runtime enlarge the stack once, while there is nothing on it. Doubling it
// under deep calls means reading their tables in from the program's file. Call it with false.
//
//go:noinline
func growStack(use bool) byte {
	if use {
		var frame [48 << 10]byte
		return frame[time.Now().Nanosecond()%len(frame)]
	}
	return 0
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
