package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"telltale/internal/fsutil"
)

// A new file is reported as written this long after its creation. The later time is for a busy machine.
const secondLook, thirdLook = 20 * time.Millisecond, time.Second

// errChurning is not fs.ErrNotExist, so the folder is polled until it can be watched.
var errChurning = errors.New("the folder changes faster than it can be listed")

// kqueue makes up for how fsnotify uses kqueue, which needs an open descriptor for every file in a watched folder.
//
//	fsnotify                                                 so this
//	reports a new file, and only then opens it               reports a write a little later
//	shares a file's descriptor with its folder's watch       keeps a file's watch until the folder's ends
//	files a link's watch under the name of its target        watches real paths, and translates the events
//	gives up on a folder if an entry goes as it is listed    closes what was opened, and tries again
//
// This file builds everywhere so that it is tested everywhere.
type kqueue struct {
	System
	events chan fsnotify.Event
	closed chan struct{}
	stop   func()

	// mutex guards the maps, and makes each change of the system's watches whole.
	mutex sync.Mutex
	// real maps each name that was added to its real path, and names is the reverse.
	real  map[string]string
	names map[string][]string
	// lingering lists, by folder, the files that are unwanted but still watched.
	lingering map[string]map[string]bool
}

// MendKqueue wraps a System that has the ways of fsnotify on macOS.
func MendKqueue(system System) System {
	k := &kqueue{
		System:    system,
		events:    make(chan fsnotify.Event),
		closed:    make(chan struct{}),
		real:      map[string]string{},
		names:     map[string][]string{},
		lingering: map[string]map[string]bool{},
	}
	k.stop = sync.OnceFunc(func() { close(k.closed) })
	go k.forward()
	return k
}

func (k *kqueue) Events() <-chan fsnotify.Event { return k.events }

func (k *kqueue) Close() error {
	k.stop()
	return k.System.Close()
}

func (k *kqueue) Add(name string) error {
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if err := k.addWhole(path); err != nil {
		return err
	}
	delete(k.lingering[filepath.Dir(path)], path)
	if k.real[name] != path {
		k.release(name)
		k.real[name], k.names[path] = path, append(k.names[path], name)
	}
	return nil
}

func (k *kqueue) addWhole(path string) error {
	const tries = 3
	for range tries {
		err := k.System.Add(path)
		if err == nil {
			return nil
		}
		_ = k.System.Remove(path) // Half the folder may be open, or none of it.
		if !errors.Is(err, fs.ErrNotExist) || !fsutil.Exists(path) {
			return err
		}
	}
	return errChurning
}

func (k *kqueue) Remove(name string) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.release(name)
	return nil
}

// release forgets a name, and ends its watch unless something else relies on the descriptor.
func (k *kqueue) release(name string) {
	path, added := k.real[name]
	if !added {
		return
	}
	delete(k.real, name)
	k.names[path] = slices.DeleteFunc(k.names[path], func(other string) bool { return other == name })
	if len(k.names[path]) > 0 {
		return
	}
	delete(k.names, path)
	folder := filepath.Dir(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() && k.names[folder] != nil {
		if k.lingering[folder] == nil {
			k.lingering[folder] = map[string]bool{}
		}
		k.lingering[folder][path] = true
		return
	}
	// The system has already dropped the watch of whatever was removed.
	_ = k.System.Remove(path)
	for file := range k.lingering[path] {
		_ = k.System.Remove(file)
	}
	delete(k.lingering, path)
}

// A look is a time at which a new file is reported as written.
type look struct {
	path string
	due  time.Time
}

func (k *kqueue) forward() {
	defer close(k.events)
	var looks []look // The soonest is first.
	for {
		var due <-chan time.Time
		if len(looks) > 0 {
			due = time.After(time.Until(looks[0].due))
		}
		select {
		case event, open := <-k.System.Events():
			if !open {
				return
			}
			if event.Has(fsnotify.Create) {
				looks = book(looks, look{event.Name, time.Now().Add(secondLook)})
				looks = book(looks, look{event.Name, time.Now().Add(thirdLook)})
			}
			k.send(event)
		case <-due:
			k.lookAgain(looks[0].path)
			looks = looks[1:]
		}
	}
}

func book(looks []look, next look) []look {
	place, _ := slices.BinarySearchFunc(looks, next, func(a, b look) int { return a.due.Compare(b.due) })
	return slices.Insert(looks, place, next)
}

func (k *kqueue) lookAgain(path string) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		k.send(fsnotify.Event{Name: path, Op: fsnotify.Write})
	}
}

func (k *kqueue) send(event fsnotify.Event) {
	for _, name := range k.namesOf(event.Name) {
		select {
		case k.events <- fsnotify.Event{Name: name, Op: event.Op}:
		case <-k.closed:
		}
	}
}

// namesOf lists the names by which a real path is watched, itself or through its folder.
func (k *kqueue) namesOf(path string) []string {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	names := slices.Clone(k.names[path])
	for _, folder := range k.names[filepath.Dir(path)] {
		if name := filepath.Join(folder, filepath.Base(path)); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
