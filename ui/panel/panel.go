// Package panel is the floating panel: its rows, its footer, and the card and menus that open beside it.
// It draws the views that it is given, and leaves all that a click does to its Actions.
//
// Each refresh describes what is in sight afresh, as elements made of plain values.
// A layer compares those with the last, and draws again only the ones that differ.
package panel

import (
	"image"
	"maps"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"telltale/hooks/guard/allow"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/internal/menu"
	"telltale/ui/internal/timer"
	"telltale/ui/look"
	"telltale/ui/native"
)

// Options are what a panel works with.
type Options struct {
	Desktop *native.Desktop
	// Do hands work to the main thread, from any goroutine.
	Do       func(func())
	Now      func() time.Time
	Profiles []sessions.Profile
	Layout   Layout
	Actions  Actions
}

// Actions are what the panel asks of the app. It calls them on the main thread.
type Actions struct {
	Focus, OpenReport                       func(sessions.ID)
	TogglePrivate, ShowHidden, OpenSettings func()
	// Commands and SessionMenu fill the context menus.
	Commands    func() []menu.Item
	SessionMenu func(sessions.Session) []menu.Item
	// LoadChoices finds how a session's refused command could be allowed, and later calls loaded on the main thread.
	LoadChoices func(session sessions.Session, loaded func(allow.Choices))
	// ToggleOffer grants an offer, or takes it back if it is granted.
	ToggleOffer func(allow.Offer)
	SaveLayout  func(Layout)
}

// Layout is how the user has arranged the panel.
type Layout struct {
	// Corner is nil until the panel has been dragged.
	Corner   *image.Point              `json:"corner,omitempty"`
	Unfolded map[sessions.Surface]bool `json:"unfolded,omitempty"`
	Hidden   bool                      `json:"hidden,omitempty"`
}

func (l Layout) placement() native.Placement {
	if l.Corner == nil {
		return native.BelowAlerts
	}
	return native.At(*l.Corner)
}

// clone returns a layout that shares no map with this one.
func (l Layout) clone() Layout {
	unfolded := map[sessions.Surface]bool{}
	maps.Copy(unfolded, l.Unfolded)
	l.Unfolded = unfolded
	return l
}

// Panel is the floating panel. All its methods belong to the main thread.
type Panel struct {
	actions  Actions
	now      func() time.Time
	profiles []sessions.Profile

	view   api.View
	layout Layout
	notice *Notice

	window *native.Window
	// size is the one that the window was last placed for.
	size        fyne.Size
	frame, list *layer
	scroll      *container.Scroll
	drag        drag
	popup       popup

	// nextRefresh is how soon something in sight changes with time, or zero if nothing does.
	nextRefresh               time.Duration
	refreshTimer, noticeTimer *timer.Timer
}

// New makes a panel, which appears with its first view.
func New(options Options) *Panel {
	p := &Panel{
		actions:      options.Actions,
		now:          options.Now,
		profiles:     options.Profiles,
		layout:       options.Layout.clone(),
		refreshTimer: timer.New(options.Do),
		noticeTimer:  timer.New(options.Do),
	}
	p.drag.panel = p
	p.frame = newLayer(&p.drag)
	p.list = newLayer(&p.drag)
	p.scroll = container.NewVScroll(p.list.Container)
	p.scroll.OnScrolled = func(fyne.Position) {
		p.closePopup()
		p.refresh()
	}
	content := container.NewWithoutLayout(p.frame.Container, p.scroll)
	p.window = options.Desktop.NewWindow("Telltale", native.Panel, content, func() { p.SetHidden(true) })

	p.popup = popup{layer: newLayer(nil), timer: timer.New(options.Do)}
	p.popup.window = options.Desktop.NewWindow("Telltale card", native.Popup, p.popup.layer.Container, p.closePopup)
	return p
}

// Window is the panel's own window.
func (p *Panel) Window() *native.Window { return p.window }

// Show draws a view.
func (p *Panel) Show(view api.View) {
	if private := view.Board.Private; private != p.view.Board.Private {
		p.window.Conceal(private)
		p.popup.window.Conceal(private)
		p.closePopup()
	}
	p.view = view
	p.refresh()
}

// SetHidden hides the panel or shows it.
func (p *Panel) SetHidden(hidden bool) {
	p.notice = nil
	p.size = fyne.Size{}
	p.layout.Hidden = hidden
	p.layoutChanged()
}

func (p *Panel) layoutChanged() {
	p.refresh()
	p.actions.SaveLayout(p.layout.clone())
}

func (p *Panel) focus(id sessions.ID) {
	p.closePopup()
	p.actions.Focus(id)
}

// refresh brings the windows up to date, and books the next refresh if something in sight changes with time.
func (p *Panel) refresh() {
	if p.view.Board.Rows == nil {
		return // The first view has yet to come.
	}
	p.nextRefresh = 0
	p.refreshTimer.Stop()
	if p.layout.Hidden && p.notice == nil {
		p.closePopup()
		p.window.Hide()
		return
	}
	p.layOut()
	p.refreshCard()
	if p.nextRefresh > 0 {
		p.refreshTimer.After(p.nextRefresh, p.refresh)
	}
}

func (p *Panel) refreshWithin(wait time.Duration) {
	if wait > 0 && (p.nextRefresh == 0 || wait < p.nextRefresh) {
		p.nextRefresh = wait
	}
}

// age writes how long ago a moment was, and books a refresh for when that will read differently.
func (p *Panel) age(since time.Time) string {
	age := p.now().Sub(since)
	unit := time.Minute
	if age < time.Minute {
		unit = time.Second
	}
	p.refreshWithin(unit - max(age, 0)%unit)
	return sessions.Age(age)
}

// flashing reports whether the lamp for these sessions is in its flash, and books a refresh for its next change.
func (p *Panel) flashing(among ...sessions.Session) bool {
	flash, next := look.Blink(among, p.now())
	p.refreshWithin(next)
	return flash
}

// listTop is the space above the first row.
const listTop = 3

func (p *Panel) layOut() {
	rows, fullHeight := p.placeRows()
	footer := p.footer(len(rows) > 0)
	listHeight := max(0, min(fullHeight, tallestList, p.window.Room()-listTop-footer.height))
	size := fyne.NewSize(panelWidth, listTop+listHeight+footer.height)

	p.frame.set(append([]element{border(size.Width, size.Height)}, footer.at(listTop+listHeight)...))
	p.showRows(rows, fullHeight, listHeight)

	appearing := !p.window.Visible()
	if p.drag.moving || size == p.size && !appearing {
		return
	}
	p.size = size
	p.frame.Resize(size)
	p.window.Show(size, p.layout.placement())
	if appearing && size.Height > p.window.Room() {
		p.layOut() // Only a window that exists knows its screen.
	}
}
