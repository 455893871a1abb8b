package event

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"telltale/sessions/transcript"
	"telltale/verdict"
)

// How long before the hook's deadline it stops waiting for the log, and stops reading it.
// The rest of the time is for the report, and for the reply: one that comes late is lost.
const (
	waitMargin = 350 * time.Millisecond
	readMargin = 250 * time.Millisecond
)

// evidenceSize is how much of the end of a log can be read in that time.
const evidenceSize = 16 << 20

// ErrNoLog is the evidence of a thread that keeps no log, such as one in which the agent thinks of a title.
var ErrNoLog = errors.New("the session has no log that can be read")

// Evidence is what the session's log shows of its runs and edits. It is shared, so leave it as it is.
func (c Call) Evidence() (*verdict.Evidence, error) {
	if c.once != nil {
		return c.once.evidence()
	}
	return c.loadEvidence()
}

func (c Call) loadEvidence() (*verdict.Evidence, error) {
	path := c.LogPath()
	if path == "" {
		return nil, ErrNoLog
	}
	source := verdict.Source{
		Format:    c.Caller.Logs,
		FS:        os.DirFS("/"),
		Path:      strings.TrimPrefix(filepath.Clean(path), "/"),
		Tail:      evidenceSize,
		Answer:    c.LastMessage,
		Turn:      c.Turn,
		WaitUntil: c.Deadline.Add(-waitMargin),
	}
	ctx, cancel := context.WithDeadline(context.Background(), c.Deadline.Add(-readMargin))
	defer cancel()
	return verdict.Load(ctx, source)
}

// LogPath is the session's log, or "" if it has none that can be read.
func (c Call) LogPath() string {
	switch {
	case c.Caller.Logs == nil:
		return ""
	case c.Name != Notify:
		return c.Transcript
	case !transcript.PlainID(c.Session):
		return ""
	}
	// A notify program is told only the session's id.
	for _, dir := range c.Caller.Homes.Dirs(c.Settings) {
		if names := c.Caller.Logs.Find(os.DirFS(dir), c.Session); len(names) > 0 {
			return filepath.Join(dir, names[0])
		}
	}
	return ""
}
