package lab

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Where the apps that embed Codex keep it.
const (
	ChatGPTAppCodex = Home + "/Applications/ChatGPT.app/Contents/Resources/codex"
	ExtensionCodex  = Home + "/.vscode/extensions/openai.chatgpt-1.0.0/bin/linux-x86_64/codex"
)

// AppServer is `codex app-server`, driven over JSON-RPC as the ChatGPT app and the editor extension do.
type AppServer struct {
	*Process
	dir    string
	stdin  io.WriteCloser
	lastID int64
	taken  map[int]bool // the output lines that a wait has returned
}

// AppServer starts Codex's app-server and introduces itself by a client name such as "Codex Desktop".
// The path is Program, or a place to copy it to.
func (a *Agent) AppServer(path, client string) *AppServer {
	l := a.lab
	l.t.Helper()
	if !l.Exists(path) {
		l.Must("install", "-D", a.Program, path)
		// Codex looks for its helpers beside itself.
		bin := filepath.Dir(a.Program)
		l.Must("ln", "-s", bin+"/codex-code-mode-host", bin+"/../codex-resources", filepath.Dir(path))
	}
	a.vendor.trustFolder(l, a.Dir)
	cmd := l.Command(path, "app-server")
	stdin, err := cmd.StdinPipe()
	l.Check(err)
	s := &AppServer{Process: l.StartCommand(cmd), dir: a.Dir, stdin: stdin, taken: map[int]bool{}}
	s.Call("initialize", object{"clientInfo": object{"name": client, "version": "1"}, "capabilities": object{"experimentalApi": true}})
	s.send(object{"method": "initialized"})
	return s
}

// Call makes a request and returns its result.
func (s *AppServer) Call(method string, params any) gjson.Result {
	s.lab.t.Helper()
	s.lastID++
	s.send(object{"id": s.lastID, "method": method, "params": params})
	response := s.take("the response to "+method, func(message gjson.Result) bool {
		return message.Get("id").Int() == s.lastID && !message.Get("method").Exists()
	})
	if failure := response.Get("error"); failure.Exists() {
		s.lab.t.Fatalf("%s: %s", method, failure)
	}
	return response.Get("result")
}

// Await returns the next notification or request whose method ends in the given text, such as "turn/completed".
func (s *AppServer) Await(method string) gjson.Result {
	s.lab.t.Helper()
	return s.take(method, func(message gjson.Result) bool { return strings.HasSuffix(message.Get("method").Str, method) })
}

// StartThread opens a conversation and returns its id.
func (s *AppServer) StartThread() string {
	s.lab.t.Helper()
	return s.Call("thread/start", object{"cwd": s.dir}).Get("thread.id").Str
}

// Prompt starts a turn and does not wait for its end.
func (s *AppServer) Prompt(thread, text string) {
	s.lab.t.Helper()
	s.Call("turn/start", object{"threadId": thread, "input": []object{{"type": "text", "text": text}}})
}

// Decide waits for a request for approval and answers "accept" or "decline".
func (s *AppServer) Decide(decision string) {
	s.lab.t.Helper()
	s.send(object{"id": s.Await("requestApproval").Get("id").Value(), "result": object{"decision": decision}})
}

// Close hangs up and waits for the server to exit.
func (s *AppServer) Close() {
	s.lab.t.Helper()
	s.lab.Check(s.stdin.Close())
	s.Wait()
}

func (s *AppServer) send(message object) {
	s.lab.t.Helper()
	_, err := fmt.Fprintln(s.stdin, encode(message))
	s.lab.Check(err)
}

func (s *AppServer) take(what string, matches func(gjson.Result) bool) (message gjson.Result) {
	s.lab.t.Helper()
	s.lab.Eventually(what, func() bool {
		for i, line := range s.stdout.lines() {
			if message = gjson.ParseBytes(line); !s.taken[i] && matches(message) {
				s.taken[i] = true
				return true
			}
		}
		return false
	})
	return message
}

// Hook is an entry of Codex's own list of hooks.
type Hook struct {
	Key, Hash string
	// Trust is "trusted", "untrusted" or "modified".
	Trust string
}

// Hooks asks Codex which hooks apply in Dir.
func (a *Agent) Hooks() []Hook {
	a.lab.t.Helper()
	server := a.AppServer(a.Program, "lab")
	defer server.Close()
	var hooks []Hook
	for _, hook := range server.Call("hooks/list", object{"cwds": []string{a.Dir}}).Get("data.0.hooks").Array() {
		hooks = append(hooks, Hook{hook.Get("key").Str, hook.Get("currentHash").Str, hook.Get("trustStatus").Str})
	}
	return hooks
}

// TrustHooks approves the installed hooks, as a user does in Codex's /hooks. Claude Code needs no approval.
func (a *Agent) TrustHooks() {
	a.lab.t.Helper()
	if _, isCodex := a.vendor.(codexVendor); !isCodex {
		return
	}
	for _, hook := range a.Hooks() {
		a.Configure(fmt.Sprintf("hooks.state.%q.trusted_hash = %q", hook.Key, hook.Hash))
	}
}
