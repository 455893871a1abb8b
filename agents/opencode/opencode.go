// Package opencode is all that is particular to OpenCode, which is seen through a plugin.
// Its database and its service's file hold credentials, and are never opened.
package opencode

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"telltale/agents"
	"telltale/detect/sessionfile"
	"telltale/hooks/install"
	"telltale/hooks/plugin"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions"
)

const (
	// ID names OpenCode in session ids and flags.
	ID sessions.Agent = "opencode"
	// Surface is its row.
	Surface sessions.Surface = "opencode"

	program    = "opencode"
	pluginFile = "plugins/telltale.js"
)

//go:embed plugin.js
var pluginText string

// Agent describes OpenCode.
func Agent() agents.Agent {
	return agents.Agent{
		Profile: sessionfile.Profile(sessions.Profile{
			ID:      ID,
			Title:   "OpenCode",
			Program: program,
			Tested:  sessions.VersionRange{Oldest: sessions.Version{1, 19, 5}, Newest: sessions.Version{2, 2, 5}},
			Surfaces: []sessions.SurfaceProfile{{
				ID: Surface, Title: "OpenCode", WhileInUse: true,
				Blind: "A session before its first prompt, and the state of one that started without Telltale's plugin. " +
					"There are no verdicts.",
			}},
		}),
		Homes:              home.AgentHomes{Variable: "OPENCODE_CONFIG_DIR", Usual: xdgFolder("XDG_CONFIG_HOME", "~/.config")},
		WritesSessionFiles: true,
		NewFinder:          newFinder,
		Hooks:              plugin.Protocol{File: pluginFile, Tool: toolCall},
		Focus:              focus{},
		Resume:             func(session string) []string { return []string{program, "--session", session} },
		Setup:              &install.Setup{Program: program, File: pluginFile, Format: plugin.Format(pluginText), Plugin: true},
	}
}

func xdgFolder(variable, usual string) string {
	return filepath.Join(cmp.Or(os.Getenv(variable), usual), "opencode")
}

// toolCall knows the tools of both versions.
func toolCall(name string, input gjson.Result) sessions.ToolCall {
	call := sessions.ToolCall{Name: name, Input: input.Raw}
	path := cmp.Or(input.Get("filePath").Str, input.Get("path").Str)
	if input.Get("filePath").Exists() {
		call.Input = string(gjson.AppendJSONString([]byte(`{"file_path":`), path)) + "}"
	}
	switch name {
	case "bash", "shell":
		call.Kind, call.Lines = sessions.CommandCall, []string{input.Get("command").Str}
		call.Dir = input.Get("workdir").Str
	case "write":
		call.Kind = sessions.EditCall
		call.Writes = []sessions.Write{{Write: shell.Write{Path: path, Kind: shell.Replace, Text: input.Get("content").Str}}}
	case "edit":
		call.Kind = sessions.EditCall
		write := shell.Write{Path: path, Kind: shell.Edit, Text: input.Get("newString").Str}
		call.Writes = []sessions.Write{{Write: write, Replaced: input.Get("oldString").Str}}
	case "apply_patch", "patch":
		call.Kind = sessions.EditCall
		for _, write := range shell.Patch(input.Get("patchText").Str) {
			call.Writes = append(call.Writes, sessions.Write{Write: write})
		}
	case "read", "grep", "glob":
		call.Kind = sessions.ReadCall
	case "webfetch", "websearch":
		call.Kind = sessions.WebCall
	case "task", "subagent":
		call.Kind = sessions.SubagentCall
	}
	return call
}
