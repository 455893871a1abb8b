package panel

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

// The panel's measures, in Fyne's units.
const (
	panelWidth = 320
	margin     = 12
	// inset is the space between the panel's edge and a row's glow.
	inset = 5

	headingX = 39
	nameX    = 58
	noteEnd  = 286
	gutterX  = 301

	headingHeight = 34
	foldedHeight  = 50
	sessionHeight = 41
	firstLine     = 17
	secondLine    = 34

	// tallestList holds four headings and 15 sessions. Beyond that the list scrolls.
	tallestList = 4*(headingHeight+inset) + 15*sessionHeight
)

// rows lays out the four surfaces, and the sessions of those that are unfolded.
func (p *Panel) rows() []piece {
	var pieces []piece
	var y float32
	for i, row := range p.view.Board.Rows {
		group := p.surfaceRows(row, y)
		if i > 0 {
			group[0].rule()
		}
		for _, each := range group {
			y = max(y, each.y+each.height)
		}
		if len(group) > 2 {
			y += 3
		}
		pieces = append(pieces, group...)
	}
	return pieces
}

// surfaceRows returns a heading, its chevron and, if it is unfolded, its sessions.
func (p *Panel) surfaceRows(row sessions.Row, y float32) []piece {
	members := p.view.Board.On(row.Surface)
	heading := piece{area: area{0, y, panelWidth, headingHeight + 3}, onMenu: p.openPanelMenu}
	urgent, found := sessions.MostUrgent(members)
	if !found {
		heading.text(headingX, firstLine+2, row.Title, headingFont, look.Faint)
		heading.textBefore(noteEnd, firstLine+2, "no sessions", smallFont, look.Faint)
		return []piece{heading}
	}

	heading.lamp(21, firstLine+1, 14, row.State, p.dim)
	titleEnd := heading.text(headingX, firstLine+1, row.Title, headingFont, look.Text)
	note := func(text string) { heading.textBefore(noteEnd, firstLine+1, text, smallFont, look.Soft) }
	if !p.memory.Unfolded[row.Surface] {
		heading.height = foldedHeight
		note(strconv.Itoa(len(members)))
		p.summarise(&heading, row, urgent)
		p.attach(&heading, urgent.ID)
		return []piece{heading, p.chevron(row.Surface, y, "folded")}
	}

	heading.height = headingHeight
	note(tally(members, noteEnd-titleEnd-margin))
	p.attach(&heading, urgent.ID)
	heading.onHover, heading.onMenu = nil, p.openPanelMenu
	pieces := []piece{heading, p.chevron(row.Surface, y, "unfolded")}
	for i, session := range members {
		pieces = append(pieces, p.sessionRow(session, y+headingHeight+float32(i)*sessionHeight))
	}
	return pieces
}

// tally counts sessions by state, and lumps together the least urgent until that fits.
func tally(members []sessions.Session, width float32) string {
	text := sessions.Tally(members)
	named := slices.Clone(members)
	for _, state := range slices.Backward(sessions.States()) {
		if smallFont.width(text) <= width {
			return text
		}
		named = slices.DeleteFunc(named, func(session sessions.Session) bool { return session.State == state })
		text = fmt.Sprintf("%s · %d more", sessions.Tally(named), len(members)-len(named))
	}
	return strconv.Itoa(len(members))
}

// summarise writes a folded row's second line: its most urgent session's name and line.
func (p *Panel) summarise(heading *piece, row sessions.Row, urgent sessions.Session) {
	const room, leastName = panelWidth - margin - headingX, 96
	line := lineOf(urgent)
	if line.Tone == sessions.Bad && row.State != sessions.Failed {
		line.Tone = sessions.Plain // The row holds a Codex session, so nothing on it is red.
	}
	name := smallFont.cutMiddle(p.view.Board.Title(urgent), max(leastName, room-margin-lineFont(line).width(line.Text)))
	x := heading.text(headingX, secondLine+1, name+" · ", smallFont, look.Soft)
	heading.line(x, secondLine+1, line)
}

func (p *Panel) sessionRow(session sessions.Session, y float32) piece {
	const top, bottom = 13, 28
	row := piece{area: area{0, y, panelWidth, sessionHeight}}
	row.lamp(44, top, 11, session.State, p.dim)
	note := p.age(session.Since)
	if session.Muted {
		note = "muted · " + note
	}
	noteStart := row.textBefore(noteEnd, top, note, smallFont, look.Faint)
	row.text(nameX, top, nameFont.cutMiddle(p.view.Board.Title(session), noteStart-nameX-margin), nameFont, look.Text)
	row.line(nameX, bottom, lineOf(session))
	if session.Context.Window > 0 {
		row.ring(gutterX, top, percentUsed(session.Context))
	}
	p.attach(&row, session.ID)
	row.glow = area{inset, 1, panelWidth - 2*inset, sessionHeight - 2}
	return row
}

// attach makes a row stand for a session.
func (p *Panel) attach(row *piece, id sessions.ID) {
	row.glow = area{inset, 4, panelWidth - 2*inset, row.height - 6}
	row.onTap = func() { p.focus(id) }
	row.onMenu = func() { p.openSessionMenu(id) }
	y := row.y
	row.onHover = func(over bool) { p.hoverSession(id, y, over) }
}

func (p *Panel) chevron(surface sessions.Surface, y float32, icon string) piece {
	const x = noteEnd - margin
	chevron := piece{area: area{x, y, panelWidth - x, headingHeight}, onMenu: p.openPanelMenu}
	chevron.glow = around(gutterX-x, firstLine+1, 22)
	chevron.icon(gutterX-x, firstLine+1, 13, icon)
	chevron.onTap = func() { p.fold(surface) }
	return chevron
}

func (p *Panel) fold(surface sessions.Surface) {
	p.closePopup()
	p.remember(func(m *memory) { m.Unfolded[surface] = !m.Unfolded[surface] })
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

// lineOf never returns an empty line, so rows keep their height and stay under the pointer.
func lineOf(session sessions.Session) sessions.Line {
	line := session.Line()
	if line.Text == "" {
		line.Text = textutil.Capitalised(string(session.State))
	}
	return line
}

func lineFont(line sessions.Line) font {
	if line.Code {
		return codeFont
	}
	return smallFont
}

func percentUsed(context sessions.Context) int {
	return min(100, (100*context.Tokens+context.Window/2)/context.Window)
}

func (d *drawing) line(x, y float32, line sessions.Line) {
	f := lineFont(line)
	d.text(x, y, f.cutEnd(line.Text, panelWidth-margin-x), f, look.OfTone(line.Tone))
}

// rule draws the line along the top of a piece.
func (p *piece) rule() { p.box(area{margin, 0, p.width - 2*margin, 1}, 0, look.Separator) }
