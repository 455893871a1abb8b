package detect_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"telltale/agents/codex"
	"telltale/sessions"
)

const (
	active     = `{"type":"active","activeFlags":[]}`
	onApproval = `{"type":"active","activeFlags":["waitingOnApproval"]}`
	onQuestion = `{"type":"active","activeFlags":["waitingOnUserInput"]}`
)

// daemonStandIn is a process that holds rollouts, and a server on its socket.
type daemonStandIn struct {
	*standIn
	server *http.Server

	mutex    sync.Mutex
	statuses map[string]string
	heard    []string
	conn     *websocket.Conn
}

func (w *world) startDaemon() *daemonStandIn {
	d := &daemonStandIn{standIn: w.spawn("codex", "app-server", "--listen", "unix://", "--managed-daemon"), statuses: map[string]string{}}
	// A test's own folder is too long a path for a socket.
	dir, err := os.MkdirTemp("/tmp", "daemon")
	must(w.t, err)
	listener, err := net.Listen("unix", filepath.Join(dir, "s"))
	must(w.t, err)
	link := filepath.Join(w.codex, "app-server-control", "app-server-control.sock")
	must(w.t, os.RemoveAll(link))
	must(w.t, os.MkdirAll(filepath.Dir(link), 0o700))
	must(w.t, os.Symlink(listener.Addr().String(), link))
	d.server = &http.Server{Handler: d}
	go func() { _ = d.server.Serve(listener) }()
	w.t.Cleanup(func() { d.server.Close(); d.hangUp(); os.RemoveAll(dir) })
	return d
}

func (d *daemonStandIn) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	conn, err := websocket.Accept(response, request, nil)
	for err == nil {
		var message []byte
		if _, message, err = conn.Read(context.Background()); err == nil {
			d.answer(conn, gjson.ParseBytes(message))
		}
	}
}

func (d *daemonStandIn) answer(conn *websocket.Conn, request gjson.Result) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.conn, d.heard = conn, append(d.heard, request.Get("method").Str)
	id := request.Get("id").Raw
	reply := `"result":{}`
	switch status := d.statuses[request.Get("params.threadId").Str]; request.Get("method").Str {
	case "initialized":
		return
	case "thread/loaded/list":
		// A request of the server's own may carry the same id.
		d.send(`{"id":` + id + `,"method":"item/commandExecution/requestApproval","params":{}}`)
		reply = `"result":{"data":["unloaded"`
		for thread := range d.statuses {
			reply += `,"` + thread + `"`
		}
		reply += "]}"
	case "thread/read":
		reply = `"result":{"thread":{"preview":"` + strings.Repeat("private ", 1e4) + `","status":` + status + `}}`
		if status == "" {
			reply = `"error":{"code":-32600}`
		}
	}
	d.send(`{"id":` + id + `,` + reply + `}`)
}

func (d *daemonStandIn) send(message string) {
	if d.conn != nil {
		_ = d.conn.Write(context.Background(), websocket.MessageText, []byte(message))
	}
}

func (d *daemonStandIn) set(thread, status string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.statuses[thread] = status
	d.send(fmt.Sprintf(`{"method":"thread/status/changed","params":{"threadId":%q,"status":%s}}`, thread, status))
}

func (d *daemonStandIn) hangUp() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.conn != nil {
		_ = d.conn.CloseNow()
	}
}

func (d *daemonStandIn) methods() []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Compact(slices.Clone(d.heard))
}

func TestDaemonFlags(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	w.watch()
	w.fullScan()
	if heard := d.methods(); len(heard) > 0 {
		t.Fatalf("a daemon with no thread was sent %q", heard)
	}
	d.set("one", onApproval)
	th := w.openThread(d.standIn, "one", "")
	th.log(codexStart(), codexCall("c1", "exec_command", `{"cmd":"git push"}`))
	w.await("the command", func() bool {
		s := w.shown(th.id())
		return s.State == sessions.Asking && s.Detail.Command == "git push"
	})
	d.set("one", active)
	w.awaitState(th.id(), sessions.Working)

	w.openThread(d.standIn, "child", `"session_id":"one",`)
	d.set("child", onQuestion)
	w.awaitState(th.id(), sessions.Asking)
	d.set("child", `{"type":"notLoaded"}`)
	w.awaitState(th.id(), sessions.Working)

	if got := d.methods(); !slices.Equal(got, []string{"initialize", "initialized", "thread/loaded/list", "thread/read"}) {
		t.Errorf("the daemon was sent %q", got)
	}
	if all := fmt.Sprintf("%+v%s", w.facts, w.logged()); strings.Contains(all, "private ") {
		t.Error("the preview got out")
	}
}

