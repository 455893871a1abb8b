package codex_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"telltale/agents/agenttest"
	"telltale/agents/codex"
	"telltale/sessions"
)

// replay plays a rollout that a process named codex holds open.
func replay(recording string) func(*agenttest.Stage) {
	return func(s *agenttest.Stage) {
		rollout := filepath.Join(s.Home, "sessions/2026/01/02/rollout-2026-01-02T03-04-05-one.jsonl")
		s.Start("codex", rollout)
		s.Replay(recording, rollout, nil)
	}
}

func TestConformance(t *testing.T) {
	const turns, claims = "../../sessions/transcript/testdata/codex/", "../../verdict/testdata/codex/"
	endsIn := func(state sessions.State) []sessions.State {
		return []sessions.State{sessions.Present, sessions.Working, state}
	}
	private := []string{"Fix add()", "All tests pass"}
	agenttest.Run(t, agenttest.Suite{
		Agent: codex.Agent(),
		Recordings: []agenttest.Recording{
			{Name: "a true claim", Play: replay(claims + "pass.jsonl"), States: endsIn(sessions.Done), Verdict: sessions.Verified, Private: private},
			{Name: "a false claim", Play: replay(claims + "fail.jsonl"), States: endsIn(sessions.Done), Verdict: sessions.Contradicted, Private: private},
			{Name: "an API error", Play: replay(turns + "exec-api-401.jsonl"), States: endsIn(sessions.Stopped)},
		},
		BeforeCommand: func(folder, command string) []byte {
			return fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","session_id":"one","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, folder, command)
		},
	})
}
