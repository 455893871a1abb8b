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
	"telltale/sessions"
)

var errLocked = errors.New("another process runs the monitor")

// host is the monitor in the process that holds the lock: the loop, and the slow work around it.
type host struct {
	dir     home.Dir
	options Options
	log     *slog.Logger
	loop    *loop
	configs chan detect.Config
	workers sync.WaitGroup
	// lock is nil while the home cannot be locked. Such a host shows the board, and serves and stores nothing.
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

// newHost takes what lockHome returned.
func newHost(dir home.Dir, options Options, feed *feed, lock *flock.Flock, homeErr error) (*host, error) {
	settings, settingsErr := dir.Settings(options.Agents.Keys()...)
	memory, stateErr := stateFile(dir).Load()
	h := &host{
		dir: dir, options: options, log: dir.Logger(), lock: lock, settings: settings,
		configs: make(chan detect.Config, 1), troubles: map[string]string{},
	}
	h.loop = newLoop(options.Agents.Profiles(), memory, settings, feed, h.log)
	h.configs <- options.Agents.DetectionConfig(settings)

	if homeErr == nil {
		homeErr = h.openSocket()
	}
	h.mu.Lock()
	portErr := h.openLoopback()
	h.mu.Unlock()
	if options.MustServe && (homeErr != nil || portErr != nil) {
		h.close()
		return nil, errors.Join(homeErr, portErr)
	}
	h.reportHome(homeErr)
	h.report(portTopic, portErr)
	h.report(settingsTopic, settingsErr)
	h.report(stateTopic, stateErr)
	return h, nil
}

// run returns when ctx ends, when the home has been replaced, or when another process turns out to serve it.
func (h *host) run(ctx context.Context) {
	defer h.close()
	ctx, stop := context.WithCancel(ctx)
	if h.lock != nil {
		h.startStoring()
	}
	if h.options.Source != nil {
		go h.options.Source(ctx, h.loop.facts)
	} else {
		h.loop.judge = newJudge(h.options.Agents)
		h.workers.Go(func() { detect.Watch(ctx, h.options.Agents.ForDetection(), h.configs, h.loop.facts, h.log) })
		h.workers.Go(func() { h.loop.judge.run(ctx, h.loop.tell) })
	}
	h.workers.Go(func() { h.loop.run(ctx) })
	h.followHome(ctx)
	stop()
	h.workers.Wait()
}

// mend tries again for the lock and the socket, and keeps the board. It reports whether another process serves the home.
func (h *host) mend(ctx context.Context) (servedByAnother bool) {
	// A home that was removed on purpose stays removed.
	if _, err := os.Stat(string(h.dir)); err != nil || h.socket != nil {
		return false
	}
	var err error
	if h.lock == nil {
		if h.lock, err = lockHome(h.dir); err != nil {
			h.reportHome(err)
			return errors.Is(err, errLocked) && newClient(h.dir).answers(ctx)
		}
		h.startStoring()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reportHome(h.openSocket())
	return false
}

func (h *host) reportHome(err error) {
	var stuck error
	if errors.Is(err, errLocked) {
		stuck, err = errors.New("the process that runs the monitor does not answer"), nil
	}
	h.report(stuckTopic, stuck)
	h.report(homeTopic, err)
}

func (h *host) close() {
	h.socket.close()
	h.mu.Lock()
	h.loopback.close()
	h.mu.Unlock()
	if h.lock != nil {
		_ = h.lock.Close() // The kernel frees it with the descriptor in any case.
	}
}

// SettingsTopic is the topic of the trouble that a faulty settings file causes.
const SettingsTopic = "settings"

// topic is a part of the host that can be in trouble.
type topic struct{ name, cure string }

var (
	homeTopic     = topic{"socket", "set TELLTALE_HOME to a short path that you can write; until then hooks cannot reach the panel"}
	stuckTopic    = topic{"monitor", "resume or quit the other panel, 'telltale serve' or 'telltale watch'; until then hooks cannot reach this one"}
	portTopic     = topic{"listen", "free the port, or choose another with: telltale config set listen 127.0.0.1:PORT"}
	settingsTopic = topic{SettingsTopic, "mend the file; until then the last good settings stand"}
	stateTopic    = topic{"stored state", "mend or move the file, or free some space; until then seen marks last only for this run"}
	watchTopic    = topic{"settings watch", "raise the system's limit on file watches; until then settings apply within seconds"}
)

func (t topic) trouble(err error) sessions.Trouble {
	if err == nil {
		return sessions.Trouble{Topic: t.name}
	}
	return sessions.Trouble{Topic: t.name, Cause: err.Error(), Cure: t.cure}
}

// report logs a trouble once and keeps it for doctor. A nil error ends it.
func (h *host) report(about topic, err error) {
	trouble := about.trouble(err)
	h.troublesMu.Lock()
	defer h.troublesMu.Unlock()
	if h.troubles[about.name] == trouble.Cause {
		return
	}
	h.troubles[about.name] = trouble.Cause
	if err != nil {
		h.log.Warn(about.name, "cause", err, "cure", about.cure)
	}
	h.loop.tell(trouble)
}
