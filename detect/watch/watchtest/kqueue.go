// Package watchtest gives tests on Linux a watcher with the ways that fsnotify 1.10 has on macOS.
package watchtest

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"telltale/detect/watch"
)

// Kqueue passes on the real system's events, less those that kqueue would lose. It hears of a
// write only while it has the file open. It opens a new file late, closes a file for its folder's
// watch too, and cannot end the watch on a link by that name.
type Kqueue struct {
	watch.System
	// OpenAfter is how long a new file goes unheard.
	OpenAfter time.Duration
	// Refuse, if set, may fail an Add after the folder has been opened.
	Refuse func(path string) error

	events chan fsnotify.Event
	closed chan struct{}

	mutex sync.Mutex
	added map[string]bool
	// opened has the time from which each file is open.
	opened map[string]time.Time
}

// NewKqueue starts a stand-in. Set its fields before the first Add.
func NewKqueue() (*Kqueue, error) {
	system, err := watch.OpenSystem()
	if err != nil {
		return nil, err
	}
	k := &Kqueue{
		System:    system,
		OpenAfter: 10 * time.Millisecond,
		events:    make(chan fsnotify.Event),
		closed:    make(chan struct{}),
		added:     map[string]bool{},
		opened:    map[string]time.Time{},
	}
	go k.forward()
	return k, nil
}

// OpenMended is what a Watcher opens on macOS, with the stand-in underneath.
func OpenMended() (watch.System, error) {
	system, err := NewKqueue()
	if err != nil {
		return nil, err
	}
	return watch.MendKqueue(system), nil
}

// Events delivers what was not lost.
func (k *Kqueue) Events() <-chan fsnotify.Event { return k.events }

// Close ends all watches. It may be called again.
func (k *Kqueue) Close() error {
	k.mutex.Lock()
	select {
	case <-k.closed:
	default:
		close(k.closed)
	}
	k.mutex.Unlock()
	return k.System.Close()
}

// Descriptors counts the files and folders that are open.
func (k *Kqueue) Descriptors() int {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return len(k.opened)
}

// Add opens a path and, if it is a folder that was not yet watched, all that is in it.
func (k *Kqueue) Add(path string) error {
	if err := k.System.Add(path); err != nil {
		return err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if !k.added[path] {
		entries, _ := os.ReadDir(path) // A file has none.
		for _, entry := range entries {
			k.opened[filepath.Join(path, entry.Name())] = time.Time{}
		}
	}
	k.added[path], k.opened[path] = true, time.Time{}
	if k.Refuse != nil {
		return k.Refuse(path)
	}
	return nil
}

// Remove closes a path, whoever else relies on it, and what was opened only for it.
func (k *Kqueue) Remove(path string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return fsnotify.ErrNonExistentWatch
	}
	k.mutex.Lock()
	delete(k.added, path)
	delete(k.opened, path)
	for file := range k.opened {
		if filepath.Dir(file) == path && !k.added[file] {
			delete(k.opened, file)
		}
	}
	k.mutex.Unlock()
	return k.System.Remove(path)
}

func (k *Kqueue) forward() {
	defer close(k.events)
	for event := range k.System.Events() {
		if !k.hears(event) {
			continue
		}
		select {
		case k.events <- event:
		case <-k.closed:
		}
	}
}

func (k *Kqueue) hears(event fsnotify.Event) bool {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	switch {
	case event.Has(fsnotify.Create):
		k.opened[event.Name] = time.Now().Add(k.OpenAfter)
		return true
	case event.Has(fsnotify.Remove | fsnotify.Rename):
		delete(k.opened, event.Name)
		delete(k.added, event.Name)
		return true
	default:
		since, open := k.opened[event.Name]
		return open && !time.Now().Before(since)
	}
}
