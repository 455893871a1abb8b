package api

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
)

const prompt = `{"hook_event_name": "UserPromptSubmit", "session_id": "abc", "cwd": "\/work\/shop"}`

// recording returns a route that keeps the signals it accepts.
func recording(homes ...string) (Route, *[]sessions.Signal) {
	var signals []sessions.Signal
	return Route{
		Token:  "right",
		Agents: agents.List{claude.Agent(), codex.Agent()}.ForHooks(),
		Signal: func(s sessions.Signal) { signals = append(signals, s) },
		Board:  func(context.Context) (sessions.Snapshot, error) { return sessions.Snapshot{}, nil },
		Homes:  func(sessions.Agent) []string { return homes },
	}, &signals
}

func request(handler http.Handler, line, body string, headers ...string) int {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://127.0.0.1:7411"+target, strings.NewReader(body))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w.Code
}

func TestAnswers(t *testing.T) {
	const signal, status, right = "POST /v1/signal?agent=claude", "GET /v1/status", "Authorization: Bearer right"
	for name, test := range map[string]struct {
		line, body string
		headers    []string
		want       int
	}{
		"right token":         {signal, prompt, []string{right}, 204},
		"no token":            {signal, prompt, nil, 204},
		"wrong token":         {signal, prompt, []string{"Authorization: Bearer wrong"}, 401},
		"empty token":         {signal, prompt, []string{"Authorization: "}, 401},
		"other scheme":        {signal, prompt, []string{"Authorization: Basic right"}, 401},
		"status":              {status, "", []string{right}, 200},
		"status, no token":    {status, "", nil, 401},
		"unknown, no token":   {"GET /", "", nil, 401},
		"a client's route":    {"GET /v1/watch", "", []string{right}, 404},
		"wrong method":        {"GET /v1/signal", "", []string{right}, 405},
		"a web page":          {signal, prompt, []string{right, "Origin: http://localhost"}, 403},
		"an empty origin":     {signal, prompt, []string{"Origin: "}, 403},
		"a rebound name":      {status, "", []string{right, "Host: example.com:7411"}, 403},
		"a look-alike name":   {status, "", []string{right, "Host: localhost.example.com"}, 403},
		"localhost":           {status, "", []string{right, "Host: localhost:7411"}, 200},
		"IPv6 loopback":       {status, "", []string{right, "Host: [::1]:7411"}, 200},
		"malformed":           {signal, "{", []string{right}, 400},
		"unknown agent":       {"POST /v1/signal?agent=other", prompt, []string{right}, 400},
		"too large":           {signal, prompt + strings.Repeat(" ", maxBody), []string{right}, 413},
		"as large as allowed": {signal, prompt + strings.Repeat(" ", maxBody-len(prompt)), []string{right}, 204},
	} {
		route, signals := recording()
		got := request(route.OnLoopback(), test.line, test.body, test.headers...)
		if got != test.want || (len(*signals) == 1) != (got == http.StatusNoContent) {
			t.Errorf("%s: answered %d, want %d, and passed on %v", name, got, test.want, *signals)
		}
	}
}

func TestNoTokenCarriesNoText(t *testing.T) {
	route, signals := recording()
	body := `{"hook_event_name": "PermissionRequest", "session_id": "abc", "cwd": "/shop", "tool_input": {"command": "ls"}}`
	request(route.OnSocket(nil), "POST /v1/signal?agent=codex", body)
	if s := (*signals)[0]; s.Verified || s.Folder != "" || s.Call != (sessions.Call{}) || s.Kind != sessions.PermissionAsked {
		t.Fatalf("passed on %+v", s)
	}
}

func TestTranscriptsAreConfined(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	for _, step := range []error{
		err,
		os.Mkdir(root+"/.claude", 0o700),
		os.Mkdir(root+"/.claude-other", 0o700),
		os.WriteFile(root+"/.claude/log", nil, 0o600),
		os.WriteFile(root+"/.claude-other/log", nil, 0o600),
		os.Symlink(root+"/.claude-other/log", root+"/.claude/link"),
		os.Symlink(root+"/.claude", root+"/dotfiles"),
		syscall.Mkfifo(root+"/.claude/pipe", 0o600),
	} {
		if step != nil {
			t.Fatal(step)
		}
	}
	for path, want := range map[string]string{
		"/.claude/log": root + "/.claude/log", "/dotfiles/log": root + "/.claude/log",
		"/.claude-other/log": "", "/.claude/../.claude-other/log": "", "/.claude/link": "", "/.claude/pipe": "", "/.claude": "",
	} {
		route, signals := recording(root + "/dotfiles")
		body := fmt.Sprintf(`{"hook_event_name": "Stop", "session_id": "abc", "transcript_path": %q}`, root+path)
		request(route.OnSocket(nil), "POST /v1/signal?agent=claude", body, "Authorization: Bearer right")
		if got := (*signals)[0].Transcript; got != want {
			t.Errorf("%s became %q, want %q", path, got, want)
		}
	}
}

func FuzzRequest(f *testing.F) {
	for _, headers := range []string{"", "Authorization: Bearer right\r\nTelltale-Sent: 1\r\n", "Origin: null\r\n"} {
		f.Add(fmt.Sprintf("POST /v1/signal?agent=claude HTTP/1.1\r\nHost: [::1]:1\r\n%sContent-Length: %d\r\n\r\n%s", headers, len(prompt), prompt))
	}
	f.Fuzz(func(t *testing.T, raw string) {
		r, err := http.ReadRequest(bufio.NewReader(strings.NewReader(raw)))
		if err != nil {
			return
		}
		route, signals := recording()
		w := httptest.NewRecorder()
		route.OnLoopback().ServeHTTP(w, r)
		if (w.Code == http.StatusNoContent) != (len(*signals) == 1) {
			t.Errorf("answered %d and passed on %+v", w.Code, *signals)
		}
		for _, s := range *signals {
			if s.Delay < 0 || !strings.Contains(raw, route.Token) && (s.Verified || s.Folder != "" || s.Call != sessions.Call{}) {
				t.Errorf("passed on %+v", s)
			}
		}
	})
}
