package claude

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
)

const (
	projectFolder = ".claude"
	settingsFile  = "settings.json"
	// localSettingsFile is one person's settings for a project.
	localSettingsFile = "settings.local.json"
	disablingKey      = "disableAllHooks"
)

func setup() *install.Setup {
	return &install.Setup{
		Program: "claude",
		// Before it had StopFailure, Claude Code dropped a whole settings file that named it.
		Oldest:      sessions.Version{2, 1, 78},
		ByDefault:   true,
		File:        settingsFile,
		LocalFile:   filepath.Join(projectFolder, localSettingsFile),
		Format:      install.SharedFile{Events: hookEvents(), Schema: settingsSchema(), ReadsByteOrderMark: true},
		SwitchedOff: switchedOff,
		Addon:       &install.Addon{Title: "mod for limits", Switch: limitsKey(), Present: hasMod, Add: addMod, Remove: removeMod},
	}
}

func hookEvents() []install.Event {
	return []install.Event{
		{Name: event.SessionStart, Timeout: 5},
		{Name: event.UserPromptSubmit, Timeout: 5},
		{Name: event.PreToolUse, Timeout: 5},
		{Name: event.PostToolUse, Timeout: 5},
		{Name: event.Stop, Timeout: 5},
		{Name: event.SubagentStart, Timeout: 5},
		{Name: event.SubagentStop, Timeout: 5},
		{Name: event.SessionEnd, Timeout: 3},
		{Name: event.PostToolUseFailure, Timeout: 5},
		{Name: event.Notification, Timeout: 5},
		{Name: event.StopFailure, Timeout: 5},
	}
}

// settingsSchema knows the settings that people write by hand. Any one of the wrong type costs the whole file.
func settingsSchema() install.Schema {
	return install.Schema{
		Title: "Claude Code",
		Settings: []install.Field{
			{Key: "env", Kind: install.Object},
			{Key: "permissions", Kind: install.Object},
			{Key: "permissions.allow", Kind: install.List},
			{Key: "permissions.ask", Kind: install.List},
			{Key: "permissions.deny", Kind: install.List},
			{Key: "statusLine", Kind: install.Object},
			{Key: "sandbox", Kind: install.Object},
			{Key: "enabledPlugins", Kind: install.Object},
			{Key: "model", Kind: install.String},
			{Key: "apiKeyHelper", Kind: install.String},
			{Key: disablingKey, Kind: install.Boolean},
			{Key: "includeCoAuthoredBy", Kind: install.Boolean},
			{Key: "cleanupPeriodDays", Kind: install.Number},
		},
		// In any other event, a bad handler is only skipped.
		VitalEvents:        []event.Name{event.PreToolUse, event.PermissionRequest},
		RefusesStrayEvents: true,
		EventKind:          install.List | install.Null,
		Group: []install.Field{
			{Key: "hooks", Kind: install.List, Required: true},
			{Key: "matcher", Kind: install.String},
		},
		Handler: []install.Field{
			{Key: "timeout", Kind: install.PositiveNumber},
			{Key: "async", Kind: install.Boolean},
			{Key: "once", Kind: install.Boolean},
			{Key: "statusMessage", Kind: install.String},
			{Key: "if", Kind: install.String},
			{Key: "args", Kind: install.List},
		},
		HandlerTypes: []install.HandlerType{
			{Name: "command", Needs: []string{"command"}},
			{Name: "mcp_tool", Needs: []string{"server", "tool"}},
			{Name: "http", Needs: []string{"url"}},
			{Name: "prompt", Needs: []string{"prompt"}},
			{Name: "agent", Needs: []string{"prompt"}},
		},
	}
}

func switchedOff(target install.Target, userFile string) *install.Fault {
	files := []string{target.File}
	if target.Local {
		files = append(files, filepath.Join(filepath.Dir(target.File), settingsFile), userFile)
	}
	file := disablingFile(files...)
	if file == "" {
		return nil
	}
	return &install.Fault{
		Cause: "Claude Code's hooks are switched off",
		Cure:  fmt.Sprintf("Remove %q from %s.", disablingKey, home.Display(file)),
	}
}

// disablingFile returns the file that turns all hooks off, if any. The first to say either way overrides the rest.
func disablingFile(files ...string) string {
	for _, file := range files {
		text, _ := home.ReadText(file)
		var settings map[string]json.RawMessage
		_ = json.Unmarshal(text, &settings) // Claude Code ignores a damaged file too.
		value, set := settings[disablingKey]
		switch {
		case string(value) == "true":
			return file
		case set:
			return ""
		}
	}
	return ""
}
