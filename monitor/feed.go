package monitor

import (
	"context"
	"sync"

	"telltale/monitor/api"
)

// feed hands each watcher the latest view, and waits for none of them.
type feed struct {
	mu       sync.Mutex
	latest   *api.View
	watchers map[chan api.View]bool
}

func (f *feed) publish(view api.View) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.latest = &view
	for watcher := range f.watchers {
		replace(watcher, view)
	}
}

// wasPrivate reports whether the last view was in private mode.
func (f *feed) wasPrivate() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest != nil && f.latest.Settings.Private
}

// watch returns a channel that is closed when ctx ends.
func (f *feed) watch(ctx context.Context) <-chan api.View {
	f.mu.Lock()
	defer f.mu.Unlock()
	watcher := make(chan api.View, 1)
	if f.latest != nil {
		watcher <- *f.latest
	}
	if f.watchers == nil {
		f.watchers = map[chan api.View]bool{}
	}
	f.watchers[watcher] = true
	context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.watchers, watcher)
		close(watcher)
	})
	return watcher
}

// replace puts a value in a one-slot channel, in place of any still unread. Only one goroutine may send at a time.
func replace[T any](slot chan T, value T) {
	select {
	case <-slot:
	default:
	}
	slot <- value
}
