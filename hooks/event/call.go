package event

import (
	"log/slog"
	"time"

	"telltale/internal/home"
)

// Call is what every check is given.
type Call struct {
	Event
	Home     home.Dir
	Settings home.Settings
	Log      *slog.Logger
	// Deadline is when the hook replies and exits, whether or not the checks have finished.
	Deadline time.Time
	// Earlier merges the answers of the checks that ran before this one.
	Earlier Answer
}
