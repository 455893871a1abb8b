package panel

import (
	"slices"

	"telltale/sessions"
	"telltale/ui/internal/menu"
	"telltale/ui/look"
	"telltale/ui/native"
)

func (p *Panel) openPanelMenu() { p.openMenu(p.actions.Commands()) }

func (p *Panel) openSessionMenu(id sessions.ID, rowY float32) {
	session, found := p.view.Board.Session(id)
	if !found {
		return
	}
	items := p.actions.SessionMenu(session)
	if p.window.Ordinary() {
		// There a card would take the keyboard, so a hover opens none.
		items = append(items, menu.Separator(), menu.Item{Label: "Details", Do: func() { p.openCard(id, rowY) }})
	}
	p.openMenu(items)
}

func (p *Panel) openMenu(items []menu.Item) {
	p.closePopup()
	p.popup.isMenu = true
	items = slices.DeleteFunc(items, func(item menu.Item) bool { return item.Hidden })
	p.showPopup(p.menuElements(items), native.Under(p.window.Pointer()))
	p.popup.timer.After(menuTimeout, p.closePopup)
}

func (p *Panel) menuElements(items []menu.Item) []element {
	const x, itemHeight, separatorHeight = 14, 24, 9
	var width float32
	for _, item := range items {
		width = max(width, float32(int(menuFont.width(item.Label)))+2*x+margin)
	}
	var elements []element
	y := float32(inset)
	for _, item := range items {
		e := element{area: area{0, y, width, itemHeight}}
		switch {
		case item.Label == "":
			e.height = separatorHeight
			e.box(area{x, separatorHeight / 2, width - 2*x, 1}, 0, look.Separator)
		case item.Do == nil:
			e.text(x, itemHeight/2, item.Label, menuFont, look.Faint)
		default:
			e.text(x, itemHeight/2, item.Label, menuFont, look.Text)
			e.hoverRect = area{inset, 0, width - 2*inset, itemHeight}
			e.onTap = func() {
				p.popup.chosenAt = new(p.window.Pointer())
				p.closePopup()
				item.Do()
			}
		}
		if item.Checked {
			e.icon(width-x-4, itemHeight/2, 11, string(sessions.Done))
		}
		elements = append(elements, e)
		y += e.height
	}
	return append([]element{border(width, y+inset)}, elements...)
}
