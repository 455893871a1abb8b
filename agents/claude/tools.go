package claude

import (
	"github.com/tidwall/gjson"

	"telltale/internal/shell"
	"telltale/sessions"
)

// toolCall gives the normal form of a call, from a hook or from a transcript.
func toolCall(name string, input gjson.Result) sessions.ToolCall {
	call := sessions.ToolCall{Name: name, Kind: kindOfTool(name), Input: input.Raw}
	switch call.Kind {
	case sessions.CommandCall:
		call.Lines = []string{commandLine(input.Get("command"))}
	case sessions.EditCall:
		call.Writes = writesOf(name, input)
	default:
		call.MayEdit = sessions.MCPToolMayEdit(name)
	}
	return call
}

// shellCall is a command that the person typed after "!".
func shellCall(line, dir string) sessions.ToolCall {
	return sessions.ToolCall{Kind: sessions.CommandCall, Lines: []string{line}, Dir: dir}
}

func kindOfTool(name string) sessions.CallKind {
	switch name {
	case "Bash", "Monitor", "PowerShell":
		return sessions.CommandCall
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return sessions.EditCall
	case "Read", "Grep", "Glob":
		return sessions.ReadCall
	case "WebFetch", "WebSearch":
		return sessions.WebCall
	case "Agent", "Task":
		return sessions.SubagentCall
	case "AskUserQuestion":
		return sessions.QuestionCall
	case "ExitPlanMode":
		return sessions.PlanCall
	default:
		return sessions.OtherCall
	}
}

// commandLine also takes a list of arguments, so that a change of the payload's shape cannot switch the guard off.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var argv []string
	for _, arg := range command.Array() {
		argv = append(argv, arg.Str)
	}
	return shell.Join(argv)
}

func writesOf(tool string, input gjson.Result) []sessions.Write {
	path := input.Get("file_path").Str
	switch tool {
	case "Write":
		return []sessions.Write{{Write: shell.Write{Path: path, Kind: shell.Replace, Text: input.Get("content").Str}}}
	case "NotebookEdit":
		cell := shell.Write{Path: input.Get("notebook_path").Str, Kind: shell.Edit, Text: input.Get("new_source").Str}
		return []sessions.Write{{Write: cell, Cell: true}}
	}
	edits := input.Get("edits").Array()
	if len(edits) == 0 {
		edits = []gjson.Result{input}
	}
	var writes []sessions.Write
	for _, edit := range edits {
		write := shell.Write{Path: path, Kind: shell.Edit, Text: edit.Get("new_string").Str}
		writes = append(writes, sessions.Write{Write: write, Replaced: edit.Get("old_string").Str})
	}
	return writes
}
