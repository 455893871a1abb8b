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
	// storeTimeout is how long a slow disk can keep a new session off the displays.
	storeTimeout = 500 * time.Millisecond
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

// pendingSave is a memory on its way to the disk.
type pendingSave struct {
	sessions.Memory
	// tried is called after each attempt to write it.
	tried func()
}

func (l *leader) startStoring() {
	l.loop.storing.Store(true)
	l.workers.Go(l.store)
}

// store writes each memory that the loop hands over, until the loop ends.
func (l *leader) store() {
	removeUnfinishedWrites(l.dir)
	var latest pendingSave
	var retry <-chan time.Time
	for {
		select {
		case <-retry:
		case next, open := <-l.loop.saves:
			if !open {
				return
			}
			latest = next
		}
		err := saveState(l.dir, latest.Memory)
		latest.tried()
		l.report(stateTopic, err)
		retry = nil
		if err != nil {
			retry = time.After(storeRetry)
		}
		select {
		case <-l.loop.stopped:
		case <-l.loop.saveNow:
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
