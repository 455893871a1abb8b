package claude

import (
	"cmp"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/sessions"
)

// hookProtocol is Claude Code's payloads and replies.
type hookProtocol struct{}

func (hookProtocol) Traits() event.Traits {
	return event.Traits{
		ProjectVariable: "CLAUDE_PROJECT_DIR",
		ChildVariable:   "CLAUDECODE",
		ProjectFolder:   projectFolder,
		HookFiles:       []string{settingsFile, localSettingsFile},
		DisablingKeys:   []string{disablingKey},
		NoteFolders:     []string{"plans", "projects"},
		ToolNames:       []string{"Bash", "Edit", "MultiEdit", "Read", "Write", "Grep", "Glob", "WebFetch"},
		LogLags:         true,
		QuietNotices:    true,
	}
}

func (p hookProtocol) Decode(payload []byte, _ event.Name) (event.Event, error) {
	fields, err := event.ParseFields(payload)
	if err != nil {
		return event.Event{}, err
	}
	e, err := event.CommonEvent(fields, p)
	if err != nil {
		return event.Event{}, err
	}
	e.Turn = cmp.Or(fields["prompt_id"].Str, e.Turn)
	e.CanAsk = e.PermissionMode != "bypassPermissions" && e.PermissionMode != "dontAsk"
	e.Automatic = isAutomatic(e, fields)
	// On other events the same key holds a tool's output, and an unknown value could be a message.
	if failure := fields["error"].Str; e.Name == event.StopFailure && faultNamed(failure) != sessions.OtherFault {
		e.Failure = failure
	}
	return e, nil
}

func (hookProtocol) ToolCall(name string, input gjson.Result) sessions.ToolCall {
	return toolCall(name, input)
}

func (hookProtocol) Reply(e event.Event, answer event.Answer) []byte {
	return event.CommonReply(e, answer)
}

func (hookProtocol) Headless(event.Call) bool {
	entrypoint := os.Getenv("CLAUDE_CODE_ENTRYPOINT")
	unattended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	return unattended || entrypoint == "print" || strings.HasPrefix(entrypoint, "sdk")
}
