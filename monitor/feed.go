package monitor

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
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

// WriteStatuses writes a status document a line, for each view that changes it.
func WriteStatuses(w io.Writer, views <-chan api.View) error {
	return writeLines(w, views, func(view api.View) any { return view.Board.Status() })
}

func writeLines(w io.Writer, views <-chan api.View, document func(api.View) any) error {
	line, last := new(bytes.Buffer), new(bytes.Buffer)
	for view := range views {
		line.Reset()
		encoder := json.NewEncoder(line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(document(view)); err != nil {
			return err
		}
		if bytes.Equal(line.Bytes(), last.Bytes()) {
			continue
		}
		if _, err := w.Write(line.Bytes()); err != nil {
			return err
		}
		line, last = last, line
	}
	return nil
}
