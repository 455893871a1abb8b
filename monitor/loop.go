package monitor

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/monitor/remote"
	"telltale/sessions"
)

// snapshotPause spaces out snapshots. Each costs time in proportion to the
// board, so this keeps their total cost flat however many sessions are busy.
const snapshotPause = 100 * time.Microsecond

var errStopped = errors.New("the monitor is stopping; try again")

// loop is the one goroutine that owns the board. Nothing slow runs on it.
type loop struct {
	facts   chan []sessions.Fact
	calls   chan func(now time.Time)
	stopped chan struct{}

	feed  *feed
	drops dropLog
	// judge is nil when a Source gives the facts, verdicts included.
	judge    *judge
	machines *remote.Hub
	// unwatched is as in Options.
	unwatched time.Time

	// storing is set once something reads saves, and saveNow tells it not to pause before the next.
	storing atomic.Bool
	saves   chan pendingSave
	saveNow chan struct{}

	board     *sessions.Board
	surfaces  []sessions.SurfaceProfile
	names     sessions.Names
	settings  home.Settings
	listening string
	// stale is set when the last view is out of date for a reason that the board does not know.
	stale        bool
	nextSnapshot time.Time
	// askers wait for the next view to be taken.
	askers []chan<- api.View
	next   pendingView
}

func newLoop(profiles []sessions.Profile, memory sessions.Memory, settings home.Settings, feed *feed, log *slog.Logger) *loop {
	return &loop{
		facts:    make(chan []sessions.Fact, 16),
		calls:    make(chan func(time.Time), 256),
		stopped:  make(chan struct{}),
		feed:     feed,
		saves:    make(chan pendingSave, 1),
		saveNow:  make(chan struct{}, 1),
		drops:    dropLog{log: log},
		board:    sessions.NewBoard(profiles, memory, time.Now()),
		surfaces: sessions.SurfacesOf(profiles),
		settings: settings,
		stale:    true,
	}
}

// run returns when ctx ends, leaving the last memory in its channel.
func (l *loop) run(ctx context.Context) {
	defer close(l.stopped)
	defer close(l.saves)
	// Until detection has looked once, the board would be wrongly empty.
	select {
	case <-ctx.Done():
		return
	case facts := <-l.facts:
		l.board.Apply(time.Now(), facts...)
		l.lightMissedEndings(time.Now())
	}
	if l.judge != nil {
		l.judge.releaseMemory() // That first look read every live log.
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		var facts []sessions.Fact
		select {
		case <-ctx.Done():
			replace(l.saves, pendingSave{l.board.Memory(time.Now()), func() {}})
			return
		case facts = <-l.facts:
		case call := <-l.calls:
			call(time.Now())
		case <-l.next.written:
			l.release()
		case <-timer.C:
		}
		if due := l.step(time.Now(), facts); due.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(due))
		}
	}
}

// step applies facts and tells everyone who should know. It returns when it is next due.
func (l *loop) step(now time.Time, facts []sessions.Fact) time.Time {
	due := l.board.Apply(now, facts...)
	l.drops.note(l.board.Dropped(), now)
	hasNews := l.stale || l.board.Changed() || l.board.Unsaved()
	if !hasNews || l.next.written != nil {
		return due
	}
	if now.Before(l.nextSnapshot) {
		return sessions.Earliest(due, l.nextSnapshot)
	}
	l.publish(now)
	return due
}

// pendingView is a view on its way to the displays.
type pendingView struct {
	view   api.View
	askers []chan<- api.View
	// written is nil unless the view is being held back until this is closed.
	written <-chan struct{}
}

