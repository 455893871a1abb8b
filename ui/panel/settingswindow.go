package panel

import (
	"telltale/hooks/install"
	"telltale/monitor/api"
)

// settingsWindow is what the app asks of the settings window. Call its methods on the main thread.
type settingsWindow interface {
	// Open shows the window, or raises it.
	Open()
	// Welcome shows the first run's screen.
	Welcome()
	// Update is given every view, whether the window is open or not.
	Update(view api.View)
	// Foreground says that one of the app's windows has been given the keyboard.
	Foreground()
	// Removal is the plan to apply after quitting, if the user chose to remove everything.
	Removal() *install.Removal
}

func (p *Panel) newSettingsWindow(Options) settingsWindow { return sheetWindow{p} }
