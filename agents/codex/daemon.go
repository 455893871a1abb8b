package codex

import (
	"context"
	"path/filepath"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/internal/home"
)

const (
	// firstRetry doubles with each failure in a row, up to lastRetry.
	firstRetry = 250 * time.Millisecond
	lastRetry  = time.Minute
)

// daemonSwitch exists because the daemon offers no way to listen that leaves no trace.
func daemonSwitch() home.Key {
	const help = `listen to Codex's daemon for approvals; Codex then puts "telltale" in its requests' User-Agent`
	return home.SwitchKey("codex_daemon", help, true)
}

// daemons keeps a listener on each home's daemon, for as long as it holds a thread.
// The first client to initialize names the originator of all later threads, and a held thread proves that one has.
type daemons struct {
	env    detect.Env
	byHome map[string]*listener
}

type listener struct {
	home   string
	daemon proc.Process
	stop   context.CancelFunc
	// heard is set once the daemon has answered or failed to.
	heard   bool
	threads map[string]daemonThread
}

func newDaemons(env detect.Env) *daemons {
	return &daemons{env: env, byHome: map[string]*listener{}}
}

// keep starts and stops listeners to match the threads.
func (d *daemons) keep(threads []*thread) {
	wanted := map[string]proc.Process{}
	for _, thread := range threads {
		// While an upgrade overlaps two daemons, the socket is the younger's.
		if p := thread.holder; p.role == daemonRole && p.Ticks >= wanted[thread.home].Ticks {
			wanted[thread.home] = p.Process
		}
	}
	for home, l := range d.byHome {
		if daemon := wanted[home]; daemon.PID != l.daemon.PID || daemon.Ticks != l.daemon.Ticks {
			l.stop()
			delete(d.byHome, home)
			d.report(home, nil)
		}
	}
	for home, daemon := range wanted {
		if d.byHome[home] == nil {
			ctx, stop := context.WithCancel(d.env.Context)
			l := &listener{home: home, daemon: daemon, stop: stop}
			d.byHome[home] = l
			d.env.Go(func() { d.listen(ctx, l) })
		}
	}
}

// listen runs until ctx ends or the daemon's process does.
func (d *daemons) listen(ctx context.Context, l *listener) {
	post := func(threads map[string]daemonThread, err error) {
		d.env.Post(func() { d.update(l, threads, err) })
	}
	socket := filepath.Join(l.home, "app-server-control", "app-server-control.sock")
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		began := time.Now()
		err := watchThreads(ctx, socket, l.daemon.Alive, func(threads map[string]daemonThread) { post(threads, nil) })
		if time.Since(began) > lastRetry {
			pause = firstRetry
		}
		// A daemon that is exiting closes its socket first, and that is no trouble.
		post(nil, nil)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		if !l.daemon.Alive() {
			return
		}
		post(nil, err)
	}
}

// update takes the status of every loaded thread, or the reason that there is none, unless the listener has been stopped since.
func (d *daemons) update(l *listener, threads map[string]daemonThread, err error) {
	if d.byHome[l.home] != l {
		return
	}
	l.heard, l.threads = true, threads
	if threads != nil || err != nil {
		d.report(l.home, err)
	}
}

func (d *daemons) report(home string, err error) {
	d.env.Problems.Trouble("Codex's daemon in "+home, err, "install the hooks, which show approvals without it: telltale install codex")
}

// heardOf is what the daemon has said of a thread, which is nothing if another process holds it.
func (d *daemons) heardOf(t *thread) daemonThread {
	if l := d.byHome[t.home]; l != nil && t.holder.role == daemonRole {
		return l.threads[t.id]
	}
	return daemonThread{}
}

// silent reports whether any daemon has yet to be heard from.
func (d *daemons) silent() bool {
	for _, l := range d.byHome {
		if !l.heard {
			return true
		}
	}
	return false
}
