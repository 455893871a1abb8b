package panel

import (
	"telltale/sessions"
	"telltale/ui/look"
)

// An entry is one line of a menu. One with no label is a separator, and one with nothing to do is greyed.
type entry struct {
	label   string
	icon    string
	checked bool
	do      func()
}

func (p *Panel) verbEntry(label string, verb sessions.Verb, id sessions.ID) entry {
	return entry{label: label, do: func() { p.act(sessions.Action{Verb: verb, ID: id}) }}
}

// trayMenu lists each surface with its sessions, and then the commands.
func (p *Panel) trayMenu() []entry {
	const widest = 260
	board := p.view.Board
	var entries []entry
	for _, row := range board.Rows {
		members := board.On(row.Surface)
		heading := row.Title
		if len(members) == 0 {
			heading += " — no sessions"
		}
		entries = append(entries, entry{label: heading})
		for _, session := range members {
			entries = append(entries, entry{
				label: menuFont.cutMiddle(board.Title(session), widest) + " — " + string(session.State),
				icon:  lampIcon(session.State, false),
				do:    func() { p.focus(session.ID) },
			})
		}
	}
	return append(append(entries, entry{}), p.commands()...)
}

// commands are in the menu bar's menu, and in the panel's own for a desktop that has no tray.
func (p *Panel) commands() []entry {
	visibility := entry{label: "Hide panel", do: func() { p.setHidden(true) }}
	if p.memory.Hidden {
		visibility = entry{label: "Show panel", do: func() { p.setHidden(false) }}
	}
	snooze := p.verbEntry("Mute alerts for an hour", sessions.Snooze, "")
	if until := p.view.Board.SnoozedUntil; until.After(p.now()) {
		snooze = p.verbEntry("Unmute alerts (muted until "+until.Local().Format("15:04")+")", sessions.Unsnooze, "")
		p.refreshWithin(until.Sub(p.now()))
	}
	return []entry{
		p.verbEntry("Mark all seen", sessions.MarkAllSeen, ""),
		snooze,
		{label: "Private mode", checked: p.view.Board.Private, do: p.togglePrivate},
		{},
		visibility,
		{label: "Settings…", do: p.settingsWindow.Open},
		{label: "Quit Telltale", do: p.quit},
	}
}

func (p *Panel) sessionMenu(session sessions.Session) []entry {
	id := session.ID
	seen := entry{label: "Mark seen"}
	if session.State.Unseen() {
		seen = p.verbEntry("Mark seen", sessions.MarkSeen, id)
	} else if session.Seen {
		seen = p.verbEntry("Mark unseen", sessions.MarkUnseen, id)
	}
	mute := p.verbEntry("Mute", sessions.Mute, id)
	if session.Muted {
		mute = p.verbEntry("Unmute", sessions.Unmute, id)
	}
	rename := entry{label: "Rename…"}
	if !p.view.Board.Private {
		rename.do = func() { p.rename(session) }
	}
	entries := []entry{
		seen, rename, mute,
		p.verbEntry("Hide until it changes", sessions.Hide, id),
		{},
		{label: "Copy resume command", do: func() { p.copyResumeCommand(id) }},
		{label: "Show folder", do: func() { p.showFolder(id) }},
	}
	if p.window.Ordinary() {
		entries = append(entries, entry{label: "Details", do: func() { p.openCard(id, 0) }})
	}
	return append(entries, entry{}, p.verbEntry("Mark all seen", sessions.MarkAllSeen, ""))
}

// menuPieces lays out a context menu.
func (p *Panel) menuPieces(entries []entry) []piece {
	const x, rowHeight, gapHeight = 14, 24, 9
	var width float32
	for _, e := range entries {
		width = max(width, float32(int(menuFont.width(e.label)))+2*x+margin)
	}
	pieces := []piece{{}}
	y := float32(inset)
	for _, e := range entries {
		row := piece{area: area{0, y, width, rowHeight}}
		switch {
		case e.label == "":
			row.height = gapHeight
			row.box(area{x, 4, width - 2*x, 1}, 0, look.Separator)
		case e.do == nil:
			row.text(x, rowHeight/2, e.label, menuFont, look.Faint)
		default:
			row.text(x, rowHeight/2, e.label, menuFont, look.Text)
			row.glow = area{inset, 0, width - 2*inset, rowHeight}
			row.onTap = func() {
				p.closePopup()
				e.do()
			}
		}
		if e.checked {
			row.icon(width-x-4, rowHeight/2, 11, string(sessions.Done))
		}
		pieces = append(pieces, row)
		y += row.height
	}
	pieces[0] = backdrop(width, y+inset)
	return pieces
}
