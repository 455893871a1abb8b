package detect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// watches maps each file or folder of interest to what a change in it means.
type watches map[string]watch

type watch struct {
	changed func(change)
	// above is the highest ancestor that may stand in for a folder that is missing. On macOS a
	// watch opens everything in its folder, so it is never the user's home, where that would prompt.
	above string
	// log marks a file whose growth changes nothing but its own digest.
	log bool
}

// change is news of a path. Unless it was only written to, it may have appeared or gone.
type change struct {
	path    string
	written bool
	at      time.Time
}

// notifier keeps the system's watches in line with the wanted ones.
type notifier struct {
	journal *journal
	// system is nil, and so are its channels, while no watcher can be made.
	system *fsnotify.Watcher
	events <-chan fsnotify.Event
	errors <-chan error

	wanted watches
	active map[string]fs.FileInfo
	// refused paths could not be watched, and are polled.
	refused map[string]error
}

func newNotifier(journal *journal) *notifier {
	return &notifier{journal: journal, active: map[string]fs.FileInfo{}, refused: map[string]error{}}
}

func (n *notifier) close() {
	if n.system != nil {
		n.system.Close()
	}
}

// follow changes the watches. It reports each new one as changed, since
// anything may have happened just before, and returns whether there were any.
func (n *notifier) follow(wanted watches, now time.Time) (added bool) {
	n.wanted = n.attainable(wanted)
	for path := range n.active {
		if !n.needs(path) {
			n.forget(path)
		}
	}
	var refusal error
	for path, err := range n.refused {
		if n.needs(path) {
			refusal = err
		} else {
			delete(n.refused, path)
		}
	}
	n.journal.trouble("watching files", refusal,
		"Telltale polls instead, so changes show a second late; raise the limit on open files, or on Linux fs.inotify.max_user_watches and max_user_instances")
	for path, watch := range n.wanted {
		if n.needs(path) && n.active[path] == nil && n.refused[path] == nil && n.add(path) {
			watch.changed(change{path: path, at: now})
			added = true
		}
	}
	return added
}

// attainable replaces each missing folder with its nearest ancestor, or else leaves it out.
func (n *notifier) attainable(wanted watches) watches {
	attainable := make(watches, len(wanted))
	for path, watch := range wanted {
		for {
			if n.active[path] != nil || watch.log || exists(path) {
				attainable[path] = watch.and(attainable[path])
				break
			}
			if len(path) <= len(watch.above) || watch.above == "" {
				break
			}
			path = filepath.Dir(path)
		}
	}
	return attainable
}

// and joins two interests in one path, as when both agents are given the same home.
func (w watch) and(other watch) watch {
	if other.changed == nil {
		return w
	}
	return watch{changed: func(what change) { w.changed(what); other.changed(what) }}
}

// needs reports whether a path must have a watch of its own. A log is covered by a watch on its folder.
func (n *notifier) needs(path string) bool {
	watch, wanted := n.wanted[path]
	if wanted && watch.log {
		_, covered := n.wanted[filepath.Dir(path)]
		return !covered
	}
	return wanted
}

// add reports whether the path exists, and is now either watched or polled.
func (n *notifier) add(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	if n.system == nil {
		if n.system, err = fsnotify.NewBufferedWatcher(64); err == nil {
			n.events, n.errors = n.system.Events, n.system.Errors
		}
	}
	if err == nil {
		if err = n.system.Add(path); err != nil {
			n.forget(path) // macOS may have opened half a folder.
		}
	}
	delete(n.refused, path)
	switch {
	case err == nil:
		n.active[path] = info
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return false // Whoever reads it says so.
	default:
		n.refused[path] = err
	}
	return true
}

func (n *notifier) forget(path string) {
	_ = n.system.Remove(path) // The system drops the watch of a removed file by itself.
	delete(n.active, path)
}

// dispatch passes an event on. It reports whether the wanted watches may have changed.
func (n *notifier) dispatch(event fsnotify.Event, now time.Time) (reshaped bool) {
	what := change{path: event.Name, written: event.Op == fsnotify.Write, at: now}
	// A watch follows its file, not its name, so it is made anew after anything but a write.
	if !what.written && n.active[what.path] != nil {
		n.forget(what.path)
	}
	own, named := n.wanted[what.path]
	if named {
		own.changed(what)
		if own.log && what.written {
			return false
		}
	}
	if folder, inside := n.wanted[filepath.Dir(what.path)]; inside {
		folder.changed(what)
	}
	return true
}

// poll stands in for the watches that were refused.
func (n *notifier) poll(now time.Time) {
	for path := range n.refused {
		n.wanted[path].changed(change{path: path, at: now})
	}
}

// verify drops the watches whose paths have come to name other files, and tries the refused ones again.
func (n *notifier) verify() {
	for path, watched := range n.active {
		if info, err := os.Stat(path); err != nil || !os.SameFile(info, watched) {
			n.forget(path)
		}
	}
	for path := range n.refused {
		n.add(path)
	}
}
