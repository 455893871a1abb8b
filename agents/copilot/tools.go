package copilot

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// toolCall gives the normal form of a call, from a hook or from the log.
func toolCall(name string, input gjson.Result) sessions.ToolCall {
	// Some releases give a hook the input as JSON inside a string.
	if strings.HasPrefix(input.Str, "{") && gjson.Valid(input.Str) {
		input = gjson.Parse(input.Str)
	}
	call := sessions.ToolCall{Name: name, Input: input.Raw}
	switch name {
	case "bash":
		call.Kind, call.Lines = sessions.CommandCall, []string{input.Get("command").Str}
	case "create", "edit", "str_replace", "insert":
		call.Kind, call.Writes = sessions.EditCall, writesOf(input)
	case "str_replace_editor":
		// Its "command" says what to do with the file, and is not one to show.
		call.Kind, call.Input = sessions.ReadCall, input.Get("{path}").Raw
		if input.Get("command").Str != "view" {
			call.Kind, call.Writes = sessions.EditCall, writesOf(input)
		}
	case "apply_patch":
		call.Kind, call.Input = sessions.EditCall, ""
		for _, write := range shell.Patch(cmp.Or(input.Str, input.Get("input").Str, input.Get("patch").Str)) {
			call.Writes = append(call.Writes, sessions.Write{Write: write})
		}
	case "view", "grep", "rg", "glob":
		call.Kind = sessions.ReadCall
	case "web_fetch", "web_search":
		call.Kind = sessions.WebCall
	case "task":
		call.Kind = sessions.SubagentCall
	case "ask_user", "exit_plan_mode":
		call.Kind = sessions.QuestionCall
	default:
		call.MayEdit = sessions.MCPToolMayEdit("mcp__" + name)
	}
	return call
}

func writesOf(input gjson.Result) []sessions.Write {
	write := shell.Write{Path: input.Get("path").Str, Kind: shell.Edit, Text: input.Get("new_str").Str}
	if whole := input.Get("file_text"); whole.Exists() {
		write.Kind, write.Text = shell.Replace, whole.Str
	}
	return []sessions.Write{{Write: write, Replaced: input.Get("old_str").Str}}
}

func (r record) toolStarted() {
	call := toolCall(r.text("toolName"), r.data.Get("arguments"))
	r.emit(transcript.Event{Kind: transcript.Called, ID: r.text("toolCallId"), Call: call, Subagent: r.subagent})
	// A command that the model stops itself sends no notice.
	if call.Name == "stop_bash" {
		r.emit(transcript.Event{Kind: transcript.Reported, Task: r.data.Get("arguments.shellId").String()})
	}
}

// permissionRequested describes the call from the request, since a subagent's is logged only once it is approved.
func (r record) permissionRequested() {
	request := r.data.Get("permissionRequest")
	call := sessions.ToolCall{Input: request.Get(`{"command":fullCommandText,"file_path":fileName,path,url}`).Raw}
	switch request.Get("kind").Str {
	case "shell":
		call.Kind = sessions.CommandCall
	case "write":
		call.Kind = sessions.EditCall
	case "read":
		call.Kind = sessions.ReadCall
	case "url":
		call.Kind = sessions.WebCall
	}
	r.emit(transcript.Event{Kind: transcript.ApprovalAsked, Task: r.text("requestId"), ID: request.Get("toolCallId").Str, Call: call})
}

func (r record) toolCompleted() {
	// A command that the person typed after "!" is no part of a turn.
	if r.data.Get("isUserRequested").Bool() {
		return
	}
	id := r.text("toolCallId")
	output, shell := splitTrailer(r.text("result.content"))
	exit := r.data.Get("shellExecution.exitCode")
	if exit.Type == gjson.Number {
		shell.ended, shell.exit = true, int(exit.Int())
	}
	read := func() transcript.Outcome { return r.outcome(output, shell) }
	r.emit(transcript.Event{Kind: transcript.Returned, ID: id, ReadOutcome: read})
	askedAfter := !exit.Exists() || r.data.Get("toolTelemetry.properties.read_target_state").Exists()
	switch {
	case shell.runsOn && !shell.ended:
		r.emit(transcript.Event{Kind: transcript.Detached, ID: id, Task: shell.id})
	case shell.ended && shell.id != "" && askedAfter:
		r.emit(transcript.Event{Kind: transcript.Reported, Task: shell.id, ReadOutcome: read})
	}
}

// outcome goes by a command's exit status alone, since "success" is true whatever that is.
func (r record) outcome(output string, shell shellState) transcript.Outcome {
	code := r.text("error.code")
	switch {
	case shell.ended:
		outcome := exited(shell.exit)
		outcome.Output = output
		outcome.Cut = transcript.IsCut(output) || strings.HasPrefix(output, "Output too large")
		return outcome
	case code == "denied" || code == "rejected":
		return transcript.Outcome{Status: transcript.Refused}
	case shell.id != "" || !r.data.Get("success").Bool() || r.data.Get("toolTelemetry.properties.executionMode").Exists():
		return transcript.Outcome{}
	}
	outcome := transcript.Outcome{Status: transcript.Succeeded}
	for _, edit := range r.data.Get("fileEdits").Array() {
		outcome.Changed = append(outcome.Changed, edit.Get("path").Str)
	}
	return outcome
}

func exited(code int) transcript.Outcome {
	if code == 0 {
		return transcript.Outcome{Status: transcript.Succeeded}
	}
	return transcript.Outcome{Status: transcript.Failed, Exit: code}
}

// shellState is what a result says of its command.
type shellState struct {
	id            string
	runsOn, ended bool
	exit          int
}

// splitTrailer reads the last line of a shell tool's result, which is one of
//
//	<shellId: 0 completed with exit code 3>
//	<command with shellId: 0 is still running after 30 seconds. …>
//	<command started in background with shellId: 0>
func splitTrailer(content string) (output string, state shellState) {
	start := strings.LastIndexByte(content, '\n') + 1
	trailer, closed := strings.CutSuffix(content[start:], ">")
	lead, rest, named := strings.Cut(trailer, "shellId: ")
	if !closed || !named || lead != "<" && !strings.HasPrefix(lead, "<command ") {
		return content, shellState{}
	}
	state.id, rest, _ = strings.Cut(rest, " ")
	state.runsOn = strings.HasPrefix(lead, "<command started") || strings.HasPrefix(rest, "is still running")
	if code, found := strings.CutPrefix(rest, "completed with exit code "); found {
		exit, err := strconv.Atoi(code)
		state.exit, state.ended = exit, err == nil
	}
	return content[:start], state
}

// notification reads the end of a command that had moved to the background. Its output comes later, if at all.
func (r record) notification() {
	if kind := r.text("kind.type"); kind != "shell_completed" && kind != "shell_detached_completed" {
		return
	}
	var outcome transcript.Outcome
	if exit := r.data.Get("kind.exitCode"); exit.Type == gjson.Number {
		outcome = exited(int(exit.Int()))
	}
	outcome.Cut = true
	read := func() transcript.Outcome { return outcome }
	r.emit(transcript.Event{Kind: transcript.Reported, Task: r.text("kind.shellId"), ReadOutcome: read})
}
