package app

import (
	"telltale/ui/internal/menu"
	"telltale/ui/panel"
)

// WindowsError says why the app can open no window, and is nil if it can. Without windows it is
// the menu-bar item, its menu and the alerts.
func (a *App) WindowsError() error { return a.desktop.WindowsError() }

func (a *App) windowless() bool { return a.WindowsError() != nil }

// windowlessItems take the place of the commands that open a window.
func (a *App) windowlessItems() []menu.Item {
	return []menu.Item{
		{Label: "No panel: this computer has no OpenGL"},
		{Label: "For settings, run: telltale config"},
		{Label: "Note: " + a.menuNotice, Hidden: a.menuNotice == "", Do: a.dismiss},
	}
}

// announce shows a notice on the panel, or else its headline in the menu.
func (a *App) announce(notice panel.Notice) {
	if !a.windowless() {
		a.panel.Announce(notice)
		return
	}
	a.menuNotice = notice.Headline
	a.updateTray()
}

func (a *App) dismiss() {
	a.panel.Dismiss()
	if a.menuNotice != "" {
		a.menuNotice = ""
		a.updateTray()
	}
}
