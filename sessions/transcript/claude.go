package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// claudeRow is the top level of a transcript's record, gathered in one pass.
type claudeRow struct {
	record                      string
	at                          time.Time
	cwd, branch, prompt, origin string
	message, result             gjson.Result
	harness                     bool
	aborted, apiError           bool
	sink                        func(Event)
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
	row := claudeRow{record: record, sink: emit}
	gjson.Parse(record).ForEach(row.set)
	decode(&row)
}

func (r *claudeRow) set(key, value gjson.Result) bool {
	switch key.Str {
	case "timestamp":
		r.at = timeOf(value)
	case "cwd":
		r.cwd = value.Str
	case "gitBranch":
		r.branch = value.Str
	case "promptId":
		r.prompt = value.Str
	case "turnOrigin":
		r.origin = value.Str
	case "message":
		r.message = value
	case "toolUseResult":
		r.result = value
	case "isMeta", "isCompactSummary":
		r.harness = r.harness || value.Bool()
	case "isAbortedMidStream":
		r.aborted = value.Bool()
	case "isApiErrorMessage":
		r.apiError = value.Bool()
	}
	return true
}

func (r *claudeRow) get(path string) gjson.Result { return gjson.Get(r.record, path) }

func (r *claudeRow) emit(e Event) {
	e.At = r.at
	r.sink(e)
}

func (r *claudeRow) user() {
	content := r.message.Get("content")
	results := false
	for _, block := range content.Array() {
		if block.IsObject() && block.Get("type").Str == "tool_result" {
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
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case r.origin == "" && starts("[Request interrupted by user"):
		r.emit(Event{Kind: Ended, Ending: sessions.Interrupted})
	case r.harness && starts("Stop hook feedback"):
		r.emit(Event{Kind: Resumed})
	case r.origin != "human" && starts(noticeTag):
		r.notices(text)
		r.begin()
	case r.origin == "" && starts("<bash-input>"):
		r.emit(Event{Kind: Ran, Commands: []string{tagged(text, "bash-input")}, Cwd: r.cwd, Started: r.at})
	case r.origin != "" || !r.harness && !isLocal(text):
		r.begin()
		if slices.Contains([]string{"", "human", "sdk"}, r.origin) && !isLocal(text) {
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
	r.emit(Event{Kind: Began, Turn: r.prompt})
	r.emit(Event{Kind: Configured, Branch: r.branch, Cwd: r.cwd})
}

func (r *claudeRow) assistant() {
	if r.apiError {
		r.emit(Event{Kind: Ended, Ending: sessions.Errored, Fault: ClaudeFault(r.get("error").Str)})
		return
	}
	model := r.message.Get("model").Str
	if model == "<synthetic>" {
		return
	}
	r.emit(Event{Kind: Configured, Model: model, Branch: r.branch, Cwd: r.cwd})
	usage := r.message.Get("usage")
	tokens := usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int()
	r.emit(Event{Kind: Metered, Context: sessions.Context{Tokens: int(tokens)}})

	answered := false
	for _, block := range r.message.Get("content").Array() {
		kind := block.Get("type").Str
		answered = kind == "text"
		if kind == "tool_use" {
			r.toolUse(block)
		} else {
			r.emit(Event{Kind: Said, Text: block.Get("text").Str})
		}
	}
	switch r.message.Get("stop_reason").Str {
	case "end_turn", "stop_sequence", "refusal":
		if answered && !r.aborted {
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
