// Package guard stops destructive commands before they run, and warns about secrets once they are written.
// It is a net for accidents, not a sandbox.
//
// A call is judged in three steps. The rules read the commands as they are spelt. Git is asked what
// those that it knows about would lose. What is left is refused, unless the user has allowed it.
package guard

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"telltale/hooks/event"
	"telltale/hooks/guard/allow"
	"telltale/hooks/internal/session"
)

// How long before the hook's deadline each step must end.
const (
	judgingMargin = 600 * time.Millisecond
	storingMargin = 300 * time.Millisecond
)

// Check judges a tool call before it runs. It answers in time whatever happens.
func Check(call event.Call) event.Answer {
	if !isGuarded(call) || len(call.Tool.Lines)+len(call.Tool.Writes) == 0 {
		return event.Answer{}
	}
	worst, found := judgeInTime(call, examine)
	if !found {
		return event.Answer{}
	}
	var allowed atomic.Bool
	runUntil(call.Deadline.Add(-storingMargin), func(context.Context) { allowed.Store(useOnceOrRemember(call, worst)) })
	if allowed.Load() {
		return event.Answer{}
	}
	return worst.answer()
}

// Preview gives the decision on a call that will not be run, even if the guard is off. It stores nothing.
func Preview(call event.Call) event.Answer {
	if worst, found := judgeInTime(call, examine); found {
		return worst.answer()
	}
	return event.Answer{}
}

// Unreadable is the answer to a tool call that the guard could not finish judging. It touches no file.
func Unreadable(call event.Call, why string) event.Answer {
	if !isGuarded(call) || slices.Contains(call.Settings.GuardAllow, unreadable.ID) {
		return event.Answer{}
	}
	return finding{rule: &unreadable, subject: why}.answer()
}

func isGuarded(call event.Call) bool { return call.Name == event.PreToolUse && call.Settings.Guard }

// judgeInTime gives the worst of what work has found, which is at least unreadable if it did not finish.
func judgeInTime(call event.Call, work func(context.Context, event.Call, *findings)) (worst finding, found bool) {
	all := &findings{allowed: call.Settings.GuardAllow}
	failure := runUntil(call.Deadline.Add(-judgingMargin), func(ctx context.Context) { work(ctx, call, all) })
	if failure != "" {
		all.add(finding{rule: &unreadable, subject: failure})
	}
	return worstOf(all.list())
}

// runUntil runs work, and says why if it did not finish. Work that is late is left running,
// since a read from a hung disk cannot be interrupted.
func runUntil(deadline time.Time, work func(context.Context)) (failure string) {
	const late = "the guard ran out of time"
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	done := make(chan string, 1)
	go func() { done <- recovered(func() { work(ctx) }) }()
	select {
	case failure = <-done:
		if ctx.Err() == nil {
			return failure
		}
	case <-ctx.Done():
	}
	return late
}

// recovered runs work, and says so if it panicked. The panic's value could quote the command, so it is left out.
func recovered(work func()) (failure string) {
	defer func() {
		if recover() != nil {
			failure = "the guard failed"
		}
	}()
	work()
	return ""
}

// examine takes the first two steps.
func examine(ctx context.Context, call event.Call, all *findings) {
	j := newJudge(call, all)
	j.judgeCall(ctx, call)
	if len(all.list()) == 0 {
		return
	}
	dir, known := loggedDir(call)
	if dir != "" {
		call.Tool.Dir = dir
		call = call.Share()
		j = newJudge(call, &findings{allowed: all.allowed})
		j.judgeCall(ctx, call)
	}
	j.dirInDoubt = !known
	remaining := j.withoutAllowedInRepository(j.found.list())
	all.replace(remaining)
	all.replace(j.consultGit(ctx, remaining))
}

// useOnceOrRemember reports whether the user has allowed the call once.
// If not, it stores what the card needs to offer that.
func useOnceOrRemember(call event.Call, worst finding) (allowed bool) {
	if call.Session == "" {
		return false
	}
	// Strings always encode.
	whole, _ := json.Marshal([]any{call.Cwd, worst.command.Dir, call.Tool.Lines, call.Tool.Writes})
	refusal := allow.Refusal{
		Session:    call.ID(),
		Rule:       worst.rule.ID,
		Summary:    "This would " + worst.effect() + ".",
		Detail:     call.Tool.Detail(),
		Digest:     session.Digest(string(whole)),
		Repository: worst.repository,
		At:         time.Now().UTC(),
	}
	allowed, err := allow.UseOnce(call.Home, refusal, refusal.At)
	if err == nil && !allowed {
		err = allow.Remember(call.Home, refusal)
	}
	if err != nil && call.Log != nil {
		call.Log.Error("the guard cannot offer to allow a command", "cause", err)
	}
	return allowed
}
