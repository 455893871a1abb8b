package panel

import (
	"time"

	"telltale/ui/look"
)

const footerHeight = 36

// A notice tells the user that something they asked for did not fully happen.
type notice struct {
	headline string
	// detail may name a folder or a window, so private mode leaves it out.
	detail string
	cure   entry
}

// announce shows a notice for a while, even if the panel is hidden.
func (p *Panel) announce(n notice) {
	stay := 8 * time.Second
	if n.cure.do != nil {
		stay = 30 * time.Second
	}
	p.notice = &n
	p.noticeTimer.after(stay, p.dismissNotice)
	p.refresh()
}

func (p *Panel) dismissNotice() {
	p.notice = nil
	p.refresh()
}

// footer lays out what is under the list, from y down, and returns its bottom.
func (p *Panel) footer(y float32) ([]piece, float32) {
	var pieces []piece
	if p.notice != nil {
		pieces = p.noticePieces(*p.notice, y)
		y += pieces[0].height
	}
	bar := piece{area: area{0, y, panelWidth, footerHeight}, onMenu: p.openPanelMenu}
	bar.rule()

	const padding, height, middle = 10, 26, 13
	private := piece{area: area{inset, y + 5, 0, height}, onTap: p.togglePrivate}
	x := private.text(padding, middle, "Private", smallFont, look.Soft) + 8
	private.toggle(x, middle, p.view.Board.Private)
	private.width = x + 26 + padding

	settings := piece{area: area{0, y + 5, 0, height}, onTap: p.settingsWindow.Open}
	label, in := "Settings", look.Soft
	if p.view.Troubled {
		label, in = "Something is not working…", look.Amber // The sheet opens on what it is.
	}
	settings.width = settings.text(padding, middle, label, smallFont, in) + padding
	settings.x = panelWidth - inset - settings.width

	private.glow, settings.glow = area{0, 0, private.width, height}, area{0, 0, settings.width, height}
	return append(pieces, bar, private, settings), y + footerHeight
}

func (p *Panel) noticePieces(n notice, y float32) []piece {
	const x, width, padding = 15, panelWidth - 2*15, 9
	text := piece{area: area{0, y, panelWidth, 0}, onTap: p.dismissNotice}
	text.rule()
	bottom := text.paragraph(x, padding, width, n.headline, buttonFont, look.Amber)
	if !p.view.Board.Private {
		bottom = text.paragraph(x, bottom, width, n.detail, smallFont, look.Soft)
	}
	text.height = bottom + padding
	if n.cure.do == nil {
		return []piece{text}
	}
	text.height += buttonHeight + inset
	return []piece{text, button(x, y+bottom+inset, entry{label: n.cure.label, do: func() {
		p.dismissNotice()
		n.cure.do()
	}})}
}
