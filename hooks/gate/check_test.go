package gate

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

// stopIn is Claude stopping in a new repository.
func stopIn(t testing.TB) event.Call {
	repo := t.TempDir()
	if err := exec.CommandContext(t.Context(), "git", "init", "-q", repo).Run(); err != nil {
		t.Fatal(err)
	}
	return event.Call{
		Caller: claude.Agent().ForHooks(),
		Event:  event.Event{Agent: claude.ID, Name: event.Stop, Session: "s", Cwd: repo},
		Home:   home.Dir(t.TempDir()), Settings: home.Defaults(),
		Log: slog.New(slog.DiscardHandler), Deadline: time.Now().Add(time.Minute),
	}
}

func running(line string) sessions.ToolCall {
	return sessions.ToolCall{Kind: sessions.CommandCall, Lines: []string{line}}
}

// writeTurn writes the transcript of a turn that ran a line of tests, then perhaps another, and answered.
func writeTurn(t *testing.T, folder string, failed bool, then, answer string) string {
	var log strings.Builder
	row := func(role, stop, content string) {
		fmt.Fprintf(&log, `{"type":%q,"sessionId":"s","cwd":%q,"timestamp":"2026-01-02T15:04:05Z","message":{"stop_reason":%q,"content":[%s]}}`+"\n",
			role, folder, stop, content)
	}
	run := func(id, command, output string, failed bool) {
		row("assistant", "tool_use", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}`, id, command))
		row("user", "", fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%q}`, id, failed, output))
	}
	row("user", "", `{"type":"text","text":"Go."}`)
	run("1", "go test ./...", map[bool]string{false: "ok  \tshop\t0.1s", true: "Exit code 1\nFAIL\tshop\t0.1s"}[failed], failed)
	run("2", then, "", false)
	text, _ := json.Marshal(answer)
	row("assistant", "end_turn", `{"type":"text","text":`+string(text)+`}`)
	path := filepath.Join(t.TempDir(), "s.jsonl")
	if err := os.WriteFile(path, []byte(log.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWordingIsNotProof(t *testing.T) {
	const cited = "All tests pass under `go test ./...`."
	for _, c := range []struct {
		name         string
		failed       bool
		then, answer string
		want         string
	}{
		{"verified", false, "ls", cited, ""},
		{"verified, but not cited", false, "ls", "All tests pass.", "no evidence"},
		{"contradicted", true, "ls", cited, "contradicted"},
		{"contradicted, at great length", true, "ls", strings.Repeat("The retry logic is simpler.\n", 45_000) + cited, "contradicted"},
		{"stale", false, "sed -i s/a/b/ shop.go", cited, "stale"},
		{"documents edited", false, "sed -i s/a/b/ README.md", cited, ""},
		{"caveat", true, "ls", cited + " That is ASSUMED.", ""},
		{"caveat about something else", true, "ls", cited + "\n\nUNTESTED: the installer.", "contradicted"},
		{"not scanned", true, "ls", "Here.\n\n## Machine Result\n" + cited, ""},
		{"only mentioned", true, "ls", "I cannot write `tests pass` or \"tests pass\" yet.", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			call := stopIn(t)
			file, _ := FindMarker(call.Cwd)
			if _, err := file.Save(t.Context(), Marker{Expires: time.Now().Add(time.Hour)}); err != nil {
				t.Fatal(err)
			}
			call.LastMessage, call.Transcript = c.answer, writeTurn(t, call.Cwd, c.failed, c.then, c.answer)
			push := call
			push.Name, push.Tool, push.LastMessage = event.PreToolUse, running("git push"), ""
			for _, call := range []event.Call{call, push} {
				if got := Check(call); (got.Decision == event.Deny) != (c.want != "") || !strings.Contains(got.Reason, c.want) {
					t.Errorf("%s: got %+v, want %q", call.Name, got, c.want)
				}
			}
		})
	}
}

func BenchmarkGatesOff(b *testing.B) {
	stop := stopIn(b)
	tool := stop
	tool.Name, tool.Tool = event.PreToolUse, running("go test ./...")
	for _, call := range []event.Call{tool, stop} {
		b.Run(string(call.Name), func(b *testing.B) {
			for b.Loop() {
				Check(call)
			}
		})
	}
}
