package copilot_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"telltale/agents/agenttest"
	"telltale/agents/copilot"
	"telltale/hooks/event"
	"telltale/sessions"
)

func sessionFolder(s *agenttest.Stage) string {
	return filepath.Join(s.Home, "session-state", "aca79764-365d-419f-aa91-d883c705a44c")
}

func replay(recording string) func(*agenttest.Stage) {
	return func(s *agenttest.Stage) {
		// The file is named after a pid that is known only once the process has it open.
		held := filepath.Join(sessionFolder(s), "held")
		process := s.Start("copilot", held)
		s.Rename(held, filepath.Join(sessionFolder(s), fmt.Sprintf("inuse.%d.hold", process.PID)))
		s.Write(filepath.Join(sessionFolder(s), "workspace.yaml"), "name: Plan the layoffs\n")
		s.Replay(filepath.Join("testdata", recording+".jsonl"), filepath.Join(sessionFolder(s), "events.jsonl"), nil)
	}
}

func TestAgent(t *testing.T) {
	const (
		present, working, asking = sessions.Present, sessions.Working, sessions.Asking
		done, idle, failed       = sessions.Done, sessions.Idle, sessions.Failed
	)
	agenttest.Run(t, agenttest.Suite{
		Agent:      copilot.Agent(),
		NamedEvent: event.PreToolUse,
		BeforeCommand: func(folder, command string) []byte {
			return fmt.Appendf(nil, `{"sessionId": "1", "cwd": %q, "toolName": "bash", "toolArgs": {"command": %q}}`, folder, command)
		},
		Recordings: []agenttest.Recording{{
			Name: "a turn, an approval, a refusal, two interrupts, a retry and an error",
			Play: replay("tour"),
			States: []sessions.State{
				present, working, done, working, asking, working, done, working, asking, working, idle,
				working, idle, working, idle, working, done, working, failed,
			},
			Private: []string{"layoffs", "Run the tests", "1 test failed", "scripted failure"},
		}, {
			Name:    "tests that fail in the background",
			Play:    replay("background"),
			States:  []sessions.State{present, working, done, working, done},
			Verdict: sessions.Contradicted,
		}, {
			Name: "a question",
			Play: func(s *agenttest.Stage) {
				replay("question")(s)
				s.Await(asking)
			},
			States:  []sessions.State{present, working, asking},
			Private: []string{"Which colour"},
		}, {
			Name: "a file left by a kill, whose pid is another process's now",
			Play: func(s *agenttest.Stage) {
				s.Write(filepath.Join(sessionFolder(s), fmt.Sprintf("inuse.%d.hold", s.Start("copilot").PID)), "")
			},
		}},
	})
}
