package sessions

import (
	"slices"
	"time"

	"telltale/internal/textutil"
)

// maxPending caps each list that signals can grow.
const maxPending = 32

func appendCapped[T any](list []T, item T) []T {
	if len(list) >= maxPending {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}

// hookCall is a tool call that a hook announced.
type hookCall struct {
	Call
	subagent string
}

func (c hookCall) sameText(other hookCall) bool {
	// Codex adds a description when it asks for approval.
	c.Detail.Description, other.Detail.Description = "", ""
	return c.Kind == other.Kind && c.Detail == other.Detail && c.subagent == other.subagent
}

func (c hookCall) is(other hookCall) bool {
	if c.ID != "" && other.ID != "" {
		return c.ID == other.ID
	}
	return c.sameText(other)
}

func (t *tracked) hearCall(s Signal, now time.Time) {
	call := hookCall{s.Call, s.Subagent}
	call.Began = now
	t.news.calls = slices.DeleteFunc(t.news.calls, call.is)
	if s.Subagent == "" {
		// Another tool's Stop hook has sent the agent back to work.
		t.news.stopping = time.Time{}
	}
	switch s.Kind {
	case CallStarted:
		t.news.calls = appendCapped(t.news.calls, call)
	case CallRefused:
		t.refusal = Refusal{Rule: textutil.OneLine(s.Rule), Detail: call.Detail, At: stamp(now)}
	default:
		if i := slices.IndexFunc(t.news.asks, call.is); i >= 0 {
			t.news.asks = slices.Delete(t.news.asks, i, i+1)
		}
		if s.Subagent == "" {
			t.endAskingLead()
		}
	}
}

// overtaken reports whether the log shows that a call is over. No hook says so of one that was declined.
func (t *tracked) overtaken(call hookCall) bool {
	log := t.log
	if log.Turn.Ended.After(call.Began) && (call.subagent == "" || log.Subagents == 0) {
		return true
	}
	if call.subagent != "" {
		return false
	}
	// Codex may run the call inside a script, which the log lists under another id.
	stillOpen := slices.ContainsFunc(log.Calls, func(open Call) bool {
		return open.ID == call.ID || t.ID.Agent() == Codex && !open.Began.After(call.Began)
	})
	return log.Moved.After(call.Began) && !stillOpen
}

// latestCall is what a working session is doing.
func (t *tracked) latestCall() (Call, bool) {
	for _, call := range slices.Backward(t.news.calls) {
		if call.subagent == "" {
			return call.Call, true
		}
	}
	if calls := t.log.Calls; len(calls) > 0 && t.log.Turn.open() {
		return calls[len(calls)-1], true
	}
	return Call{}, false
}

// askedCall is the call that a permission dialog is about, or the zero Call.
func (t *tracked) askedCall() Call {
	if len(t.news.asks) > 0 {
		return t.news.asks[0].Call
	}
	// A call's hook fires just before its dialog opens, and background subagents go on calling behind it.
	for _, call := range slices.Backward(t.news.calls) {
		if call.Kind != SubagentCall && (call.subagent == "" || !call.Began.After(t.file.changed)) {
			return call.Call
		}
	}
	// The log lists a whole batch of calls at once, and they are asked about in order.
	var read Call
	for _, call := range t.log.Calls {
		switch {
		case call.Kind == ReadCall && read.ID == "":
			read = call
		case call.Kind != ReadCall && call.Kind != SubagentCall:
			return call
		}
	}
	return read
}
