package panel

// openSheet is what the Settings button and menu item do.
func (p *Panel) openSheet() {
	p.background("Could not open the settings", func() error { return openPath(p.home.SettingsPath()) })
}
