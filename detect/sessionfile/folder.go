package sessionfile

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// maxFiles bounds both the sessions, and the files that one look reads.
	maxFiles = 100
	// backlogPause is the wait before reading on, when a look has left files unread.
	backlogPause = 250 * time.Millisecond
	// rewriteGrace is how long a session outlasts its file being unreadable, as it is while a shell's ">" rewrites it.
	rewriteGrace = time.Second
	// startSlack allows for the coarse clock that dates files.
	startSlack = 100 * time.Millisecond
)

// folder follows the session files, whichever agents they name.
//
//	A file is                       and then
//	valid, and its process runs     it is a session
//	valid, and its process is gone  it is deleted
//	anything else                   it is left alone until it changes
type folder struct {
	path     string
	problems *detect.Problems
	// read is each file as it was when it was last read.
	read map[string]fs.FileInfo
	live map[string]*session
	// stale is set when a file may have changed.
	stale bool
}

// session is a valid file whose process runs.
type session struct {
	report
	process proc.Process
	host    string
	written time.Time
	turn    sessions.Turn
	// expires is set while the file is unreadable.
	expires time.Time
}

// refresh catches up with the files and their processes. It returns when to do so again with no event, or zero.
func (f *folder) refresh(look detect.Look) (next time.Time) {
	for path, s := range f.live {
		switch {
		case look.Exits && !s.process.Alive():
			// It is read once more before it is deleted, since another process may have taken the name.
			delete(f.live, path)
			delete(f.read, path)
			f.stale = true
		case !s.expires.IsZero() && !look.Now.Before(s.expires):
			delete(f.live, path)
			f.stale = true
		}
	}
	if f.stale || look.Full {
		f.stale = f.readChanged(look.Now)
	}
	if f.stale {
		next = look.Now.Add(backlogPause)
	}
	for _, s := range f.live {
		next = sessions.Earliest(next, s.expires)
	}
	return next
}

// readChanged reads the newest files first, and reports whether it left some for the next look.
func (f *folder) readChanged(now time.Time) (backlog bool) {
	present, err := f.list()
	f.problems.Unreadable(f.path, err)
	if err != nil {
		return false
	}
	maps.DeleteFunc(f.read, func(path string, _ fs.FileInfo) bool { return present[path] == nil })
	maps.DeleteFunc(f.live, func(path string, _ *session) bool { return present[path] == nil })
	maps.DeleteFunc(present, func(path string, info fs.FileInfo) bool { return sameVersion(f.read[path], info) })
	changed := slices.SortedFunc(maps.Keys(present), func(a, b string) int {
		return cmp.Or(present[b].ModTime().Compare(present[a].ModTime()), cmp.Compare(a, b))
	})
	reads := 0
	for _, path := range changed {
		switch {
		case len(f.live) >= maxFiles && f.live[path] == nil:
			f.problems.Once("there are more than 100 session files, and the rest are not read", "path", f.path)
		case reads == maxFiles:
			return true
		default:
			reads++
			f.take(path, present[path], now)
		}
	}
	return false
}

func (f *folder) list() (map[string]fs.FileInfo, error) {
	paths, err := fsutil.List(f.path)
	present := make(map[string]fs.FileInfo, len(paths))
	for _, path := range paths {
		if filepath.Ext(path) != ".json" || strings.HasPrefix(filepath.Base(path), ".") {
			continue
		}
		if info, err := os.Stat(path); err == nil {
			present[path] = info
		}
	}
	return present, err
}

func sameVersion(a, b fs.FileInfo) bool {
	return a != nil && os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// take reads one file.
func (f *folder) take(path string, info fs.FileInfo, now time.Time) {
	f.read[path] = info
	before := f.live[path]
	r, err := readReport(path)
	if err != nil {
		if before != nil {
			before.expires = cmp.Or(before.expires, now.Add(rewriteGrace))
		} else if info.Size() > 0 {
			f.problems.Once("a session file was ignored", "path", path, "cause", err.Error())
		}
		return
	}
	process, err := proc.Lookup(r.pid)
	if err != nil && !errors.Is(err, proc.ErrGone) {
		delete(f.read, path) // The next look tries again.
		return
	}
	// A process that is known already is not dated again, since setting the clock moves its start.
	sameProcess := before != nil && before.process.PID == process.PID && before.process.Ticks == process.Ticks
	pidReused := !sameProcess && process.Started.After(info.ModTime().Add(startSlack))
	if err != nil || pidReused {
		delete(f.live, path)
		removeUnchanged(path, info)
		return
	}
	if !sameProcess {
		before = nil
	}
	f.live[path] = newSession(r, process, info.ModTime(), before)
}

// newSession carries on from what the same process last wrote to the file, if it has.
func newSession(r report, process proc.Process, written time.Time, before *session) *session {
	s := &session{report: r, process: process, written: written}
	if before != nil {
		s.process, s.host = before.process, before.host
	} else if hosting, found := process.Host(); found {
		s.host = hosting.Name
	}
	if !filepath.IsAbs(s.folder) {
		s.folder, _ = process.Dir() // A session can do without one.
	}
	if before != nil && before.session == r.session {
		s.turn = before.turn
	}
	s.advanceTurn()
	return s
}

func removeUnchanged(path string, read fs.FileInfo) {
	if now, err := os.Stat(path); err == nil && sameVersion(read, now) {
		_ = os.Remove(path) // One that stays is not read again.
	}
}

// advanceTurn applies the file's state to the turn. Each write of an ending is
// a new ending, since the work before it may have been too quick to see.
func (s *session) advanceTurn() {
	if !s.turn.Open() {
		s.turn = sessions.Turn{Began: s.written}
	}
	switch {
	case s.state == sessions.Done:
		s.turn.Ended, s.turn.Ending = s.written, sessions.Answered
	case s.state == sessions.Failed:
		s.turn.Ended, s.turn.Ending, s.turn.Fault = s.written, sessions.Errored, sessions.FaultOfStatus(s.httpStatus)
	case s.state == sessions.Idle && s.interrupted:
		s.turn.Ended, s.turn.Ending = s.written, sessions.Interrupted
	case s.state == sessions.Idle:
		s.turn.Ended, s.turn.Ending = s.written, sessions.Unanswered
	}
}
