package lab

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// object is JSON on its way out to an agent, in formats that are not ours to model.
type object = map[string]any

// protocol is a vendor's model API.
type protocol interface {
	// classify says which conversation a request belongs to.
	classify(r *http.Request, body gjson.Result) conversation
	// reply streams a step. It calls hold before the event that ends the reply.
	reply(out stream, step Step, hold func())
}

type conversation int

const (
	mainConversation conversation = iota
	subagentConversation
	// housekeeping requests, such as for a title, use up no step.
	housekeeping
)

// Request is the JSON body of a request to the model.
type Request string

// Contains reports whether any string in the request contains text.
func (r Request) Contains(text string) bool { return contains(gjson.Parse(string(r)), text) }

func contains(value gjson.Result, text string) (found bool) {
	if value.Type != gjson.JSON {
		return strings.Contains(value.Str, text)
	}
	value.ForEach(func(_, child gjson.Result) bool {
		found = contains(child, text)
		return !found
	})
	return found
}

// model is a server that answers each request with the next step of a script.
type model struct {
	protocol protocol
	requests journal[Request]
	clients  journal[string] // the User-Agent of each
	replies  atomic.Int64
	holding  atomic.Int64
	release  chan struct{}

	mu      sync.Mutex // guards scripts
	scripts [housekeeping][]Step
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	step := Say(`{"title": "A scripted session"}`)
	if conversation := m.protocol.classify(r, gjson.ParseBytes(body)); conversation != housekeeping {
		m.requests.add(Request(body))
		m.clients.add(r.UserAgent())
		step = m.next(conversation)
	}
	for name, value := range step.headers {
		w.Header().Set(name, value)
	}
	if step.kind == failing {
		m.hold(r, step)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(step.status)
		fmt.Fprint(w, encode(object{"type": "error", "error": object{"type": "api_error", "message": step.text}}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	m.protocol.reply(stream{w, m.replies.Add(1)}, step, func() { m.hold(r, step) })
}

func (m *model) script(c conversation, steps []Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[c] = append(m.scripts[c], steps...)
}

func (m *model) next(c conversation) Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.scripts[c]) == 0 {
		return Say("The script has ended.")
	}
	step := m.scripts[c][0]
	m.scripts[c] = m.scripts[c][1:]
	m.scripts[subagentConversation] = append(m.scripts[subagentConversation], step.subagent...)
	return step
}

func (m *model) hold(r *http.Request, step Step) {
	if !step.held {
		return
	}
	m.holding.Add(1)
	select {
	case <-m.release: // Release does the counting, so that it is right once Release returns
	case <-r.Context().Done():
		m.holding.Add(-1)
	}
}

// stream writes the server-sent events of one reply.
type stream struct {
	w      http.ResponseWriter
	serial int64
}

func (s stream) id(prefix string) string { return fmt.Sprintf("%s_%024d", prefix, s.serial) }

// send ignores errors: an interrupted agent hangs up.
func (s stream) send(kind string, fields object) {
	fields["type"] = kind
	fmt.Fprintf(s.w, "event: %s\ndata: %s\n\n", kind, encode(fields))
	_ = http.NewResponseController(s.w).Flush()
}

// eachWord hands an answer to send piece by piece, at the step's pace.
func (s Step) eachWord(send func(string)) {
	for word := range strings.SplitAfterSeq(s.text, " ") {
		send(word)
		time.Sleep(s.pause)
	}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
