// Package panel is the menu-bar item and the floating panel. It draws only
// from the monitor's views, and changes things only through the monitor and the settings.
package panel

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"

	"telltale/agents"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/alert"
	"telltale/ui/look"
	"telltale/ui/native"
)

// An asking lamp is dim for the last part of each blink.
const (
	blinkPeriod = 2 * time.Second
	blinkLit    = 1400 * time.Millisecond
)

// Options are what the app works with.
type Options struct {
	Agents  agents.List
	Home    home.Dir
	Monitor api.Monitor
	// Program is the command-line program, which hooks run a copy of.
	Program string
	// Demo is set when the sessions are invented. Then nothing outside Home may be changed.
	Demo bool
}

// Panel is the app. Its fields and private methods belong to the main thread.
type Panel struct {
	agents    agents.List
	ctx       context.Context
	quit      context.CancelFunc
	home      home.Dir
	monitor   api.Monitor
	installer install.Installer
	demo      bool
	desktop   *native.Desktop
	// do hands work to the main thread, from any goroutine.
	do  func(func())
	now func() time.Time

	view   api.View
	memory memory
	notice *notice
	dim    bool

	window         *native.Window
	size           fyne.Size
	frame, list    *layer
	scroll         *container.Scroll
	drag           drag
	popup          popup
	tray           tray
	asking         fyne.Window
	sheet          sheet
	renaming       fyne.Window
	settingsWindow settingsWindow

	nextRefresh               time.Duration
	refreshTimer, noticeTimer timer
	lastFocus                 time.Time
	// lastWrite is closed once all work given to inOrder is done.
	lastWrite chan struct{}
}

// Open joins the window system. Call it, and then Run, on the main goroutine.
func Open(ctx context.Context, options Options) (*Panel, error) {
	app.SetMetadata(fyne.AppMetadata{Name: "Telltale", Migrations: map[string]bool{"fyneDo": true}})
	app.NewWithID("") // With an id, Fyne would keep a folder of its own.
	fyne.CurrentApp().SetIcon(fyne.NewStaticResource("telltale.png", look.PNG(look.Picture("app", 128))))
	p := newPanel(ctx, options)
	desktop, err := native.Open(p.ctx, native.Requests{Reopen: p.Reveal, Quit: p.quit})
	if err != nil {
		return nil, err
	}
	p.build(desktop, desktop.Do)
	return p, nil
}

func newPanel(ctx context.Context, options Options) *Panel {
	p := &Panel{
		home: options.Home, monitor: options.Monitor, demo: options.Demo,
		installer: install.Installer{Home: options.Home, Program: options.Program, Agents: options.Agents.ForInstall()},
		agents:    options.Agents,
		now:       time.Now, memory: recall(options.Home), lastWrite: make(chan struct{}),
	}
	p.ctx, p.quit = context.WithCancel(ctx)
	close(p.lastWrite)
	p.settingsWindow = p.newSettingsWindow(options)
	return p
}

func (p *Panel) build(desktop *native.Desktop, do func(func())) {
	fyne.CurrentApp().Settings().SetTheme(look.Theme())
	p.desktop, p.do = desktop, do
	p.refreshTimer.do, p.noticeTimer.do, p.popup.timer.do = do, do, do
	p.drag.panel = p
	p.frame, p.list, p.popup.layer = newLayer(&p.drag), newLayer(&p.drag), newLayer(nil)
	p.scroll = container.NewVScroll(p.list.Container)
	p.scroll.OnScrolled = func(fyne.Position) { p.closePopup() }
	content := container.NewWithoutLayout(p.frame.Container, p.scroll)
	p.window = desktop.NewWindow("Telltale", native.Panel, content, func() { p.setHidden(true) })
	p.popup.window = desktop.NewWindow("Telltale card", native.Popup, p.popup.layer.Container, p.closePopup)
}

// Run shows the app until the user quits or the context ends. If the user chose
// to remove everything, it returns the plan, to be applied once the monitor has stopped.
func (p *Panel) Run() *install.Removal {
	var alerts sync.WaitGroup
	application := fyne.CurrentApp()
	application.Lifecycle().SetOnEnteredForeground(p.settingsWindow.Foreground)
	application.Lifecycle().SetOnStarted(func() {
		p.tray.start(p.do)
		p.desktop.Rest()
		go p.follow()
		if !p.demo {
			clicked := func(id sessions.ID) { p.do(func() { p.focus(id) }) }
			alerts.Go(func() { alert.Run(p.ctx, p.monitor, alert.Handlers{Clicked: clicked, CommandFailed: func(error) {}}) })
		}
		context.AfterFunc(p.ctx, func() { fyne.Do(application.Quit) })
	})
	application.Run()
	p.quit()
	alerts.Wait()
	<-p.lastWrite
	return p.settingsWindow.Removal()
}

