package event_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/sessions"
)

const claudeID, codexID = claude.ID, codex.ID

func agentNamed(id sessions.Agent) event.Agent {
	agent, _ := event.Find(agents.List{claude.Agent(), codex.Agent()}.ForHooks(), id)
	return agent
}

func decode(agent sessions.Agent, raw []byte) (event.Event, error) {
	return agentNamed(agent).Decode(raw, "")
}

func toSignal(agent sessions.Agent, raw []byte) (sessions.Signal, error) {
	return agentNamed(agent).Signal(raw, "")
}

func decoded(t *testing.T, agent sessions.Agent, raw []byte) event.Event {
	t.Helper()
	e, err := decode(agent, raw)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// recorded returns one payload of each shape that the real agent has been seen to send.
func recorded(t testing.TB, agent sessions.Agent) [][]byte {
	lines, err := os.ReadFile("testdata/" + string(agent) + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Split(bytes.TrimSpace(lines), []byte("\n"))
}

func payload(name event.Name, fields string) []byte {
	return fmt.Appendf(nil, `{"session_id": "s1", %s "hook_event_name": %q}`, fields, name)
}

// signalOf also checks that stripping loses nothing that the board needs.
func signalOf(t *testing.T, agent sessions.Agent, raw []byte) sessions.Signal {
	t.Helper()
	signal, err := toSignal(agent, raw)
	if err != nil {
		t.Fatalf("%v: %s", err, raw)
	}
	e, _ := decode(agent, raw)
	again, err := toSignal(agent, e.Strip())
	if diff := cmp.Diff(signal, again); diff != "" || err != nil {
		t.Errorf("stripping changed the signal (%v):\n%s\n%s", err, diff, raw)
	}
	return signal
}

func TestToSignal(t *testing.T) {
	type signal = sessions.Signal
	tests := []struct {
		about  string
		name   event.Name
		fields string
		want   signal
	}{
		{"start", event.SessionStart, `"source": "clear",`, signal{Kind: sessions.SessionStarted}},
		{"compaction", event.SessionStart, `"source": "compact",`, signal{Kind: sessions.Noise}},
		{"compaction's subagent", event.SubagentStop, `"agent_id": "a", "agent_type": "",`, signal{Kind: sessions.Noise, Subagent: "a"}},
		{"subagent", event.SubagentStop, `"agent_id": "a", "agent_type": "Explore",`, signal{Kind: sessions.SubagentStopped, Subagent: "a"}},
		{"prompt", event.UserPromptSubmit, `"prompt": "<div> is broken", "prompt_id": "p",`, signal{Kind: sessions.Prompted, Turn: "p"}},
		{"task notice", event.UserPromptSubmit, `"prompt": "<task-notification>\n",`, signal{Kind: sessions.Woken}},
		{"idle", event.Notification, `"notification_type": "idle_prompt",`, signal{Kind: sessions.Noise}},
		{"permission", event.Notification, `"notification_type": "permission_prompt",`, signal{Kind: sessions.PermissionAsked}},
		{"elicitation", event.Notification, `"notification_type": "elicitation_dialog",`, signal{Kind: sessions.QuestionAsked}},
		{"agent needs input", event.Notification, `"notification_type": "agent_needs_input",`, signal{Kind: sessions.InputWanted}},
		{"rate limit", event.StopFailure, `"error": "rate_limit",`, signal{Kind: sessions.TurnFailed, Fault: sessions.RateLimited}},
		{"long answer", event.StopFailure, `"error": "max_output_tokens",`, signal{Kind: sessions.TurnFailed, Fault: sessions.OutputLimited}},
		{"interrupt", event.Interrupt, `"turn_id": "t",`, signal{Kind: sessions.TurnInterrupted, Turn: "t"}},
		{"an event of the future", "Teleport", ``, signal{Kind: sessions.Noise}},
		{"escaped slashes", event.SessionEnd, `"cwd": "\/home\/dev",`, signal{Kind: sessions.SessionEnded, Folder: "/home/dev"}},
		{"wrong types", event.Stop, `"cwd": 7, "transcript_path": null, "background_tasks": true,`, signal{Kind: sessions.Stopping}},
		{"text in an id, relative path", event.Stop, `"turn_id": "two words", "transcript_path": "../x",`, signal{Kind: sessions.Stopping}},
		{
			"background work", event.Stop, `"background_tasks": [
				{"id": "a", "type": "subagent", "status": "running"}, {"id": "b", "type": "subagent", "status": "completed"},
				{"id": "c", "type": "shell", "status": "running"}, {"id": "d", "type": "monitor", "status": "running"},
				{"id": "e", "type": "dream", "status": "running"}],`,
			signal{Kind: sessions.Stopping, Subagents: []string{"a"}, Shells: 1},
		},
		{
			"failed call", event.PostToolUseFailure, `"tool_name": "Bash", "tool_use_id": "u", "tool_input": {"command": "make"},`,
			signal{Kind: sessions.CallEnded, Call: sessions.Call{ID: "u", Kind: sessions.CommandCall, Detail: sessions.Detail{Command: "make"}}},
		},
	}
	for _, test := range tests {
		t.Run(test.about, func(t *testing.T) {
			test.want.ID = "claude:s1"
			if diff := cmp.Diff(test.want, signalOf(t, claudeID, payload(test.name, test.fields))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRecordedPayloadsGiveSignals(t *testing.T) {
	for _, agent := range []sessions.Agent{claudeID, codexID} {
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
		if _, err := toSignal(codexID, []byte(body)); err == nil {
			t.Errorf("%.50s was accepted", body)
		}
	}
}

func TestStripKeepsTheConversationIn(t *testing.T) {
	const fields = `"prompt": "PRIVATE", "last_assistant_message": "PRIVATE", "error": "PRIVATE", "message": "PRIVATE",
		"session_title": "PRIVATE", "tool_response": "PRIVATE", "tool_name": "apply_patch",
		"background_tasks": [{"id": "a", "description": "PRIVATE", "command": "PRIVATE"}],
		"tool_input": {"content": "PRIVATE", "command": "*** Begin Patch\n*** Add File: notes.txt\n+PRIVATE\n*** End Patch"},`
	for _, name := range []event.Name{event.UserPromptSubmit, event.PermissionRequest, event.PostToolUseFailure, event.Stop, event.StopFailure} {
		for _, agent := range []sessions.Agent{claudeID, codexID} {
			kept := string(decoded(t, agent, payload(name, fields)).Strip())
			if strings.Contains(kept, "PRIVATE") || !strings.Contains(kept, "notes.txt") {
				t.Errorf("%s left the hook as %s", name, kept)
			}
		}
	}
}

func TestDenialsTravelAsSignals(t *testing.T) {
	tests := []struct {
		event  event.Event
		answer event.Answer
		want   sessions.SignalKind
	}{
		{event.Event{Agent: claudeID, Name: event.PreToolUse, CanAsk: true}, event.Answer{Decision: event.Deny, Rule: "rm-root"}, sessions.CallRefused},
		{event.Event{Agent: codexID, Name: event.PreToolUse}, event.Answer{Decision: event.Ask, Rule: "git.reset"}, sessions.CallRefused},
		{event.Event{Agent: claudeID, Name: event.PreToolUse, CanAsk: true}, event.Answer{Decision: event.Ask}, sessions.CallStarted},
		{event.Event{Agent: codexID, Name: event.Stop}, event.Answer{Decision: event.Deny}, sessions.StopBlocked},
		{event.Event{Agent: codexID, Name: event.Stop, StopHookActive: true}, event.Answer{Decision: event.Deny}, sessions.Stopping},
	}
	for _, test := range tests {
		test.event.Session = "s1"
		denial, _ := test.event.Denied(test.answer)
		got, err := toSignal(denial.Agent, denial.Strip())
		if err != nil || got.Kind != test.want || got.Rule != test.answer.Rule {
			t.Errorf("%+v at %s gave %+v", test.answer, test.event.Name, got)
		}
	}
}

func TestDecodeNotify(t *testing.T) {
	got, err := decode(codexID, []byte(
		`{"type": "agent-turn-complete", "thread-id": "s", "turn-id": "t", "cwd": "/p", "last-assistant-message": "Done."}`))
	want := event.Event{Agent: codexID, Name: event.Notify, Session: "s", Turn: "t", Cwd: "/p", LastMessage: "Done."}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(event.Event{})); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func FuzzToSignal(f *testing.F) {
	for _, agent := range []sessions.Agent{claudeID, codexID} {
		for _, raw := range recorded(f, agent) {
			f.Add(raw)
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		signal, err := toSignal(codexID, raw)
		if fields, _ := event.ParseFields(raw); err != nil || fields["telltale"].Exists() {
			return
		}
		e, _ := decode(codexID, raw)
		again, err := toSignal(codexID, e.Strip())
		if err != nil || again.ID != signal.ID || again.Kind != signal.Kind {
			t.Errorf("%+v became %+v (%v)", signal, again, err)
		}
	})
}
