package panel

import (
	"time"

	"telltale/ui/internal/menu"
	"telltale/ui/look"
)

// How long a notice stays.
const (
	noticeTimeout = 8 * time.Second
	remedyTimeout = 30 * time.Second
)

// A Notice tells the user that something they asked for did not fully happen.
type Notice struct {
	Headline string
	// Detail may name a folder or a window, so private mode leaves it out.
	Detail string
	// Remedy, if it has something to do, is shown as a button.
	Remedy menu.Item
}

// Announce shows a notice for a while, even if the panel is hidden.
func (p *Panel) Announce(notice Notice) {
	timeout := noticeTimeout
	if notice.Remedy.Do != nil {
		timeout = remedyTimeout
	}
	p.notice = &notice
	p.noticeTimer.After(timeout, p.Dismiss)
	p.refresh()
}

// Dismiss takes the notice away, if there is one.
func (p *Panel) Dismiss() {
	p.notice = nil
	p.refresh()
}

func (p *Panel) addNotice(s *stack, notice Notice) {
	e := element{key: "notice", onTap: p.Dismiss}
	bottom := e.paragraph(footerX, footerPadding, footerWidth, notice.Headline, buttonFont, look.Amber)
	if !p.view.Board.Private {
		bottom = e.paragraph(footerX, bottom, footerWidth, notice.Detail, smallFont, look.Soft)
	}
	if notice.Remedy.Do == nil {
		s.section(e, bottom+footerPadding)
		return
	}
	remedy := button(footerX, bottom+inset, notice.Remedy.Label, plainButton, func() {
		p.Dismiss()
		notice.Remedy.Do()
	})
	s.section(e, remedy.y+remedy.height+footerPadding, remedy)
}
