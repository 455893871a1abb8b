package event

import (
	"log/slog"

	"telltale/internal/home"
)

// Call is what every check is given.
type Call struct {
	Event
	Home     home.Dir
	Settings home.Settings
	Log      *slog.Logger
	// Earlier merges the answers of the checks that ran before this one.
	Earlier Answer
}
