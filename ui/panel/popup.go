package panel

import (
	"image"
	"time"

	"fyne.io/fyne/v2"

	"telltale/sessions"
	"telltale/ui/internal/timer"
	"telltale/ui/native"
)

const (
	cardDelay = 450 * time.Millisecond
	// switchDelay lets the pointer cut across a neighbouring row on its way to the card.
	switchDelay = 120 * time.Millisecond
	cardGrace   = 300 * time.Millisecond
	// menuGrace is how long a menu outlives the pointer's leaving. With no focus, it cannot hear of a click elsewhere.
	menuGrace = 700 * time.Millisecond
	// menuTimeout ends a menu that the pointer is never seen in.
	menuTimeout = 5 * time.Second
)

// popup is the one window that holds the card or a context menu.
type popup struct {
	window *native.Window
	layer  *layer
	timer  *timer.Timer
	// size is the one that the window was last placed for.
	size   fyne.Size
	isMenu bool
	// chosenAt is where the pointer was when a menu's item was last chosen.
	chosenAt *image.Point
	// card is the session whose card is open, and rowY is where its row starts in the list.
	card    sessions.ID
	rowY    float32
	choices *cardChoices
}

func (p *Panel) hoverSession(id sessions.ID, rowY float32, over bool) {
	// A menu that closes leaves the pointer on a row, whose card would cover whatever the choice opened.
	leftByMenu := p.popup.chosenAt != nil && *p.popup.chosenAt == p.window.Pointer()
	if p.popup.isMenu || leftByMenu || p.window.Ordinary() {
		return
	}
	switch {
	case !over:
		p.popup.timer.After(cardGrace, p.closePopup)
	case p.popup.card == "":
		p.popup.timer.After(cardDelay, func() { p.openCard(id, rowY) })
	default:
		p.popup.timer.After(switchDelay, func() { p.openCard(id, rowY) })
	}
}

func (p *Panel) hoverPopup(over bool) {
	switch {
	case over:
		p.popup.timer.Stop()
	case p.popup.isMenu:
		p.popup.timer.After(menuGrace, p.closePopup)
	default:
		p.popup.timer.After(cardGrace, p.closePopup)
	}
}

func (p *Panel) openCard(id sessions.ID, rowY float32) {
	p.popup.card, p.popup.rowY = id, rowY
	p.popup.size = fyne.Size{} // It moves even if its size is the same.
	p.refresh()
}

func (p *Panel) refreshCard() {
	if p.popup.card == "" {
		return
	}
	session, found := p.view.Board.Session(p.popup.card)
	if !found {
		p.closePopup()
		return
	}
	top := max(p.popup.rowY-p.scroll.Offset.Y, 0)
	p.showPopup(p.cardElements(session), native.Beside(p.window.Bounds(fyne.NewPos(0, top), p.size)))
}

// showPopup makes the window as large as its first element.
func (p *Panel) showPopup(elements []element, place native.Placement) {
	for i := range elements {
		elements[i].onHover = p.hoverPopup
	}
	p.popup.layer.set(elements)
	if size := elements[0].size(); size != p.popup.size {
		p.popup.size = size
		p.popup.window.Show(size, place)
	}
}

func (p *Panel) closePopup() {
	p.popup.timer.Stop()
	p.popup.card, p.popup.isMenu = "", false
	p.popup.size, p.popup.choices = fyne.Size{}, nil
	if p.popup.window.Visible() {
		p.popup.window.Hide()
		p.popup.layer.set(nil)
	}
}
