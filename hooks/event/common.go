package event

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// This file is the common format: the payloads and replies that several agents share.
// A stripped event is written in it too, whichever agent it came from.

// Fields are the top-level keys of a payload. A value of the wrong type reads as empty,
// so that a change in one field of a new release cannot switch the guard off.
type Fields map[string]gjson.Result

// ParseFields splits a payload into its keys. Its errors never quote the payload.
func ParseFields(payload []byte) (Fields, error) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	// Unlike gjson's, this check bounds the nesting.
	if !json.Valid(payload) {
		return nil, errors.New("the payload is not valid JSON")
	}
	fields := Fields{}
	gjson.ParseBytes(payload).ForEach(func(key, value gjson.Result) bool {
		fields[key.Str] = value
		return true
	})
	return fields, nil
}

// CommonEvent reads the keys of the common format. Unknown keys and events pass.
func CommonEvent(fields Fields, protocol Protocol) (Event, error) {
	e := Event{
		Name:           Name(fields["hook_event_name"].Str),
		Session:        fields["session_id"].Str,
		Turn:           fields["turn_id"].Str,
		Subagent:       fields["agent_id"].Str,
		Cwd:            fields["cwd"].Str,
		Transcript:     fields["transcript_path"].Str,
		PermissionMode: fields["permission_mode"].Str,
		Source:         fields["source"].Str,
		Prompt:         fields["prompt"].Str,
		ToolUseID:      fields["tool_use_id"].Str,
		LastMessage:    fields["last_assistant_message"].Str,
		StopHookActive: fields["stop_hook_active"].Bool(),
		Notification:   fields["notification_type"].Str,
	}
	if e.Name == "" {
		return Event{}, errors.New("the payload has no hook_event_name")
	}
	if tool := fields["tool_name"].Str; tool != "" {
		e.Tool = protocol.ToolCall(tool, fields["tool_input"])
	}
	for _, task := range fields["background_tasks"].Array() {
		e.Tasks = append(e.Tasks, Task{ID: task.Get("id").Str, Type: task.Get("type").Str, Status: task.Get("status").Str})
	}
	return e, nil
}

// FromHarness recognises the messages that agents send themselves as prompts, by the tag that opens them.
func FromHarness(prompt string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(prompt), "<")
	end := strings.IndexAny(rest, " >")
	if !ok || end < 0 {
		return false
	}
	switch rest[:end] {
	case "task-notification", "teammate-message", "cross-session-message", "channel",
		"subagent_notification", "hook_prompt", "turn_aborted":
		return true
	}
	return false
}

type commonReply struct {
	Decision      string      `json:"decision,omitempty"`
	Reason        string      `json:"reason,omitempty"`
	SystemMessage string      `json:"systemMessage,omitempty"`
	Output        eventOutput `json:"hookSpecificOutput,omitzero"`
}

type eventOutput struct {
	Event    Name   `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// CommonReply encodes an answer as one line of JSON in the common format, or as nothing.
func CommonReply(e Event, answer Answer) []byte {
	reply := commonReply{SystemMessage: answer.Notice}
	switch {
	case answer.Decision == Deny && e.Name == Stop:
		reply.Decision, reply.Reason = "block", answer.Reason
	case answer.Decision == Deny:
		reply.Output = eventOutput{Event: e.Name, Decision: "deny", Reason: answer.Reason, Context: answer.Context}
	case answer.Decision == Ask:
		reply.Output = eventOutput{Event: e.Name, Decision: "ask", Reason: answer.Reason, Context: answer.Context}
	case answer.Context != "":
		reply.Output = eventOutput{Event: e.Name, Context: answer.Context}
	}
	if reply == (commonReply{}) {
		return nil
	}
	line, _ := json.Marshal(reply) // Strings always encode.
	return append(line, '\n')
}
