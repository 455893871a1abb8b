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
	"sync/atomic"
	"testing"
	"time"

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
	// refusals is how many readings it has yet to refuse as overloaded.
	refusals atomic.Int32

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
		} else if d.refusals.Add(-1) >= 0 {
			reply = `"error":{"code":-32001}`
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

func (d *daemonStandIn) notify(method, params string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.send(fmt.Sprintf(`{"method":%q,"params":%s}`, method, params))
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

	got := slices.DeleteFunc(d.methods(), func(method string) bool { return method == "thread/unsubscribe" })
	if !slices.Equal(got, []string{"initialize", "initialized", "thread/loaded/list", "thread/read"}) {
		t.Errorf("the daemon was sent %q", got)
	}
	if all := fmt.Sprintf("%+v%s", w.facts, w.logged()); strings.Contains(all, "private ") {
		t.Error("the preview got out")
	}
}

// askingOnDaemon is a world, not yet watched, whose one thread waits for approval.
func askingOnDaemon(t *testing.T) (*world, *daemonStandIn, *thread) {
	w := parallelWorld(t)
	d := w.startDaemon()
	th := w.openThread(d.standIn, "one", "")
	th.log(codexStart())
	d.set("one", onApproval)
	return w, d, th
}

func TestDaemonThatHangsUpAndRestarts(t *testing.T) {
	w, d, th := askingOnDaemon(t)
	w.watch()
	w.awaitState(th.id(), sessions.Asking)
	sent := len(w.facts)
	d.hangUp()
	w.await("the flag lapse", func() bool {
		return slices.ContainsFunc(w.facts[sent:], func(fact sessions.Fact) bool {
			found, ok := fact.(sessions.Found)
			status, _ := found.Own.(codex.DaemonStatus)
			return ok && !status.Known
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

func TestDaemonIsLeftAsItWas(t *testing.T) {
	w, d, th := askingOnDaemon(t)
	w.watch()
	w.awaitState(th.id(), sessions.Asking)
	d.notify("turn/started", `{"threadId":"child"}`)
	w.await("us leave the subagent", func() bool { return slices.Contains(d.methods(), "thread/unsubscribe") })
}

func TestDaemonThatIsOverloadedIsAskedAgain(t *testing.T) {
	w, d, th := askingOnDaemon(t)
	d.refusals.Store(2)
	w.watch()
	w.awaitState(th.id(), sessions.Asking)
}

func TestDaemonsIdleEndsATurnWhoseEndingIsNotUnderstood(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	w.terminalUI(w.root)
	th := w.openThread(d.standIn, "one", "")
	w.watch()
	for _, test := range []struct {
		last, status string
		want         sessions.State
	}{
		{codexEvent(`"type":"agent_message","message":"Done."`), "idle", sessions.Done},
		{codexCall("c", "shell", "{}"), "idle", sessions.Idle},
		{codexEvent(`"type":"agent_message","message":"Trying."`), "systemError", sessions.Stopped},
	} {
		d.set("one", active)
		th.log(codexStart(), test.last, codexEvent(`"type":"turn_over"`))
		w.awaitState(th.id(), sessions.Working)
		d.set("one", `{"type":"`+test.status+`"}`)
		w.awaitState(th.id(), test.want)
	}
}

func TestDaemonThreadWithNoRolloutIsATrouble(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	d.do("write", w.threadOn(time.Now(), d.standIn, "one").lock())
	d.set("one", active)
	w.watch()
	w.await("trouble", func() bool { return len(w.board.Troubles()) == 1 })
}

// shownIn waits until a thread is tied to one terminal.
func (w *world) shownIn(th *thread, terminal *standIn) {
	w.t.Helper()
	w.await(th.name+" in its terminal", func() bool { return w.found[th.id()].Terminal.PID == terminal.PID })
}

// openInTerminal starts a terminal and has the daemon open its first thread, in the order and at the pace of the real ones.
func (w *world) openInTerminal(d *daemonStandIn, name string, args ...string) (*thread, *standIn) {
	const tick = 20 * time.Millisecond // A process's start is known no closer.
	time.Sleep(tick)
	terminal := w.terminalUI(w.root, args...)
	must(w.t, os.MkdirAll(w.codex, 0o700))
	terminal.do("write", filepath.Join(w.codex, "state_5.sqlite"))
	time.Sleep(tick)
	return w.openThread(d.standIn, name, ""), terminal
}

func TestDaemonThreadLeavesWithItsOwnTerminal(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	w.terminalUI(w.codex)
	w.terminalUI(w.root, "exec")
	w.terminalUI(w.root, "--no-daemon")
	first, firstTerminal := w.openInTerminal(d, "first")
	w.watch()
	second, secondTerminal := w.openInTerminal(d, "second")
	w.shownIn(first, firstTerminal)
	w.shownIn(second, secondTerminal)

	firstTerminal.kill()
	w.awaitGone(first.id())
	third, thirdTerminal := w.openInTerminal(d, "third")
	w.shownIn(third, thirdTerminal)
	if got := w.snapshot().Sessions; len(got) != 2 || w.shown(first.id()).State != "" {
		t.Errorf("board %+v", got)
	}

	resumed := w.terminalUI(w.root, "resume", "--last")
	first.log(codexStart())
	w.shownIn(first, resumed)
}

func TestDaemonThreadsAreTiedAtTheFirstLook(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	left, gone := w.openInTerminal(d, "left")
	gone.kill()
	first, firstTerminal := w.openInTerminal(d, "first")
	second, secondTerminal := w.openInTerminal(d, "second")
	fork := w.openThread(d.standIn, "fork", `"forked_from_id":"first","cwd":"/elsewhere",`)
	w.scan()
	w.shownIn(second, secondTerminal)
	w.shownIn(fork, firstTerminal)
	if w.shown(left.id()).State != "" || w.shown(first.id()).State != "" {
		t.Errorf("board %+v", w.snapshot().Sessions)
	}
}

func TestDaemonThreadOfEitherTerminalReplacesNeither(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	first, firstTerminal := w.openInTerminal(d, "first")
	w.openInTerminal(d, "second")
	w.watch()
	third := w.openThread(d.standIn, "third", "")
	w.awaitState(third.id(), sessions.Present)
	if got := w.found[third.id()]; len(w.found) != 3 || got.Terminal.PID != 0 {
		t.Errorf("found %+v", w.found)
	}
	first.close()
	w.shownIn(third, firstTerminal)
}

func TestDaemonNewThreadGoesToTheTerminalThatWasTypedIn(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	_, untouched := w.openInTerminal(d, "first")
	second, typedIn := w.openInTerminal(d, "second")
	w.watch()
	anHourAgo := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(untouched.TTY(), anHourAgo, anHourAgo))
	third := w.openThread(d.standIn, "third", "")
	w.shownIn(third, typedIn)
	if got := w.found[third.id()]; len(w.found) != 2 || got.Replaces != second.id() {
		t.Errorf("found %+v", w.found)
	}
}

func TestDaemonThreadStaysWhileASecondTerminalShowsIt(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	first, firstTerminal := w.openInTerminal(d, "first")
	_, secondTerminal := w.openInTerminal(d, "second")
	first.log(codexStart())
	d.set("first", onApproval)
	w.watch()
	w.awaitState(first.id(), sessions.Asking)
	// A notice that comes as a thread is loaded is not another terminal's.
	w.await("the second terminal open it", func() bool {
		d.notify("thread/goal/cleared", `{"threadId":"first"}`)
		return w.found[first.id()].Terminal.PID == secondTerminal.PID
	})
	firstTerminal.kill()
	w.fullScan()
	w.shownIn(first, secondTerminal)
}

func TestDaemonNewThreadReplacesTheOldInALoneTerminal(t *testing.T) {
	w := parallelWorld(t)
	d := w.startDaemon()
	first, _ := w.openInTerminal(d, "first")
	w.watch()
	second := w.openThread(d.standIn, "second", "")
	w.awaitGone(first.id())
	if got := w.found[second.id()]; got.Replaces != first.id() || got.Unattended {
		t.Errorf("found %+v", got)
	}
}
