// Package watch reports changes to files and folders, including those that do not exist yet.
package watch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"telltale/internal/fsutil"

	"github.com/fsnotify/fsnotify"
)

// maxBatch is how many queued events one Dispatch takes.
const maxBatch = 256

// Set maps each file or folder of interest to what a change in it means.
type Set map[string]Interest

// Interest is what to do about one path.
type Interest struct {
	// Changed is told of the path itself and, for a folder, of what lies directly in it.
	Changed func(Change)
	// Above is the highest ancestor that is safe to watch, on any system, in place of a folder that is missing.
	Above string
	// File marks a file, for which a watch on its folder will do. One that is missing is waited for only if it has been there.
	File bool
}

// Add joins an interest to any that the path already has.
func (s Set) Add(path string, interest Interest) {
	earlier, ok := s[path]
	if !ok {
		s[path] = interest
		return
	}
	s[path] = Interest{
		Above: cmp.Or(earlier.Above, interest.Above),
		File:  earlier.File && interest.File,
		Changed: func(change Change) {
			earlier.Changed(change)
			interest.Changed(change)
		},
	}
}

// Change is news of a path.
type Change struct {
	Path string
	Kind Kind
	At   time.Time
}

// Kind is what happened to a path.
type Kind int

// The kinds of change.
const (
	// Suspected is for a path that nothing was watching, where anything or nothing may have happened.
	Suspected Kind = iota
	// Written covers a change of attributes too.
	Written
	// Moved covers appearing, going and being renamed.
	Moved
)

// Watcher keeps the system's watches in line with the wanted ones. One goroutine uses it.
type Watcher struct {
	// Open makes the system's watcher.
	Open func() (System, error)
	// AnyAncestor is set if any ancestor of a missing folder may be watched. On macOS a watch opens
	// everything in its folder, and in the user's home that would raise a prompt.
	AnyAncestor bool

	// system is nil until a watch is needed and can be made.
	system System
	lost   chan error

	wanted Set
	// awaited holds the next step from a watched ancestor towards each missing folder.
	awaited map[string]bool
	// unreachable is set if a missing folder has no ancestor that may be watched, or a path went before its watch was made.
	unreachable bool
	active      map[string]fs.FileInfo
	// known holds the wanted paths that have been watched at some time.
	known map[string]bool
	// refused paths could not be watched, and are polled.
	refused map[string]error
}

// New returns a watcher of nothing.
func New() *Watcher {
	return &Watcher{
		Open:        OpenSystem,
		AnyAncestor: runtime.GOOS == "linux",
		lost:        make(chan error, 1),
		active:      map[string]fs.FileInfo{},
		known:       map[string]bool{},
		refused:     map[string]error{},
	}
}

// Events delivers what to pass to Dispatch. Ask for it anew after each Follow.
func (w *Watcher) Events() <-chan fsnotify.Event {
	if w.system == nil {
		return nil
	}
	return w.system.Events()
}

// Lost says that events may have been lost.
func (w *Watcher) Lost() <-chan error { return w.lost }

// Watched lists the paths that the system is watching.
func (w *Watcher) Watched() []string { return slices.Sorted(maps.Keys(w.active)) }

// Close ends all watches.
func (w *Watcher) Close() {
	if w.system != nil {
		w.system.Close()
	}
}

func (w *Watcher) start() error {
	system, err := w.Open()
	if err != nil {
		return err
	}
	w.system = system
	// fsnotify may send an error while it holds the lock that Add and Remove take, so they cannot share a goroutine.
	go func() {
		for err := range system.Errors() {
			select {
			case w.lost <- err:
			default:
			}
		}
	}()
	return nil
}

// Follow changes the watches. It reports each new one as changed, since anything may have happened
// just before. The error says that the system refused some, which Poll must then stand in for.
func (w *Watcher) Follow(wanted Set, now time.Time) error {
	// A missing folder may appear between being looked for and its ancestor being watched.
	for w.followOnce(wanted, now) {
	}
	if len(w.refused) == 0 {
		return nil
	}
	first := slices.Min(slices.Collect(maps.Keys(w.refused)))
	return fmt.Errorf("the system gives no more file watches: %w", w.refused[first])
}

func (w *Watcher) followOnce(wanted Set, now time.Time) (again bool) {
	w.plan(wanted)
	for path := range w.active {
		if !w.needs(path) {
			w.forget(path)
		}
	}
	maps.DeleteFunc(w.refused, func(path string, _ error) bool { return !w.needs(path) })
	for path, interest := range w.wanted {
		isNew := w.active[path] == nil && w.refused[path] == nil
		if isNew && w.needs(path) && w.add(path) {
			interest.Changed(Change{path, Suspected, now})
			again = again || len(w.awaited) > 0
		}
	}
	return again
}

