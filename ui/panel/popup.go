package panel

import (
	"time"

	"fyne.io/fyne/v2"

	"telltale/sessions"
	"telltale/ui/native"
)

const (
	cardDelay = 450 * time.Millisecond
	// switchDelay lets the pointer cut across a neighbouring row on its way to the card.
	switchDelay = 120 * time.Millisecond
	cardGrace   = 300 * time.Millisecond
	// menuGrace is how long a menu outlives the pointer's leaving. With no focus, it cannot hear of a click elsewhere.
	menuGrace = 700 * time.Millisecond
	// menuPatience ends a menu that the pointer is never seen in.
	menuPatience = 5 * time.Second
)

// popup is the one window that holds the card or a context menu.
type popup struct {
	window *native.Window
	layer  *layer
	timer  timer
	isMenu bool
	// card is the session whose card is open, and row is where its row starts in the list.
	card sessions.ID
	row  float32
}

func (p *Panel) hoverSession(id sessions.ID, row float32, over bool) {
	if p.popup.isMenu || p.window.Ordinary() {
		return
	}
	switch {
	case !over:
		p.popup.timer.after(cardGrace, p.closePopup)
	case p.popup.card == "":
		p.popup.timer.after(cardDelay, func() { p.openCard(id, row) })
	default:
		p.popup.timer.after(switchDelay, func() { p.openCard(id, row) })
	}
}

func (p *Panel) hoverPopup(over bool) {
	switch {
	case over:
		p.popup.timer.stop()
	case p.popup.isMenu:
		p.popup.timer.after(menuGrace, p.closePopup)
	default:
		p.popup.timer.after(cardGrace, p.closePopup)
	}
}

func (p *Panel) openCard(id sessions.ID, row float32) {
	p.popup.card, p.popup.row = id, row
	p.popup.layer.extent = fyne.Size{} // It moves even if its size is the same.
	p.refresh()
}

func (p *Panel) refreshCard() {
	if p.popup.card == "" {
		return
	}
	session, ok := p.view.Board.Session(p.popup.card)
	if !ok {
		p.closePopup()
		return
	}
	top := max(p.popup.row-p.scroll.Offset.Y, 0)
	p.showPopup(p.cardPieces(session), native.Beside(p.window.Bounds(fyne.NewPos(0, top), p.size)))
}

func (p *Panel) openSessionMenu(id sessions.ID) {
	if session, ok := p.view.Board.Session(id); ok {
		p.openMenu(p.sessionMenu(session))
	}
}

func (p *Panel) openPanelMenu() { p.openMenu(p.commands()) }

func (p *Panel) openMenu(entries []entry) {
	p.closePopup()
	p.popup.isMenu = true
	p.showPopup(p.menuPieces(entries), native.Under(p.window.Pointer()))
	p.popup.timer.after(menuPatience, p.closePopup)
}

func (p *Panel) showPopup(pieces []piece, place native.Placement) {
	for i := range pieces {
		pieces[i].onHover = p.hoverPopup
	}
	before := p.popup.layer.extent
	p.popup.layer.set(pieces)
	if size := p.popup.layer.extent; size != before || !p.popup.window.Visible() {
		p.popup.window.Show(size, place)
	}
}

func (p *Panel) closePopup() {
	p.popup.timer.stop()
	p.popup.card, p.popup.isMenu = "", false
	if p.popup.window.Visible() {
		p.popup.window.Hide()
		p.popup.layer.set(nil)
	}
}
