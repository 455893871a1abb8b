package event

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// Strip encodes all that may leave the hook, in the shape of an agent's payload: no prompt, answer, patch or error text.
func (e Event) Strip() []byte {
	detail := e.detail()
	var failure string
	// On other events the same key holds a tool's output.
	if e.Name == StopFailure && ClaudeFault(e.failure) != sessions.OtherFault {
		failure = e.failure
	}
	tasks := make([]string, len(e.tasks))
	for i, t := range e.tasks {
		tasks[i] = object{}.text("id", t.ID).text("type", t.Type).text("status", t.Status).String()
	}
	return []byte(object{}.
		text("hook_event_name", string(e.Name)).
		text("session_id", e.Session).
		text("turn_id", e.Turn).
		text("agent_id", e.Subagent).
		text("cwd", e.Cwd).
		text("transcript_path", e.Transcript).
		text("tool_name", e.Tool).
		text("tool_use_id", e.ToolUseID).
		raw("tool_input", object{}.text("command", detail.Command).text("file_path", detail.FilePath).
			text("path", detail.Path).text("url", detail.URL).text("description", detail.Description).String()).
		text("notification_type", e.notification).
		text("error", failure).
		raw("background_tasks", "["+strings.Join(tasks, ",")+"]").
		raw("telltale", object{}.flag("automatic", e.Automatic).flag("denied", e.denied).text("rule", e.rule).String()).
		String())
}

// object writes JSON and leaves out what is empty. Setting up encoding/json would add 4% to every hook call.
type object []string

func (o object) raw(key, value string) object {
	if value == `""` || value == "{}" || value == "[]" || value == "false" {
		return o
	}
	return append(o, `"`+key+`":`+value)
}

func (o object) text(key, value string) object {
	return o.raw(key, string(gjson.AppendJSONString(nil, value)))
}

func (o object) flag(key string, value bool) object { return o.raw(key, strconv.FormatBool(value)) }

func (o object) String() string { return "{" + strings.Join(o, ",") + "}" }

// Denied returns the event that tells the board of a refused call or a blocked stop, if the answer is one.
func (e Event) Denied(answer Answer) (Event, bool) {
	e.denied, e.rule = e.fit(answer).Decision == Deny, answer.Rule
	return e, e.denied
}

func (e Event) detail() sessions.Detail {
	if len(e.ToolInput) == 0 {
		return sessions.Detail{}
	}
	return sessions.Filter(e.ToolInput)
}
