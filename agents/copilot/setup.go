package copilot

import (
	"encoding/json"
	"strings"

	"telltale/hooks/event"
	"telltale/hooks/install"
)

// hookFile is wholly Telltale's, since Copilot CLI reads every file in that folder.
const hookFile = "hooks/telltale.json"

// hookedEvents pairs the events that the checks need with Copilot CLI's names for them.
var hookedEvents = [...]struct {
	name event.Name
	own  string
}{
	{event.SessionStart, "sessionStart"},
	{event.UserPromptSubmit, "userPromptSubmitted"},
	{event.PreToolUse, "preToolUse"},
	{event.PostToolUse, "postToolUse"},
	{event.Stop, "agentStop"},
	{event.SessionEnd, "sessionEnd"},
}

func setup() *install.Setup {
	format := install.OwnFile{Text: hookFileText, Mark: " hook --agent " + string(ID) + " "}
	for _, hooked := range hookedEvents {
		format.Events = append(format.Events, hooked.name)
	}
	return &install.Setup{Program: program, VersionEnv: []string{"COPILOT_AUTO_UPDATE=false"}, File: hookFile, Format: format}
}

// hookFileText relies on Command.Line always succeeding: Copilot CLI refuses a tool call whose hook fails.
func hookFileText(hook install.Command) string {
	type entry struct {
		Type    string `json:"type"`
		Bash    string `json:"bash"`
		Timeout int    `json:"timeoutSec"`
	}
	file := struct {
		Version int                `json:"version"`
		Hooks   map[string][]entry `json:"hooks"`
	}{Version: 1, Hooks: map[string][]entry{}}
	for _, hooked := range hookedEvents {
		file.Hooks[hooked.own] = []entry{{Type: "command", Bash: hook.Line("--event", string(hooked.name)), Timeout: 10}}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(file) // Strings always encode.
	return text.String()
}
