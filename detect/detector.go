package detect

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// fullScanEvery is rare, since it only makes up for an event that was lost.
	fullScanEvery = time.Minute
	// pollEvery is the pace for what the system will not report. It is under a second, so that such a change shows within one.
	pollEvery = 900 * time.Millisecond
	// firstLookTimeout is how long the first look waits for a finder whose findings are incomplete.
	firstLookTimeout = 150 * time.Millisecond
)

// detector decides when each finder looks.
type detector struct {
	ctx       context.Context
	cancel    context.CancelFunc
	workers   sync.WaitGroup
	problems  *Problems
	sessions  *sessionSet
	sources   []*source
	config    Config
	posts     chan func()
	gathering gathering

	// files and exits are nil in a single scan.
	files *watch.Watcher
	exits *proc.ExitWatcher
	// watchesStale is set when the wanted watches may have changed.
	watchesStale bool
	// exitsUnreported is set while the kernel will not report the exit of some process.
	exitsUnreported bool
	// polled is when the last poll was, and homeExists records which homes were there at the last full scan.
	polled     time.Time
	homeExists map[string]bool
}

// source is one agent's finder, and what it last found.
type source struct {
	Agent
	finder   Finder
	findings Findings
	// editorsSent is what the board was last told of the editors.
	editorsSent []sessions.EditorWindow
	// due asks for a scan, and full and exits say of what kind.
	due, full, exits bool
}

func newDetector(ctx context.Context, agents []Agent, logger *slog.Logger) *detector {
	d := &detector{problems: NewProblems(logger), posts: make(chan func()), homeExists: map[string]bool{}}
	d.ctx, d.cancel = context.WithCancel(ctx)
	d.sessions = newSessionSet(d.problems)
	for _, agent := range agents {
		s := &source{Agent: agent}
		s.finder = agent.NewFinder(Env{
			Context:  d.ctx,
			Problems: d.problems,
			Log:      d.sessions.logOf,
			Go:       d.workers.Go,
			Post:     func(call func()) { d.post(s, call) },
		})
		d.sources = append(d.sources, s)
	}
	return d
}

func (d *detector) post(from *source, call func()) {
	posted := func() {
		call()
		from.due = true
	}
	select {
	case d.posts <- posted:
	case <-d.ctx.Done():
	}
}

func (d *detector) close() {
	d.cancel()
	d.workers.Wait()
}

func (d *detector) run(configs <-chan Config, batches chan<- []sessions.Fact) {
	if d.files == nil {
		d.files = watch.New()
	}
	defer d.files.Close()
	d.exits = proc.NewExitWatcher()
	defer d.exits.Close()
	select {
	case config := <-configs:
		d.begin(config)
	case <-d.ctx.Done():
		return
	}
	fullScans := time.NewTicker(fullScanEvery)
	defer fullScans.Stop()
	var alarm alarm
	for first := true; d.ctx.Err() == nil; first = false {
		now := time.Now()
		if facts := d.flush(now); first || len(facts) > 0 {
			select {
			case batches <- facts:
			case <-d.ctx.Done():
			}
		}
		d.wait(now, configs, fullScans.C, alarm.at(d.nextDue(now)))
	}
}

// begin takes the first look. It waits a moment for late news, so that a session that is asking never starts as working.
func (d *detector) begin(config Config) {
	d.config = config
	d.askFullScan()
	timeout := time.After(firstLookTimeout)
	for {
		d.scan(time.Now())
		if !slices.ContainsFunc(d.sources, func(s *source) bool { return s.findings.Incomplete }) {
			return
		}
		select {
		case posted := <-d.posts:
			posted()
		case <-timeout:
			return
		}
	}
}

// wait handles the next thing to happen.
func (d *detector) wait(now time.Time, configs <-chan Config, fullScans, alarm <-chan time.Time) {
	events := d.files.Events()
	if d.gathering.holds(now) {
		events = nil
	}
	select {
	case event := <-events:
		if d.files.Dispatch(event, time.Now()) {
			d.watchesStale = true
		}
	case err := <-d.files.Lost():
		d.problems.Once("file events were lost, so everything is read again", "cause", err.Error())
		d.askFullScan()
	case <-d.exits.Exited:
		d.askExitCheck()
	case posted := <-d.posts:
		posted()
	case d.config = <-configs:
		d.askFullScan()
	case <-fullScans:
		d.askFullScan()
	case <-alarm:
	case <-d.ctx.Done():
	}
}

func (d *detector) askFullScan() {
	d.problems.lapse()
	if d.files != nil {
		d.files.Verify()
	}
	d.sessions.touchAll()
	for _, s := range d.sources {
		s.due, s.full, s.exits = true, true, true
		d.noteHomes(d.config.Homes[s.ID])
	}
}

func (d *detector) askExitCheck() {
	for _, s := range d.sources {
		if len(s.findings.Processes) > 0 {
			s.due, s.exits = true, true
		}
	}
}

func (d *detector) noteHomes(homes []string) {
	for _, home := range homes {
		existed, looked := d.homeExists[home]
		if existed {
			continue
		}
		d.homeExists[home] = fsutil.Exists(home)
		if !d.homeExists[home] {
			d.problems.Once("an agent's home does not exist yet", "path", home)
		} else if looked {
			d.problems.Once("an agent's home has appeared", "path", home)
		}
	}
}

