package panel

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/internal/menu"
	"telltale/ui/internal/uitest"
	"telltale/ui/look"
	"telltale/ui/native"
)

// noon is on an odd second, at which no lamp flashes.
var noon = time.Date(2026, 1, 2, 12, 0, 1, 0, time.Local)

var profiles = []sessions.Profile{claude.Agent().Profile, codex.Agent().Profile}

// A rig is a panel under Fyne's test driver. The test's goroutine plays the main thread.
type rig struct {
	*Panel
	*uitest.MainThread
	t        testing.TB
	clock    time.Time
	settings home.Settings
	// asked is what the panel has asked of the app.
	asked   []string
	choices allow.Choices
}

func newRig(t testing.TB) *rig {
	test.NewTempApp(t).Settings().SetTheme(look.Theme())
	r := &rig{t: t, clock: noon, settings: home.Defaults()}
	r.MainThread = uitest.New(t, r.words)
	ask := func(what string) func() { return func() { r.asked = append(r.asked, what) } }
	r.Panel = New(Options{
		Desktop:  &native.Desktop{},
		Do:       r.Do,
		Now:      func() time.Time { return r.clock },
		Profiles: profiles,
		Actions: Actions{
			Focus:         func(id sessions.ID) { ask("focus " + string(id))() },
			OpenReport:    func(id sessions.ID) { ask("report " + string(id))() },
			TogglePrivate: ask("private"),
			ShowHidden:    ask("show hidden"),
			OpenSettings:  ask("settings"),
			Commands: func() []menu.Item {
				return []menu.Item{{Label: "Absent", Hidden: true}, {Label: "Quit", Do: ask("quit")}}
			},
			SessionMenu: func(sessions.Session) []menu.Item { return []menu.Item{{Label: "Mute", Do: ask("mute")}} },
			LoadChoices: func(_ sessions.Session, loaded func(allow.Choices)) { r.Do(func() { loaded(r.choices) }) },
			ToggleOffer: func(offer allow.Offer) { ask("toggle " + string(offer.Scope))() },
			SaveLayout:  func(Layout) {},
		},
	})
	t.Cleanup(r.refreshTimer.Stop)
	return r
}

func session(id sessions.ID, state sessions.State) sessions.Session {
	s := sessions.Session{
		ID: id, Agent: id.Agent(), Surface: claude.Surface, State: state,
		Name: id.Native(), Since: noon.Add(-5 * time.Minute),
	}
	if id.Agent() == codex.ID {
		s.Surface, s.NeverRed = codex.CLI, true
	}
	return s
}

func compose(private bool, all ...sessions.Session) sessions.Snapshot {
	display := sessions.Display{Surfaces: sessions.SurfacesOf(profiles), Private: private}
	return sessions.Compose(display, sessions.Listing{Sessions: all})
}

func (r *rig) showBoard(board sessions.Snapshot) {
	r.Show(api.View{Board: board, Settings: r.settings})
}

func (r *rig) showSessions(all ...sessions.Session) { r.showBoard(compose(false, all...)) }

func (r *rig) controls() []*control {
	if !r.window.Visible() {
		return nil
	}
	var controls []*control
	for _, object := range slices.Concat(r.frame.Objects, r.list.Objects, r.popup.layer.Objects) {
		controls = append(controls, object.(*control))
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

func (r *rig) expectAsked(wanted ...string) {
	r.t.Helper()
	if !slices.Equal(r.asked, wanted) {
		r.t.Errorf("the app was asked for %q, want %q", r.asked, wanted)
	}
	r.asked = nil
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

// draws reports whether the widget with this text has an icon of that name, or text of that colour.
func (r *rig) draws(label, icon string, color look.Color) bool {
	r.t.Helper()
	return slices.ContainsFunc(r.control(label).element.drawing, func(s shape) bool {
		switch s := s.(type) {
		case iconShape:
			return s.name == icon
		case textShape:
			return s.color == color
		default:
			return false
		}
	})
}
