package copilot

import (
	"io/fs"
	"path"

	"github.com/tidwall/gjson"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// logFormat reads events.jsonl. What the log calls a turn is one request to the model, so its end means nothing:
//
//	Record                              Meaning
//	user.message                        a turn begins, unless the message steers one
//	assistant.turn_start                work, even after an answer
//	assistant.message with no tool      the answer
//	hook.start, .end, for agentStop     the hooks that follow it run, and may object
//	permission.requested, .completed    a dialog opens, and closes
//	abort                               interrupted
//	session.error                       failed
type logFormat struct{}

func (logFormat) Agent() sessions.Agent { return ID }

func (logFormat) Name() string { return "Copilot CLI event log" }

func (logFormat) Traits() transcript.Traits {
	return transcript.Traits{ProvisionalEndings: true, WholeMessages: true, TurnMarks: []string{`"user.message"`}}
}

func (logFormat) Identify(_, line string, first bool) (transcript.Header, bool) {
	if !first || gjson.Get(line, "type").Str != "session.start" {
		return transcript.Header{}, false
	}
	data := transcript.ObjectOf(gjson.Get(line, "data"))
	meta := metaOf(data)
	return transcript.Header{ID: sessions.NewID(ID, meta.ID), Cwd: data.Get("context.cwd").Str, Meta: meta}, meta.ID != ""
}

func metaOf(data transcript.Object) *transcript.Meta {
	id := data.Get("sessionId").Str
	return &transcript.Meta{ID: id, Root: id, Version: data.Get("copilotVersion").Str, Created: transcript.TimeOf(data.Get("startTime"))}
}

func (logFormat) Find(home fs.FS, id string) []string {
	names, _ := fs.Glob(home, path.Join(sessionsFolder, id, logFile)) // Only a bad pattern fails.
	return names
}

// Subagents lists none, since they write in their parent's log.
func (logFormat) Subagents(fs.FS, string, bool) (map[string]string, bool) { return nil, true }

// record is one line of the log.
type record struct {
	data     transcript.Object
	subagent bool
	emit     func(transcript.Event)
}

func (logFormat) Decode(line string, emit func(transcript.Event)) {
	fields := transcript.ObjectOf(gjson.Parse(line))
	at := transcript.TimeOf(fields.Get("timestamp"))
	r := record{data: transcript.ObjectOf(fields.Get("data"))}
	r.subagent = fields.Get("agentId").Str != "" || r.text("parentToolCallId") != ""
	r.emit = func(e transcript.Event) {
		e.At = at
		emit(e)
	}
	switch kind := fields.Get("type").Str; kind {
	case "tool.execution_start":
		r.toolStarted()
	case "tool.execution_complete":
		r.toolCompleted()
	case "system.notification":
		r.notification()
	case "permission.requested":
		r.permissionRequested()
	case "permission.completed":
		r.emit(transcript.Event{Kind: transcript.ApprovalAnswered, Task: r.text("requestId")})
	case "subagent.started":
		r.emit(transcript.Event{Kind: transcript.Detached, Task: r.text("toolCallId"), Subagent: true})
	case "subagent.completed", "subagent.failed":
		r.emit(transcript.Event{Kind: transcript.Reported, Task: r.text("toolCallId")})
	default:
		if !r.subagent {
			r.conversation(kind)
		}
	}
}

func (r record) text(path string) string { return r.data.Get(path).Str }

// conversation reads the records that count only if they are the main agent's.
func (r record) conversation(kind string) {
	switch kind {
	case "session.start":
		r.emit(transcript.Event{
			Kind: transcript.Opened, Meta: metaOf(r.data),
			Cwd: r.text("context.cwd"), Branch: r.text("context.branch"), Model: r.text("selectedModel"),
		})
	case "session.resume":
		r.emit(transcript.Event{Kind: transcript.Configured, Cwd: r.text("context.cwd"), Branch: r.text("context.branch")})
	case "session.context_changed":
		r.emit(transcript.Event{Kind: transcript.Configured, Cwd: r.text("cwd"), Branch: r.text("branch")})
	case "session.model_change":
		r.emit(transcript.Event{Kind: transcript.Configured, Model: r.text("newModel")})
	case "session.usage_record":
		r.usage()
	case "session.compaction_complete":
		r.compaction()
	case "user.message":
		r.userMessage()
	case "assistant.turn_start":
		r.emit(transcript.Event{Kind: transcript.Resumed})
	case "assistant.message":
		r.assistantMessage()
	case "session.task_complete":
		r.answer(r.text("summary"))
	case "hook.start":
		r.hookMoved(sessions.HooksRunning)
	case "hook.end":
		r.hookEnded()
	case "abort":
		r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Interrupted})
	case "session.error":
		r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Errored, Fault: r.fault()})
	}
}

func (r record) compaction() {
	if r.data.Get("success").Bool() {
		r.emit(transcript.Event{Kind: transcript.Compacted})
	}
}

func (r record) usage() {
	// Other requests, such as for a summary, have a context of their own.
	if purpose := r.text("usage.interactionType"); purpose != "" && purpose != "conversation-agent" {
		return
	}
	used := sessions.Context{Tokens: int(r.data.Get("usage.inputTokens").Int()), Window: int(r.data.Get("usage.maxPromptTokens").Int())}
	r.emit(transcript.Event{Kind: transcript.Metered, Context: used})
}

func (r record) userMessage() {
	source := r.text("source")
	typed := (source == "" || source == "user") && !r.data.Get("isAutopilotContinuation").Bool()
	delivery := r.text("delivery")
	if delivery == "idle" || typed && delivery != "steering" {
		r.emit(transcript.Event{Kind: transcript.Began})
	}
	if typed {
		r.emit(transcript.Event{Kind: transcript.Prompted, Text: r.text("content")})
	}
}

func (r record) assistantMessage() {
	r.emit(transcript.Event{Kind: transcript.Said, Text: r.text("content")})
	if model := r.text("model"); model != "" {
		r.emit(transcript.Event{Kind: transcript.Configured, Model: model})
	}
	moreFollows := r.data.Get("chunkIndex").Int()+1 < r.data.Get("chunkCount").Int() || r.text("phase") == "commentary"
	if r.data.Get("toolRequests.#").Int() == 0 && !moreFollows {
		r.answer(r.text("content"))
	}
}

func (r record) answer(text string) {
	r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Answered, Text: text})
	r.emit(transcript.Event{Kind: transcript.StopHooksMoved, Stage: sessions.HooksMayStart})
}

func (r record) hookEnded() {
	if r.text("output.decision") == "block" {
		r.hookMoved(sessions.HooksObjected)
		return
	}
	r.hookMoved(sessions.HooksOver)
}

func (r record) hookMoved(stage sessions.HookStage) {
	if r.text("hookType") == "agentStop" {
		r.emit(transcript.Event{Kind: transcript.StopHooksMoved, Stage: stage})
	}
}

func (r record) fault() sessions.Fault {
	switch r.text("errorType") {
	case "authentication":
		return sessions.SignedOut
	case "quota":
		return sessions.UsageLimited
	case "rate_limit":
		return sessions.RateLimited
	case "context_limit":
		return sessions.ContextFull
	default:
		return sessions.FaultOfStatus(int(r.data.Get("statusCode").Int()))
	}
}
