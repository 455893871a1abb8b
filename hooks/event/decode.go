package event

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// Decode reads a payload as the agent or Strip wrote it. Unknown keys and events
// pass, and a value of the wrong type reads as empty, so that a change in one
// field of a new release cannot switch the guard off. Errors never quote the payload.
func Decode(agent sessions.Agent, payload []byte) (Event, error) {
	if !slices.Contains(sessions.Agents(), agent) {
		return Event{}, errors.New("the agent must be claude or codex")
	}
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	// Unlike gjson's, this check bounds the nesting.
	if !json.Valid(payload) {
		return Event{}, errors.New("the payload is not valid JSON")
	}
	e := Event{Agent: agent}
	gjson.ParseBytes(payload).ForEach(func(key, value gjson.Result) bool {
		if field := e.textField(key.Str); field != nil {
			*field = value.Str
		} else {
			e.set(key.Str, value)
		}
		return true
	})
	if e.Name == "" {
		return Event{}, errors.New("the payload has no hook_event_name")
	}
	e.Automatic = e.Automatic || e.Source == "compact" || fromHarness(e.Prompt)
	return e, nil
}

// textField finds the home of a key. Those with hyphens are from Codex's notify program.
func (e *Event) textField(key string) *string {
	switch key {
	case "hook_event_name":
		return (*string)(&e.Name)
	case "session_id", "thread-id":
		return &e.Session
	case "turn_id", "prompt_id", "turn-id":
		return &e.Turn
	case "agent_id":
		return &e.Subagent
	case "cwd":
		return &e.Cwd
	case "transcript_path":
		return &e.Transcript
	case "permission_mode":
		return &e.PermissionMode
	case "source":
		return &e.Source
	case "prompt":
		return &e.Prompt
	case "tool_name":
		return &e.Tool
	case "tool_use_id":
		return &e.ToolUseID
	case "last_assistant_message", "last-assistant-message":
		return &e.LastMessage
	case "notification_type":
		return &e.notification
	case "error":
		return &e.failure
	}
	return nil
}

func (e *Event) set(key string, value gjson.Result) {
	switch key {
	case "type":
		if Name(value.Str) == Notify {
			e.Name = Notify
		}
	case "tool_input":
		e.ToolInput = json.RawMessage(value.Raw)
	case "stop_hook_active":
		e.StopHookActive = value.Bool()
	case "agent_type":
		// Claude's compaction ends with a SubagentStop that names no type.
		e.Automatic = e.Automatic || value.Raw == `""`
	case "background_tasks":
		for _, item := range value.Array() {
			e.tasks = append(e.tasks, task{item.Get("id").Str, item.Get("type").Str, item.Get("status").Str})
		}
	case "telltale":
		e.Automatic = value.Get("automatic").Bool()
		e.denied = value.Get("denied").Bool()
		e.rule = value.Get("rule").Str
	}
}

// fromHarness recognises the messages that the agents send themselves through UserPromptSubmit.
func fromHarness(prompt string) bool {
	tag, ok := strings.CutPrefix(strings.TrimSpace(prompt), "<")
	end := strings.IndexAny(tag, " >")
	if !ok || end < 0 {
		return false
	}
	switch tag[:end] {
	case "task-notification", "teammate-message", "cross-session-message", "channel",
		"subagent_notification", "hook_prompt", "turn_aborted":
		return true
	}
	return false
}
