package app

import "telltale/ui/settings"

func (a *App) newSettingsWindow() *settings.Window {
	return settings.New(a.ctx, settings.Options{
		Agents:  a.options.Agents,
		Home:    a.options.Home,
		Monitor: a.options.Monitor,
		Program: a.options.Program,
		Version: a.options.Version,
		Demo:    a.options.Demo,
		Do:      a.do,
		Write:   a.inOrder,
		Quit:    a.quit,
		Room:    a.panel.Window().Room,
		Center:  a.desktop.Center,
	})
}

func (a *App) openSettings() {
	a.settings.Open()
	a.windowOpened()
}

// windowOpened follows the opening of any ordinary window.
func (a *App) windowOpened() { a.desktop.FollowFocus(a.settings.Foreground) }