// Reveal shows the panel if it is hidden. Any goroutine may call it.
func (p *Panel) Reveal() { p.do(func() { p.setHidden(false) }) }

// Inspect reads back from the system what the app has set. Call it off the main thread.
func (p *Panel) Inspect() []native.Check {
	found := make(chan []native.Check, 1)
	p.do(func() {
		found <- append(p.window.Inspect(), native.Check{Name: "menu-bar item", Err: p.desktop.InspectTray()})
	})
	select {
	case checks := <-found:
		return checks
	case <-p.ctx.Done():
		return []native.Check{{Name: "the app", Err: p.ctx.Err()}}
	}
}

func (p *Panel) setHidden(hidden bool) {
	p.notice, p.size = nil, fyne.Size{}
	p.remember(func(m *memory) { m.Hidden = hidden })
}

// follow shows each view in turn, and skips those that come while the main thread is busy.
func (p *Panel) follow() {
	for view := range p.monitor.Watch(p.ctx) {
		shown := make(chan struct{})
		p.do(func() {
			p.show(view)
			close(shown)
		})
		select {
		case <-shown:
		case <-p.ctx.Done():
		}
	}
}

func (p *Panel) show(view api.View) {
	if private := view.Board.Private; private != p.view.Board.Private {
		p.window.Conceal(private)
		p.popup.window.Conceal(private)
		p.closePopup()
		p.closeRename()
	}
	p.settingsWindow.Update(view)
	p.followLogin(view.Settings.StartAtLogin)
	p.view = view
	p.refresh()
	if !p.memory.Welcomed && !p.demo {
		p.remember(func(m *memory) { m.Welcomed = true })
		p.settingsWindow.Welcome()
	}
}

// refresh brings every display up to date. What has not changed is not drawn again,
// and the next refresh is booked only if something on show changes with time.
func (p *Panel) refresh() {
	if p.view.Board.Rows == nil {
		return // The first view has yet to come.
	}
	p.nextRefresh = 0
	p.blink()
	p.tray.show(p.trayFace(), p.trayMenu())
	if p.memory.Hidden && p.notice == nil {
		p.closePopup()
		p.window.Hide()
	} else {
		p.layOut()
		p.refreshCard()
	}
	p.refreshSheet()
	p.refreshTimer.stop()
	if p.nextRefresh > 0 {
		p.refreshTimer.after(p.nextRefresh, p.refresh)
	}
}

func (p *Panel) refreshWithin(wait time.Duration) {
	if p.nextRefresh == 0 || wait < p.nextRefresh {
		p.nextRefresh = wait
	}
}

func (p *Panel) blink() {
	p.dim = false
	if p.view.Board.Lamp() != sessions.Lamp(sessions.Asking) {
		return
	}
	// The blink starts with the question, so that a new one always shows lit.
	urgent, _ := sessions.MostUrgent(p.view.Board.Sessions)
	phase := max(p.now().Sub(urgent.Since), 0) % blinkPeriod
	p.dim = phase >= blinkLit
	if p.dim {
		p.refreshWithin(blinkPeriod - phase)
	} else {
		p.refreshWithin(blinkLit - phase)
	}
}

// listTop is the space above the first row.
const listTop = 3

func (p *Panel) layOut() {
	p.list.setIn(p.scroll, p.rows())
	_, footerHeight := p.footer(0)
	listHeight := min(p.list.extent.Height+2, tallestList, p.window.Room()-listTop-footerHeight)
	footer, height := p.footer(listTop + listHeight)
	p.frame.set(append([]piece{backdrop(panelWidth, height)}, footer...))
	area{0, listTop, panelWidth, listHeight}.fill(p.scroll)

	size := fyne.NewSize(panelWidth, height)
	if (size != p.size || !p.window.Visible()) && !p.drag.moving {
		first := !p.window.Visible()
		p.size = size
		p.frame.Resize(size)
		p.window.Show(size, p.memory.placement())
		if first && height > p.window.Room() {
			p.layOut() // Only a window that exists knows its screen.
		}
	}
}
