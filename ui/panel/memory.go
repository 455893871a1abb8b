package panel

import (
	"image"
	"log/slog"
	"maps"

	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/native"
)

// memory is how the user left the panel.
type memory struct {
	// Corner is nil until the panel has been dragged.
	Corner   *image.Point              `json:"corner,omitempty"`
	Unfolded map[sessions.Surface]bool `json:"unfolded,omitempty"`
	Hidden   bool                      `json:"hidden,omitempty"`
	// Welcomed is set once the first-launch screen has been offered.
	Welcomed bool `json:"welcomed,omitempty"`
}

func memoryFile(dir home.Dir) home.File[memory] {
	return home.File[memory]{Path: dir.Path("panel.json"), Version: 1}
}

func recall(dir home.Dir) memory {
	m, err := memoryFile(dir).Load()
	if err != nil {
		slog.Warn("the panel starts in its first place", "cause", err)
		m.Welcomed = true // A damaged file is never overwritten, so the offer would come at every start.
	}
	if m.Unfolded == nil {
		m.Unfolded = map[sessions.Surface]bool{}
	}
	return m
}

func (m memory) placement() native.Placement {
	if m.Corner == nil {
		return native.BelowAlerts
	}
	return native.At(*m.Corner)
}

// remember changes the memory, shows the change and saves it.
func (p *Panel) remember(change func(*memory)) {
	change(&p.memory)
	p.refresh()
	saved := p.memory
	saved.Unfolded = maps.Clone(saved.Unfolded)
	p.inOrder(func() {
		if err := memoryFile(p.home).Update(func(m *memory) error { *m = saved; return nil }); err != nil {
			slog.Warn("cannot save the panel's place", "cause", err)
		}
	})
}
