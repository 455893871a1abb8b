package agenttest

import (
	"fmt"
	"os"
	"path/filepath"

	"telltale/internal/home"
	"telltale/sessions"
)

// SessionFileRecordings are the recordings of a program that writes session files under a name.
func SessionFileRecordings(program string) []Recording {
	const layout = `{"version": 1, "agent": %q, "session": "1", "pid": %d, "folder": %q, "state": %q, "title": "layoffs",
		"detail": {"command": "deploy production", "content": "salaries"}}`
	play := func(s *Stage) {
		process := s.Start(program)
		path := filepath.Join(home.Dir(os.Getenv("TELLTALE_HOME")).SessionFiles(), "one.json")
		for _, state := range []string{"idle", "working", "asking", "working", "done", "working", "failed", "idle"} {
			s.Write(path, fmt.Sprintf(layout, program, process.PID, s.Folder, state))
		}
	}
	return []Recording{{
		Name: "every state",
		Play: play,
		States: []sessions.State{
			sessions.Idle, sessions.Working, sessions.Asking, sessions.Working, sessions.Done,
			sessions.Working, sessions.Failed, sessions.Idle,
		},
		Private: []string{"layoffs", "salaries"},
	}}
}

// PluginBeforeCommand is the Suite.BeforeCommand of an agent whose plugin asks the guard about a shell tool.
func PluginBeforeCommand(tool string) func(folder, command string) []byte {
	const layout = `{"hook_event_name": "PreToolUse", "session_id": "1", "cwd": %q, "tool_name": %q, "tool_input": {"command": %q}}`
	return func(folder, command string) []byte { return fmt.Appendf(nil, layout, folder, tool, command) }
}
