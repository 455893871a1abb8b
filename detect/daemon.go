package detect

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"time"

	"telltale/detect/proc"
	"telltale/sessions"
)

const (
	// firstRetry doubles with each failure in a row, up to lastRetry.
	firstRetry = 250 * time.Millisecond
	lastRetry  = time.Minute
)

// daemons keeps a listener on each home's daemon, for as long as it holds a thread.
// The first client to initialize names the originator of all later threads, and a held thread proves that one has.
type daemons struct {
	ctx     context.Context
	journal *journal
	byHome  map[string]*listener
	news    chan daemonNews
	running sync.WaitGroup
}

type listener struct {
	home   string
	daemon proc.Process
	stop   context.CancelFunc
	// heard is set once the daemon has answered or failed to.
	heard   bool
	threads map[string]threadStatus
}

// daemonNews is the status of every loaded thread, or the reason that there is none.
type daemonNews struct {
	from    *listener
	threads map[string]threadStatus
	err     error
}

func (d *daemons) keep(threads map[sessions.ID]*rollout) {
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
			ctx, stop := context.WithCancel(d.ctx)
			l := &listener{home: home, daemon: daemon, stop: stop}
			d.byHome[home] = l
			d.running.Go(func() { d.listen(ctx, l) })
		}
	}
}

// listen runs until ctx ends or the daemon's process does.
func (d *daemons) listen(ctx context.Context, l *listener) {
	tell := func(threads map[string]threadStatus, err error) {
		select {
		case d.news <- daemonNews{l, threads, err}:
		case <-ctx.Done():
		}
	}
	socket := filepath.Join(l.home, "app-server-control", "app-server-control.sock")
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		began := time.Now()
		err := overhear(ctx, socket, l.daemon.Alive, func(threads map[string]threadStatus) { tell(threads, nil) })
		if time.Since(began) > lastRetry {
			pause = firstRetry
		}
		// A daemon that is exiting closes its socket first, and that is no trouble.
		tell(nil, nil)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		if !l.daemon.Alive() {
			return
		}
		tell(nil, err)
	}
}

// hear takes in news, unless its listener has been stopped since.
func (d *daemons) hear(news daemonNews) {
	l := news.from
	if d.byHome[l.home] != l {
		return
	}
	l.heard, l.threads = true, news.threads
	if news.threads != nil || news.err != nil {
		d.report(l.home, news.err)
	}
}

func (d *daemons) report(home string, err error) {
	d.journal.trouble("Codex's daemon in "+home, err, "install the hooks, which show approvals without it: telltale install codex")
}

func (d *daemons) status(home, thread string) (status threadStatus, known bool) {
	status, known = cmp.Or(d.byHome[home], &listener{}).threads[thread]
	return status, known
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
