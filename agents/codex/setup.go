package codex

import (
	"fmt"
	"os"
	"strings"

	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/sessions"
)

const (
	hooksFile  = "hooks.json"
	configFile = "config.toml"
)

// An open Codex has read its hooks already, and lists no new ones under /hooks.
const approvalCure = "Start a new Codex, and choose \"Trust all\" when it says that hooks need review " +
	"(or type /hooks there). Then reopen any older session that still runs no hooks."

func setup() *install.Setup {
	return &install.Setup{
		Program: "codex",
		// Codex writes to its home even for --version, unless it cannot.
		VersionEnv: []string{"CODEX_HOME=" + os.DevNull},
		// This is the release that brought /hooks.
		Oldest:      sessions.Version{0, 129, 0},
		ByDefault:   true,
		File:        hooksFile,
		Format:      install.SharedFile{Events: hookEvents(), Schema: hooksSchema()},
		Approval:    &install.Approval{Cure: approvalCure, Moved: movedWarning, Read: readTrust},
		SwitchedOff: switchedOff,
		NotifyLine:  notifyLine,
	}
}

// hookEvents is frozen: Codex trusts a hash of each entry, its timeout included.
func hookEvents() []install.Event {
	return []install.Event{
		{Name: event.SessionStart, Timeout: 5},
		{Name: event.UserPromptSubmit, Timeout: 5},
		{Name: event.PreToolUse, Timeout: 5},
		{Name: event.PostToolUse, Timeout: 5},
		{Name: event.Stop, Timeout: 5},
		{Name: event.SubagentStart, Timeout: 5},
		{Name: event.SubagentStop, Timeout: 5},
		{Name: event.SessionEnd, Timeout: 3, Since: sessions.Version{0, 145, 0}},
		{Name: event.PermissionRequest, Timeout: 5},
		{Name: event.Interrupt, Timeout: 3, Since: sessions.Version{0, 150, 0}},
	}
}

func hooksSchema() install.Schema {
	var vital []event.Name
	for _, e := range hookEvents() {
		vital = append(vital, e.Name)
	}
	return install.Schema{
		Title:       "Codex",
		Settings:    []install.Field{{Key: "description", Kind: install.String | install.Null}},
		Strict:      true,
		VitalEvents: append(vital, "PreCompact", "PostCompact", "PreModelRequest", "PostModelRequest"),
		EventKind:   install.List,
		Group: []install.Field{
			{Key: "hooks", Kind: install.List},
			{Key: "matcher", Kind: install.String | install.Null},
		},
		Handler: []install.Field{
			{Key: "timeout", Kind: install.WholeNumber | install.Null},
			{Key: "async", Kind: install.Boolean},
			{Key: "statusMessage", Kind: install.String | install.Null},
		},
		HandlerTypes: []install.HandlerType{
			{Name: "command", Needs: []string{"command"}},
			{Name: "mcp_tool", Needs: []string{"server", "tool"}},
			{Name: "prompt"},
			{Name: "agent"},
		},
	}
}

func movedWarning(name event.Name) string {
	return fmt.Sprintf("Warning: another %.40q hook moves up, so Codex no longer trusts it. Approve it again in /hooks.", name)
}

// notifyLine is the line for config.toml that gives reports without hooks.
func notifyLine(hook install.Command) string {
	var words []string
	for _, word := range hook.Argv() {
		// A JSON string is a TOML string, but for a raw DEL.
		words = append(words, strings.ReplaceAll(string(install.Compact(word)), "\x7f", `\u007f`))
	}
	return "notify = [" + strings.Join(words, ", ") + "]"
}
