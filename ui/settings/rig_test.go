package settings

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/look"
)

const claudeSettings = "{\n  \"model\": \"opus\"\n}\n"

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

// A rig is the window under Fyne's test driver. The test's goroutine plays the main thread.
type rig struct {
	*Window
	t         *testing.T
	home      home.Dir
	work      chan func()
	lastWrite chan struct{}
	monitor   *fakeMonitor
	quit      bool
}

type fakeMonitor struct {
	api.Monitor
	health atomic.Pointer[api.Health]
}

func (m *fakeMonitor) Health(context.Context) (api.Health, error) { return *m.health.Load(), nil }

// newRig makes a computer that has Claude Code's home and no Codex. The window is closed.
func newRig(t *testing.T, more ...agents.Agent) *rig {
	user := t.TempDir()
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "TELLTALE_HOME"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", user)
	t.Setenv("PATH", user) // No real agent is run for its version.
	program := filepath.Join(user, "program")
	must(t, os.WriteFile(program, []byte("#!/bin/sh\n"), 0o700))
	test.NewTempApp(t).Settings().SetTheme(look.Theme())

	r := &rig{
		t: t, home: home.Dir(home.Expand("~/.telltale")), monitor: &fakeMonitor{},
		work: make(chan func(), 1024), lastWrite: make(chan struct{}),
	}
	close(r.lastWrite)
	r.monitor.health.Store(&api.Health{Running: true})
	r.writeAgentFile(claudeSettings)
	r.Window = New(t.Context(), Options{
		Agents: append(agents.List{claude.Agent(), codex.Agent()}, more...),
		Home:   r.home, Monitor: r.monitor, Program: program, Version: "1.2.3",
		Do:     func(work func()) { r.work <- work },
		Write:  r.write,
		Quit:   func() { r.quit = true },
		Center: fyne.Window.CenterOnScreen,
		Room:   func() float32 { return 1000 },
	})
	r.now = func() time.Time { return noon }
	r.sendView()
	t.Cleanup(func() { <-r.lastWrite })
	return r
}

// openRig has the window open on a page, with its facts loaded.
func openRig(t *testing.T, page string, more ...agents.Agent) *rig {
	r := newRig(t, more...)
	r.Open()
	r.until("the facts", func() bool { return r.facts.hooks != nil })
	r.goTo(page)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) write(write func()) {
	previous, done := r.lastWrite, make(chan struct{})
	r.lastWrite = done
	go func() {
		defer close(done)
		<-previous
		write()
	}()
}

func (r *rig) writeAgentFile(text string) {
	must(r.t, home.WriteFile(home.Expand("~/.claude/settings.json"), []byte(text)))
}

func (r *rig) agentFile() string {
	text, err := os.ReadFile(home.Expand("~/.claude/settings.json"))
	must(r.t, err)
	return string(text)
}

// stored is the settings file, once the window's writes are done.
func (r *rig) stored() home.Settings {
	<-r.lastWrite
	settings, err := r.home.Settings()
	must(r.t, err)
	return settings
}

// store changes a setting as the command line would, and sends the view that follows.
func (r *rig) store(setting home.Key, value string) {
	<-r.lastWrite
	must(r.t, r.home.UpdateSettings(func(s *home.Settings) error { return setting.Set(s, value) }))
	r.sendView()
}

func (r *rig) sendView() {
	settings := r.stored()
	troubled := len(r.monitor.health.Load().Troubles) > 0
	r.Update(api.View{Board: sessions.Snapshot{Private: settings.Private}, Settings: settings, Troubled: troubled})
}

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

// settle does the main thread's work up to the end of the writes so far.
func (r *rig) settle() {
	done := false
	r.write(func() { r.work <- func() { done = true } })
	r.until("the writes", func() bool { return done })
}

func (r *rig) untilShown(text string) {
	r.t.Helper()
	r.until(text, func() bool { return strings.Contains(r.words(), text) })
}

// words is all the text in the widgets on show, from the top.
func (r *rig) words() string {
	if !r.isOpen() {
		return ""
	}
	var words []string
	var walk func(fyne.CanvasObject)
	walk = func(object fyne.CanvasObject) {
		if !object.Visible() {
			return
		}
		var children []fyne.CanvasObject
		switch object := object.(type) {
		case *widget.RichText:
			words = append(words, object.String())
		case *fyne.Container:
			children = object.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(object).Objects()
		}
		for _, child := range children {
			walk(child)
		}
	}
	walk(r.form.frame)
	return strings.Join(words, " ")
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

// The tests use the keyboard alone, and send each key where Fyne's driver would.

func (r *rig) focused() fyne.Focusable { return r.window.Canvas().Focused() }

func (r *rig) key(name fyne.KeyName) {
	focused, event := r.focused(), &fyne.KeyEvent{Name: name}
	if focused == nil {
		r.window.Canvas().OnTypedKey()(event)
		return
	}
	focused.TypedKey(event)
	if name == fyne.KeySpace {
		r.focused().TypedRune(' ')
	}
}

// tabTo goes to the next control whose row's title and name, as in "Guard/switch", contain the text.
func (r *rig) tabTo(text string) {
	r.t.Helper()
	for range len(r.form.slots) + 2 {
		if at := r.form.indexOf(r.focused()); at >= 0 && strings.Contains(r.form.slots[at].id, text) {
			return
		}
		r.window.Canvas().FocusNext()
	}
	r.t.Fatalf("Tab does not reach %q:\n%s", text, r.words())
}

func (r *rig) press(text string) {
	r.t.Helper()
	r.tabTo(text)
	r.key(fyne.KeySpace)
}

// typeOver replaces the focused field's text.
func (r *rig) typeOver(text string) {
	field := r.focused().(*fieldWidget)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
	r.key(fyne.KeyBackspace)
	for _, letter := range text {
		field.TypedRune(letter)
	}
}

func (r *rig) goTo(title string) {
	r.t.Helper()
	r.window.Canvas().Focus(r.sidebar)
	for r.sidebar.current > 0 {
		r.key(fyne.KeyUp)
	}
	for range pages() {
		if r.form.screen.title == title {
			return
		}
		r.key(fyne.KeyDown)
	}
	r.t.Fatalf("there is no page %q", title)
}
