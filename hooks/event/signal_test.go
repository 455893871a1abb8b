package event

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"telltale/sessions"
)

// recorded returns one payload of each shape that the real agent has been seen to send.
func recorded(t testing.TB, agent sessions.Agent) [][]byte {
	lines, err := os.ReadFile("testdata/" + string(agent) + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Split(bytes.TrimSpace(lines), []byte("\n"))
}

func payload(name Name, fields string) []byte {
	return fmt.Appendf(nil, `{"session_id": "s1", %s "hook_event_name": %q}`, fields, name)
}

// signalOf also checks that stripping loses nothing that the board needs.
func signalOf(t *testing.T, agent sessions.Agent, raw []byte) sessions.Signal {
	t.Helper()
	signal, err := ToSignal(agent, raw)
	if err != nil {
		t.Fatalf("%v: %s", err, raw)
	}
	e, _ := Decode(agent, raw)
	again, err := ToSignal(agent, e.Strip())
	if diff := cmp.Diff(signal, again); diff != "" || err != nil {
		t.Errorf("stripping changed the signal (%v):\n%s\n%s", err, diff, raw)
	}
	return signal
}

func TestToSignal(t *testing.T) {
	type signal = sessions.Signal
	tests := []struct {
		about  string
		name   Name
		fields string
		want   signal
	}{
		{"start", SessionStart, `"source": "clear",`, signal{Kind: sessions.SessionStarted}},
		{"compaction", SessionStart, `"source": "compact",`, signal{Kind: sessions.Noise}},
		{"compaction's subagent", SubagentStop, `"agent_id": "a", "agent_type": "",`, signal{Kind: sessions.Noise, Subagent: "a"}},
		{"subagent", SubagentStop, `"agent_id": "a", "agent_type": "Explore",`, signal{Kind: sessions.SubagentStopped, Subagent: "a"}},
		{"prompt", UserPromptSubmit, `"prompt": "<div> is broken", "prompt_id": "p",`, signal{Kind: sessions.Prompted, Turn: "p"}},
		{"task notice", UserPromptSubmit, `"prompt": "<task-notification>\n",`, signal{Kind: sessions.Woken}},
		{"idle", Notification, `"notification_type": "idle_prompt",`, signal{Kind: sessions.Noise}},
		{"permission", Notification, `"notification_type": "permission_prompt",`, signal{Kind: sessions.PermissionAsked}},
		{"elicitation", Notification, `"notification_type": "elicitation_dialog",`, signal{Kind: sessions.QuestionAsked}},
		{"agent needs input", Notification, `"notification_type": "agent_needs_input",`, signal{Kind: sessions.QuestionAsked}},
		{"rate limit", StopFailure, `"error": "rate_limit",`, signal{Kind: sessions.TurnFailed, Fault: sessions.RateLimited}},
		{"long answer", StopFailure, `"error": "max_output_tokens",`, signal{Kind: sessions.TurnFailed, Fault: sessions.OutputLimited}},
		{"interrupt", Interrupt, `"turn_id": "t",`, signal{Kind: sessions.TurnInterrupted, Turn: "t"}},
		{"an event of the future", "Teleport", ``, signal{Kind: sessions.Noise}},
		{"escaped slashes", SessionEnd, `"cwd": "\/home\/dev",`, signal{Kind: sessions.SessionEnded, Folder: "/home/dev"}},
		{"wrong types", Stop, `"cwd": 7, "transcript_path": null, "background_tasks": true,`, signal{Kind: sessions.Stopping}},
		{"text in an id, relative path", Stop, `"turn_id": "two words", "transcript_path": "../x",`, signal{Kind: sessions.Stopping}},
		{
			"background work", Stop, `"background_tasks": [
				{"id": "a", "type": "subagent", "status": "running"}, {"id": "b", "type": "subagent", "status": "completed"},
				{"id": "c", "type": "shell", "status": "running"}, {"id": "d", "type": "monitor", "status": "running"},
				{"id": "e", "type": "dream", "status": "running"}],`,
			signal{Kind: sessions.Stopping, Subagents: []string{"a"}, Shells: 1},
		},
		{
			"failed call", PostToolUseFailure, `"tool_name": "Bash", "tool_use_id": "u", "tool_input": {"command": "make"},`,
			signal{Kind: sessions.CallEnded, Call: sessions.Call{ID: "u", Kind: sessions.CommandCall, Detail: sessions.Detail{Command: "make"}}},
		},
	}
	for _, test := range tests {
		t.Run(test.about, func(t *testing.T) {
			test.want.ID = "claude:s1"
			if diff := cmp.Diff(test.want, signalOf(t, sessions.Claude, payload(test.name, test.fields))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRecordedPayloadsGiveSignals(t *testing.T) {
	for _, agent := range sessions.Agents() {
		for _, raw := range recorded(t, agent) {
			if signal := signalOf(t, agent, raw); signal.ID.Agent() != agent || signal.Folder == "" {
				t.Errorf("got %+v from %s", signal, raw)
			}
		}
	}
}

func TestMalformedPayloadsAreRefused(t *testing.T) {
	for _, body := range []string{
		``, `null`, `[]`, `"Stop"`, `{}`, `{"hook_event_name": "Stop"`, strings.Repeat("[", 1<<20),
		`{"hook_event_name": "Stop"}`, `{"hook_event_name": "Stop", "session_id": "../../etc"}`,
	} {
		if _, err := ToSignal(sessions.Codex, []byte(body)); err == nil {
			t.Errorf("%.50s was accepted", body)
		}
	}
	if _, err := ToSignal("gemini", payload(Stop, "")); err == nil {
		t.Error("an unknown agent was accepted")
	}
}

func TestStripKeepsTheConversationIn(t *testing.T) {
	const fields = `"prompt": "PRIVATE", "last_assistant_message": "PRIVATE", "error": "PRIVATE", "message": "PRIVATE",
		"session_title": "PRIVATE", "tool_response": "PRIVATE", "tool_name": "apply_patch",
		"background_tasks": [{"id": "a", "description": "PRIVATE", "command": "PRIVATE"}],
		"tool_input": {"content": "PRIVATE", "command": "*** Begin Patch\n*** Add File: notes.txt\n+PRIVATE\n*** End Patch"},`
	for _, name := range []Name{UserPromptSubmit, PermissionRequest, PostToolUseFailure, Stop, StopFailure} {
		e, err := Decode(sessions.Codex, payload(name, fields))
		if kept := string(e.Strip()); err != nil || strings.Contains(kept, "PRIVATE") || !strings.Contains(kept, "notes.txt") {
			t.Errorf("%s left the hook as %s (%v)", name, kept, err)
		}
	}
}

func TestDenialsTravelAsSignals(t *testing.T) {
	tests := []struct {
		event  Event
		answer Answer
		want   sessions.SignalKind
	}{
		{Event{Agent: sessions.Claude, Name: PreToolUse}, Answer{Decision: Deny, Rule: "rm-root"}, sessions.CallRefused},
		{Event{Agent: sessions.Codex, Name: PreToolUse}, Answer{Decision: Ask, Rule: "git.reset"}, sessions.CallRefused},
		{Event{Agent: sessions.Claude, Name: PreToolUse}, Answer{Decision: Ask}, sessions.CallStarted},
		{Event{Agent: sessions.Codex, Name: Stop}, Answer{Decision: Deny}, sessions.StopBlocked},
		{Event{Agent: sessions.Codex, Name: Stop, StopHookActive: true}, Answer{Decision: Deny}, sessions.Stopping},
	}
	for _, test := range tests {
		test.event.Session = "s1"
		denial, _ := test.event.Denied(test.answer)
		if got := signalOf(t, denial.Agent, denial.Strip()); got.Kind != test.want || got.Rule != test.answer.Rule {
			t.Errorf("%+v at %s gave %+v", test.answer, test.event.Name, got)
		}
	}
}

func TestDecodeNotify(t *testing.T) {
	got, err := Decode(sessions.Codex, []byte(
		`{"type": "agent-turn-complete", "thread-id": "s", "turn-id": "t", "cwd": "/p", "last-assistant-message": "Done."}`))
	want := Event{Agent: sessions.Codex, Name: Notify, Session: "s", Turn: "t", Cwd: "/p", LastMessage: "Done."}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Event{})); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func FuzzToSignal(f *testing.F) {
	for _, agent := range sessions.Agents() {
		for _, raw := range recorded(f, agent) {
			f.Add(raw)
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		signal, err := ToSignal(sessions.Codex, raw)
		if err != nil {
			return
		}
		e, _ := Decode(sessions.Codex, raw)
		again, err := ToSignal(sessions.Codex, e.Strip())
		if err != nil || again.ID != signal.ID || again.Kind != signal.Kind {
			t.Errorf("%+v became %+v (%v)", signal, again, err)
		}
	})
}
