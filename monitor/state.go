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
	// storePatience is how long a slow disk can keep a new session off the displays.
	storePatience = 500 * time.Millisecond
	// storeRetry is the wait after a write has failed, as on a full disk.
	storeRetry = 5 * time.Second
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

// draft is a memory on its way to the disk.
type draft struct {
	sessions.Memory
	// tried is called after each attempt to write it.
	tried func()
}

func (h *host) startStoring() {
	h.loop.storing.Store(true)
	h.workers.Go(h.store)
}

// store writes each memory that the loop hands over, until the loop ends.
func (h *host) store() {
	removeUnfinishedWrites(h.dir)
	var latest draft
	var retry <-chan time.Time
	for {
		select {
		case <-retry:
		case next, open := <-h.loop.drafts:
			if !open {
				return
			}
			latest = next
		}
		err := saveState(h.dir, latest.Memory)
		latest.tried()
		h.report(stateTopic, err)
		if retry = nil; err != nil {
			retry = time.After(storeRetry)
		}
		select {
		case <-h.loop.stopped:
		case <-h.loop.hurry:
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
