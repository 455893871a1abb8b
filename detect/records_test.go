package detect_test

import (
	"fmt"
	"time"
)

// These write the agents' records, with only the fields that matter here.

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }

func claudeRecord(kind, rest string) string {
	return fmt.Sprintf(`{"type":%q,"timestamp":%q,"cwd":"/dev/shop","gitBranch":"main",%s}`+"\n", kind, stamp(time.Now()), rest)
}

func claudePrompt() string {
	return claudeRecord("user", `"promptId":"p1","turnOrigin":"human","message":{"content":"private prompt"}`)
}

func claudeBlocks(stop, blocks string) string {
	return claudeRecord("assistant", `"message":{"model":"opus","stop_reason":`+stop+
		`,"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300},"content":[`+blocks+`]}`)
}

const textBlock = `{"type":"text","text":"private answer"}`

func claudeAnswer() string { return claudeBlocks(`"end_turn"`, textBlock) }

func claudeCall(id, command string) string {
	return claudeBlocks(`"tool_use"`, textBlock+fmt.Sprintf(`,{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}`, id, command))
}

func claudeResult(id, result string) string {
	return claudeRecord("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":%q}]},"toolUseResult":%s`, id, result))
}

func claudeNotice(task string) string {
	return claudeRecord("queue-operation", `"content":"<task-notification><task-id>`+task+`</task-id><status>completed</status>"`)
}

func claudeInterrupt() string {
	return claudeRecord("user", `"message":{"content":"[Request interrupted by user]"}`)
}

func codexRecordAt(at time.Time, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", stamp(at), kind, payload)
}

func codexEvent(payload string) string { return codexRecordAt(time.Now(), "event_msg", payload) }

// codexMeta is a first line. The fields that it is given come first, and so win.
func codexMeta(thread, cwd, fields string) string {
	return codexRecordAt(time.Now(), "session_meta", fields+fmt.Sprintf(
		`"id":%q,"session_id":%[1]q,"cwd":%q,"timestamp":%q,"originator":"codex-tui","source":"cli","git":{"branch":"main"}`, thread, cwd, stamp(time.Now())))
}

func codexStart() string { return codexEvent(`"type":"task_started","turn_id":"t1"`) }

func codexComplete() string {
	return codexEvent(`"type":"task_complete","turn_id":"t1","last_agent_message":"private answer"`)
}

func codexReviewer(reviewer string) string {
	return codexRecordAt(time.Now(), "turn_context", `"model":"gpt","approvals_reviewer":"`+reviewer+`"`)
}

func codexCall(id, tool, arguments string) string {
	return codexRecordAt(time.Now(), "response_item", fmt.Sprintf(`"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, id, tool, arguments))
}

func codexResult(id, output string) string {
	return codexRecordAt(time.Now(), "response_item", fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":%q`, id, output))
}
