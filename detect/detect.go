// Package detect finds live sessions and follows their logs.
//
// One goroutine does the work. File events say where to look; a pulse checks
// the known processes; and a slow survey looks at everything, in case an event was missed.
package detect

import (
	"context"
	"log/slog"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Homes are the agents' folders to look in. They need not exist yet.
type Homes struct{ Claude, Codex []string }

// Scan looks once, and returns all that it found.
func Scan(ctx context.Context, formats []transcript.Format, homes Homes, logger *slog.Logger) []sessions.Fact {
	d := newDetector(ctx, formats, logger)
	defer d.close()
	d.begin(homes)
	return d.flush(time.Now())
}

// Watch sends batches of facts until ctx ends. It waits for the first Homes and follows each later one.
// The first batch is all that is there at the start, and is sent even if it is empty.
func Watch(ctx context.Context, formats []transcript.Format, homes <-chan Homes, batches chan<- []sessions.Fact, logger *slog.Logger) {
	d := newDetector(ctx, formats, logger)
	defer d.close()
	d.run(homes, batches)
}
