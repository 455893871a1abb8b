package detect

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

// change is news of a path.
type change struct {
	path string
	kind changeKind
	at   time.Time
}

type changeKind int

const (
	// suspected is for a path that nothing was watching, where anything or nothing may have happened.
	suspected changeKind = iota
	// written covers a change of attributes too.
	written
	// moved covers appearing, going and being renamed.
	moved
)

// notifier keeps the system's watches in line with the wanted ones.
type notifier struct {
	journal *journal
	open    func(buffer uint) (*fsnotify.Watcher, error)
	// system and events are nil until a watcher is needed and can be made.
	system *fsnotify.Watcher
	events <-chan fsnotify.Event
	// lost says that events may have been lost.
	lost chan error

	wanted watches
	active map[string]fs.FileInfo
	// refused paths could not be watched, and are polled.
	refused map[string]error
}

func newNotifier(journal *journal) *notifier {
	return &notifier{
		journal: journal,
		open:    fsnotify.NewBufferedWatcher,
		lost:    make(chan error, 1),
		active:  map[string]fs.FileInfo{},
		refused: map[string]error{},
	}
}

func (n *notifier) start() error {
	system, err := n.open(64)
	if err != nil {
		return err
	}
	n.system, n.events = system, system.Events
	// fsnotify may send an error while it holds the lock that Add and Remove take, so they cannot share a goroutine.
	go func() {
		for err := range system.Errors {
			select {
			case n.lost <- err:
			default:
			}
		}
	}()
	return nil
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
	maps.DeleteFunc(n.refused, func(path string, _ error) bool { return !n.needs(path) })
	for path, watch := range n.wanted {
		if n.needs(path) && n.active[path] == nil && n.refused[path] == nil && n.add(path) {
			watch.changed(change{path, suspected, now})
			added = true
		}
	}
	n.journal.trouble("watching files", n.refusal(),
		"Telltale polls instead, so changes show a second late; raise the limit on open files, or on Linux fs.inotify.max_user_watches and max_user_instances")
	return added
}

func (n *notifier) refusal() error {
	if len(n.refused) == 0 {
		return nil
	}
	return fmt.Errorf("the system gives no more file watches: %w", n.refused[slices.Min(slices.Collect(maps.Keys(n.refused)))])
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
		folder := filepath.Dir(path)
		_, covered := n.wanted[folder]
		return !covered || n.refused[folder] != nil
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
		err = n.start()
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
	what := change{event.Name, written, now}
	// Linux reports the removal of a file that is held open as a change of its attributes.
	if event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) || event.Has(fsnotify.Chmod) && n.strayed(what.path) {
		what.kind = moved
		if n.active[what.path] != nil {
			n.forget(what.path)
		}
	}
	own, named := n.wanted[what.path]
	if named {
		own.changed(what)
		if own.log && what.kind == written {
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
		n.wanted[path].changed(change{path, suspected, now})
	}
}

// strayed reports whether a watch, which follows its file, is no longer on the file that has the name.
func (n *notifier) strayed(path string) bool {
	watched := n.active[path]
	if watched == nil {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || !os.SameFile(info, watched)
}

// verify drops the watches that have strayed, and tries the refused ones again.
func (n *notifier) verify() {
	for path := range n.active {
		if n.strayed(path) {
			n.forget(path)
		}
	}
	for path := range n.refused {
		n.add(path)
	}
}
