package panel

import (
	"fyne.io/fyne/v2"

	"telltale/sessions"
)

// The heights of the list's rows, in Fyne's units.
const (
	emptyHeight    = 30
	foldedHeight   = 48
	unfoldedHeight = 33
	sessionHeight  = 41
	// shortHeight is for a session that has nothing to say under its name.
	shortHeight = 27
	// groupGap follows the last session under a heading.
	groupGap = 3

	// tallestList holds four headings and 15 sessions. Beyond that the list scrolls.
	tallestList = 4*(unfoldedHeight+groupGap) + 15*sessionHeight
)

// A placedRow is a heading or a session with its place in the list. Only those in sight are drawn.
type placedRow struct {
	area
	// session is nil for a heading, which has the two fields below instead.
	session *sessions.Session
	row     sessions.Row
	members []sessions.Session
}

// placeRows lists each heading and the sessions of those that are unfolded, and returns the height of them all.
func (p *Panel) placeRows() (rows []placedRow, height float32) {
	add := func(row placedRow, rowHeight float32) {
		row.area = area{0, height, panelWidth, rowHeight}
		rows = append(rows, row)
		height += rowHeight
	}
	rest := p.view.Board.Sessions // They are in the order of their rows.
	for _, row := range p.view.Board.Rows {
		count := min(row.Sessions, len(rest))
		heading := placedRow{row: row, members: rest[:count]}
		rest = rest[count:]
		switch {
		case count == 0 && !p.view.Settings.ShowEmptyRows:
		case count == 0:
			add(heading, emptyHeight)
		case !p.layout.Unfolded[row.Surface]:
			add(heading, foldedHeight)
		default:
			add(heading, unfoldedHeight)
			for i := range heading.members {
				add(placedRow{session: &heading.members[i]}, heightOf(&heading.members[i]))
			}
			height += groupGap
		}
	}
	return rows, height
}

func heightOf(session *sessions.Session) float32 {
	atRest := session.State == sessions.Idle || session.State == sessions.Present
	if atRest && session.Line().Text == "" {
		return shortHeight
	}
	return sessionHeight
}

// showRows draws the rows that are in sight, so that a long list costs no more than a short one.
func (p *Panel) showRows(rows []placedRow, fullHeight, shownHeight float32) {
	// A list that has shrunk pulls its end down to the bottom of the window.
	top := min(p.scroll.Offset.Y, fullHeight-shownHeight)
	var elements []element
	for _, row := range rows {
		switch {
		case row.y+row.height <= top || row.y >= top+shownHeight:
		case row.session != nil:
			elements = append(elements, p.sessionRow(*row.session, row.area))
		default:
			elements = append(elements, p.heading(row)...)
		}
	}
	p.list.set(elements)

	full := fyne.NewSize(panelWidth, fullHeight)
	changed := full != p.list.minSize || top != p.scroll.Offset.Y
	p.list.minSize = full
	p.scroll.Offset.Y = top
	area{0, listTop, panelWidth, shownHeight}.fill(p.scroll)
	if changed {
		p.scroll.Refresh()
	}
}
