package app

import (
	"context"
	"os"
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
	"telltale/ui/internal/menu"
	"telltale/ui/internal/uitest"
	"telltale/ui/native"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

// A rig is the app under Fyne's test driver. The test's goroutine plays the main thread.
type rig struct {
	*App
	*uitest.MainThread
	t       *testing.T
	clock   time.Time
	actions chan sessions.Action
}

func newRig(t *testing.T) *rig {
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "TELLTALE_HOME"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", os.Getenv("HOME")) // No real agent is run for its version.
	t.Setenv("TELLTALE_NATIVE", "off")
	r := reopen(t)
	r.memory.Welcomed = true
	return r
}

// reopen starts another app in the same home.
func reopen(t *testing.T) *rig {
	test.NewTempApp(t)
	r := &rig{t: t, clock: noon, actions: make(chan sessions.Action, 16)}
	r.MainThread = uitest.New(t, r.words)
	r.App = newApp(t.Context(), Options{
		Agents:  agents.List{claude.Agent(), codex.Agent()},
		Home:    home.Dir(home.Expand("~/.telltale")),
		Monitor: fakeMonitor{actions: r.actions},
	})
	r.now = func() time.Time { return r.clock }
	r.build(&native.Desktop{}, r.Do)
	t.Cleanup(func() { <-r.lastWrite })
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fakeMonitor struct {
	api.Monitor
	actions chan<- sessions.Action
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

func (fakeMonitor) Health(context.Context) (api.Health, error) { return api.Health{}, nil }

func session(id sessions.ID, state sessions.State) sessions.Session {
	return sessions.Session{ID: id, Agent: id.Agent(), Surface: claude.Surface, State: state, Name: id.Native(), Since: noon}
}

// showSessions plays the monitor, which reads the settings and sends a view.
func (r *rig) showSessions(all ...sessions.Session) {
	<-r.lastWrite
	settings, err := r.options.Home.Settings()
	must(r.t, err)
	display := sessions.Display{Surfaces: sessions.SurfacesOf(r.options.Agents.Profiles()), Private: settings.Private}
	r.show(api.View{Board: sessions.Compose(display, sessions.Listing{Sessions: all}), Settings: settings})
}

func objectsOnShow() []fyne.CanvasObject {
	var objects []fyne.CanvasObject
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if content := window.Content(); content != nil {
			objects = append(objects, test.LaidOutObjects(content)...)
		}
	}
	return objects
}

// words is the text in all the windows.
func (r *rig) words() string {
	var words []string
	for _, object := range objectsOnShow() {
		if text, ok := object.(*canvas.Text); ok {
			words = append(words, strings.TrimSpace(text.Text))
		}
	}
	return strings.Join(words, " ")
}

// control finds the first widget that has this text and takes clicks.
func (r *rig) control(label string) fyne.Tappable {
	r.t.Helper()
	var latest fyne.Tappable
	for _, object := range objectsOnShow() {
		if tappable, ok := object.(fyne.Tappable); ok {
			latest = tappable
		}
		if text, ok := object.(*canvas.Text); ok && text.Text == label {
			return latest
		}
	}
	r.t.Fatalf("nothing says %q:\n%s", label, r.words())
	return nil
}

func (r *rig) tap(label string) {
	r.t.Helper()
	r.control(label).Tapped(&fyne.PointEvent{})
}

func (r *rig) choose(items []menu.Item, label string) {
	r.t.Helper()
	i := slices.IndexFunc(items, func(item menu.Item) bool { return item.Label == label && !item.Hidden })
	if i < 0 {
		r.t.Fatalf("the menu has no %q", label)
	}
	items[i].Do()
}

func (r *rig) expectAction(want sessions.Action) {
	r.t.Helper()
	if got := <-r.actions; got != want {
		r.t.Errorf("got %+v, want %+v", got, want)
	}
}
