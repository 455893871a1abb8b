package detect

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"telltale/detect/proc"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// pulse is under a second, so that a session in a brand-new home shows within one.
	pulse       = 900 * time.Millisecond
	surveyEvery = 10 * time.Second
	// hurry is the pace for the moments in which something is expected that raises no event.
	hurry = 20 * time.Millisecond
	// daemonPatience is how long the first look waits for Codex's daemon.
	daemonPatience = 150 * time.Millisecond
)

// detector decides when each finder looks.
type detector struct {
	ctx      context.Context
	cancel   context.CancelFunc
	journal  *journal
	roster   *roster
	claude   *claudeFinder
	editors  *editorFinder
	codex    *codexFinder
	daemons  *daemons
	notifier *notifier

	// surveyed is by the wall clock, which unlike the monotonic one runs on while the machine sleeps.
	surveyed time.Time
	// soon fires after hurry, and quiet when the roster's pause ends. Each is nil while it is not needed.
	soon, quiet <-chan time.Time
	// present records which homes existed at the last survey.
	present map[string]bool
}

func newDetector(ctx context.Context, formats []transcript.Format, logger *slog.Logger) *detector {
	d := &detector{journal: newJournal(logger), present: map[string]bool{}}
	d.ctx, d.cancel = context.WithCancel(ctx)
	d.roster = newRoster(d.journal)
	for _, format := range formats {
		d.roster.formats[format.Agent()] = format
	}
	d.daemons = &daemons{ctx: d.ctx, journal: d.journal, byHome: map[string]*listener{}, news: make(chan daemonNews)}
	d.claude = &claudeFinder{roster: d.roster, running: map[string]*claudeProcess{}}
	d.editors = &editorFinder{journal: d.journal, byHome: map[string][]sessions.EditorWindow{}}
	d.codex = &codexFinder{roster: d.roster, daemons: d.daemons, writing: proc.Process.Writing}
	d.notifier = newNotifier(d.journal)
	return d
}

func (d *detector) close() {
	d.cancel()
	d.notifier.close()
	d.roster.busy.forgetAll()
	d.daemons.running.Wait()
}

func (d *detector) run(homes <-chan Homes, batches chan<- []sessions.Fact) {
	ctx := d.ctx
	select {
	case first := <-homes:
		d.begin(first)
	case <-ctx.Done():
		return
	}
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	for first, reshaped := true, true; ctx.Err() == nil; first = false {
		now := time.Now()
		if reshaped {
			d.rewatch(now)
		}
		if facts := d.flush(now); first || len(facts) > 0 {
			select {
			case batches <- facts:
			case <-ctx.Done():
			}
		}
		d.setAlarms(now, reshaped)
		reshaped = d.wait(homes, ticker.C)
	}
}

func (d *detector) setAlarms(now time.Time, reshaped bool) {
	if d.soon == nil && (len(d.roster.unsettled) > 0 || !d.codex.due.IsZero() || reshaped && d.claude.expectant(now)) {
		d.soon = time.After(hurry)
	}
	if d.quiet == nil && len(d.roster.held) > 0 {
		d.quiet = time.After(d.roster.quietTill.Sub(now))
	}
}

// begin takes the first look. It waits a moment for the daemon, so that a session that is asking never starts as working.
func (d *detector) begin(homes Homes) {
	d.move(homes, time.Now())
	for deadline := time.After(daemonPatience); d.daemons.silent(); {
		select {
		case news := <-d.daemons.news:
			d.hear(news)
		case <-deadline:
			return
		}
	}
}

// wait handles the next thing to happen. It reports whether the wanted watches may have changed.
func (d *detector) wait(homes <-chan Homes, pulses <-chan time.Time) (reshaped bool) {
	select {
	case event := <-d.notifier.events:
		now := time.Now()
		reshaped = d.notifier.dispatch(event, now)
		for range len(d.notifier.events) {
			reshaped = d.notifier.dispatch(<-d.notifier.events, now) || reshaped
		}
		return reshaped
	case err := <-d.notifier.lost:
		d.journal.once("file events were lost, so everything is read again", "cause", err.Error())
		d.surveyed = time.Time{}
	case news := <-d.daemons.news:
		d.hear(news)
	case next := <-homes:
		d.move(next, time.Now())
	case <-pulses:
		d.pulse(time.Now())
	case <-d.soon:
		d.hurry(time.Now())
	case <-d.quiet:
		d.quiet = nil
		return false
	case <-d.ctx.Done():
	}
	return true
}

func (d *detector) move(homes Homes, now time.Time) {
	d.claude.homes, d.editors.homes, d.codex.homes = homes.Claude, homes.Claude, homes.Codex
	d.survey(now)
}

func (d *detector) survey(now time.Time) {
	d.surveyed = now.Round(0)
	d.journal.lapse()
	d.notifier.verify()
	d.roster.busy.forgetAll()
	d.claude.survey(now)
	d.codex.scan(now)
	d.editors.stale = true
	d.roster.touchAll(maps.Values(d.roster.sessions))
	d.noteHomes()
}

func (d *detector) noteHomes() {
	for _, home := range slices.Concat(d.claude.homes, d.codex.homes) {
		was, known := d.present[home]
		if was {
			continue
		}
		if d.present[home] = exists(home); !d.present[home] {
			d.journal.once("an agent's home does not exist yet", "path", home)
		} else if known {
			d.journal.once("an agent's home has appeared", "path", home)
		}
	}
}

func (d *detector) pulse(now time.Time) {
	if !within(surveyEvery, d.surveyed, now) {
		d.survey(now)
		return
	}
	d.claude.check(now, true)
	d.codex.check(now)
	d.editors.check()
	d.notifier.poll(now)
}

func (d *detector) hurry(now time.Time) {
	d.soon = nil
	d.claude.check(now, false)
	if due := d.codex.due; !due.IsZero() && !now.Before(due) {
		d.codex.scan(now)
	}
	d.roster.touchAll(maps.Keys(d.roster.unsettled))
}

func (d *detector) hear(news daemonNews) {
	d.daemons.hear(news)
	d.codex.flag()
}

// rewatch goes round again after a new watch, since what that finds may need watches too.
func (d *detector) rewatch(now time.Time) {
	for again := true; again; {
		d.claude.settle()
		wanted := watches{}
		d.roster.watch(wanted)
		d.claude.watch(wanted)
		d.editors.watch(wanted)
		d.codex.watch(wanted, now)
		again = d.notifier.follow(wanted, now)
	}
}

func (d *detector) flush(now time.Time) []sessions.Fact {
	d.claude.settle()
	return slices.Concat(d.editors.flush(), d.roster.flush(now), d.journal.flush())
}
