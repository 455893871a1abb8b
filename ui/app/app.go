// Package app joins the panel, the tray, the alerts and the settings window to the monitor,
// and does what the user asks of any of them.
package app

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"telltale/agents"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/alert"
	"telltale/ui/hotkey"
	_ "telltale/ui/internal/locale" // For a quiet start.
	"telltale/ui/internal/timer"
	"telltale/ui/look"
	"telltale/ui/native"
	"telltale/ui/panel"
	"telltale/ui/settings"
	"telltale/ui/tray"
)

// Options are what the app works with.
type Options struct {
	Agents  agents.List
	Home    home.Dir
	Monitor api.Monitor
	// Program is the command-line program, which hooks run a copy of.
	Program string
	Version string
	// Demo is set when the sessions are invented. Then nothing outside Home may be changed.
	Demo bool
}

// App is the running app. Its fields and private methods belong to the main thread.
type App struct {
	options Options
	ctx     context.Context
	quit    context.CancelFunc
	desktop *native.Desktop
	// do hands work to the main thread, from any goroutine.
	do  func(func())
	now func() time.Time

	panel    *panel.Panel
	tray     *tray.Tray
	settings *settings.Window
	renaming fyne.Window
	hotKey   hotkey.Listener

	view        api.View
	memory      memory
	snoozeTimer *timer.Timer
	lastFocus   time.Time
	// menuNotice is the headline of the last notice, where there is no panel to show it.
	menuNotice string
	// lastWrite is closed once all work given to inOrder is done.
	lastWrite chan struct{}
}

// Open joins the window system. Call it, and then Run, on the main goroutine.
func Open(ctx context.Context, options Options) (*App, error) {
	fyneapp.SetMetadata(fyne.AppMetadata{Name: "Telltale", Migrations: map[string]bool{"fyneDo": true}})
	fyneapp.NewWithID("") // With an id, Fyne would keep a folder of its own.
	fyne.CurrentApp().SetIcon(fyne.NewStaticResource("telltale.png", look.PNG(look.Picture("app", 128))))
	a := newApp(ctx, options)
	desktop, err := native.Open(a.ctx, native.Requests{Reopen: a.Reveal, Quit: a.quit})
	if err != nil {
		return nil, err
	}
	a.build(desktop, desktop.Do)
	return a, nil
}

func newApp(ctx context.Context, options Options) *App {
	a := &App{options: options, now: time.Now, memory: loadMemory(options.Home), lastWrite: make(chan struct{})}
	a.ctx, a.quit = context.WithCancel(ctx)
	close(a.lastWrite)
	return a
}

func (a *App) build(desktop *native.Desktop, do func(func())) {
	fyne.CurrentApp().Settings().SetTheme(look.Theme())
	a.desktop, a.do = desktop, do
	a.snoozeTimer = timer.New(do)
	a.tray = tray.New(do, a.focus)
	a.panel = panel.New(panel.Options{
		Desktop:  desktop,
		Do:       do,
		Now:      a.now,
		Profiles: a.options.Agents.Profiles(),
		Layout:   a.memory.Layout,
		Actions: panel.Actions{
			Focus:         a.focus,
			OpenReport:    a.openReport,
			TogglePrivate: a.togglePrivate,
			ShowHidden:    a.showHidden,
			OpenSettings:  a.openSettings,
			Commands:      a.commands,
			SessionMenu:   a.sessionMenu,
			LoadChoices:   a.loadChoices,
			ToggleOffer:   a.toggleOffer,
			SaveLayout:    a.saveLayout,
		},
	})
	a.settings = a.newSettingsWindow()
}

// Run shows the app until the user quits or the context ends. If the user chose
// to remove everything, it returns the plan, to be applied once the monitor has stopped.
func (a *App) Run() *install.Removal {
	var alerts sync.WaitGroup
	a.desktop.Run(func() {
		a.tray.Start(a.ctx, a.trayContent())
		go a.follow()
		if !a.options.Demo {
			alerts.Go(a.runAlerts)
		}
	})
	a.quit()
	a.hotKey.Close()
	alerts.Wait()
	<-a.lastWrite
	return a.settings.Removal()
}

func (a *App) runAlerts() {
	alert.Run(a.ctx, a.options.Monitor, alert.Handlers{
		Clicked:       func(id sessions.ID) { a.do(func() { a.focus(id) }) },
		CommandFailed: func(err error) { a.reportFailure("Your alert command failed", err) },
	})
}

// Reveal shows the panel if it is hidden. Any goroutine may call it.
func (a *App) Reveal() { a.do(func() { a.panel.SetHidden(false) }) }

// follow shows each view in turn, and skips those that come while the main thread is busy.
func (a *App) follow() {
	for view := range a.options.Monitor.Watch(a.ctx) {
		shown := make(chan struct{})
		a.do(func() {
			a.show(view)
			close(shown)
		})
		select {
		case <-shown:
		case <-a.ctx.Done():
		}
	}
}

func (a *App) show(view api.View) {
	if view.Board.Private {
		a.closeRename()
	}
	a.followLogin(view.Settings.StartAtLogin)
	a.view = view
	a.followHotKey()
	a.panel.Show(view)
	a.updateTray()
	a.settings.Update(view)
	if !a.memory.Welcomed && !a.options.Demo && !a.windowless() {
		a.memory.Welcomed = true
		a.saveMemory()
		a.settings.Welcome()
		a.windowOpened()
	}
}

func (a *App) updateTray() {
	a.tray.Show(a.trayContent())
	a.snoozeTimer.Stop()
	if left := a.view.Board.SnoozedUntil.Sub(a.now()); left > 0 {
		a.snoozeTimer.After(left, a.updateTray)
	}
}

func (a *App) trayContent() tray.Content {
	return tray.Content{Board: a.view.Board, ShowEmptyRows: a.view.Settings.ShowEmptyRows, Commands: a.commands()}
}
