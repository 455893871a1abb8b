package codex

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// row is one record of a rollout.
type row struct {
	// Object is the record's payload.
	transcript.Object
	at   time.Time
	sink func(transcript.Event)
}

// logFormat reads Codex's rollouts.
type logFormat struct{}

func (logFormat) Agent() sessions.Agent { return ID }

func (logFormat) Name() string { return "Codex rollout" }

func (logFormat) Traits() transcript.Traits {
	return transcript.Traits{
		SeparateOutcomes:    true,
		UnreportedSubagents: true,
		WholeMessages:       true,
		TurnMarks:           []string{`_started"`, `_complete"`, `_aborted"`},
	}
}

func (logFormat) Decode(record string, emit func(transcript.Event)) {
	var decode func(row)
	switch kind := gjson.Get(record, "type").Str; kind {
	case "event_msg":
		decode = row.event
	case "response_item":
		decode = row.response
	case "session_meta":
		decode = func(r row) { r.emit(opened(r.Object)) }
	case "turn_context":
		decode = func(r row) { r.configure(r.Object) }
	case "compacted":
		decode = func(r row) { r.emit(transcript.Event{Kind: transcript.Compacted}) }
	case "inter_agent_communication_metadata", "retained_context", "token_usage_record", "world_state":
		return
	default:
		emit(transcript.Event{Kind: transcript.Unfamiliar, Text: kind})
		return
	}
	decode(row{transcript.ObjectOf(gjson.Get(record, "payload")), transcript.TimeOf(gjson.Get(record, "timestamp")), emit})
}

func (r row) emit(e transcript.Event) {
	e.At = r.at
	if e.Kind == transcript.Called {
		e.Several = strings.Count(r.Get("input").Str, "tools.") > 1
	}
	r.sink(e)
}

func opened(payload transcript.Object) transcript.Event {
	id, source := payload.Get("id").Str, payload.Get("source")
	meta := &transcript.Meta{
		ID:         id,
		Root:       cmp.Or(payload.Get("session_id").Str, id),
		Parent:     cmp.Or(payload.Get("parent_thread_id").Str, source.Get("subagent.thread_spawn.parent_thread_id").Str),
		ForkOf:     payload.Get("forked_from_id").Str,
		Originator: payload.Get("originator").Str,
		Source:     source.Str,
		Version:    payload.Get("cli_version").Str,
		Legacy:     payload.Get("history_mode").Str != "paginated",
		Created:    transcript.TimeOf(payload.Get("timestamp")),
	}
	meta.Subagent = meta.Root != id || source.Get("subagent").Exists()
	meta.Reviewer = source.Get("subagent").Str == "review"
	attached := payload.Get("attached_thread").Bool() || payload.Get("thread_source").Str == "tui_side_chat"
	meta.SideChat = attached && meta.ForkOf != ""
	meta.SilentFailures = sessions.ParseVersion(meta.Version).Before(firstKnownToRecordErrors())
	return transcript.Event{Kind: transcript.Opened, Meta: meta, Cwd: payload.Get("cwd").Str, Branch: payload.Get("git.branch").Str}
}

// firstKnownToRecordErrors is the oldest release seen to put a turn's error in its ending. 0.142.3 does not.
func firstKnownToRecordErrors() sessions.Version { return sessions.Version{0, 169, 0} }

func modeOf(name string) transcript.Mode {
	switch name {
	case "":
		return ""
	case "plan":
		return transcript.Planning
	default:
		return transcript.Acting
	}
}

func (r row) configure(settings transcript.Object) {
	reviewer := transcript.ByPerson
	if settings.Get("approvals_reviewer").Str == "auto_review" {
		reviewer = transcript.ByModel
	}
	r.emit(transcript.Event{
		Kind:     transcript.Configured,
		Model:    settings.Get("model").Str,
		Cwd:      settings.Get("cwd").Str,
		Reviewer: reviewer,
		Mode:     modeOf(settings.Get("collaboration_mode.mode").Str),
	})
}

func (r row) event() {
	switch r.Get("type").Str {
	case "task_started", "turn_started":
		goal := r.Get("turn_attribution.turn_trigger").Str == "goal"
		r.emit(transcript.Event{Kind: transcript.Began, Turn: r.Get("turn_id").Str, Goal: goal})
	case "task_complete", "turn_complete":
		r.complete()
	case "turn_aborted":
		r.emit(transcript.Event{Kind: transcript.Ended, Turn: r.Get("turn_id").Str, Ending: sessions.Interrupted})
	case "item_completed":
		r.completedItem(transcript.ObjectOf(r.Get("item")))
	case "token_count":
		r.meter()
	case "thread_settings_applied":
		r.configure(transcript.ObjectOf(r.Get("thread_settings")))
	// The rest are the legacy history's spellings of items.
	case "user_message":
		r.emit(transcript.Event{Kind: transcript.Prompted, Text: r.Get("message").Str})
	case "agent_message":
		r.emit(transcript.Event{Kind: transcript.Said, Text: r.Get("message").Str})
	case "exited_review_mode":
		r.endReview(r.Object)
	case "patch_apply_end":
		r.patch(r.Get("call_id").Str, r.Object)
	}
}

func (r row) completedItem(item transcript.Object) {
	switch item.Get("type").Str {
	case "Plan":
		r.emit(transcript.Event{Kind: transcript.Proposed})
	case "ExitedReviewMode":
		r.endReview(item)
	default:
		r.item(item)
	}
}

// endReview is needed because a review begins under the id of the reviewer's turn, and ends under its own.
func (r row) endReview(review transcript.Object) {
	rejoined := transcript.Event{Kind: transcript.Rejoined, Turn: r.Get("turn_id").Str}
	if !review.Get("review_output").IsObject() {
		rejoined.Ending = sessions.Unanswered
	}
	r.emit(rejoined)
}

func (r row) complete() {
	answer := r.Get("last_agent_message")
	end := transcript.Event{Kind: transcript.Ended, Turn: r.Get("turn_id").Str, Ending: sessions.Answered, Text: answer.Str}
	if problem := r.Get("error"); problem.Type != gjson.Null {
		end.Ending, end.Fault = sessions.Errored, faultOf(problem.Get("codex_error_info"))
	} else if answer.Exists() && answer.Str == "" {
		end.Ending = sessions.Unanswered
	}
	r.emit(end)
}

// faultOf classes an error, which is a name, or an object with one key that may hold an HTTP status.
func faultOf(info gjson.Result) sessions.Fault {
	switch info.Str {
	case "usage_limit_exceeded", "session_budget_exceeded",
		"api_key_spend_limit_exceeded", "project_spend_limit_exceeded", "organization_spend_limit_exceeded":
		return sessions.UsageLimited
	case "rate_limit_exceeded":
		return sessions.RateLimited
	case "context_window_exceeded":
		return sessions.ContextFull
	case "internal_server_error", "server_overloaded", "flex_unavailable", "policy_capacity_unavailable":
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

func (r row) meter() {
	meter := transcript.Event{Kind: transcript.Metered, Context: sessions.Context{
		Tokens: int(r.Get("info.last_token_usage.total_tokens").Int()),
		Window: int(r.Get("info.model_context_window").Int()),
	}}
	for _, path := range []string{"rate_limits.primary", "rate_limits.secondary"} {
		window := r.Get(path)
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
