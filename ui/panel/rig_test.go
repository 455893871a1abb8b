package panel

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/native"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

var (
	surfaces  = []sessions.Surface{claude.Surface, codex.CLI, codex.ChatGPTApp, sessions.EditorExtension}
	rowTitles = []string{"Claude Code", "Codex CLI", "ChatGPT app", "Editor extension"}
)

// A rig is a panel under Fyne's test driver. The test's goroutine plays the main thread.
type rig struct {
	*Panel
	t       testing.TB
	clock   time.Time
	work    chan func()
	actions chan sessions.Action
}

func newRig(t testing.TB) *rig {
	user := t.TempDir()
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "TELLTALE_HOME"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", user)
	t.Setenv("PATH", user) // No real agent is run for its version.
	t.Setenv("TELLTALE_NATIVE", "off")
	must(t, os.WriteFile(filepath.Join(user, "program"), []byte("#!/bin/sh\n"), 0o700))
	r := reopen(t)
	r.memory.Welcomed = true
	return r
}

// reopen starts another panel in the same home.
func reopen(t testing.TB) *rig {
	test.NewTempApp(t)
	r := &rig{t: t, clock: noon, work: make(chan func(), 256), actions: make(chan sessions.Action, 16)}
	r.Panel = newPanel(t.Context(), Options{Agents: agents.List{claude.Agent(), codex.Agent()}, Home: home.Dir(home.Expand("~/.telltale")), Monitor: fakeMonitor{actions: r.actions}, Program: home.Expand("~/program")})
	r.now = func() time.Time { return r.clock }
	r.build(&native.Desktop{}, func(work func()) { r.work <- work })
	t.Cleanup(func() {
		r.refreshTimer.stop()
		<-r.lastWrite
	})
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fakeMonitor struct {
	api.Monitor
	actions  chan<- sessions.Action
	troubles []sessions.Trouble
}

func (m fakeMonitor) Act(_ context.Context, action sessions.Action) error {
	m.actions <- action
	return nil
}

func (fakeMonitor) Locate(_ context.Context, id sessions.ID) (sessions.Place, error) {
	if id.Native() == "gone" {
		return sessions.Place{}, sessions.ErrNoSession
	}
	return sessions.Place{ID: id, Folder: "/code/" + id.Native()}, nil
}

func (m fakeMonitor) Health(context.Context) (api.Health, error) {
	return api.Health{Troubles: m.troubles}, nil
}

func session(id sessions.ID, state sessions.State) sessions.Session {
	surface := claude.Surface
	if id.Agent() == codex.ID {
		surface = codex.CLI
	}
	return sessions.Session{ID: id, Agent: id.Agent(), Surface: surface, State: state, Name: id.Native(), Since: noon.Add(-5 * time.Minute)}
}

func snapshot(all ...sessions.Session) sessions.Snapshot {
	board := sessions.Snapshot{Sessions: all}
	for i, surface := range surfaces {
		urgent, _ := sessions.MostUrgent(board.On(surface))
		board.Rows = append(board.Rows, sessions.Row{Surface: surface, Title: rowTitles[i], State: urgent.State, Sessions: len(board.On(surface))})
	}
	return board
}

func (r *rig) showBoard(board sessions.Snapshot) {
	<-r.lastWrite
	settings, err := r.home.Settings()
	must(r.t, err)
	r.show(api.View{Board: board, Settings: settings})
}

func (r *rig) showSessions(all ...sessions.Session) { r.showBoard(snapshot(all...)) }

// until does the main thread's work until the condition holds.
func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	deadline := time.After(30 * time.Second)
	for !holds() {
		select {
		case work := <-r.work:
			work()
		case <-deadline:
			r.t.Fatalf("still waiting for %s; on show:\n%s", what, r.words())
		}
	}
}

func (r *rig) untilShown(text string) {
	r.t.Helper()
	r.until(text, func() bool { return strings.Contains(r.words(), text) })
}

func (r *rig) controls() []*control {
	var layers []*layer
	if r.window.Visible() {
		layers = append(layers, r.frame, r.list, r.popup.layer)
	}
	if r.sheet.window != nil {
		layers = append(layers, r.sheet.body, r.sheet.frame)
	}
	var controls []*control
	for _, l := range layers {
		for _, object := range l.Objects {
			controls = append(controls, object.(*control))
		}
	}
	return controls
}

func texts(c *control) []*canvas.Text {
	var found []*canvas.Text
	for _, object := range test.WidgetRenderer(c).Objects() {
		if text, ok := object.(*canvas.Text); ok {
			found = append(found, text)
		}
	}
	return found
}

// words is all the text in the windows, a widget to a line.
func (r *rig) words() string {
	var all strings.Builder
	for _, c := range r.controls() {
		for _, text := range texts(c) {
			all.WriteString(strings.TrimSpace(text.Text) + " ")
		}
		all.WriteString("\n")
	}
	return all.String()
}

func (r *rig) expect(wanted ...string) {
	r.t.Helper()
	for _, text := range wanted {
		if !strings.Contains(r.words(), text) {
			r.t.Errorf("%q is not on show:\n%s", text, r.words())
		}
	}
}

func (r *rig) expectNo(unwanted ...string) {
	r.t.Helper()
	for _, text := range unwanted {
		if strings.Contains(r.words(), text) {
			r.t.Errorf("%q is on show:\n%s", text, r.words())
		}
	}
}

// control finds the first widget with this text.
func (r *rig) control(label string) *control {
	r.t.Helper()
	for _, c := range r.controls() {
		if slices.ContainsFunc(texts(c), func(text *canvas.Text) bool { return text.Text == label }) {
			return c
		}
	}
	r.t.Fatalf("nothing says %q:\n%s", label, r.words())
	return nil
}

func (r *rig) tap(label string) {
	r.t.Helper()
	r.control(label).Tapped(&fyne.PointEvent{})
}

func (r *rig) settings() home.Settings {
	<-r.lastWrite
	settings, err := r.home.Settings()
	must(r.t, err)
	return settings
}
