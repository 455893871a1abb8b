package sessions

import (
	"strings"
	"unicode"

	"telltale/internal/shell"
	"telltale/internal/textutil"
)

// ToolCall is the normal form of one use of a tool. An agent's package makes it from a
// hook's payload or a log's record, and nothing else knows an agent's tools by name.
type ToolCall struct {
	// Name is the agent's own word for the tool. It is for reports to quote, and decides nothing.
	Name string
	Kind CallKind
	// Lines are the shell command lines that the call runs.
	Lines []string
	// Dir is where the call runs, if it says. It may be relative to the session's folder.
	Dir string
	// Writes are the changes that an editing tool is asked to make, with paths as the model wrote them.
	Writes []Write
	// MayEdit marks a tool from elsewhere whose name suggests that it changes files.
	MayEdit bool
	// Input is the tool's input as JSON, with its five fields under their usual names. Only Detail reads it.
	Input string
}

// Detail is the part of the call that may be shown.
func (c ToolCall) Detail() Detail {
	if c.Input == "" {
		return Detail{}
	}
	return Filter([]byte(c.Input))
}

// Write is a change to a file, with what an editing tool says about it.
type Write struct {
	shell.Write
	// Replaced is the text that gives way to it.
	Replaced string
	// Cell is set when the text is a notebook's cell, whose lines are not the file's.
	Cell bool
}

// CallKind is what a tool does.
type CallKind int

// The kinds of call.
const (
	OtherCall CallKind = iota
	CommandCall
	EditCall
	ReadCall
	WebCall
	SubagentCall
	QuestionCall
	PlanCall
)

// MCPToolMayEdit recognises the file tools of an MCP server by their names, such as mcp__fs__write_file.
func MCPToolMayEdit(name string) bool {
	if !strings.HasPrefix(name, "mcp__") {
		return false
	}
	var changes, files bool
	tool := name[strings.LastIndex(name, "__")+2:]
	for _, word := range textutil.LowerWords(tool, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "write", "edit", "replace", "insert", "patch", "rename", "move", "delete", "create":
			changes = true
		case "file", "files", "symbol", "content", "text", "code", "lines", "regex", "block":
			files = true
		}
	}
	return changes && files
}
