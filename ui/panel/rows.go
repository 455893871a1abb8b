package panel

import (
	"fmt"
	"strconv"
	"strings"

	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

// The panel's measures, in Fyne's units.
const (
	panelWidth = 320
	margin     = 12
	rightEdge  = panelWidth - margin
	// inset is the space between the panel's edge and a row's hover rectangle.
	inset    = 5
	lampSize = 14

	headingLampX = 21
	headingX     = 38
	chevronX     = rightEdge - 3
	countEnd     = chevronX - 9
	sessionLampX = 42
	nameX        = 56
)

// heading draws a row of the board, and its chevron if it has sessions.
func (p *Panel) heading(placed placedRow) []element {
	const firstLine, secondLine = 17, 33
	row := placed.row
	e := element{key: "heading " + string(row.Surface), area: placed.area, onMenu: p.openPanelMenu}
	if e.y > 0 {
		e.separator()
	}
	urgent, found := sessions.MostUrgent(placed.members)
	if !found {
		e.disc(headingLampX, emptyHeight/2, 10, look.Button)
		e.text(headingX, emptyHeight/2, row.Title, nameFont, look.Faint)
		return []element{e}
	}

	e.lamp(headingLampX, firstLine, row.Lamp, p.flashing(placed.members...))
	titleEnd := e.text(headingX, firstLine, row.Title, headingFont, look.Text)
	e.hoverRect = area{inset, 3, panelWidth - 2*inset, e.height - 5}
	p.standFor(&e, urgent.ID)
	if p.layout.Unfolded[row.Surface] {
		e.textBefore(countEnd, firstLine, tally(placed.members, countEnd-titleEnd-margin), smallFont, look.Soft)
		e.onHover, e.onMenu = nil, p.openPanelMenu
	} else {
		e.textBefore(countEnd, firstLine, strconv.Itoa(len(placed.members)), smallFont, look.Soft)
		p.summarise(&e, secondLine, row, urgent)
	}
	return []element{e, p.chevron(row.Surface, e.y, firstLine)}
}

// tally counts sessions by lamp, and lumps together the least urgent until that fits.
func tally(members []sessions.Session, width float32) string {
	counts := sessions.Counts(members)
	lumped := 0
	for named := len(counts); named > 0; named-- {
		var parts []string
		for _, count := range counts[:named] {
			parts = append(parts, count.String())
		}
		if lumped > 0 {
			parts = append(parts, fmt.Sprint(lumped, " more"))
		}
		if text := strings.Join(parts, " · "); smallFont.width(text) <= width {
			return text
		}
		lumped += counts[named-1].Sessions
	}
	return strconv.Itoa(len(members))
}

// summarise writes a folded row's second line: its most urgent session's name and line.
func (p *Panel) summarise(heading *element, y float32, row sessions.Row, urgent sessions.Session) {
	const room, leastName = rightEdge - headingX, 72
	line := lineOf(urgent)
	if line.Tone == sessions.Bad && row.State != sessions.Failed {
		line.Tone = sessions.Plain // A row whose lamp may not be red has no red words either.
	}
	nameRoom := max(leastName, room-margin-lineFont(line).width(line.Text))
	name := strings.Join(append([]string{p.view.Board.Title(urgent)}, urgent.Tags()...), " · ")
	name = smallFont.cutMiddle(name, nameRoom)
	x := heading.text(headingX, y, name+" · ", smallFont, look.Soft)
	heading.line(x, y, line)
}

func (p *Panel) chevron(surface sessions.Surface, top, middle float32) element {
	const x = countEnd - margin
	icon := "folded"
	if p.layout.Unfolded[surface] {
		icon = "unfolded"
	}
	e := element{
		key:       "chevron " + string(surface),
		area:      area{x, top, panelWidth - x, unfoldedHeight},
		hoverRect: around(chevronX-x, middle, 18),
		onTap:     func() { p.fold(surface) },
		onMenu:    p.openPanelMenu,
	}
	e.icon(chevronX-x, middle, 10, icon)
	return e
}

func (p *Panel) fold(surface sessions.Surface) {
	p.closePopup()
	p.layout.Unfolded[surface] = !p.layout.Unfolded[surface]
	p.layoutChanged()
}

func (p *Panel) sessionRow(session sessions.Session, place area) element {
	const firstLine, secondLine = 13, 29
	// ringFrom is how full a context window must be for its ring to show, in percent.
	const ringFrom = 50
	e := element{key: "session " + string(session.ID), area: place}
	e.hoverRect = area{inset, 0, panelWidth - 2*inset, e.height}
	p.standFor(&e, session.ID)
	e.lamp(sessionLampX, firstLine, session.Lamp(), p.flashing(session))

	note := p.age(session.Since)
	if session.Muted {
		note = "muted · " + note
	}
	nameEnd := e.textBefore(rightEdge, firstLine, note, smallFont, look.Soft) - margin
	if percent := percentUsed(session.Context); percent >= ringFrom {
		// Most ages are narrower than this, so the rings stand in a column.
		x := min(nameEnd, rightEdge-34)
		e.ring(x, firstLine, percent)
		nameEnd = x - margin
	}
	e.name(nameX, nameEnd, firstLine, p.view.Board.Title(session), session.Tags(), nameFont)
	if e.height > shortHeight {
		e.line(nameX, secondLine, lineOf(session))
	}
	return e
}

// standFor makes the pointer act on a session.
func (p *Panel) standFor(e *element, id sessions.ID) {
	y := e.y
	e.onTap = func() { p.focus(id) }
	e.onMenu = func() { p.openSessionMenu(id, y) }
	e.onHover = func(over bool) { p.hoverSession(id, y, over) }
}

// lineOf falls back on the lamp's own word, as in private mode.
func lineOf(session sessions.Session) sessions.Line {
	line := session.Line()
	if line.Text != "" {
		return line
	}
	line.Text = textutil.Capitalised(session.Lamp().Word())
	switch session.Lamp() {
	case sessions.WarningLamp:
		line.Tone = sessions.Doubtful
	case sessions.Lamp(sessions.Present):
		line.Text = "Open"
	}
	return line
}

// name writes a session's name and its tags between left and right. The tags get at most half of the room.
func (d *drawing) name(left, right, y float32, name string, tags []string, f font) {
	const gap, padding, height = 6, 5, 14
	room := right - left
	var labels []string
	for _, tag := range tags {
		label := tagFont.cutMiddle(tag, (right-left)/2/float32(len(tags))-gap-2*padding)
		labels = append(labels, label)
		room -= gap + tagFont.width(label) + 2*padding
	}
	x := d.text(left, y, f.cutMiddle(name, room), f, look.Text)
	for _, label := range labels {
		box := area{float32(int(x)) + gap, y - height/2 + 1, tagFont.width(label) + 2*padding, height}
		d.box(box, 4, look.Separator)
		d.text(box.x+padding, y+1, label, tagFont, look.Soft)
		x = box.x + box.width
	}
}

func lineFont(line sessions.Line) font {
	if line.Code {
		return codeFont
	}
	return smallFont
}

func (d *drawing) line(x, y float32, line sessions.Line) {
	f := lineFont(line)
	d.text(x, y, f.cutEnd(line.Text, rightEdge-x), f, look.OfTone(line.Tone))
}

// percentUsed is zero where the window's size is not known.
func percentUsed(context sessions.Context) int {
	if context.Window <= 0 {
		return 0
	}
	return min(100, (100*context.Tokens+context.Window/2)/context.Window)
}
