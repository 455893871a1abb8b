package codex

import (
	"regexp"
	"strings"
	"sync"

	"telltale/internal/shell"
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
	call.Dir = cellFolder(cell, len(call.Lines))
	return call
}

var (
	literalWorkdir = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`["']?workdir["']?\s*:\s*("(?:[^"\\]|\\.)*"|'[^'\\]*')\s*[,}]`)
	})
	literalPoll = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`tools\.write_stdin\(\s*\{[^{}]*?["']?session_id["']?\s*:\s*(\d+)`)
	})
)

// cellFolder is the folder that all of a cell's commands are given, "" if none is given one, and else shell.Unknown.
func cellFolder(cell string, commands int) string {
	mentions := strings.Count(cell, "workdir")
	if mentions == 0 {
		return ""
	}
	matches := literalWorkdir().FindAllStringSubmatch(cell, -1)
	if len(matches) != mentions || mentions != commands || commands != strings.Count(cell, "exec_command") {
		return shell.Unknown
	}
	for _, match := range matches {
		if match[1] != matches[0][1] {
			return shell.Unknown
		}
	}
	return unquote(matches[0][1])
}

// polledIn is the id of the running command that a cell asks after, if it does nothing else.
func polledIn(cell string) string {
	if !strings.Contains(cell, "write_stdin") || strings.Count(cell, "tools.") != 1 {
		return ""
	}
	match := literalPoll().FindStringSubmatch(cell)
	if match == nil {
		return ""
	}
	return match[1]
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
