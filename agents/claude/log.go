package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// row is one record of a transcript.
type row struct {
	transcript.Object
	at     time.Time
	cwd    string
	result transcript.Object
	sink   func(transcript.Event)
}

// logFormat reads Claude Code's transcripts.
type logFormat struct{}

func (logFormat) Agent() sessions.Agent { return ID }

func (logFormat) Name() string { return "Claude Code transcript" }

func (logFormat) Traits() transcript.Traits { return transcript.Traits{ProvisionalEndings: true} }

func (logFormat) Decode(record string, emit func(transcript.Event)) {
	var decode func(*row)
	switch kind := gjson.Get(record, "type").Str; kind {
	case "user":
		decode = (*row).user
	case "assistant":
		decode = (*row).assistant
	case "system":
		decode = (*row).system
	case "queue-operation":
		decode = func(r *row) { r.notices(r.Get("content").Str) }
	case "attachment":
		if gjson.Get(record, "attachment.type").Str != "queued_command" {
			return
		}
		decode = func(r *row) { r.notices(transcript.TextOf(r.Get("attachment.prompt"))) }
	case "api-request", "api-request-blob", "api-request-shape", "agent-name", "ai-title", "atis-latch", "bridge-session", "cost-state", "custom-title",
		"file-history-delta", "file-history-snapshot", "last-prompt", "mode", "permission-mode", "progress", "summary", "tools-used":
		return
	default:
		emit(transcript.Event{Kind: transcript.Unfamiliar, Text: kind})
		return
	}
	members := transcript.ObjectOf(gjson.Parse(record))
	decode(&row{
		Object: members,
		at:     transcript.TimeOf(members.Get("timestamp")),
		cwd:    members.Get("cwd").Str,
		result: transcript.ObjectOf(members.Get("toolUseResult")),
		sink:   emit,
	})
}

func (r *row) emit(e transcript.Event) {
	e.At = r.at
	r.sink(e)
}

func (r *row) user() {
	content := transcript.ObjectOf(r.Get("message")).Get("content")
	results := false
	for _, value := range content.Array() {
		if block := transcript.ObjectOf(value); block.Get("type").Str == "tool_result" {
			results = true
			r.toolResult(block)
		}
	}
	if !results {
		r.userText(transcript.TextOf(content))
	}
}

// userText tells the person's words from the many things that the harness writes under their role.
func (r *row) userText(text string) {
	origin, harness := r.Get("turnOrigin").Str, r.Get("isMeta").Bool() || r.Get("isCompactSummary").Bool()
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case origin == "" && starts("[Request interrupted by user"):
		r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Interrupted})
	case harness && starts("Stop hook feedback"):
		r.emit(transcript.Event{Kind: transcript.Resumed})
	case origin != "human" && starts(noticeTag):
		r.notices(text)
		r.begin()
	case origin == "" && starts("<bash-input>"):
		r.emit(transcript.Event{Kind: transcript.Ran, Call: shellCall(tagged(text, "bash-input"), r.cwd), Started: r.at})
	case origin != "" || !harness && !isLocal(text):
		r.begin()
		if slices.Contains([]string{"", "human", "sdk"}, origin) && !isLocal(text) {
			r.emit(transcript.Event{Kind: transcript.Prompted, Text: text})
		}
	}
}

// isLocal reports whether text is the echo or output of a command that Claude Code runs without the model.
func isLocal(text string) bool {
	return slices.ContainsFunc([]string{"<command-name>", "<local-command-", "<bash-std"}, func(tag string) bool {
		return strings.HasPrefix(text, tag)
	})
}

func (r *row) begin() {
	r.emit(transcript.Event{Kind: transcript.Began, Turn: r.Get("promptId").Str})
	r.emit(transcript.Event{Kind: transcript.Configured, Branch: r.Get("gitBranch").Str, Cwd: r.cwd})
}

func (r *row) assistant() {
	if r.Get("isApiErrorMessage").Bool() {
		r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Errored, Fault: faultNamed(r.Get("error").Str)})
		return
	}
	message := transcript.ObjectOf(r.Get("message"))
	model := message.Get("model").Str
	if model == "<synthetic>" {
		return
	}
	r.emit(transcript.Event{Kind: transcript.Configured, Model: model, Branch: r.Get("gitBranch").Str, Cwd: r.cwd})
	usage := message.Get("usage")
	tokens := usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int()
	r.emit(transcript.Event{Kind: transcript.Metered, Context: sessions.Context{Tokens: int(tokens)}})

	answered := false
	for _, block := range message.Get("content").Array() {
		kind := block.Get("type").Str
		answered = kind == "text"
		if kind == "tool_use" {
			r.toolUse(block)
		} else {
			r.emit(transcript.Event{Kind: transcript.Said, Text: block.Get("text").Str})
		}
	}
	switch message.Get("stop_reason").Str {
	case "end_turn", "stop_sequence", "refusal":
		if answered && !r.Get("isAbortedMidStream").Bool() {
			r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Answered})
		}
	}
}

func (r *row) system() {
	switch r.Get("subtype").Str {
	case "compact_boundary":
		r.emit(transcript.Event{Kind: transcript.Compacted})
	case "turn_duration":
		r.emit(transcript.Event{Kind: transcript.Rested})
	case "stop_hook_summary":
		if r.Get("hookAdditionalContext.#").Int() > 0 {
			r.emit(transcript.Event{Kind: transcript.Resumed})
		}
	}
}
