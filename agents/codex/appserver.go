package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"telltale/detect/proc"
	"telltale/internal/home"
)

const (
	// greetingTimeout covers connecting and the first reading of every thread.
	greetingTimeout = 5 * time.Second
	// maxMessage is large because a thread's description quotes its first prompt.
	maxMessage = 8 << 20
)

// overloaded is the code of a refusal that says nothing of the thread that was asked about.
const overloaded = -32001

// activity is what the daemon says that a thread is doing.
type activity int

const (
	// unknownActivity is for a thread that is not loaded, or whose status is not understood.
	unknownActivity activity = iota
	idleActivity
	runningActivity
	failedActivity
)

// daemonThread is what the daemon has said of one thread.
type daemonThread struct {
	activity activity
	// since is when the activity was first heard of.
	since              time.Time
	approval, question bool
	// resumed is when a client was last heard to open the thread.
	resumed time.Time
	// ephemeral is set for a conversation of the user's that has no rollout. Only such a one has a folder and a parent.
	ephemeral      bool
	folder, forkOf string
}

func (t daemonThread) waits() bool { return t.approval || t.question }

// appServer is a passive client of Codex's JSON-RPC interface. It answers no request, and picks
// only ids, folders and statuses out of what it hears, never a preview or a name.
type appServer struct {
	conn    *websocket.Conn
	calls   int64
	threads map[string]daemonThread
	// subscribed lists the threads that the daemon may have subscribed us to, and that we have yet to leave.
	subscribed []string
}

// watchThreads reports the loaded threads, at first and on each change, until something fails.
// It says nothing to the server unless expected still holds once it is connected.
func watchThreads(ctx context.Context, socket string, expected func() bool, report func(map[string]daemonThread)) error {
	greeting, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		// The socket is a link, because a home's path may be too long for an address.
		return new(net.Dialer).DialContext(ctx, "unix", home.Resolve(socket))
	}}
	defer transport.CloseIdleConnections()
	conn, _, err := websocket.Dial(greeting, "ws://localhost/", &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}})
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // The reason for leaving is the error that matters.
	if !expected() {
		return proc.ErrGone
	}
	conn.SetReadLimit(maxMessage)
	server := appServer{conn: conn, threads: map[string]daemonThread{}}
	if err := server.greet(greeting); err != nil {
		return err
	}
	for changed := true; ; {
		if changed {
			report(maps.Clone(server.threads))
		}
		if err := server.unsubscribe(ctx); err != nil {
			return err
		}
		_, message, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		changed = server.notice(message)
	}
}

var errDeclined = errors.New("the daemon declined")

// unwantedNotices are those that carry a conversation's text or come in floods. The daemon takes only exact names.
func unwantedNotices() []string {
	return []string{
		"error", "warning", "guardianWarning", "hook/started", "hook/completed",
		"item/started", "item/completed", "item/agentMessage/delta", "item/plan/delta",
		"item/reasoning/summaryTextDelta", "item/reasoning/summaryPartAdded", "item/reasoning/textDelta",
		"item/commandExecution/outputDelta", "item/commandExecution/terminalInteraction",
		"item/fileChange/outputDelta", "item/fileChange/patchUpdated", "item/mcpToolCall/progress",
		"item/autoApprovalReview/started", "item/autoApprovalReview/completed",
		"turn/completed", "turn/diff/updated", "turn/plan/updated",
		"thread/name/updated", "thread/goal/updated", "thread/prediction/updated", "thread/queue/changed",
		"thread/attachment/updated", "thread/settings/updated", "thread/tokenUsage/updated",
		"account/updated", "account/rateLimits/updated",
	}
}

func (a *appServer) greet(ctx context.Context) error {
	unwanted, _ := json.Marshal(unwantedNotices()) // Strings always encode.
	const introduction = `{"clientInfo":{"name":"telltale","version":"1"},"capabilities":{"optOutNotificationMethods":%s}}`
	if _, err := a.call(ctx, "initialize", fmt.Sprintf(introduction, unwanted)); err != nil {
		return err
	}
	if err := a.conn.Write(ctx, websocket.MessageText, []byte(`{"method":"initialized"}`)); err != nil {
		return err
	}
	loaded, err := a.call(ctx, "thread/loaded/list", `{}`)
	if err != nil {
		return err
	}
	for _, id := range gjson.GetBytes(loaded, "result.data").Array() {
		reply, err := a.call(ctx, "thread/read", `{"threadId":`+id.Raw+`}`)
		switch {
		case errors.Is(err, errDeclined): // It has been unloaded since.
		case err != nil:
			return err
		default:
			a.describe(strings.Clone(id.Str), gjson.GetBytes(reply, "result.thread"))
		}
	}
	return nil
}

