package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
)

// reloadTime is how long a session outlasts its files in a live process. A rewind closes them and opens others.
const reloadTime = 400 * time.Millisecond

// thread is a conversation that a Codex process has loaded: it holds the thread's lock, its rollout, or both.
type thread struct {
	id, home string
	holder   *process
	locked   bool
	// rollout is nil until the first prompt.
	rollout *rollout
	// loaded is when its holder opened it, and closed is when its files were found closed.
	loaded, closed time.Time
	// log is valid if logRead is set, which it is from the scan after the one that first lists a session.
	log     sessions.Log
	logRead bool
	// worktree is that of its latest folder.
	worktree worktree
	tie      tie
}

func (t *thread) sessionID() sessions.ID { return sessions.NewID(ID, t.id) }

// isSession reports whether the thread has a row of its own.
func (t *thread) isSession() bool { return t.rollout != nil && t.parent() == "" }

// parent is the thread that a subagent, a reviewer or a side chat belongs to. It is empty for any other thread.
func (t *thread) parent() string {
	if t.rollout == nil {
		return ""
	}
	switch meta := t.rollout.Meta; {
	case meta.SideChat:
		return meta.ForkOf
	case !meta.Subagent:
		return ""
	case meta.Root == meta.ID:
		return cmp.Or(meta.Parent, meta.ID)
	default:
		return meta.Root
	}
}

// folder is where the thread last worked.
func (t *thread) folder() string {
	switch {
	case filepath.IsAbs(t.log.Folder):
		return t.log.Folder
	case t.rollout != nil:
		return t.rollout.Cwd
	default:
		return ""
	}
}

func (f *finder) thread(id string) *thread {
	if i := slices.IndexFunc(f.threads, func(t *thread) bool { return t.id == id }); i >= 0 {
		return f.threads[i]
	}
	return nil
}

// heldFiles are one thread's open files.
type heldFiles struct {
	holder     *process
	home, lock string
	rollout    *rollout
}

// findThreads brings the threads into line with the files that the processes hold.
func (f *finder) findThreads(now time.Time) {
	held := f.heldByThread()
	var threads []*thread
	for _, t := range f.threads {
		files, isHeld := held[t.id]
		sameHolder := isHeld && files.holder.id() == t.holder.id()
		switch {
		case sameHolder && (files.rollout != nil || t.rollout == nil):
			t.hold(files)
		case (sameHolder || !isHeld) && f.mayBeReloading(t, now):
			t.closed = cmp.Or(t.closed, now)
			f.due = sessions.Earliest(f.due, t.closed.Add(reloadTime))
		default:
			continue
		}
		threads = append(threads, t)
		delete(held, t.id)
	}
	for id, files := range held {
		threads = append(threads, newThread(id, files))
	}
	slices.SortFunc(threads, func(a, b *thread) int { return cmp.Or(a.loaded.Compare(b.loaded), cmp.Compare(a.id, b.id)) })
	f.threads = threads
}

func (f *finder) mayBeReloading(t *thread, now time.Time) bool {
	closedLately := t.closed.IsZero() || now.Sub(t.closed).Abs() < reloadTime
	canRewind := t.holder.role == terminalRole || t.holder.role == daemonRole || t.holder.surface != CLI
	// As it starts, Codex may hold an old rollout for a moment, which is no rewind.
	settled := cmp.Or(t.closed, now).Sub(t.loaded) > time.Second
	return t.isSession() && canRewind && settled && closedLately && f.process(t.holder.id()) != nil
}

func (f *finder) process(id sessions.ProcessID) *process {
	if i := slices.IndexFunc(f.processes, func(p *process) bool { return p.id() == id }); i >= 0 {
		return f.processes[i]
	}
	return nil
}

// heldByThread gives each thread to the oldest process that holds its rollout, or else its lock.
func (f *finder) heldByThread() map[string]heldFiles {
	held := map[string]heldFiles{}
	rollouts := map[string]*rollout{}
	for _, p := range f.processes {
		for _, path := range only(p.files, isRollout) {
			r := f.identify(path)
			rollouts[path] = r
			if r.Meta == nil {
				continue
			}
			// A rewind starts a second rollout of the same thread, under a later name.
			earlier, isHeld := held[r.Meta.ID]
			if !isHeld || earlier.holder == p && r.path > earlier.rollout.path {
				held[r.Meta.ID] = heldFiles{holder: p, home: r.home, rollout: r}
			}
		}
	}
	f.rollouts = rollouts
	for _, p := range f.processes {
		for _, path := range only(p.files, isLock) {
			id := strings.TrimSuffix(filepath.Base(path), ".lock")
			files, isHeld := held[id]
			if !isHeld {
				files.holder = p
				files.home, _ = f.locate(path)
			}
			if files.holder == p && files.home != "" {
				files.lock = path
				held[id] = files
			}
		}
	}
	return held
}

func newThread(id string, files heldFiles) *thread {
	t := &thread{id: id, home: files.home, loaded: files.holder.Started}
	if info, err := os.Stat(files.lock); err == nil {
		t.loaded = latest(t.loaded, info.ModTime())
	}
	t.hold(files)
	return t
}

func (t *thread) hold(files heldFiles) {
	if t.rollout == nil && files.rollout != nil {
		t.loaded = latest(t.loaded, files.rollout.Meta.Created)
	}
	t.holder, t.rollout, t.locked, t.closed = files.holder, files.rollout, files.lock != "", time.Time{}
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
