package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// claudeRow is one record of a transcript.
type claudeRow struct {
	object
	at     time.Time
	cwd    string
	result object
	sink   func(Event)
}

func decodeClaude(record string, emit func(Event)) {
	var decode func(*claudeRow)
	switch kind := gjson.Get(record, "type").Str; kind {
	case "user":
		decode = (*claudeRow).user
	case "assistant":
		decode = (*claudeRow).assistant
	case "system":
		decode = (*claudeRow).system
	case "queue-operation":
		decode = func(r *claudeRow) { r.notices(r.get("content").Str) }
	case "attachment":
		if gjson.Get(record, "attachment.type").Str != "queued_command" {
			return
		}
		decode = func(r *claudeRow) { r.notices(textOf(r.get("attachment.prompt"))) }
	case "api-request", "api-request-blob", "api-request-shape", "agent-name", "ai-title", "atis-latch", "bridge-session", "cost-state", "custom-title",
		"file-history-delta", "file-history-snapshot", "last-prompt", "mode", "permission-mode", "progress", "summary", "tools-used":
		return
	default:
		emit(Event{Kind: Unfamiliar, Text: kind})
		return
	}
	row := objectOf(gjson.Parse(record))
	decode(&claudeRow{row, timeOf(row.get("timestamp")), row.get("cwd").Str, objectOf(row.get("toolUseResult")), emit})
}

func (r *claudeRow) emit(e Event) {
	e.At = r.at
	r.sink(e)
}

func (r *claudeRow) user() {
	content := objectOf(r.get("message")).get("content")
	results := false
	for _, value := range content.Array() {
		if block := objectOf(value); block.get("type").Str == "tool_result" {
			results = true
			r.toolResult(block)
		}
	}
	if !results {
		r.userText(textOf(content))
	}
}

// userText tells the person's words from the many things that the harness writes under their role.
func (r *claudeRow) userText(text string) {
	origin, harness := r.get("turnOrigin").Str, r.get("isMeta").Bool() || r.get("isCompactSummary").Bool()
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case origin == "" && starts("[Request interrupted by user"):
		r.emit(Event{Kind: Ended, Ending: sessions.Interrupted})
	case harness && starts("Stop hook feedback"):
		r.emit(Event{Kind: Resumed})
	case origin != "human" && starts(noticeTag):
		r.notices(text)
		r.begin()
	case origin == "" && starts("<bash-input>"):
		r.emit(Event{Kind: Ran, Commands: []string{tagged(text, "bash-input")}, Cwd: r.cwd, Started: r.at})
	case origin != "" || !harness && !isLocal(text):
		r.begin()
		if slices.Contains([]string{"", "human", "sdk"}, origin) && !isLocal(text) {
			r.emit(Event{Kind: Prompted, Text: text})
		}
	}
}

// isLocal reports whether text is the echo or output of a command that Claude Code runs without the model.
func isLocal(text string) bool {
	return slices.ContainsFunc([]string{"<command-name>", "<local-command-", "<bash-std"}, func(tag string) bool {
		return strings.HasPrefix(text, tag)
	})
}

func (r *claudeRow) begin() {
	r.emit(Event{Kind: Began, Turn: r.get("promptId").Str})
	r.emit(Event{Kind: Configured, Branch: r.get("gitBranch").Str, Cwd: r.cwd})
}

func (r *claudeRow) assistant() {
	if r.get("isApiErrorMessage").Bool() {
		r.emit(Event{Kind: Ended, Ending: sessions.Errored, Fault: ClaudeFault(r.get("error").Str)})
		return
	}
	message := objectOf(r.get("message"))
	model := message.get("model").Str
	if model == "<synthetic>" {
		return
	}
	r.emit(Event{Kind: Configured, Model: model, Branch: r.get("gitBranch").Str, Cwd: r.cwd})
	usage := message.get("usage")
	tokens := usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int()
	r.emit(Event{Kind: Metered, Context: sessions.Context{Tokens: int(tokens)}})

	answered := false
	for _, block := range message.get("content").Array() {
		kind := block.Get("type").Str
		answered = kind == "text"
		if kind == "tool_use" {
			r.toolUse(block)
		} else {
			r.emit(Event{Kind: Said, Text: block.Get("text").Str})
		}
	}
	switch message.get("stop_reason").Str {
	case "end_turn", "stop_sequence", "refusal":
		if answered && !r.get("isAbortedMidStream").Bool() {
			r.emit(Event{Kind: Ended, Ending: sessions.Answered})
		}
	}
}

// ClaudeFault classes the error that Claude names in its transcript and in StopFailure.
func ClaudeFault(name string) sessions.Fault {
	switch name {
	case "server_error", "overloaded":
		return sessions.ServerFault
	case "rate_limit":
		return sessions.RateLimited
	case "authentication_failed", "oauth_org_not_allowed", "cloud_credential_error":
		return sessions.SignedOut
	case "billing_error":
		return sessions.BillingFault
	case "max_output_tokens":
		return sessions.OutputLimited
	default:
		return sessions.OtherFault
	}
}

func (r *claudeRow) system() {
	switch r.get("subtype").Str {
	case "compact_boundary":
		r.emit(Event{Kind: Compacted})
	case "turn_duration":
		r.emit(Event{Kind: Rested})
	case "stop_hook_summary":
		if r.get("hookAdditionalContext.#").Int() > 0 {
			r.emit(Event{Kind: Resumed})
		}
	}
}
