package standin

import (
	"strings"

	"telltale/agents/claude"
	"telltale/e2e/lab"
)

// records are the formats of an agent's log lines. Their arguments are the time,
// the session's id, the turn's number, the call's number and the call's output.
type records struct {
	prompt, answer string
	call           []string
}

// testRun is 2 KB of output.
var testRun = strings.Repeat(`=== RUN   TestCart\n--- PASS: TestCart (0.00s)\n`, 42) + `ok  \tshop/cart\t0.01s\n`

const (
	cwd = `"cwd":"` + lab.Project + `"`

	hookPayload = `{"hook_event_name":%q,"session_id":%q,"turn_id":"turn-%d","prompt_id":"turn-%[3]d","transcript_path":%q,` + cwd +
		`,"permission_mode":"default","tool_name":"Bash","tool_use_id":"call","tool_input":{"command":%s},"last_assistant_message":"All tests pass."}`

	claudeSessionFile = `{"pid":%d,"sessionId":%q,` + cwd + `,"procStart":"%d","kind":"interactive","entrypoint":"cli","status":%q,"statusUpdatedAt":%d}`

	claudeEnvelope = `"timestamp":%[1]q,"sessionId":%[2]q,"isSidechain":false,"userType":"external","entrypoint":"cli",` + cwd + `,"version":"2.1.328","gitBranch":"main"`
	claudeUsage    = `"model":"claude-opus","role":"assistant","usage":{"input_tokens":12,"cache_read_input_tokens":2%[4]d,"output_tokens":80}`

	codexMeta = `{"timestamp":%[1]q,"type":"session_meta","payload":{"id":%[2]q,"session_id":%[2]q,"timestamp":%[1]q,` + cwd +
		`,"originator":"codex-tui","cli_version":"0.169.0","source":"cli","git":{"branch":"main"}}}`
	codexAborted = `{"timestamp":%[1]q,"type":"event_msg","payload":{"type":"turn_aborted","turn_id":"turn-%[3]d","reason":"interrupted"}}`
)

func (s *Session) records() records {
	if s.ID.Agent() == claude.ID {
		const user, assistant = `{"type":"user",` + claudeEnvelope, `{"type":"assistant",` + claudeEnvelope + `,"message":{` + claudeUsage
		return records{
			prompt: user + `,"promptId":"turn-%[3]d","turnOrigin":"human","message":{"role":"user","content":"Run the tests."}}`,
			answer: assistant + `,"stop_reason":"end_turn","content":[{"type":"text","text":"All tests pass."}]}}`,
			call: []string{
				assistant + `,"stop_reason":"tool_use","content":[{"type":"tool_use","id":"call-%[4]d","name":"Bash","input":{"command":"go test -v ./..."}}]}}`,
				user + `,"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"call-%[4]d","content":"%[5]s"}]},"toolUseResult":{"stdout":"%[5]s","stderr":""}}`,
			},
		}
	}
	const event, item = `{"timestamp":%[1]q,"type":"event_msg","payload":`, `{"timestamp":%[1]q,"type":"response_item","payload":`
	return records{
		prompt: event + `{"type":"task_started","turn_id":"turn-%[3]d"}}`,
		answer: event + `{"type":"task_complete","turn_id":"turn-%[3]d","last_agent_message":"All tests pass."}}`,
		call: []string{
			item + `{"type":"function_call","call_id":"call-%[4]d","name":"exec_command","arguments":"{\"cmd\":\"go test -v ./...\"}"}}`,
			event + `{"type":"item_completed","item":{"type":"CommandExecution","id":"call-%[4]d","command":["/bin/bash","-lc","go test -v ./..."],` +
				`"status":"completed","aggregated_output":"%[5]s","exit_code":0}}}`,
			item + `{"type":"function_call_output","call_id":"call-%[4]d","output":"Process exited with code 0\nOutput:\n%[5]s"}}`,
		},
	}
}
