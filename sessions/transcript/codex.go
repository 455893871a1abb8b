package transcript

import (
	"cmp"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// codexRow is one record of a rollout.
type codexRow struct {
	// object is the record's payload.
	object
	at   time.Time
	sink func(Event)
}

func decodeCodex(record string, emit func(Event)) {
	var decode func(codexRow)
	switch kind := gjson.Get(record, "type").Str; kind {
	case "event_msg":
		decode = codexRow.event
	case "response_item":
		decode = codexRow.response
	case "session_meta":
		decode = func(r codexRow) { r.emit(codexOpened(r.object)) }
	case "turn_context":
		decode = func(r codexRow) { r.configure(r.object) }
	case "compacted":
		decode = func(r codexRow) { r.emit(Event{Kind: Compacted}) }
	case "inter_agent_communication_metadata", "retained_context", "token_usage_record", "world_state":
		return
	default:
		emit(Event{Kind: Unfamiliar, Text: kind})
		return
	}
	decode(codexRow{objectIn(record, "payload"), timeOf(gjson.Get(record, "timestamp")), emit})
}

func (r codexRow) emit(e Event) {
	e.At = r.at
	r.sink(e)
}

func codexOpened(payload object) Event {
	id, source := payload.get("id").Str, payload.get("source")
	meta := &Meta{
		ID:         id,
		Root:       cmp.Or(payload.get("session_id").Str, id),
		Parent:     cmp.Or(payload.get("parent_thread_id").Str, source.Get("subagent.thread_spawn.parent_thread_id").Str),
		Originator: payload.get("originator").Str,
		Source:     source.Str,
		Version:    payload.get("cli_version").Str,
		Legacy:     payload.get("history_mode").Str != "paginated",
		Created:    timeOf(payload.get("timestamp")),
	}
	meta.Subagent = meta.Root != id || source.Get("subagent").Exists()
	return Event{Kind: Opened, Meta: meta, Cwd: payload.get("cwd").Str, Branch: payload.get("git.branch").Str}
}

func (r codexRow) configure(settings object) {
	r.emit(Event{
		Kind:     Configured,
		Model:    settings.get("model").Str,
		Cwd:      settings.get("cwd").Str,
		Reviewer: cmp.Or(settings.get("approvals_reviewer").Str, "user"),
	})
}

func (r codexRow) event() {
	switch r.get("type").Str {
	case "task_started", "turn_started":
		r.emit(Event{Kind: Began, Turn: r.get("turn_id").Str})
	case "task_complete", "turn_complete":
		r.complete()
	case "turn_aborted":
		r.emit(Event{Kind: Ended, Turn: r.get("turn_id").Str, Ending: sessions.Interrupted})
	case "item_completed":
		r.item(objectOf(r.get("item")))
	case "token_count":
		r.meter()
	case "thread_settings_applied":
		r.configure(objectOf(r.get("thread_settings")))
	// The rest are the legacy history's spellings of items.
	case "user_message":
		r.emit(Event{Kind: Prompted, Text: r.get("message").Str})
	case "agent_message":
		r.emit(Event{Kind: Said, Text: r.get("message").Str})
	case "patch_apply_end":
		r.patch(r.get("call_id").Str, r.object)
	}
}

func (r codexRow) complete() {
	answer := r.get("last_agent_message")
	end := Event{Kind: Ended, Turn: r.get("turn_id").Str, Ending: sessions.Answered, Text: answer.Str}
	if problem := r.get("error"); problem.Type != gjson.Null {
		end.Ending, end.Fault = sessions.Errored, codexFault(problem.Get("codex_error_info"))
	} else if answer.Exists() && answer.Str == "" {
		end.Ending = sessions.Unanswered
	}
	r.emit(end)
}

// codexFault classes an error, which is a name, or an object with one key that may hold an HTTP status.
func codexFault(info gjson.Result) sessions.Fault {
	switch info.Str {
	case "usage_limit_exceeded":
		return sessions.UsageLimited
	case "rate_limit_exceeded":
		return sessions.RateLimited
	case "context_window_exceeded":
		return sessions.ContextFull
	case "internal_server_error", "server_overloaded":
		return sessions.ServerFault
	case "unauthorized":
		return sessions.SignedOut
	}
	switch status := info.Get("*.http_status_code").Int(); {
	case status == http.StatusUnauthorized:
		return sessions.SignedOut
	case status == http.StatusTooManyRequests:
		return sessions.RateLimited
	case status >= http.StatusInternalServerError:
		return sessions.ServerFault
	case status == 0 && info.Get("*.http_status_code").Exists():
		return sessions.NetworkFault
	default:
		return sessions.OtherFault
	}
}

func (r codexRow) meter() {
	meter := Event{Kind: Metered, Context: sessions.Context{
		Tokens: int(r.get("info.last_token_usage.total_tokens").Int()),
		Window: int(r.get("info.model_context_window").Int()),
	}}
	for _, path := range []string{"rate_limits.primary", "rate_limits.secondary"} {
		window := r.get(path)
		if !window.IsObject() {
			continue
		}
		limit := sessions.Limit{UsedPercent: window.Get("used_percent").Num, WindowMinutes: int(window.Get("window_minutes").Int())}
		if resets := window.Get("resets_at").Int(); resets > 0 {
			limit.ResetsAt = time.Unix(resets, 0).UTC()
		}
		meter.Limits = append(meter.Limits, limit)
	}
	r.emit(meter)
}
