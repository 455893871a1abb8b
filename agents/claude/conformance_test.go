package claude_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"telltale/agents/agenttest"
	"telltale/agents/claude"
	"telltale/sessions"
)

// replay plays a transcript, beside a session file that is busy from the prompt to the end.
func replay(recording string) func(*agenttest.Stage) {
	return func(s *agenttest.Stage) {
		process := s.Start("claude")
		status := func(status string) {
			// The date is in whole milliseconds, and must fall between the records written before and after it.
			time.Sleep(time.Millisecond)
			s.Write(filepath.Join(s.Home, "sessions", fmt.Sprint(process.PID, ".json")), fmt.Sprintf(
				`{"sessionId":"one","cwd":"/home/dev/project","procStart":"%d","name":"a generated title","status":%q,"statusUpdatedAt":%d}`,
				process.Ticks, status, time.Now().UnixMilli()))
		}
		status("idle")
		status("busy")
		s.Replay(recording, filepath.Join(s.Home, "projects", "-home-dev-project", "one.jsonl"), nil)
		status("idle")
	}
}

func TestConformance(t *testing.T) {
	const turns, claims = "../../sessions/transcript/testdata/claude/", "../../verdict/testdata/claude/"
	endsIn := func(state sessions.State) []sessions.State {
		return []sessions.State{sessions.Idle, sessions.Working, state}
	}
	private := []string{"Fix add()", "All tests pass", "return a - b", "a generated title"}
	agenttest.Run(t, agenttest.Suite{
		Agent: claude.Agent(),
		Recordings: []agenttest.Recording{
			{Name: "a true claim", Play: replay(claims + "pass.jsonl"), States: endsIn(sessions.Done), Verdict: sessions.Verified, Private: private},
			{Name: "a false claim", Play: replay(claims + "fail.jsonl"), States: endsIn(sessions.Done), Verdict: sessions.Contradicted, Private: private},
			{Name: "an API error", Play: replay(turns + "api-429.jsonl"), States: endsIn(sessions.Failed)},
			{Name: "an interrupt", Play: replay(turns + "esc-during-tool.jsonl"), States: endsIn(sessions.Idle)},
		},
		BeforeCommand: func(folder, command string) []byte {
			return fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","session_id":"one","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, folder, command)
		},
	})
}
