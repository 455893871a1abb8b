// Package detect finds live sessions and follows their logs.
package detect

import (
	"context"
	"log/slog"

	"telltale/sessions"
)

// Homes are the agents' folders to look in. They need not exist yet.
type Homes struct{ Claude, Codex []string }

// Scan looks once, and returns all that it found.
func Scan(context.Context, Homes, *slog.Logger) []sessions.Fact { return nil }

// Watch sends batches of facts until ctx ends. It waits for the first Homes and follows each later one.
// The first batch is all that is there at the start, and is sent even if it is empty.
func Watch(context.Context, <-chan Homes, chan<- []sessions.Fact, *slog.Logger) {}
