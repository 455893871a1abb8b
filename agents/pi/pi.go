// Package pi is all that is particular to Pi, which is seen through a plugin.
package pi

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/detect/sessionfile"
	"telltale/hooks/install"
	"telltale/hooks/plugin"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions"
)

const (
	// ID names Pi in session ids and flags.
	ID sessions.Agent = "pi"
	// Surface is its row.
	Surface sessions.Surface = "pi"

	program    = "pi"
	pluginFile = "extensions/telltale.js"
)

//go:embed plugin.js
var pluginText string

// Agent describes Pi.
func Agent() agents.Agent {
	tested := sessions.Version{1, 10, 0}
	return agents.Agent{
		Profile: sessionfile.Profile(sessions.Profile{
			ID:      ID,
			Title:   "Pi",
			Program: program,
			Tested:  sessions.VersionRange{Oldest: tested, Newest: tested},
			Surfaces: []sessions.SurfaceProfile{{
				ID: Surface, Title: "Pi", WhileInUse: true,
				Blind: "The state of a session that started without Telltale's plugin. There are no verdicts.",
			}},
		}),
		Homes:              home.AgentHomes{Variable: "PI_CODING_AGENT_DIR", Usual: "~/.pi/agent"},
		WritesSessionFiles: true,
		NewFinder:          sessionfile.Plugin{Agent: ID, Surface: Surface, File: pluginFile, Running: running}.NewFinder,
		Hooks:              plugin.Protocol{File: pluginFile, Tool: toolCall},
		Setup:              &install.Setup{Program: program, File: pluginFile, Format: plugin.Format(pluginText), Plugin: true},
	}
}

// running knows Pi by the title that it gives its process, since the executable is usually Node.
func running() []proc.Process {
	all, _ := proc.Named("") // What cannot be listed gets no offer.
	return slices.DeleteFunc(all, func(process proc.Process) bool {
		if process.Name != program && process.Name != "node" || process.TTY() == "" {
			return true
		}
		args, _ := process.Args()
		return len(args) == 0 || strings.TrimSpace(args[0]) != program
	})
}

func toolCall(name string, input gjson.Result) sessions.ToolCall {
	call := sessions.ToolCall{Name: name, Input: input.Raw}
	path := home.Expand(strings.TrimPrefix(input.Get("path").Str, "@"))
	switch name {
	case "bash":
		call.Kind, call.Lines = sessions.CommandCall, []string{input.Get("command").Str}
	case "write":
		call.Kind = sessions.EditCall
		call.Writes = []sessions.Write{{Write: shell.Write{Path: path, Kind: shell.Replace, Text: input.Get("content").Str}}}
	case "edit":
		call.Kind = sessions.EditCall
		for _, edit := range input.Get("edits").Array() {
			write := shell.Write{Path: path, Kind: shell.Edit, Text: edit.Get("newText").Str}
			call.Writes = append(call.Writes, sessions.Write{Write: write, Replaced: edit.Get("oldText").Str})
		}
	case "read", "grep", "find", "ls":
		call.Kind = sessions.ReadCall
	}
	return call
}
