package transcript

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/internal/shell"
)

// maxCodexOutput is about where Codex starts to drop part of a command's output.
const maxCodexOutput = 63 << 10

func (r codexRow) response() {
	switch r.get("type").Str {
	case "function_call":
		r.call(r.get("name").Str, r.get("arguments").Str)
	case "local_shell_call":
		r.call("local_shell", r.get("action").Raw)
	case "custom_tool_call":
		r.customCall(r.get("name").Str, r.get("input").Str)
	case "function_call_output", "custom_tool_call_output":
		r.emit(Event{Kind: Returned, ID: r.get("call_id").Str})
	case "reasoning":
		r.emit(Event{Kind: Said})
	}
}

func (r codexRow) call(tool, arguments string) {
	call := Event{Kind: Called, ID: r.get("call_id").Str, Tool: tool, input: arguments}
	switch tool {
	case "exec_command", "shell", "shell_command", "local_shell":
		command := cmp.Or(gjson.Get(arguments, "cmd").Str, commandLine(gjson.Get(arguments, "command")))
		call.Commands, call.Cwd, call.input = []string{command}, gjson.Get(arguments, "workdir").Str, asCommand(command)
	}
	r.emit(call)
}

func (r codexRow) customCall(tool, input string) {
	call := Event{Kind: Called, ID: r.get("call_id").Str, Tool: tool}
	switch tool {
	case "apply_patch":
		call.input = asCommand(input)
	case "exec":
		readCell(input, &call)
	}
	r.emit(call)
}

// asCommand spells an input as hooks do, which is what the filter knows.
func asCommand(text string) string {
	return string(gjson.AppendJSONString([]byte(`{"command":`), text)) + "}"
}

// commandLine gives the script of `bash -lc script`, and quotes any other argument list.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	argv := command.Array()
	if len(argv) == 3 && strings.HasSuffix(path.Base(argv[0].Str), "sh") && (argv[1].Str == "-lc" || argv[1].Str == "-c") {
		return argv[2].Str
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = arg.Str
	}
	return shell.Quote(words...)
}

func (r codexRow) item(item object) {
	switch item.get("type").Str {
	case "UserMessage":
		r.emit(Event{Kind: Prompted, Text: textOf(item.get("content"))})
	case "AgentMessage":
		if item.get("questions.#").Int() > 0 {
			r.emit(Event{Kind: Asked, ID: item.get("id").Str})
		} else {
			r.emit(Event{Kind: Said, Text: textOf(item.get("content"))})
		}
	case "CommandExecution":
		r.command(item)
	case "FileChange":
		r.patch(item.get("id").Str, item)
	case "SubAgentActivity":
		r.subagent(item)
	case "CollabAgentToolCall":
		for _, thread := range item.get("receiver_thread_ids").Array() {
			r.emit(Event{Kind: Delegated, Task: thread.Str})
		}
	}
}

func (r codexRow) command(item object) {
	ran := Event{Kind: Ran, ID: item.get("id").Str, Commands: []string{commandLine(item.get("command"))}, Cwd: item.get("cwd").Str, Started: r.at}
	if dir, err := url.Parse(ran.Cwd); err == nil && dir.Scheme == "file" {
		ran.Cwd = dir.Path
	}
	if started := r.get("started_at_ms").Int(); started > 0 {
		ran.Started = time.UnixMilli(started).UTC()
	}
	ran.outcome = func() Outcome {
		out := Outcome{Output: item.get("aggregated_output").Str}
		out.Cut = len(out.Output) > maxCodexOutput || isCut(out.Output)
		switch exit, status := item.get("exit_code"), item.get("status").Str; {
		case status == "declined":
			out.Status = Refused
		case exit.Int() > 0:
			out.Status, out.Exit = Failed, int(exit.Int())
		case exit.Raw == "0" && status == "completed":
			out.Status = Succeeded
		}
		return out
	}
	r.emit(ran)
}

func (r codexRow) patch(id string, patch object) {
	r.emit(Event{Kind: Patched, ID: id, outcome: func() Outcome {
		var out Outcome
		switch patch.get("status").Str {
		case "declined":
			return Outcome{Status: Refused}
		case "completed":
			out.Status = Succeeded
		}
		patch.get("changes").ForEach(func(file, change gjson.Result) bool {
			out.Changed = append(out.Changed, file.Str)
			if moved := change.Get("move_path").Str; moved != "" {
				out.Changed = append(out.Changed, moved)
			}
			return true
		})
		return out
	}})
}

func (r codexRow) subagent(item object) {
	thread := item.get("agent_thread_id").Str
	switch item.get("kind").Str {
	case "started":
		r.emit(Event{Kind: Delegated, Task: thread})
		r.emit(Event{Kind: Detached, ID: item.get("id").Str, Task: thread, Subagent: true})
	case "completed", "interrupted":
		r.emit(Event{Kind: Reported, Task: thread})
	}
}
