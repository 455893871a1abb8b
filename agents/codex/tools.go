package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/internal/shell"
	"telltale/sessions"
)

// toolCall gives the normal form of a call with a JSON input, from a hook or from a rollout.
func toolCall(name string, input gjson.Result) sessions.ToolCall {
	call := sessions.ToolCall{Name: name, Kind: kindOfTool(name), Input: input.Raw}
	switch {
	case name == "apply_patch":
		call.Writes = patchWrites(input.Get("command").Str)
	case call.Kind == sessions.CommandCall && name != "write_stdin":
		line := cmp.Or(input.Get("cmd").Str, commandLine(input.Get("command")))
		call.Lines = []string{line}
		call.Dir = input.Get("workdir").Str
		if !input.Get("description").Exists() {
			call.Input = asCommand(line)
		}
	default:
		call.MayEdit = sessions.MCPToolMayEdit(name)
	}
	return call
}

// customCall gives the normal form of a call whose input is plain text.
func customCall(name, input string) sessions.ToolCall {
	switch name {
	case "apply_patch":
		return sessions.ToolCall{Name: name, Kind: sessions.EditCall, Writes: patchWrites(input), Input: asCommand(input)}
	case "exec":
		return readCell(input)
	default:
		return sessions.ToolCall{Name: name, Kind: kindOfTool(name)}
	}
}

// kindOfTool knows the names that rollouts use, and "Bash", which hooks use for every shell tool.
func kindOfTool(name string) sessions.CallKind {
	switch name {
	case "Bash", "exec_command", "write_stdin", "shell", "shell_command", "local_shell":
		return sessions.CommandCall
	case "apply_patch":
		return sessions.EditCall
	case "view_image":
		return sessions.ReadCall
	case "web_search":
		return sessions.WebCall
	case "spawn_agent", "wait_agent":
		return sessions.SubagentCall
	case "request_user_input", "request_user_input_async":
		return sessions.QuestionCall
	default:
		return sessions.OtherCall
	}
}

func patchWrites(patch string) []sessions.Write {
	var writes []sessions.Write
	for _, write := range shell.Patch(patch) {
		writes = append(writes, sessions.Write{Write: write})
	}
	return writes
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
