package guard

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/internal/shell"
)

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
