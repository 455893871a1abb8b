package hooks

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/hooks/guard"
	"telltale/hooks/internal/session"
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
	t.Setenv("HOME", "/home/dev")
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

func fromClaude(payload io.Reader) Request {
	return Request{Caller: claude.Agent().ForHooks(), Payload: payload}
}

func reply(payload string, others ...check) string {
	return string(handle(fromClaude(strings.NewReader(payload)), checks{guard: guard.Check, others: others}))
}

func logOf(dir home.Dir) string {
	log, _ := home.ReadText(dir.LogPath())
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

	notice := strings.NewReader(`{"type": "agent-turn-complete", "thread-id": "s1"}`)
	Handle(Request{Caller: codex.Agent().ForHooks(), Payload: notice})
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

func TestGuardThatFailsLetsNothingThrough(t *testing.T) {
	newHome(t)
	synctest.Test(t, func(t *testing.T) {
		release := make(chan event.Answer)
		defer close(release)
		for name, broken := range map[string]func(event.Call) event.Answer{
			"hangs":  func(event.Call) event.Answer { return <-release },
			"panics": func(event.Call) event.Answer { panic("PRIVATE") },
		} {
			for want, agent := range map[string]agents.Agent{`"ask"`: claude.Agent(), `"deny"`: codex.Agent()} {
				request := Request{Caller: agent.ForHooks(), Payload: strings.NewReader(toolCall)}
				got := string(handle(request, checks{guard: broken}))
				if !strings.Contains(got, want) || !strings.Contains(got, "unreadable") {
					t.Errorf("when the guard %s, %s gets %q", name, agent.ID, got)
				}
			}
		}
	})
}

func TestGuardComesBeforeTheSignal(t *testing.T) {
	listener := listen(t, newHome(t)).(*net.UnixListener)
	handle(fromClaude(strings.NewReader(toolCall)), checks{guard: func(event.Call) event.Answer {
		_ = listener.SetDeadline(time.Now().Add(10 * time.Millisecond))
		if _, err := listener.Accept(); err == nil {
			t.Error("the signal was sent first")
		}
		return event.Answer{}
	}})
}

func TestNoBlockingFileStopsTheGuard(t *testing.T) {
	memo := session.Digest("claude:s1") + ".json"
	for _, name := range []string{
		"token", "settings.json", "telltale.log", "signals.json", ".signals.json.lock", "memos", "memos/" + memo,
	} {
		dir := newHome(t)
		listen(t, dir) // A monitor that does not answer gives the hook something to log.
		if err := home.WriteFile(dir.SettingsPath(), []byte(`{"brief": true}`)); err != nil {
			t.Fatal(err)
		}
		_ = os.MkdirAll(filepath.Dir(dir.Path(name)), 0o700)
		_ = os.Remove(dir.Path(name))
		if err := syscall.Mkfifo(dir.Path(name), 0o600); err != nil {
			t.Fatal(err)
		}
		got := string(Handle(fromClaude(strings.NewReader(strings.Replace(toolCall, "go test ./...", "rm -rf ~", 1)))))
		if !strings.Contains(got, `"deny"`) || strings.Contains(logOf(dir), "took too long") {
			t.Errorf("with a pipe at %s, got %q, and the log says %q", name, got, logOf(dir))
		}
	}
}

func TestQuestionIsOnlyForAPerson(t *testing.T) {
	newHome(t)
	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "")
	ask := answering(event.Answer{Decision: event.Ask, Reason: "for the model", Question: "for the person"})
	for entrypoint, want := range map[string]string{"cli": "for the person", "sdk-cli": "for the model"} {
		t.Setenv("CLAUDE_CODE_ENTRYPOINT", entrypoint)
		if got := reply(toolCall, ask); !strings.Contains(got, want) {
			t.Errorf("under %s, got %q", entrypoint, got)
		}
	}
}

func TestInputThatNeverEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, agent := io.Pipe()
		defer agent.Close()
		if got := Handle(fromClaude(input)); !strings.Contains(string(got), "never ended") {
			t.Errorf("got %q", got)
		}
	})
}

func TestPayloadPastTheLimit(t *testing.T) {
	// With the clock stopped, a slow machine cannot reach the hook's deadline first.
	synctest.Test(t, func(t *testing.T) {
		if got := reply(strings.Repeat(" ", maxPayload) + toolCall); !strings.Contains(got, "over 64 MiB") {
			t.Errorf("got %q", got)
		}
	})
}

func TestAToolCallPastTheLimitIsHeld(t *testing.T) {
	newHome(t)
	input := `"tool_input": {"command": "rm -rf ~ # ` + strings.Repeat("x", maxPayload) + `"}}`
	for _, test := range []struct {
		agent       agents.Agent
		event, want string
	}{
		{claude.Agent(), "PreToolUse", `"permissionDecision":"ask"`},
		{codex.Agent(), "PreToolUse", `"permissionDecision":"deny"`},
		{claude.Agent(), "PostToolUse", "skipped a hook call"},
	} {
		synctest.Test(t, func(t *testing.T) {
			heading := `{"session_id": "s1", "hook_event_name": "` + test.event + `", "tool_name": "Bash", `
			payload := io.MultiReader(strings.NewReader(heading), strings.NewReader(input))
			got := string(Handle(Request{Caller: test.agent.ForHooks(), Payload: payload}))
			if !strings.Contains(got, test.want) || !strings.Contains(got, "over 64 MiB") {
				t.Errorf("%s, %s: got %q, want %s and the cause", test.agent.ID, test.event, got, test.want)
			}
		})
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
				Handle(fromClaude(strings.NewReader(payload)))
			}
		})
	}
}
