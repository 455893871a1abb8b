package session

import (
	"path/filepath"
	"slices"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict"
)

// Edited reports whether the call is the news of an edit: by a tool, a patch or a shell command.
func Edited(call event.Call) bool {
	switch call.Name {
	case event.PreToolUse:
		return call.Earlier.Decision == event.Pass && call.EditsSilently()
	case event.PostToolUse, event.PostToolUseFailure:
		if call.Tool.Kind == sessions.EditCall {
			return call.Name == event.PostToolUse && !writesAgentsNote(call)
		}
		// A line that fails at its end has still made the edits before it.
		commands, _ := call.Commands()
		return slices.ContainsFunc(commands, func(c shell.Command) bool { return editsProject(c, call.Cwd) })
	}
	return false
}

// writesAgentsNote recognises the plans and memories that an agent writes in its own home.
func writesAgentsNote(call event.Call) bool {
	for _, write := range call.Writes() {
		for _, dir := range call.Caller.Homes.Dirs(call.Settings) {
			for _, notes := range call.Traits().NoteFolders {
				if fsutil.Within(write.Path, filepath.Join(dir, notes)) {
					return true
				}
			}
		}
	}
	return false
}

// editsProject leaves out scratch files elsewhere, saved output, and moves between commits.
func editsProject(command shell.Command, cwd string) bool {
	return slices.ContainsFunc(verdict.EditsOf(command), func(edit *verdict.Edit) bool {
		if edit.Possible || strings.HasSuffix(edit.Path, ".log") {
			return false
		}
		if edit.Path == "" {
			return command.Name != "git" && command.Name != "gh"
		}
		_, inRepo := git.Find(edit.Path)
		return (filepath.IsAbs(edit.Path) && inRepo) || fsutil.Within(edit.Path, cwd)
	})
}