// plan replaces each missing folder, and each file that has gone, with its nearest ancestor, where that may be watched.
func (w *Watcher) plan(wanted Set) {
	w.wanted, w.awaited, w.unreachable = make(Set, len(wanted)), map[string]bool{}, false
	maps.DeleteFunc(w.known, func(path string, _ bool) bool { return wanted[path].Changed == nil })
	exists := func(path string) bool { return w.active[path] != nil || fsutil.Exists(path) }
	for path, interest := range wanted {
		notYetWritten := interest.File && !w.known[path]
		if notYetWritten || exists(path) {
			w.wanted.Add(path, interest)
			continue
		}
		step, ancestor := path, filepath.Dir(path)
		for !exists(ancestor) && ancestor != step {
			step, ancestor = ancestor, filepath.Dir(ancestor)
		}
		if w.AnyAncestor || fsutil.Within(ancestor, interest.Above) {
			w.awaited[step] = true
			w.wanted.Add(ancestor, Interest{Changed: func(Change) {}})
		} else {
			w.unreachable = true
		}
	}
}

// needs reports whether a path must have a watch of its own. A file is covered by a watch on its folder.
func (w *Watcher) needs(path string) bool {
	interest, wanted := w.wanted[path]
	if !wanted || !interest.File {
		return wanted
	}
	folder := filepath.Dir(path)
	_, covered := w.wanted[folder]
	return !covered || w.refused[folder] != nil
}

// add reports whether the path exists, and is now either watched or polled.
func (w *Watcher) add(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		w.noteIfGone(path, err)
		return false
	}
	err = w.addToSystem(path)
	delete(w.refused, path)
	switch {
	case err == nil:
		w.active[path], w.known[path] = info, true
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		w.noteIfGone(path, err)
		return false // Whoever reads it says so.
	default:
		w.refused[path] = err
	}
	return true
}

// noteIfGone asks for another Follow if a path went after plan had seen it, since nothing is watching for its return.
func (w *Watcher) noteIfGone(path string, err error) {
	if errors.Is(err, fs.ErrNotExist) && w.known[path] {
		w.unreachable = true
	}
}

func (w *Watcher) addToSystem(path string) error {
	if w.system == nil {
		if err := w.start(); err != nil {
			return err
		}
	}
	return w.system.Add(path)
}

func (w *Watcher) forget(path string) {
	_ = w.system.Remove(path) // The system drops the watch of a removed file by itself.
	delete(w.active, path)
}

// Dispatch passes on an event, and any that are queued behind it. It reports whether Follow should be called again.
func (w *Watcher) Dispatch(event fsnotify.Event, now time.Time) (stale bool) {
	stale = w.dispatch(event, now)
	for range maxBatch {
		runtime.Gosched() // The system's watcher hands over one event at a time.
		select {
		case next := <-w.system.Events():
			stale = w.dispatch(next, now) || stale
		default:
			return stale
		}
	}
	return stale
}

func (w *Watcher) dispatch(event fsnotify.Event, now time.Time) (stale bool) {
	change := Change{filepath.Clean(event.Name), Written, now}
	// Linux reports the removal of a file that is held open as a change of its attributes.
	removedWhileOpen := event.Has(fsnotify.Chmod) && w.strayed(change.Path)
	if removedWhileOpen || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
		change.Kind = Moved
		if w.active[change.Path] != nil {
			w.forget(change.Path)
		}
	}
	own, named := w.wanted[change.Path]
	if named {
		own.Changed(change)
	}
	fileGrew := named && own.File && change.Kind == Written
	if folder, inside := w.wanted[filepath.Dir(change.Path)]; inside && !fileGrew {
		folder.Changed(change)
	}
	return change.Kind == Moved && (named || w.awaited[change.Path])
}

// NeedsPolling reports whether some changes raise no event. Poll and Follow must then be called from time to time.
func (w *Watcher) NeedsPolling() bool { return len(w.refused) > 0 || w.unreachable }

// Poll stands in for the watches that were refused.
func (w *Watcher) Poll(now time.Time) {
	for path := range w.refused {
		w.wanted[path].Changed(Change{path, Suspected, now})
	}
}

// strayed reports whether a watch, which follows its file, is no longer on the file that has the name.
func (w *Watcher) strayed(path string) bool {
	watched := w.active[path]
	if watched == nil {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || !os.SameFile(info, watched)
}

// Verify drops the watches that have strayed, and tries the refused ones again. Call Follow afterwards.
func (w *Watcher) Verify() {
	for path := range w.active {
		if w.strayed(path) {
			w.forget(path)
		}
	}
	for path := range w.refused {
		w.add(path)
	}
}