// unsubscribe leaves the subagents that the daemon subscribes every client to. A subscriber keeps a thread loaded.
func (a *appServer) unsubscribe(ctx context.Context) error {
	for _, thread := range a.subscribed {
		params := gjson.AppendJSONString([]byte(`{"threadId":`), thread)
		if err := a.send(ctx, "thread/unsubscribe", string(params)+"}"); err != nil {
			return err
		}
	}
	a.subscribed = nil
	return nil
}

func (a *appServer) send(ctx context.Context, method, params string) error {
	a.calls++
	request := fmt.Appendf(nil, `{"id":%d,"method":%q,"params":%s}`, a.calls, method, params)
	return a.conn.Write(ctx, websocket.MessageText, request)
}

// call returns the reply to a request, and takes in the notices that come before it.
func (a *appServer) call(ctx context.Context, method, params string) ([]byte, error) {
	if err := a.send(ctx, method, params); err != nil {
		return nil, err
	}
	for {
		_, message, err := a.conn.Read(ctx)
		switch refusal := gjson.GetBytes(message, "error"); {
		case err != nil:
			return nil, err
		case gjson.GetBytes(message, "method").Exists() || gjson.GetBytes(message, "id").Int() != a.calls:
			a.notice(message)
		case refusal.Get("code").Int() == overloaded:
			return nil, errors.New("the daemon is overloaded")
		case refusal.Exists():
			return nil, fmt.Errorf("%w %s, with code %d", errDeclined, method, refusal.Get("code").Int())
		default:
			return message, nil
		}
	}
}

// notice takes in a message, and reports whether it changed a thread.
func (a *appServer) notice(message []byte) bool {
	id := gjson.GetBytes(message, "params.threadId").Str
	before, known := a.threads[id]
	switch gjson.GetBytes(message, "method").Str {
	case "thread/started":
		id = gjson.GetBytes(message, "params.thread.id").Str
		before = a.threads[id]
		a.describe(id, gjson.GetBytes(message, "params.thread"))
	case "thread/status/changed":
		a.setStatus(id, gjson.GetBytes(message, "params.status"))
		// Had the daemon subscribed us too late to hear the turn start, nothing else would tell.
		if before.activity == runningActivity && a.threads[id].activity != runningActivity {
			a.subscribed = append(a.subscribed, id)
		}
	case "thread/closed":
		delete(a.threads, id)
	case "thread/goal/cleared":
		// The daemon tells every client of a thread's goal, or that it has none, whenever one of them resumes it.
		if known {
			thread := before
			thread.resumed = time.Now()
			a.threads[id] = thread
		}
	case "turn/started":
		a.subscribed = append(a.subscribed, id)
	}
	return a.threads[id] != before
}

// describe takes in a thread's description. A status that came in a notice meanwhile is at least as new.
func (a *appServer) describe(id string, description gjson.Result) {
	if _, noticed := a.threads[id]; !noticed {
		a.setStatus(id, description.Get("status"))
	}
	thread, known := a.threads[id]
	// Codex also makes ephemeral threads for its own ends, such as to write a title.
	source := description.Get("threadSource").Str
	if known && description.Get("ephemeral").Bool() && source != "thread_title" && source != "system" {
		thread.ephemeral = true
		thread.folder = strings.Clone(description.Get("cwd").Str)
		thread.forkOf = strings.Clone(cmp.Or(description.Get("forkedFromId").Str, description.Get("parentThreadId").Str))
		a.threads[id] = thread
	}
}

// setStatus forgets a thread whose status is not understood, which leaves it to the hooks.
func (a *appServer) setStatus(id string, status gjson.Result) {
	activity := activityOf(status)
	if activity == unknownActivity {
		delete(a.threads, id)
		return
	}
	thread := a.threads[id]
	if activity != thread.activity {
		thread.activity, thread.since = activity, time.Now()
	}
	thread.approval, thread.question = false, false
	for _, flag := range status.Get("activeFlags").Array() {
		thread.approval = thread.approval || flag.Str == "waitingOnApproval"
		thread.question = thread.question || flag.Str == "waitingOnUserInput"
	}
	a.threads[id] = thread
}

func activityOf(status gjson.Result) activity {
	switch kind := status.Get("type").Str; {
	case kind == "active" && status.Get("activeFlags").IsArray():
		return runningActivity
	case kind == "idle":
		return idleActivity
	case kind == "systemError":
		return failedActivity
	default:
		return unknownActivity
	}
}