// publish holds back a view with a new session until that is stored: were the monitor
// killed between showing and storing it, the next would take its answer for an old one.
func (l *loop) publish(now time.Time) {
	view := viewOf(l.board, l.surfaces, l.names, l.settings, l.machines.Listings()...)
	view.Troubled = view.Troubled || l.machines.Troubled()
	l.next = pendingView{view: view, askers: l.askers}
	l.names = l.next.view.Board.Names
	l.stale, l.askers = false, nil
	l.nextSnapshot = now.Add(time.Duration(len(l.next.view.Board.Sessions)) * snapshotPause)
	if l.judge != nil {
		l.judge.add(l.board.Unjudged())
	}
	if l.board.HasNewcomer() && l.storing.Load() {
		write, tried := context.WithTimeout(context.Background(), storeTimeout)
		l.next.written = write.Done()
		replace(l.saves, pendingSave{l.board.Memory(now), tried})
		replace(l.saveNow, struct{}{})
		return
	}
	l.release()
	if l.board.Unsaved() {
		replace(l.saves, pendingSave{l.board.Memory(now), func() {}})
	}
}

func (l *loop) release() {
	l.feed.publish(l.next.view)
	for _, asker := range l.next.askers {
		asker <- l.next.view
	}
	l.next = pendingView{}
}

func viewOf(
	board *sessions.Board, surfaces []sessions.SurfaceProfile, names sessions.Names, settings home.Settings,
	otherMachines ...sessions.Listing,
) api.View {
	display := sessions.Display{Surfaces: surfaces, Names: names, Private: settings.Private, ShowHeadless: settings.ShowHeadless}
	own := board.Listing()
	snapshot := sessions.Compose(display, append([]sessions.Listing{own}, otherMachines...)...)
	return api.View{Board: snapshot, Settings: settings, Troubled: len(board.Troubles()) > 0, Own: own}
}

// post runs call on the loop, after all that was posted before it.
func (l *loop) post(call func(now time.Time)) {
	select {
	case l.calls <- call:
	case <-l.stopped:
	}
}

func (l *loop) markStale() { l.post(func(time.Time) { l.stale = true }) }

func (l *loop) tell(fact sessions.Fact) {
	l.post(func(now time.Time) { l.board.Apply(now, fact) })
}

// ask runs question on the loop and waits for its answer.
func ask[T any](ctx context.Context, l *loop, question func(now time.Time) (T, error)) (T, error) {
	var failure error
	answers := make(chan T, 1)
	l.post(func(now time.Time) {
		var answer T
		answer, failure = question(now)
		answers <- answer
	})
	answer, err := await(ctx, l, answers)
	if err != nil {
		return answer, err
	}
	return answer, failure
}

func await[T any](ctx context.Context, l *loop, answers <-chan T) (none T, err error) {
	select {
	case answer := <-answers:
		return answer, nil
	case <-l.stopped:
		return none, errStopped
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// view waits for a view taken after all that has been posted so far.
func (l *loop) view(ctx context.Context) (api.View, error) {
	views := make(chan api.View, 1)
	l.post(func(time.Time) { l.askers, l.stale, l.nextSnapshot = append(l.askers, views), true, time.Time{} })
	return await(ctx, l, views)
}

func (l *loop) Act(ctx context.Context, action sessions.Action) error {
	_, err := ask(ctx, l, func(now time.Time) (struct{}, error) { return struct{}{}, l.board.Act(action, now) })
	return err
}

func (l *loop) Locate(ctx context.Context, id sessions.ID) (sessions.Place, error) {
	return ask(ctx, l, func(time.Time) (sessions.Place, error) { return l.board.Place(id) })
}

func (l *loop) Health(ctx context.Context) (api.Health, error) {
	return ask(ctx, l, func(time.Time) (api.Health, error) {
		return api.Health{
			Running: true, PID: os.Getpid(), Listening: l.listening,
			Signalled: l.board.Signalled(), Troubles: l.board.Troubles(), Machines: l.machines.Statuses(),
		}, nil
	})
}

// dropLog logs each reason for dropping signals at most once a minute, so that a flood cannot slow the loop.
type dropLog struct {
	log    *slog.Logger
	logged map[string]time.Time
}

func (d *dropLog) note(dropped map[string]int, now time.Time) {
	for reason, count := range dropped {
		if now.Sub(d.logged[reason]) < time.Minute {
			continue
		}
		if d.logged == nil {
			d.logged = map[string]time.Time{}
		}
		d.logged[reason] = now
		go d.log.Info("dropped a signal", "reason", reason, "count", count)
	}
}
