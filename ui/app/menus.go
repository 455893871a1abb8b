package app

import (
	"fmt"
	"slices"

	"telltale/sessions"
	"telltale/ui/internal/menu"
)

// commands end the tray's menu, and are the panel's own menu for a desktop that has no tray.
func (a *App) commands() []menu.Item {
	board := a.view.Board
	hidden := a.memory.Hidden
	visibility := menu.Item{Label: "Hide panel", Do: func() { a.panel.SetHidden(!hidden) }}
	if hidden {
		visibility.Label = "Show panel"
	}
	snooze := a.verbItem("Mute alerts for an hour", sessions.Snooze, "")
	if board.SnoozedUntil.After(a.now()) {
		until := board.SnoozedUntil.Local().Format("15:04")
		snooze = a.verbItem("Unmute alerts (muted until "+until+")", sessions.Unsnooze, "")
	}
	windowItems := []menu.Item{visibility, {Label: "Settings…", Do: a.openSettings}}
	if a.windowless() {
		windowItems = a.windowlessItems()
	}
	return slices.Concat([]menu.Item{
		a.verbItem("Mark all seen", sessions.MarkAllSeen, ""),
		{Label: fmt.Sprintf("Show %d hidden", len(board.Hidden)), Hidden: len(board.Hidden) == 0, Do: a.showHidden},
		snooze,
		{Label: "Private mode", Checkable: true, Checked: board.Private, Do: a.togglePrivate},
		menu.Separator(),
	}, windowItems, []menu.Item{{Label: "Quit Telltale", Do: a.quit}})
}

func (a *App) sessionMenu(session sessions.Session) []menu.Item {
	id := session.ID
	seen := menu.Item{Label: "Mark seen"}
	if session.State.Unseen() {
		seen = a.verbItem("Mark seen", sessions.MarkSeen, id)
	} else if session.Seen {
		seen = a.verbItem("Mark unseen", sessions.MarkUnseen, id)
	}
	mute := a.verbItem("Mute", sessions.Mute, id)
	if session.Muted {
		mute = a.verbItem("Unmute", sessions.Unmute, id)
	}
	rename := menu.Item{Label: "Rename…"}
	if !a.view.Board.Private {
		rename.Do = func() { a.rename(session) }
	}
	items := []menu.Item{seen, rename, mute, menu.Separator()}
	if id.Machine() == "" {
		items = append(items,
			menu.Item{Label: "Copy resume command", Do: func() { a.copyResumeCommand(id) }},
			menu.Item{Label: "Show folder", Do: func() { a.showFolder(id) }},
			menu.Separator(),
		)
	}
	return append(items,
		a.verbItem("Mark all seen", sessions.MarkAllSeen, ""),
		a.verbItem("Hide until it changes", sessions.Hide, id),
	)
}

func (a *App) verbItem(label string, verb sessions.Verb, id sessions.ID) menu.Item {
	return menu.Item{Label: label, Do: func() { a.act(sessions.Action{Verb: verb, ID: id}) }}
}
