package monitor

import (
	"os"
	"path/filepath"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

const (
	// storePause spaces out writes when many sessions change at once.
	storePause = 200 * time.Millisecond
	// storeRetry is the wait after a write has failed, as on a full disk.
	storeRetry = 10 * time.Second
)

func stateFile(dir home.Dir) home.File[sessions.Memory] {
	return home.File[sessions.Memory]{Path: dir.Path("state.json"), Version: 1}
}

func saveState(dir home.Dir, memory sessions.Memory) error {
	// A home that was removed on purpose stays removed.
	if _, err := os.Stat(string(dir)); err != nil {
		return err
	}
	return stateFile(dir).Update(func(stored *sessions.Memory) error {
		*stored = memory
		return nil
	})
}

// store writes each memory that the loop hands over, until the loop ends.
func (h *host) store() {
	if h.lock == nil {
		return
	}
	removeUnfinishedWrites(h.dir)
	var memory sessions.Memory
	var retry <-chan time.Time
	for {
		select {
		case <-retry:
		case next, open := <-h.loop.memories:
			if !open {
				return
			}
			memory = next
		}
		err := saveState(h.dir, memory)
		h.report(stateTopic, err)
		if retry = nil; err != nil {
			retry = time.After(storeRetry)
		}
		select {
		case <-h.loop.stopped:
		case <-time.After(storePause):
		}
	}
}

// removeUnfinishedWrites clears what a killed monitor left: only the lock's holder writes the state.
func removeUnfinishedWrites(dir home.Dir) {
	entries, _ := os.ReadDir(string(dir))
	for _, entry := range entries {
		if unfinished, _ := filepath.Match(".state.json[0-9]*", entry.Name()); unfinished {
			_ = os.Remove(dir.Path(entry.Name())) // One that stays does no harm.
		}
	}
}
