package session

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict"
)

// Commands lists what a shell tool's call runs, as far as its line can be read.
func Commands(call event.Call) []shell.Command {
	line, ok := call.CommandLine()
	if !ok {
		return nil
	}
	return CommandsIn(line, call.Cwd)
}

// CommandsIn is Commands for a caller that has the line already, which may be a megabyte to decode.
func CommandsIn(line, cwd string) []shell.Command {
	commands, _ := shell.Parse(line, shell.Env{Dir: cwd, Home: home.Expand("~")})
	return commands
}

// Edited reports whether the call is the news of an edit: by a tool, a patch or a shell command.
func Edited(call event.Call) bool {
	switch call.Name {
	case event.PreToolUse:
		// Codex says nothing after a patch that came through the shell.
		return call.Agent == sessions.Codex && call.Earlier.Decision == event.Pass &&
			slices.ContainsFunc(Commands(call), func(c shell.Command) bool { return c.Name == "apply_patch" })
	case event.PostToolUse, event.PostToolUseFailure:
		if sessions.KindOfTool(call.Tool) == sessions.EditCall {
			return call.Name == event.PostToolUse && !isAgentsNote(call)
		}
		// A line that fails at its end has still made the edits before it.
		return slices.ContainsFunc(Commands(call), func(c shell.Command) bool { return editsProject(c, call.Cwd) })
	}
	return false
}

// isAgentsNote recognises the plans and memories that Claude writes in its own home.
func isAgentsNote(call event.Call) bool {
	path := gjson.GetBytes(call.ToolInput, "file_path").Str
	return slices.ContainsFunc(call.Caller.Homes.Dirs(call.Settings), func(dir string) bool {
		return inside(path, dir+"/plans") || inside(path, dir+"/projects")
	})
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
		return filepath.IsAbs(edit.Path) && inRepo || inside(edit.Path+"/", cwd)
	})
}

func inside(path, dir string) bool { return strings.HasPrefix(path, dir+"/") }
