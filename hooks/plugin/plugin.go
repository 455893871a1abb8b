// Package plugin is what the agents that take a JavaScript plugin share: the half of the plugin that
// writes session files and asks the guard, and the Protocol by which it asks.
package plugin

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
)

const mark = "// Telltale's plugin."

//go:embed shared.js
var shared string

// Format is a plugin's file. Own is the agent's half, which may call what shared.js defines.
func Format(own string) install.Format {
	text := func(hook install.Command) string {
		dir := home.Dir(filepath.Dir(filepath.Dir(hook.Program)))
		settings, _ := json.Marshal(struct { // Strings always encode.
			Agent  sessions.Agent `json:"agent"`
			Hook   []string       `json:"hook"`
			Folder string         `json:"folder"`
		}{hook.Agent, hook.Argv(), dir.SessionFiles()})
		return fmt.Sprintf("%s 'telltale uninstall %s' removes it.\nconst telltale = %s\n\n%s\n%s",
			mark, hook.Agent, settings, shared, own)
	}
	return install.OwnFile{Text: text, Mark: mark, Events: []event.Name{event.PreToolUse}}
}

// Protocol is how a plugin asks the guard.
type Protocol struct {
	// File is the plugin, relative to the agent's home.
	File string
	// Tool gives the normal form of a call of one of the agent's tools.
	Tool func(name string, input gjson.Result) sessions.ToolCall
}

// Traits implements event.Protocol.
func (p Protocol) Traits() event.Traits { return event.Traits{HookFiles: []string{p.File}} }

// Decode implements event.Protocol.
func (p Protocol) Decode(payload []byte, _ event.Name) (event.Event, error) {
	fields, err := event.ParseFields(payload)
	if err != nil {
		return event.Event{}, err
	}
	e, err := event.CommonEvent(fields, p)
	e.CanAsk, e.Ephemeral = fields["can_ask"].Bool(), true
	return e, err
}

// ToolCall implements event.Protocol.
func (p Protocol) ToolCall(name string, input gjson.Result) sessions.ToolCall {
	return p.Tool(name, input)
}

// Signal implements event.Protocol.
func (Protocol) Signal(e event.Event) sessions.Signal {
	return sessions.Signal{Kind: e.Name.UsualKind()}
}

// Headless implements event.Protocol. A plugin with nobody to ask says that it cannot ask.
func (Protocol) Headless(event.Call) bool { return false }

// Reply implements event.Protocol. It hands back the filtered detail, so that no raw input is written to a session file.
func (Protocol) Reply(e event.Event, answer event.Answer) []byte {
	reply := struct {
		Decision string          `json:"decision,omitempty"`
		Reason   string          `json:"reason,omitempty"`
		Detail   sessions.Detail `json:"detail,omitzero"`
	}{Reason: answer.Reason, Detail: e.Tool.Detail()}
	switch answer.Decision {
	case event.Ask:
		reply.Decision = "ask"
	case event.Deny:
		reply.Decision = "deny"
	}
	line, _ := json.Marshal(reply) // Strings always encode.
	return append(line, '\n')
}
