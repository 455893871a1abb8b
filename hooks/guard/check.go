package guard

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/internal/shell"
)

// Check judges a tool call before it runs.
func Check(call event.Call) event.Answer {
	if call.Name != event.PreToolUse || !call.Settings.Guard {
		return event.Answer{}
	}
	if line, ok := commandLine(call.Event); ok {
		return NewScene(call.Cwd, call.Home, call.Settings).Judge(line)
	}
	edits := toolEdits(call.Event)
	if len(edits) == 0 {
		return event.Answer{}
	}
	j := judge{Scene: NewScene(call.Cwd, call.Home, call.Settings)}
	for _, edit := range edits {
		if j.isOwn(edit.Write) {
			j.hit(&ownSettings, edit.Path)
		}
	}
	return j.answer()
}

// commandLine returns what a shell tool is asked to run.
func commandLine(e event.Event) (string, bool) {
	if e.Tool != "Bash" && e.Tool != "Monitor" {
		return "", false
	}
	command := gjson.GetBytes(e.ToolInput, "command")
	if !command.IsArray() {
		return command.Str, true
	}
	var argv []string
	for _, arg := range command.Array() {
		argv = append(argv, arg.Str)
	}
	return shell.Join(argv), true
}

// edit is a write, with what the tool says about it.
type edit struct {
	shell.Write
	// replaced is the text that gives way to it.
	replaced string
	// cell is set when the text is a notebook's cell, whose lines are not the file's.
	cell bool
}

// toolEdits lists what the agents' own editing tools write.
func toolEdits(e event.Event) []edit {
	field := func(name string) string { return gjson.GetBytes(e.ToolInput, name).Str }
	var edits []edit
	change := func(input gjson.Result) {
		write := shell.Write{Path: field("file_path"), Kind: shell.Edit, Text: input.Get("new_string").Str}
		edits = append(edits, edit{Write: write, replaced: input.Get("old_string").Str})
	}
	switch e.Tool {
	case "Write":
		edits = []edit{{Write: shell.Write{Path: field("file_path"), Text: field("content")}}}
	case "Edit":
		change(gjson.ParseBytes(e.ToolInput))
	case "MultiEdit":
		for _, input := range gjson.GetBytes(e.ToolInput, "edits").Array() {
			change(input)
		}
	case "NotebookEdit":
		edits = []edit{{Write: shell.Write{Path: field("notebook_path"), Kind: shell.Edit, Text: field("new_source")}, cell: true}}
	case "apply_patch":
		for _, write := range shell.Patch(field("command")) {
			edits = append(edits, edit{Write: write})
		}
	}
	for i, edit := range edits {
		if !filepath.IsAbs(edit.Path) {
			edits[i].Path = filepath.Join(e.Cwd, edit.Path)
		}
	}
	return edits
}
