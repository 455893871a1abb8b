package watch

import (
	"runtime"

	"github.com/fsnotify/fsnotify"
)

// System is the operating system's watcher. Both its channels close when it does.
type System interface {
	// Add watches a file, or a folder and what lies directly in it.
	Add(path string) error
	Remove(path string) error
	Events() <-chan fsnotify.Event
	Errors() <-chan error
	Close() error
}

// OpenSystem opens this system's watcher.
func OpenSystem() (System, error) {
	// With no buffer, events that nobody takes wait in the kernel, which costs least.
	watcher, err := fsnotify.NewBufferedWatcher(0)
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "darwin" {
		return MendKqueue(notifier{watcher}), nil
	}
	return notifier{watcher}, nil
}

// notifier is fsnotify as a System.
type notifier struct{ *fsnotify.Watcher }

func (n notifier) Events() <-chan fsnotify.Event { return n.Watcher.Events }

func (n notifier) Errors() <-chan error { return n.Watcher.Errors }
