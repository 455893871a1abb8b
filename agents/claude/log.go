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
		decode = (*row).queueOperation
	case "attachment":
		if gjson.Get(record, "attachment.type").Str != "queued_command" {
			return
		}
		decode = (*row).queuedCommand
	default:
		if !isBookkeeping(kind) {
			emit(transcript.Event{Kind: transcript.Unfamiliar, Text: kind})
		}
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

// isBookkeeping knows the types of record that say nothing of a turn.
func isBookkeeping(kind string) bool {
	switch kind {
	case "agent-color", "agent-name", "agent-setting", "ai-title", "api-request", "api-request-blob",
		"api-request-resumed", "api-request-route", "api-request-shape", "artifact-autoreact-ledger",
		"artifact-comment-monitor", "atis-latch", "attribution-snapshot", "bridge-session", "call-started",
		"content-replacement", "continued-in", "cost-state", "custom-title", "data-flow-incomplete",
		"data-flow-records", "declined-call", "derived-from", "dev-mods", "ended-by-model", "file-history-delta",
		"file-history-snapshot", "fork-context-ref", "frame-link", "history-suppression", "isolation-latch",
		"last-prompt", "memory-mode", "mode", "observer-ref", "permission-mode", "pr-link", "progress", "relocated",
		"resume-head-vouch", "session-owner", "summary", "tag", "tools-used", "worktree-state":
		return true
	default:
		return false
	}
}

func (r *row) emit(e transcript.Event) {
	e.At = r.at
	r.sink(e)
}

// queueOperation counts a message that leaves the queue as still waiting, since its turn is logged later.
func (r *row) queueOperation() {
	switch r.Get("operation").Str {
	case "enqueue", "dequeue":
		r.emit(transcript.Event{Kind: transcript.Enqueued})
	default:
		r.emit(transcript.Event{Kind: transcript.Withdrawn})
	}
	r.notices(r.Get("content").Str)
}

// queuedCommand is a message that the running turn has taken from the queue.
func (r *row) queuedCommand() {
	r.emit(transcript.Event{Kind: transcript.Withdrawn})
	r.notices(transcript.TextOf(r.Get("attachment.prompt")))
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
	origin := r.Get("turnOrigin").Str
	switch {
	case r.Get("isMeta").Bool() && strings.HasPrefix(text, "Stop hook feedback"):
		r.emit(transcript.Event{Kind: transcript.Resumed})
	case origin != "human" && strings.HasPrefix(text, noticeTag):
		r.notices(text)
		r.begin()
	case origin == "":
		r.textWithNoOrigin(text)
	case r.Get("isCompactSummary").Bool():
		// A compaction in the middle of a turn repeats the origin of its prompt.
		r.emit(transcript.Event{Kind: transcript.Resumed})
	default:
		r.begin()
		if (origin == "human" || origin == "sdk") && !isLocal(text) {
			r.emit(transcript.Event{Kind: transcript.Prompted, Text: text})
		}
	}
}

// textWithNoOrigin is the harness's own, except in older versions, whose prompts state no origin.
func (r *row) textWithNoOrigin(text string) {
	// The echo of a command that runs as a subagent, such as /code-review, differs from a prompt in stating no mode.
	echo := strings.HasPrefix(text, "/") && !r.Get("permissionMode").Exists()
	harness := r.Get("isMeta").Bool() || r.Get("isCompactSummary").Bool() || isLocal(text) || echo
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Interrupted})
	case strings.HasPrefix(text, "<bash-input>"):
		r.emit(transcript.Event{Kind: transcript.Ran, Call: shellCall(tagged(text, "bash-input"), r.cwd), Started: r.at})
	case !harness:
		r.begin()
		r.emit(transcript.Event{Kind: transcript.Prompted, Text: text})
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
		r.apiError()
		return
	}
	message := transcript.ObjectOf(r.Get("message"))
	model := message.Get("model").Str
	if model == "<synthetic>" {
		return
	}
	r.emit(transcript.Event{Kind: transcript.Configured, Model: model, Branch: r.Get("gitBranch").Str, Cwd: r.cwd})
	usage := message.Get("usage")
	var context sessions.Context
	for _, count := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		context.Tokens += int(usage.Get(count).Int())
	}
	// A reply shows that a limit which was reached has been lifted.
	r.emit(transcript.Event{Kind: transcript.Metered, Context: context, Limits: []sessions.Limit{}})

	// Words that the vendor's safeguards cut off are no answer. A retry, a dialog or an error follows them.
	stopReason := message.Get("stop_reason").Str
	if stopReason == "refusal" {
		r.emit(transcript.Event{Kind: transcript.Said})
		return
	}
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
	final := stopReason == "end_turn" || stopReason == "stop_sequence"
	if final && answered && !r.Get("isAbortedMidStream").Bool() {
		r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Answered})
	}
}

func (r *row) system() {
	switch r.Get("subtype").Str {
	case "compact_boundary":
		r.emit(transcript.Event{Kind: transcript.Compacted})
	case "turn_duration":
		r.emit(transcript.Event{Kind: transcript.Rested})
	case "informational":
		r.resumeNotice(r.Get("content").Str)
	case "stop_hook_summary":
		if r.Get("hookAdditionalContext.#").Int() > 0 {
			r.emit(transcript.Event{Kind: transcript.Resumed})
		}
	}
}