// needsPolling reports whether there is anything that no event will tell of.
func (d *detector) needsPolling() bool {
	return d.exitsUnreported || d.files.NeedsPolling() || d.sessions.anyAtWork()
}

func (d *detector) poll(now time.Time) {
	d.polled = now
	if d.exitsUnreported {
		d.askExitCheck()
	}
	if d.files.NeedsPolling() {
		d.files.Poll(now)
		d.watchesStale = true
	}
	d.sessions.checkSuspended()
}

// nextDue is when there is next something to do if no event comes, or zero.
func (d *detector) nextDue(now time.Time) time.Time {
	due := d.sessions.nextDue()
	if d.gathering.holds(now) {
		due = sessions.Earliest(due, d.gathering.until)
	}
	for _, s := range d.sources {
		due = sessions.Earliest(due, s.findings.Next)
	}
	if d.needsPolling() {
		due = sessions.Earliest(due, d.polled.Add(pollEvery))
	}
	return due
}

// flush does all that is due, and returns what is new.
func (d *detector) flush(now time.Time) []sessions.Fact {
	if d.files != nil && now.Sub(d.polled) >= pollEvery {
		d.poll(now)
	}
	for _, s := range d.sources {
		if next := s.findings.Next; !next.IsZero() && !now.Before(next) {
			s.due = true
		}
	}
	// Each step can give the others more to do: a new watch may find a file, and a log may have begun a turn.
	for {
		d.scan(now)
		d.rewatch(now)
		for _, agent := range d.sessions.read(now) {
			d.sourceOf(agent).due = true
		}
		if !slices.ContainsFunc(d.sources, func(s *source) bool { return s.due }) {
			break
		}
	}
	if d.sessions.takeRoutineGrowth() {
		d.gathering.noteRoutineGrowth(now, len(d.sessions.atWork))
	}
	return slices.Concat(d.editorFacts(), d.sessions.flush(now), d.problems.Flush())
}

func (d *detector) sourceOf(agent sessions.Agent) *source {
	return d.sources[slices.IndexFunc(d.sources, func(s *source) bool { return s.ID == agent })]
}

// scan runs the finders that are due.
func (d *detector) scan(now time.Time) {
	for _, s := range d.sources {
		if !s.due {
			continue
		}
		d.gathering.noteNews(now)
		look := Look{Now: now, Homes: d.config.Homes[s.ID], Settings: d.config.Settings, Full: s.full, Exits: s.exits}
		s.due, s.full, s.exits = false, false, false
		before := s.findings
		s.findings = s.finder.Scan(look)
		logsChanged := d.sessions.update(s.Agent, s.findings.Sessions)
		if logsChanged || look.Exits || !sameWatches(before, s.findings) {
			d.watchesStale = true
		}
	}
}

func sameWatches(a, b Findings) bool {
	anyInterest := func(_, _ watch.Interest) bool { return true }
	return maps.EqualFunc(a.Watches, b.Watches, anyInterest) && slices.Equal(a.Processes, b.Processes)
}

// rewatch brings the watches on files and processes into line with the findings.
func (d *detector) rewatch(now time.Time) {
	if d.files == nil || !d.watchesStale {
		return
	}
	d.watchesStale = false
	wanted := d.sessions.watches()
	var processes []proc.Process
	for _, s := range d.sources {
		processes = append(processes, s.findings.Processes...)
		for path, interest := range s.findings.Watches {
			wanted.Add(path, interest)
			wanted.Add(path, watch.Interest{Changed: func(watch.Change) { s.due = true }})
		}
	}
	d.exitsUnreported = !d.exits.Watch(processes)
	d.problems.Trouble("watching files", d.files.Follow(wanted, now),
		"Telltale polls instead, so changes show a second late; raise the limit on open files, "+
			"or on Linux fs.inotify.max_user_watches and max_user_instances")
}

func (d *detector) editorFacts() []sessions.Fact {
	var facts []sessions.Fact
	for _, s := range d.sources {
		if !slices.EqualFunc(s.findings.Editors, s.editorsSent, sameWindow) {
			s.editorsSent = s.findings.Editors
			facts = append(facts, sessions.Editors{Agent: s.ID, Windows: s.editorsSent})
		}
	}
	return facts
}

func sameWindow(a, b sessions.EditorWindow) bool {
	return a.PID == b.PID && a.Ticks == b.Ticks && a.Host == b.Host && slices.Equal(a.Folders, b.Folders)
}

// alarm is a timer that is left alone while its time does not change.
type alarm struct {
	timer *time.Timer
	set   time.Time
}

// at returns a channel that receives at a time, and never if that is zero.
func (a *alarm) at(due time.Time) <-chan time.Time {
	switch wait := time.Until(due); {
	case due.IsZero():
		if a.timer != nil {
			a.timer.Stop()
		}
		a.set = due
		return nil
	case a.timer == nil:
		a.timer = time.NewTimer(wait)
	case !due.Equal(a.set) || wait <= 0:
		a.timer.Reset(wait)
	}
	a.set = due
	return a.timer.C
}
