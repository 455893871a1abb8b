package codex

import (
	"net/url"
	"strings"
	"time"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"

	"github.com/tidwall/gjson"
)

// maxOutput is about where Codex starts to drop part of a command's output.
const maxOutput = 63 << 10

func (r row) response() {
	switch r.Get("type").Str {
	case "function_call":
		arguments := gjson.Parse(r.Get("arguments").Str)
		r.call(toolCall(r.Get("name").Str, arguments), arguments.Get("session_id").String())
	case "local_shell_call":
		r.call(toolCall("local_shell", r.Get("action")), "")
	case "custom_tool_call":
		input := r.Get("input").Str
		r.call(customCall(r.Get("name").Str, input), polledIn(input))
	case "function_call_output", "custom_tool_call_output":
		r.result(r.Get("output"))
	case "reasoning":
		r.emit(transcript.Event{Kind: transcript.Said})
	}
}

// call takes the id of the running command that the call asks after, if it does.
func (r row) call(call sessions.ToolCall, polled string) {
	r.emit(transcript.Event{Kind: transcript.Called, ID: r.Get("call_id").Str, Call: call, Task: polled})
}

func (r row) result(output gjson.Result) {
	read := func() transcript.Outcome { return toldOutcome(output) }
	returned := transcript.Event{Kind: transcript.Returned, ID: r.Get("call_id").Str, ReadOutcome: read}
	if isAborted(output.Str) {
		returned.Ending = sessions.Interrupted
	}
	r.emit(returned)
	// Older rollouts name a subagent only in the results of starting it and of waiting for it.
	switch text := output.Str; {
	case strings.HasPrefix(text, `{"agent_id":"`):
		r.emit(transcript.Event{Kind: transcript.Delegated, Task: gjson.Get(text, "agent_id").Str})
	case strings.HasPrefix(text, `{"status":{"`):
		for _, thread := range gjson.Get(text, "status.@keys").Array() {
			if len(thread.Str) == uuidLength {
				r.emit(transcript.Event{Kind: transcript.Delegated, Task: thread.Str})
			}
		}
	}
}

func (r row) item(item transcript.Object) {
	switch item.Get("type").Str {
	case "UserMessage":
		r.emit(transcript.Event{Kind: transcript.Prompted, Text: transcript.TextOf(item.Get("content"))})
	case "AgentMessage":
		if item.Get("questions.#").Int() > 0 {
			r.emit(transcript.Event{Kind: transcript.Asked, ID: item.Get("id").Str})
		} else {
			r.emit(transcript.Event{Kind: transcript.Said, Text: transcript.TextOf(item.Get("content"))})
		}
	case "CommandExecution":
		r.command(item)
	case "FileChange":
		r.patch(item.Get("id").Str, item)
	case "SubAgentActivity":
		r.subagent(item)
	case "CollabAgentToolCall":
		for _, thread := range item.Get("receiver_thread_ids").Array() {
			r.emit(transcript.Event{Kind: transcript.Delegated, Task: thread.Str})
		}
	}
}

func (r row) command(item transcript.Object) {
	line := commandLine(item.Get("command"))
	call := sessions.ToolCall{Kind: sessions.CommandCall, Lines: []string{line}, Dir: item.Get("cwd").Str}
	if dir, err := url.Parse(call.Dir); err == nil && dir.Scheme == "file" {
		call.Dir = dir.Path
	}
	ran := transcript.Event{Kind: transcript.Ran, ID: item.Get("id").Str, Call: call, Started: r.at}
	if started := r.Get("started_at_ms").Int(); started > 0 {
		ran.Started = time.UnixMilli(started).UTC()
	}
	ran.ReadOutcome = func() transcript.Outcome {
		out := transcript.Outcome{Output: item.Get("aggregated_output").Str}
		out.Cut = len(out.Output) > maxOutput || transcript.IsCut(out.Output)
		switch exit, status := item.Get("exit_code"), item.Get("status").Str; {
		case status == "declined":
			out.Status = transcript.Refused
		case exit.Int() > 0:
			out.Status, out.Exit = transcript.Failed, int(exit.Int())
		case exit.Raw == "0" && status == "completed":
			out.Status = transcript.Succeeded
		}
		return out
	}
	r.emit(ran)
}

func (r row) patch(id string, patch transcript.Object) {
	r.emit(transcript.Event{Kind: transcript.Patched, ID: id, ReadOutcome: func() transcript.Outcome {
		var out transcript.Outcome
		switch patch.Get("status").Str {
		case "declined":
			return transcript.Outcome{Status: transcript.Refused}
		case "completed":
			out.Status = transcript.Succeeded
		}
		patch.Get("changes").ForEach(func(file, change gjson.Result) bool {
			out.Changed = append(out.Changed, file.Str)
			out.Writes = append(out.Writes, changeWrites(file.Str, change)...)
			if moved := change.Get("move_path").Str; moved != "" {
				out.Changed = append(out.Changed, moved)
				out.Writes = append(out.Writes, sessions.Write{Write: shell.Write{Path: moved, Kind: shell.Edit}})
			}
			return true
		})
		return out
	}})
}

// changeWrites gives a file's text before and after a patch, as far as the record has it.
func changeWrites(file string, change gjson.Result) []sessions.Write {
	switch change.Get("type").Str {
	case "add":
		return []sessions.Write{{Write: shell.Write{Path: file, Kind: shell.Replace, Text: change.Get("content").Str}}}
	case "delete":
		return []sessions.Write{{Write: shell.Write{Path: file, Kind: shell.Remove}, Replaced: change.Get("content").Str}}
	}
	var before, after strings.Builder
	for line := range strings.Lines(change.Get("unified_diff").Str) {
		if line[0] == ' ' || line[0] == '-' {
			before.WriteString(line[1:])
		}
		if line[0] == ' ' || line[0] == '+' {
			after.WriteString(line[1:])
		}
	}
	return []sessions.Write{{Write: shell.Write{Path: file, Kind: shell.Edit, Text: after.String()}, Replaced: before.String()}}
}

func (r row) subagent(item transcript.Object) {
	thread := item.Get("agent_thread_id").Str
	switch item.Get("kind").Str {
	case "started":
		r.emit(transcript.Event{Kind: transcript.Delegated, Task: thread})
		r.emit(transcript.Event{Kind: transcript.Detached, ID: item.Get("id").Str, Task: thread, Subagent: true})
	case "completed", "interrupted":
		r.emit(transcript.Event{Kind: transcript.Reported, Task: thread})
	}
}
