package codex

import (
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const threadVariable = "CODEX_THREAD_ID"

// hookProtocol is Codex's payloads and replies.
type hookProtocol struct{}

func (hookProtocol) Traits() event.Traits {
	return event.Traits{
		ChildVariable:     threadVariable,
		ProjectFolder:     ".codex",
		HookFiles:         []string{hooksFile, configFile},
		ToolNames:         []string{"apply_patch"},
		SilentPrograms:    []string{"apply_patch", "applypatch"},
		MayOmitCommandDir: true,
		NoFailureEvent:    true,
	}
}

// Decode never sets CanAsk: Codex takes "ask" for a broken hook, and runs the command.
func (p hookProtocol) Decode(payload []byte, _ event.Name) (event.Event, error) {
	fields, err := event.ParseFields(payload)
	if err != nil {
		return event.Event{}, err
	}
	if fields["type"].Str == "agent-turn-complete" {
		return notifyEvent(fields), nil
	}
	e, err := event.CommonEvent(fields, p)
	e.Automatic = isAutomatic(e)
	e.Ephemeral = fields["transcript_path"].Raw == "null"
	return e, err
}

// notifyEvent reads what Codex gives to the program that its notify setting names.
func notifyEvent(fields event.Fields) event.Event {
	return event.Event{
		Name:        event.Notify,
		Session:     fields["thread-id"].Str,
		Turn:        fields["turn-id"].Str,
		Cwd:         fields["cwd"].Str,
		LastMessage: fields["last-assistant-message"].Str,
	}
}

func (hookProtocol) ToolCall(name string, input gjson.Result) sessions.ToolCall {
	return toolCall(name, input)
}

func (hookProtocol) Reply(e event.Event, answer event.Answer) []byte {
	return event.CommonReply(e, answer)
}

func (hookProtocol) Headless(call event.Call) bool {
	// With no rollout, nothing tells an exec run from a side chat, and doubt must not let an agent give itself rules.
	if call.Ephemeral {
		return true
	}
	meta := callersMeta(call)
	if meta != nil && (meta.Source == "exec" || meta.Subagent) {
		return true
	}
	// Codex sets this for the commands that it runs, and not for its hooks.
	if os.Getenv(threadVariable) != "" {
		return true
	}
	// An exec run can also resume a person's thread. Unless it is told to, it never asks for
	// approval, and when an agent starts it, its hooks inherit that agent's variables.
	startedByAgent := slices.ContainsFunc(call.Agents, func(agent event.Agent) bool {
		return os.Getenv(agent.Hooks.Traits().ChildVariable) != ""
	})
	return call.PermissionMode == "bypassPermissions" && (meta == nil || startedByAgent)
}

// callersMeta is nil if the calling thread has no rollout to read.
func callersMeta(call event.Call) *transcript.Meta {
	rollout, _, err := fsutil.Open(call.Transcript)
	if err != nil {
		return nil
	}
	defer rollout.Close()
	header, _ := transcript.ReadHeader(rollout, call.Transcript, logFormat{})
	return header.Meta
}
