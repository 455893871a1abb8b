// Package hooks handles one call from an agent: it signals the monitor, runs the checks and makes one reply.
package hooks

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"telltale/hooks/brief"
	"telltale/hooks/event"
	"telltale/hooks/gate"
	"telltale/hooks/guard"
	"telltale/hooks/report"
	"telltale/hooks/route"
	"telltale/internal/home"
	"telltale/sessions"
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
		{"report", report.Check},
	}
}

// Handle returns what the hook should print for a payload, which is usually nothing.
// It may leave a late check running, so the program must exit afterwards.
func Handle(agent sessions.Agent, input io.Reader) []byte {
	return handle(agent, input, checks())
}

func handle(agent sessions.Agent, input io.Reader, checks []check) []byte {
	began := time.Now()
	e, err := receive(agent, input, began.Add(longBudget))
	if err != nil {
		return event.Complaint(agent, err)
	}
	dir, err := home.Find()
	if err != nil {
		return event.Complaint(agent, err)
	}
	settings, _ := dir.Settings() // A damaged file gives the defaults, guard included; doctor reports it.
	call := event.Call{Event: e, Home: dir, Settings: settings, Log: dir.Logger(), Deadline: began.Add(budget)}
	if e.Name == event.PreToolUse || e.Name == event.UserPromptSubmit {
		call.Deadline = began.Add(longBudget)
	}

	// Codex's notify needs no trust, so it must not pass for proof that hooks arrive.
	heard := e.Name != event.Notify && signal(call, e)
	answer := runChecks(call, checks)
	if denial, ok := e.Denied(answer); ok && heard {
		signal(call, denial)
	}
	return e.Reply(answer)
}

func signal(call event.Call, e event.Event) (heard bool) {
	_, err := isolated(call.Deadline, func() (struct{}, error) { return struct{}{}, route.Send(call.Home, e) })
	if err != nil && !errors.Is(err, route.ErrNoMonitor) {
		call.Log.Warn("a signal was not confirmed", "event", e.Name, "cause", err)
	}
	return err == nil
}

func runChecks(call event.Call, checks []check) event.Answer {
	var merged event.Answer
	for _, c := range checks {
		turn := call
		turn.Earlier = merged
		answer, err := isolated(call.Deadline, func() (event.Answer, error) { return c.run(turn), nil })
		if err != nil {
			call.Log.Error("a check failed", "check", c.name, "event", call.Name, "cause", err)
		}
		if errors.Is(err, errLate) {
			break
		}
		merged = merged.Merge(answer)
	}
	return merged
}

var errLate = errors.New("it took too long")

// isolated runs work so that neither a panic nor a hang in it reaches the caller.
func isolated[T any](deadline time.Time, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = panicError(cause)
			}
			done <- r
		}()
		r.value, r.err = work()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(time.Until(deadline)):
		var none T
		return none, errLate
	}
}

// panicError keeps only the runtime's own messages; any other could quote the conversation.
func panicError(cause any) error {
	if err, ok := cause.(runtime.Error); ok {
		return fmt.Errorf("panic: %w", err)
	}
	return fmt.Errorf("panic with a %T", cause)
}
