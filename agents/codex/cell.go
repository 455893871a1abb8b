package codex

import (
	"regexp"
	"strings"
	"sync"

	"telltale/sessions"

	"github.com/tidwall/gjson"
)

// A cell is JavaScript, so its calls can be read only where their arguments are written out.
// What really ran is in the items that follow it.
var cellCall = sync.OnceValue(func() *regexp.Regexp {
	const literal = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`"
	return regexp.MustCompile(`(?s)tools\.(\w+)\(\s*(?:(?:\{(?:[^{}]*?,)??\s*["']?cmd["']?\s*:\s*)?(` + literal + `))?`)
})

// readCell names a call after the first tool in its cell, and lists the cell's commands.
func readCell(cell string) sessions.ToolCall {
	call := sessions.ToolCall{Name: "exec"}
	for i, match := range cellCall().FindAllStringSubmatch(cell, -1) {
		tool, argument := match[1], unquote(match[2])
		if tool == "exec_command" && argument != "" {
			call.Lines = append(call.Lines, argument)
		}
		if tool == "apply_patch" {
			call.Writes = append(call.Writes, patchWrites(argument)...)
		}
		if i > 0 {
			continue
		}
		call.Name, call.Kind, call.MayEdit = tool, kindOfTool(tool), sessions.MCPToolMayEdit(tool)
		if tool == "exec_command" || tool == "apply_patch" {
			call.Input = asCommand(argument)
		}
	}
	return call
}

var unescaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`, "\\`", "`", `\$`, `$`, `\/`, `/`)
})

func unquote(literal string) string {
	switch {
	case literal == "":
		return ""
	case literal[0] == '"' && gjson.Valid(literal):
		return gjson.Parse(literal).Str
	default:
		return unescaper().Replace(literal[1 : len(literal)-1])
	}
}