func TestDaemonThatHangsUpAndRestarts(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	th := w.openThread(d.standIn, "one", "")
	th.log(codexStart())
	d.set("one", onApproval)
	w.watch()
	w.awaitState(th.id(), sessions.Asking)
	sent := len(w.facts)
	d.hangUp()
	w.await("the flag lapse", func() bool {
		return slices.ContainsFunc(w.facts[sent:], func(fact sessions.Fact) bool {
			found, ok := fact.(sessions.Found)
			return ok && found.Own == codex.DaemonStatus{}
		})
	})
	w.awaitState(th.id(), sessions.Asking)

	d.server.Close()
	d.hangUp()
	w.await("trouble", func() bool { return len(w.board.Troubles()) == 1 })
	w.awaitState(th.id(), sessions.Working)

	d.kill()
	next := w.startDaemon()
	w.awaitGone(th.id())
	if heard := next.methods(); len(heard) > 0 || len(w.board.Troubles()) > 0 {
		t.Errorf("the new daemon was sent %q; troubles %+v", heard, w.board.Troubles())
	}
	next.set("one", onApproval)
	must(t, os.Remove(th.lock()))
	th.holder = next.standIn
	th.open()
	w.awaitState(th.id(), sessions.Asking)
}

func TestDaemonSurfaceComesFromTheOriginator(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	want := map[string]sessions.Surface{
		"codex-tui": codex.CLI, "codex_exec": codex.CLI, "codex_vscode": sessions.EditorExtension,
		"Codex Desktop": codex.ChatGPTApp, "codex_work_desktop": codex.ChatGPTApp, "codex_chatgpt_desktop": codex.ChatGPTApp,
	}
	threads := map[string]*thread{}
	for originator := range want {
		threads[originator] = w.openThread(d.standIn, strings.ReplaceAll(originator, " ", ""), `"originator":"`+originator+`",`)
	}
	w.scan()
	for originator, th := range threads {
		if got := w.found[th.id()]; got.Surface != want[originator] || !got.Daemon || got.Unattended != (originator == "codex-tui") {
			t.Errorf("%s: %+v", originator, got)
		}
	}
}

func TestDaemonThreadLeavesWithTheLastTerminalInItsFolder(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	here, pointed := w.terminalUI(w.root), w.terminalUI(w.codex, "-C", "..")
	w.terminalUI(w.codex)
	w.terminalUI(w.root, "exec")
	first := w.openThread(d.standIn, "first", "")
	w.watch()
	second := w.openThread(d.standIn, "second", "")
	w.awaitState(second.id(), sessions.Present)
	here.kill()
	w.fullScan()
	if got := w.snapshot().Sessions; len(got) != 2 {
		t.Errorf("board %+v", got)
	}
	if ui, err := codex.Agent().Focus.Terminal(w.found[second.id()].Place, nil); err != nil || ui.PID != pointed.PID {
		t.Errorf("a click would go to %+v, %v", ui, err)
	}
	pointed.kill()
	w.awaitGone(first.id())
	w.awaitGone(second.id())

	w.terminalUI(w.root, "resume")
	first.log(codexStart())
	w.await("the new terminal", func() bool { return !w.found[first.id()].Unattended })
}

func TestDaemonNewThreadReplacesTheOldInALoneTerminal(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	w.terminalUI(w.root)
	first := w.openThread(d.standIn, "first", "")
	w.watch()
	second := w.openThread(d.standIn, "second", "")
	w.awaitGone(first.id())
	if got := w.found[second.id()]; got.Replaces != first.id() || got.Unattended {
		t.Errorf("found %+v", got)
	}
}
