package hooks

import (
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

const toolCall = `{"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": "/home/dev/shop",
	"tool_name": "Bash", "tool_input": {"command": "go test ./... | tail"}}`

// newHome avoids TempDir, whose paths can be too long for a socket.
func newHome(t testing.TB) home.Dir {
	dir, err := os.MkdirTemp("", "home") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("TELLTALE_HOME", dir)
	return home.Dir(dir)
}

func listen(t *testing.T, dir home.Dir) net.Listener {
	listener, err := net.Listen("unix", dir.Socket())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func answering(answer event.Answer) check {
	return check{"test", func(event.Call) event.Answer { return answer }}
}

func reply(payload string, checks ...check) string {
	return string(handle(claude.Agent().ForHooks(), nil, strings.NewReader(payload), checks))
}

func logOf(dir home.Dir) string {
	log, _ := os.ReadFile(dir.LogPath())
	return string(log)
}

func TestSignalsReachTheMonitorInOrder(t *testing.T) {
	dir := newHome(t)
	token, err := dir.EnsureToken()
	if err != nil {
		t.Fatal(err)
	}
	kinds := make(chan sessions.SignalKind, 3)
	monitor := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		signal, err := claude.Agent().ForHooks().Signal(body, "")
		if err != nil || r.URL.String() != "/v1/signal?agent=claude" || r.Header.Get("Authorization") != "Bearer "+token {
			t.Errorf("got %v %v %s: %v", r.URL, r.Header, body, err)
		}
		kinds <- signal.Kind
		w.WriteHeader(http.StatusNoContent)
	})
	go http.Serve(listen(t, dir), monitor) //nolint:errcheck // It ends with the listener.

	Handle(codex.Agent().ForHooks(), nil, strings.NewReader(`{"type": "agent-turn-complete", "thread-id": "s1"}`))
	reply(toolCall, answering(event.Answer{Decision: event.Deny}))
	got := []sessions.SignalKind{<-kinds, <-kinds}
	if !slices.Equal(got, []sessions.SignalKind{sessions.CallStarted, sessions.CallRefused}) {
		t.Errorf("got the signals %v", got)
	}
}

func TestSilentMonitorDoesNotStopTheChecks(t *testing.T) {
	dir := newHome(t)
	listen(t, dir) // Nothing accepts, as when the monitor has had SIGSTOP.
	if got := reply(toolCall, answering(event.Answer{Decision: event.Deny})); !strings.Contains(got, `"deny"`) {
		t.Errorf("got %q", got)
	}
	if !strings.Contains(logOf(dir), "timeout") {
		t.Errorf("the log says %q", logOf(dir))
	}
}

func TestPanicSparesTheOtherChecks(t *testing.T) {
	dir := newHome(t)
	got := reply(toolCall,
		answering(event.Answer{Context: "first"}),
		check{"faulty", func(event.Call) event.Answer { panic("PRIVATE") }},
		check{"last", func(c event.Call) event.Answer { return event.Answer{Context: "after " + c.Earlier.Context} }})
	if !strings.Contains(got, `"first\n\nafter first"`) {
		t.Errorf("got %q", got)
	}
	if log := logOf(dir); !strings.Contains(log, "faulty") || strings.Contains(log, "PRIVATE") {
		t.Errorf("the log says %q", log)
	}
}

func TestHangKeepsTheEarlierAnswers(t *testing.T) {
	newHome(t)
	synctest.Test(t, func(t *testing.T) {
		release := make(chan event.Answer)
		defer close(release)
		got := reply(`{"hook_event_name": "Stop"}`,
			answering(event.Answer{Notice: "in time"}),
			check{"slow", func(event.Call) event.Answer { return <-release }})
		if got != `{"systemMessage":"in time"}`+"\n" {
			t.Errorf("got %q", got)
		}
	})
}

func TestInputThatNeverEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, agent := io.Pipe()
		defer agent.Close()
		if got := Handle(claude.Agent().ForHooks(), nil, input); !strings.Contains(string(got), "never ended") {
			t.Errorf("got %q", got)
		}
	})
}

func TestPayloadPastTheLimit(t *testing.T) {
	if got := reply(strings.Repeat(" ", maxPayload) + toolCall); !strings.Contains(got, "over 64 MiB") {
		t.Errorf("got %q", got)
	}
}

func TestDamagedSettingsLeaveTheGuardOn(t *testing.T) {
	dir := newHome(t)
	if err := os.WriteFile(dir.SettingsPath(), []byte(`{"guard": fal`), 0o600); err != nil {
		t.Fatal(err)
	}
	guarded := false
	reply(toolCall, check{"guard", func(c event.Call) event.Answer {
		guarded = c.Settings.Guard
		return event.Answer{}
	}})
	if !guarded {
		t.Error("the guard was off")
	}
}

func BenchmarkHandle(b *testing.B) {
	newHome(b)
	write := `{"hook_event_name": "PostToolUse", "session_id": "s1", "tool_name": "Write", "tool_input":
		{"file_path": "/home/dev/shop/big.txt", "content": "` + strings.Repeat(`a line of some text\n`, 1<<20) + `"}}`
	for name, payload := range map[string]string{"command": toolCall, "20MB": write} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Handle(claude.Agent().ForHooks(), nil, strings.NewReader(payload))
			}
		})
	}
}
