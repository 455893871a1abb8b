package monitor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"telltale/detect"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/monitor/remote"
	"telltale/sessions"
)

var errLocked = errors.New("another process runs the monitor")

// leader is the monitor in the process that holds the lock: the loop, and the slow work around it.
type leader struct {
	dir     home.Dir
	options Options
	log     *slog.Logger
	loop    *loop
	configs chan detect.Config
	workers sync.WaitGroup
	// lock is nil while the home cannot be locked. Such a leader shows the board, and serves and stores nothing.
	lock   *flock.Flock
	socket *server

	// mu guards the rest, and keeps changes of settings in order.
	mu       sync.Mutex
	settings home.Settings
	token    string
	loopback *server

	troublesMu sync.Mutex
	troubles   map[string]string
}

// lockHome takes the lock that makes a process the monitor.
func lockHome(dir home.Dir) (*flock.Flock, error) {
	lock := flock.New(dir.Path("telltale.lock"))
	switch held, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot lock Telltale's home: %w", err)
	case !held:
		return nil, errLocked
	}
	return lock, nil
}

// newLeader takes what lockHome returned.
func newLeader(dir home.Dir, options Options, feed *feed, lock *flock.Flock, homeErr error) (*leader, error) {
	settings, settingsErr := dir.SettingsAfter(feed.wasPrivate(), options.Agents.Keys()...)
	memory, stateErr := stateFile(dir).Load()
	l := &leader{
		dir: dir, options: options, log: dir.Logger(), lock: lock, settings: settings,
		configs: make(chan detect.Config, 1), troubles: map[string]string{},
	}
	l.loop = newLoop(options.Agents.Profiles(), memory, settings, feed, l.log)
	l.loop.machines = remote.NewHub(dir, options.Agents.Profiles(), l.log, l.loop.markStale)
	l.loop.unwatched = options.Unwatched
	l.configs <- options.Agents.DetectionConfig(settings)

	if homeErr == nil {
		homeErr = l.openSocket()
	}
	l.mu.Lock()
	portErr := l.openLoopback()
	l.mu.Unlock()
	if options.MustServe && (homeErr != nil || portErr != nil) {
		l.close()
		return nil, errors.Join(homeErr, portErr)
	}
	l.reportHome(homeErr)
	l.report(portTopic, portErr)
	l.report(settingsTopic, settingsErr)
	l.report(stateTopic, stateErr)
	return l, nil
}

// run returns when ctx ends, when the home has been replaced, or when another process turns out to serve it.
func (l *leader) run(ctx context.Context) {
	defer l.close()
	ctx, stop := context.WithCancel(ctx)
	if l.lock != nil {
		l.startStoring()
	}
	if l.options.Source != nil {
		go l.options.Source(ctx, l.loop.facts)
	} else {
		l.loop.judge = newJudge(l.options.Agents)
		l.workers.Go(func() { detect.Watch(ctx, l.options.Agents.ForDetection(), l.configs, l.loop.facts, l.log) })
		l.workers.Go(func() { l.loop.judge.run(ctx, l.loop.tell) })
	}
	l.workers.Go(func() { l.loop.run(ctx) })
	l.reloadMachines()
	l.followHome(ctx)
	stop()
	l.loop.machines.Close()
	l.workers.Wait()
}

// retryLock tries again for the lock and the socket, and keeps the board. It reports whether another process serves the home.
func (l *leader) retryLock(ctx context.Context) (servedByAnother bool) {
	// A home that was removed on purpose stays removed.
	if _, err := os.Stat(string(l.dir)); err != nil || l.socket != nil {
		return false
	}
	var err error
	if l.lock == nil {
		l.lock, err = lockHome(l.dir)
		if err != nil {
			l.reportHome(err)
			return errors.Is(err, errLocked) && api.NewClient(l.dir).Answers(ctx)
		}
		l.startStoring()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reportHome(l.openSocket())
	return false
}

func (l *leader) reportHome(err error) {
	var stuck error
	if errors.Is(err, errLocked) {
		stuck, err = errors.New("the process that runs the monitor does not answer"), nil
	}
	l.report(stuckTopic, stuck)
	l.report(homeTopic, err)
}

func (l *leader) close() {
	l.socket.close()
	l.mu.Lock()
	l.loopback.close()
	l.mu.Unlock()
	if l.lock != nil {
		_ = l.lock.Close() // The kernel frees it with the descriptor in any case.
	}
}

// SettingsTopic is the topic of the trouble that a faulty settings file causes.
const SettingsTopic = "settings"

// topic is a part of the leader that can be in trouble.
type topic struct{ name, cure string }

var (
	homeTopic     = topic{"socket", "set TELLTALE_HOME to a short path that you can write; until then hooks cannot reach the panel"}
	stuckTopic    = topic{"monitor", "resume or quit the other panel, 'telltale serve' or 'telltale watch'; until then hooks cannot reach this one"}
	portTopic     = topic{"listen", "free the port, or choose another with: telltale config set listen 127.0.0.1:PORT"}
	settingsTopic = topic{SettingsTopic, "mend the file; until then the last good settings stand"}
	stateTopic    = topic{"stored state", "mend or move the file, or free some space; until then seen marks last only for this run"}
	privateTopic  = topic{"private mode", "free some space; until then a damaged settings file could end private mode at the next start"}
	machinesTopic = topic{"machines", "mend or move the file; until then the links stay as they are"}
	watchTopic    = topic{"settings watch", "raise the system's limit on file watches; until then settings apply within seconds"}
)

func (t topic) trouble(err error) sessions.Trouble {
	if err == nil {
		return sessions.Trouble{Topic: t.name}
	}
	return sessions.Trouble{Topic: t.name, Cause: err.Error(), Cure: t.cure}
}

// report logs a trouble once and keeps it for doctor. A nil error ends it.
func (l *leader) report(about topic, err error) {
	trouble := about.trouble(err)
	l.troublesMu.Lock()
	defer l.troublesMu.Unlock()
	if l.troubles[about.name] == trouble.Cause {
		return
	}
	l.troubles[about.name] = trouble.Cause
	if err != nil {
		l.log.Warn(about.name, "cause", err, "cure", about.cure)
	}
	l.loop.tell(trouble)
}
