package detect

import (
	"context"
	"log/slog"
	"time"

	"telltale/detect/proc"
	"telltale/detect/tail"
	"telltale/detect/watch"
	"telltale/sessions"
)

// Detector and Session let the external tests, which can use real agents, take single steps.
type (
	Detector = detector
	Session  = session
)

var RoutinePause = routinePause

// NewDetector makes a detector that watches files with the given watcher. Stop it when done.
func NewDetector(ctx context.Context, agents []Agent, logger *slog.Logger, files *watch.Watcher) *Detector {
	d := newDetector(ctx, agents, logger)
	d.files, d.exits = files, proc.NewExitWatcher()
	return d
}

func (d *detector) Stop() {
	d.close()
	d.files.Close()
	d.exits.Close()
}

func (d *detector) Run(configs <-chan Config, batches chan<- []sessions.Fact) {
	d.exits.Close()
	d.run(configs, batches)
}

func (d *detector) FullScan(config Config, now time.Time) []sessions.Fact {
	d.config = config
	d.askFullScan()
	return d.flush(now)
}

// Grown is what follows an event that says that every log has grown.
func (d *detector) Grown(now time.Time) []sessions.Fact {
	for _, s := range d.sessions.byID {
		d.sessions.unread[s] = true
	}
	return d.flush(now)
}

// Gathers reports whether file events would be left waiting.
func (d *detector) Gathers(now time.Time) bool { return d.gathering.holds(now) }

// Held counts the sessions, and all that is remembered about them.
func (d *detector) Held() (live, others int) {
	set := d.sessions
	others = len(set.postponed) + len(set.atWork) + len(d.problems.troubles)
	for _, s := range d.sources {
		others += len(s.findings.Sessions)
	}
	return len(set.byID), others
}

func NewSession(log *tail.Tail, live Live) *Session { return &session{log: log, live: live} }

func (s *session) Summary(now time.Time) (sessions.Log, time.Time) { return s.summary(now) }
