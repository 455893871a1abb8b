package app

import (
	"log/slog"

	"telltale/internal/home"
	"telltale/ui/panel"
)

// memory is how the user left the app.
type memory struct {
	panel.Layout
	// Welcomed is set once the first run's screen has been shown.
	Welcomed bool `json:"welcomed,omitempty"`
}

func memoryFile(dir home.Dir) home.File[memory] {
	return home.File[memory]{Path: dir.Path("panel.json"), Version: 1}
}

func loadMemory(dir home.Dir) memory {
	m, err := memoryFile(dir).Load()
	if err != nil {
		slog.Warn("the panel starts in its first place", "cause", err)
		m.Welcomed = true // A damaged file is never overwritten, so the welcome would come at every start.
	}
	return m
}

func (a *App) saveLayout(layout panel.Layout) {
	a.memory.Layout = layout
	a.saveMemory()
	a.updateTray() // Its menu offers to show or to hide the panel.
}

func (a *App) saveMemory() {
	saved := a.memory
	a.inOrder(func() {
		err := memoryFile(a.options.Home).Update(func(m *memory) error {
			*m = saved
			return nil
		})
		if err != nil {
			slog.Warn("cannot save the panel's place", "cause", err)
		}
	})
}
