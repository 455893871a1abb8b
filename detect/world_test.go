package detect_test

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/detect"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// timeout is far under the period of a full scan, so a test that passes was served by events.
const timeout = 20 * time.Second

// world is a pair of agent homes, a running Watch, and the board that its facts make.
type world struct {
	t                   testing.TB
	root, claude, codex string
	logPath             string
	logger              *slog.Logger

	homes   chan detect.Config
	batches chan []sessions.Fact
	board   *sessions.Board

	facts    []sessions.Fact
	found    map[sessions.ID]found
	logs     map[sessions.ID]sessions.Log
	states   map[sessions.ID][]sessions.State
	editors  []sessions.EditorWindow
	previous map[sessions.ID]sessions.Fact
}

// found is where a session was last found.
type found struct {
	sessions.Place
	Replaces   sessions.ID
	Unattended bool
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t testing.TB) *world {
	root := home.Resolve(t.TempDir())
	w := &world{
		t: t, root: root, claude: filepath.Join(root, ".claude"), codex: filepath.Join(root, ".codex"), logPath: filepath.Join(root, "log"),
		homes: make(chan detect.Config), batches: make(chan []sessions.Fact), board: sessions.NewBoard(known().Profiles(), sessions.Memory{}, time.Now()),
		found: map[sessions.ID]found{}, logs: map[sessions.ID]sessions.Log{},
		states: map[sessions.ID][]sessions.State{}, previous: map[sessions.ID]sessions.Fact{},
	}
	log, err := os.Create(w.logPath)
	must(t, err)
	t.Cleanup(func() { log.Close() })
	w.logger = slog.New(slog.NewTextHandler(log, nil))
	return w
}

func parallelWorld(t *testing.T) *world {
	t.Parallel()
	return newWorld(t)
}

func (w *world) agentHomes() detect.Config {
	return detect.Config{Homes: map[sessions.Agent][]string{claude.ID: {w.claude}, codex.ID: {w.codex}}}
}

// watch starts Watch and takes its first batch.
func (w *world) watch() {
	if underKqueue() {
		w.watchWith(w.newWatcher())
		return
	}
	w.run(func(ctx context.Context) { detect.Watch(ctx, known().ForDetection(), w.homes, w.batches, w.logger) })
}

func (w *world) run(watch func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		watch(ctx)
	}()
	w.t.Cleanup(func() { cancel(); <-done })
	w.homes <- w.agentHomes()
	w.apply(<-w.batches)
}

func (w *world) scan() {
	w.apply(detect.Scan(w.t.Context(), known().ForDetection(), w.agentHomes(), w.logger))
}

// fullScan makes Watch look at everything, and takes what it sends. It shows that something does not happen.
func (w *world) fullScan() {
	for sent := 0; sent < 2; {
		select {
		case w.homes <- w.agentHomes():
			sent++
		case batch := <-w.batches:
			w.apply(batch)
		}
	}
}

func (w *world) await(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.After(timeout); !holds(); {
		select {
		case batch := <-w.batches:
			w.apply(batch)
		case <-time.After(5 * time.Millisecond):
			w.apply(nil)
		case <-deadline:
			w.t.Fatalf("never saw %s\nstates: %v\nfacts: %+v\nlog: %s", what, w.states, w.facts, w.logged())
		}
	}
}

func (w *world) awaitState(id sessions.ID, want sessions.State) {
	w.t.Helper()
	w.await(string(id)+" in state '"+string(want)+"'", func() bool { return w.shown(id).State == want })
}

func (w *world) awaitGone(id sessions.ID) {
	w.t.Helper()
	w.awaitState(id, "")
}

func (w *world) snapshot() sessions.Snapshot {
	return sessions.Compose(sessions.Display{Surfaces: sessions.SurfacesOf(known().Profiles()), ShowHeadless: true}, w.board.Listing())
}

func (w *world) shown(id sessions.ID) sessions.Session {
	session, _ := w.snapshot().Session(id)
	return session
}

// expect checks every state that the board has shown of a session.
func (w *world) expect(id sessions.ID, want ...sessions.State) {
	w.t.Helper()
	if !slices.Equal(w.states[id], want) {
		w.t.Errorf("%s went through %v, want %v\nfacts: %+v", id, w.states[id], want, w.facts)
	}
}

func (w *world) apply(batch []sessions.Fact) {
	for _, fact := range batch {
		w.record(fact)
	}
	w.facts = append(w.facts, batch...)
	w.board.Apply(time.Now(), batch...)
	for _, session := range w.snapshot().Sessions {
		w.states[session.ID] = slices.Compact(append(w.states[session.ID], session.State))
	}
}

// record holds every test to the order and economy of facts that the board relies on.
func (w *world) record(fact sessions.Fact) {
	var id sessions.ID
	switch fact := fact.(type) {
	case sessions.Found:
		id = fact.Place.ID
		w.found[id] = found{fact.Place, cmp.Or(fact.Replaces, w.found[id].Replaces), fact.Unattended}
		w.logs[id] = fact.Log
	case sessions.Left:
		id = fact.ID
		if _, found := w.found[id]; !found {
			w.t.Errorf("%s left, and was not found", id)
		}
		delete(w.found, id)
	case sessions.Editors:
		w.editors = fact.Windows
	}
	if reflect.DeepEqual(w.previous[id], fact) {
		w.t.Errorf("sent twice: %+v", fact)
	}
	w.previous[id] = fact
}

func (w *world) logged() string {
	text, err := os.ReadFile(w.logPath)
	must(w.t, err)
	return string(text)
}

// expectLogged checks that exactly one line of the log holds the text.
func (w *world) expectLogged(text string) {
	w.t.Helper()
	if count := strings.Count(w.logged(), text); count != 1 {
		w.t.Errorf("%q was logged %d times:\n%s", text, count, w.logged())
	}
}

func (w *world) write(path, text string) {
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) append(path string, lines ...string) {
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	must(w.t, err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(lines, ""))
	must(w.t, err)
}

// obstruct makes a path unreadable even to root, and returns the way back.
func (w *world) obstruct(path string) (restore func()) {
	must(w.t, os.Symlink(path, path+".loop"))
	must(w.t, swap(path+".loop", path))
	return func() { must(w.t, swap(path+".loop", path)) }
}

func known() agents.List { return agents.List{claude.Agent(), codex.Agent()} }

func formatOf(id sessions.Agent) transcript.Format {
	agent, _ := known().Find(id)
	return agent.Logs
}
