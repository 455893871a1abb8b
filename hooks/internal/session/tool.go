package session

import (
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/internal/git"
	"telltale/internal/shell"
	"telltale/sessions"
)

// Commands lists what a shell tool's call runs, as far as its line can be read.
func Commands(call event.Call) []shell.Command {
	if sessions.KindOfTool(call.Tool) != sessions.CommandCall {
		return nil
	}
	line := gjson.GetBytes(call.ToolInput, "command").Str
	commands, _ := shell.Parse(line, shell.Env{Dir: call.Cwd, Home: os.Getenv("HOME")})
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
	return slices.ContainsFunc(call.Settings.ClaudeDirs(), func(dir string) bool {
		return inside(path, dir+"/plans") || inside(path, dir+"/projects")
	})
}

// editsProject leaves out scratch files elsewhere, and saved output.
func editsProject(command shell.Command, cwd string) bool {
	return !command.Remote && slices.ContainsFunc(command.Writes(), func(write shell.Write) bool {
		if strings.HasSuffix(write.Path, ".log") || strings.HasPrefix(write.Path, shell.Unknown) {
			return false
		}
		_, inRepo := git.Find(write.Path)
		return inRepo || inside(write.Path, cwd)
	})
}

func inside(path, dir string) bool { return strings.HasPrefix(path, dir+"/") }
