// Package settings is the settings window and the first run.
//
// A page is a function from the window's state to a screen, which is plain data. Whenever the
// state changes, the form shows the new screen in Fyne's widgets. To add a page, write its
// function in a file of its own and name it in pages.
package settings

import (
	"context"
	"reflect"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"telltale/agents"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/monitor/api"
)

const (
	windowWidth    = 760
	windowHeight   = 560
	titleBarHeight = 30
)

// A page is one entry of the sidebar.
type page struct {
	title, icon string
	content     func(*Window) []section
}

// pages lists the sidebar from the top. The window opens on the first.
func pages() []page {
	return []page{
		{"General", "page-general", (*Window).generalPage},
		{"Notifications", "page-notifications", (*Window).notificationsPage},
		{"Agents", "page-agents", (*Window).agentsPage},
		{"Machines", "page-machines", (*Window).machinesPage},
		{"Checks", "page-checks", (*Window).checksPage},
		{"Working rules", "page-rules", (*Window).rulesPage},
		{"Legend", "page-legend", (*Window).legendPage},
		{"About", "page-about", (*Window).aboutPage},
	}
}

// Options are what the window works with.
type Options struct {
	Agents  agents.List
	Home    home.Dir
	Monitor api.Monitor
	// Program is the command-line program, which hooks run a copy of.
	Program string
	Version string
	// Demo is set when the sessions are invented. Then nothing outside Home may be changed.
	Demo bool
	// Do hands work to the main thread, from any goroutine.
	Do func(func())
	// Write runs slow writes off the main thread, one after another. Quitting waits for them.
	Write func(func())
	Quit  func()
	// Room is the height of the tallest window that fits the screen.
	Room func() float32
	// Center puts a window in the middle of the screen, if there is one.
	Center func(fyne.Window)
}

// Window is the settings window, open or closed. Call its methods on the main thread.
type Window struct {
	ctx       context.Context
	options   Options
	installer install.Installer
	now       func() time.Time
	view      api.View
	removal   *install.Removal
	visit
}

// visit is all that is forgotten when the window closes. Its window is nil while it is closed.
type visit struct {
	window  fyne.Window
	sidebar *sidebar
	form    *form
	// dialogs cover the sidebar and its page. The last is on show.
	dialogs []dialog

	// settings run ahead of the view's, so that a change shows before the monitor has read it back.
	settings home.Settings
	// reloads counts the readings of the settings file, so that only the last is used.
	reloads int
	facts   facts
	// outcomes holds what came of the last action in each place, such as a setting or an agent's hooks.
	outcomes map[string]outcome
	// drafts holds text that has been typed and not saved, by the setting's name.
	drafts map[string]string
	// showAbsent is set once the user has asked for the agents that are not on this computer.
	showAbsent bool
}

// A dialog fills the window until it is answered.
type dialog struct {
	screen func() screen
	// from is where the user was when it opened.
	from place
}

// New makes the window, closed.
func New(ctx context.Context, options Options) *Window {
	installer := install.Installer{Home: options.Home, Program: options.Program, Agents: options.Agents.ForInstall()}
	return &Window{ctx: ctx, options: options, installer: installer, now: time.Now}
}

// Open shows the window, or raises it.
func (w *Window) Open() {
	if !w.isOpen() {
		w.create()
		w.turnTo(0)
		w.window.Show()
	} else if w.view.Troubled && len(w.dialogs) == 0 {
		w.turnTo(0) // The panel's footer sends the user here, and the first page says what is wrong.
	}
	w.window.RequestFocus()
}

// Welcome shows the first run's screens.
func (w *Window) Welcome() {
	if !w.isOpen() {
		w.create()
	}
	w.window.SetTitle("Welcome to Telltale")
	w.openDialog(w.welcomeScreen)
	w.window.Show()
	w.window.RequestFocus()
}

// Update takes every view, whether the window is open or not.
func (w *Window) Update(view api.View) {
	before := w.view
	w.view = view
	if !w.isOpen() {
		return
	}
	if !reflect.DeepEqual(before.Settings, view.Settings) {
		w.reloadSettings()
	}
	w.loadHealth()
	w.refresh()
}

// Foreground says that the app has the keyboard again. The user may have done elsewhere what a note asked for.
func (w *Window) Foreground() {
	if !w.isOpen() {
		return
	}
	for _, agent := range w.options.Agents {
		delete(w.outcomes, hooksOf(agent.ID))
	}
	w.loadFacts()
}

// Removal is the plan to apply after quitting, if the user chose to remove everything.
func (w *Window) Removal() *install.Removal { return w.removal }

func (w *Window) isOpen() bool { return w.window != nil }

func (w *Window) private() bool { return w.view.Board.Private || w.settings.Private }

func (w *Window) create() {
	window := fyne.CurrentApp().NewWindow("Telltale Settings")
	w.visit = visit{
		window:   window,
		settings: w.view.Settings,
		outcomes: map[string]outcome{},
		drafts:   map[string]string{},
	}
	w.form = newForm(window.Canvas(), w.typedKey)
	w.sidebar = newSidebar(pages(), w.turnTo, w.typedKey)
	w.bindKeys()

	window.SetPadded(false)
	window.SetContent(container.NewBorder(nil, nil, w.sidebar.frame, nil, w.form.frame))
	window.Resize(fyne.NewSize(windowWidth, min(windowHeight, w.options.Room()-titleBarHeight)))
	window.SetFixedSize(true)
	w.options.Center(window)
	window.SetCloseIntercept(w.close)
	w.loadFacts()
}

func (w *Window) close() {
	w.saveDrafts()
	window := w.window
	w.visit = visit{}
	window.Close()
}

// later hands work to the main thread, and drops it if the window has closed since later was called.
// Call later on the main thread, and its result on any.
func (w *Window) later() func(work func()) {
	window := w.window
	return func(work func()) {
		w.options.Do(func() {
			if w.isOpen() && w.window == window {
				work()
				w.refresh()
			}
		})
	}
}

// refresh shows the state as it is now.
func (w *Window) refresh() {
	if !w.isOpen() {
		return
	}
	if covered := len(w.dialogs) > 0; covered == w.sidebar.frame.Visible() {
		w.sidebar.frame.Hidden = covered
		w.window.Content().Refresh()
	}
	if len(w.dialogs) > 0 {
		w.form.show(w.dialogs[len(w.dialogs)-1].screen())
		return
	}
	page := pages()[w.sidebar.current]
	w.form.show(screen{title: page.title, sections: page.content(w)})
}

func (w *Window) turnTo(index int) {
	w.saveDrafts()
	w.sidebar.mark(index)
	w.window.Canvas().Focus(w.sidebar)
	w.refresh()
	w.form.scrollTo(0)
}

func (w *Window) openDialog(content func() screen) {
	w.dialogs = append(w.dialogs, dialog{screen: content, from: w.form.place()})
	w.window.Canvas().Unfocus()
	w.refresh()
	w.form.scrollTo(0)
	w.form.focusDefault()
}

func (w *Window) closeDialog() {
	last := len(w.dialogs) - 1
	from := w.dialogs[last].from
	w.dialogs = w.dialogs[:last]
	w.window.Canvas().Unfocus()
	w.refresh()
	w.form.returnTo(from)
	if w.window.Canvas().Focused() == nil && last == 0 {
		w.window.Canvas().Focus(w.sidebar)
	}
}
