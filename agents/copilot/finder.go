package copilot

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/tail"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// openSessionsFile is rewritten when a session opens. It lags and outlives a kill, so it only prompts a look.
	openSessionsFile = "open-sessions-state.json"
	// A session's folder that changed within recentChange is watched, since its process may be about to claim it.
	recentChange = time.Minute
	maxRecent    = 32
)

// finder takes a session to be alive while a process holds the file inuse.PID.hold in its folder open.
// It never reads workspace.yaml there, whose name for the session is the first prompt.
type finder struct {
	problems *detect.Problems
	// changed is when each session's folder had last changed, as of the last sweep.
	changed map[string]time.Time
	recent  []string
	held    map[string]*session
	// sweepDue asks for a look at the dates of all the folders, and stale for one inside these.
	sweepDue bool
	stale    map[string]bool
}

type session struct {
	place    sessions.Place
	process  proc.Process
	replaces sessions.ID
}

func newFinder(env detect.Env) detect.Finder {
	return &finder{problems: env.Problems, held: map[string]*session{}, stale: map[string]bool{}}
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	before := maps.Clone(f.held)
	if look.Full || f.sweepDue {
		f.sweep(look)
	}
	for folder, s := range f.held {
		if look.Full || look.Exits && !s.process.Alive() {
			f.stale[folder] = true
		}
	}
	for folder := range f.stale {
		f.inspect(folder)
	}
	clear(f.stale)

	findings := detect.Findings{Watches: f.watches(look.Homes)}
	for _, folder := range slices.Sorted(maps.Keys(f.held)) {
		s := f.held[folder]
		for other, earlier := range before {
			if f.held[other] == nil && earlier.process.PID == s.process.PID && s.place.Transcript == "" {
				s.replaces = earlier.place.ID
			}
		}
		findings.Processes = append(findings.Processes, s.process)
		findings.Sessions = append(findings.Sessions, detect.Live{
			Place: s.place, LogPath: filepath.Join(folder, logFile), Replaces: s.replaces, Offboard: f.awaitsHandover(s),
		})
	}
	return findings
}

// awaitsHandover keeps /clear from showing two sessions: it claims the new one before it lets the old one go.
func (f *finder) awaitsHandover(s *session) bool {
	if s.place.Transcript != "" {
		return false
	}
	for _, other := range f.held {
		if other != s && other.process.PID == s.process.PID {
			return true
		}
	}
	return false
}

func (f *finder) watches(homes []string) watch.Set {
	wanted := watch.Set{}
	for _, dir := range homes {
		// On macOS a missing home would be polled for. The full scan finds it instead.
		if runtime.GOOS != "linux" && !fsutil.Exists(dir) {
			continue
		}
		wanted.Add(dir, watch.Interest{Changed: func(change watch.Change) {
			f.sweepDue = f.sweepDue || filepath.Base(change.Path) == openSessionsFile
		}})
		wanted.Add(filepath.Join(dir, sessionsFolder), watch.Interest{Above: dir, Changed: func(watch.Change) { f.sweepDue = true }})
	}
	for _, folder := range slices.AppendSeq(slices.Clone(f.recent), maps.Keys(f.held)) {
		wanted.Add(folder, watch.Interest{Above: filepath.Dir(folder), Changed: func(change watch.Change) {
			if change.Kind != watch.Written {
				f.stale[folder] = true
			}
		}})
	}
	return wanted
}

// sweep marks the sessions' folders that have changed. There may be thousands, so it opens none.
func (f *finder) sweep(look detect.Look) {
	changed := make(map[string]time.Time, len(f.changed))
	f.recent, f.sweepDue = nil, false
	for _, dir := range look.Homes {
		all := filepath.Join(dir, sessionsFolder)
		folders, err := fsutil.List(all)
		f.problems.Unreadable(all, err)
		for _, folder := range folders {
			info, err := os.Stat(folder)
			if err != nil || !info.IsDir() || !transcript.PlainID(info.Name()) {
				continue
			}
			changed[folder] = info.ModTime()
			if !info.ModTime().Equal(f.changed[folder]) {
				f.stale[folder] = true
			}
			if look.Now.Sub(info.ModTime()).Abs() < recentChange {
				f.recent = append(f.recent, folder)
			}
		}
	}
	f.changed = changed
	slices.SortFunc(f.recent, func(a, b string) int { return changed[b].Compare(changed[a]) })
	f.recent = f.recent[:min(len(f.recent), maxRecent)]
	maps.DeleteFunc(f.held, func(folder string, _ *session) bool {
		return !slices.Contains(look.Homes, filepath.Dir(filepath.Dir(folder)))
	})
}

// inspect finds out who holds a session. What cannot be looked at stays as it was.
func (f *finder) inspect(folder string) {
	paths, err := fsutil.List(folder)
	f.problems.Unreadable(folder, err)
	if err != nil {
		return
	}
	s := f.held[folder]
	if s == nil || !s.process.Alive() || !slices.Contains(paths, holdFile(folder, s.process.PID)) {
		delete(f.held, folder)
		process, found := f.holder(folder, paths)
		if !found {
			return
		}
		s = newSession(folder, process)
		f.held[folder] = s
	}
	if log := filepath.Join(folder, logFile); slices.Contains(paths, log) {
		s.noteLog(log)
	}
}

func holdFile(folder string, pid int) string {
	return filepath.Join(folder, "inuse."+strconv.Itoa(pid)+".hold")
}

// holder checks that the file is open, since a kill leaves it behind and its pid may be used again.
func (f *finder) holder(folder string, paths []string) (proc.Process, bool) {
	for _, path := range paths {
		pid, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "inuse."), ".hold"))
		process, err := proc.Lookup(pid)
		if err != nil || path != holdFile(folder, pid) {
			continue
		}
		open, err := process.Writing()
		if slices.Contains(open, home.Resolve(path)) {
			return process, true
		}
		if err != nil && !errors.Is(err, proc.ErrGone) {
			f.problems.Once("cannot tell whether a Copilot CLI session is open", "cause", err.Error())
		}
	}
	return proc.Process{}, false
}

func newSession(folder string, process proc.Process) *session {
	// A session can do without any of these.
	dir, _ := process.Dir()
	args, _ := process.Args()
	hosting, _ := process.Host()
	return &session{process: process, place: sessions.Place{
		ID: sessions.NewID(ID, filepath.Base(folder)), Surface: Surface, Folder: dir,
		AgentHome: filepath.Dir(filepath.Dir(folder)),
		PID:       process.PID, Ticks: process.Ticks, Started: process.Started,
		Host: hosting.Name, Headless: slices.ContainsFunc(args, isPromptFlag),
	}}
}

func isPromptFlag(arg string) bool {
	return arg == "-p" || arg == "--prompt" || strings.HasPrefix(arg, "--prompt=")
}

// noteLog takes the folder and the release from the log's first record, if this process wrote it.
func (s *session) noteLog(path string) {
	s.place.Transcript = path
	if !s.place.Began.IsZero() {
		return
	}
	header, known, _ := tail.ReadHeader(path, logFormat{}) // Whoever follows the log reports its faults.
	if !known {
		return
	}
	s.place.Began = header.Meta.Created
	if header.Meta.Created.After(s.process.Started) && filepath.IsAbs(header.Cwd) {
		s.place.Folder, s.place.Version = header.Cwd, sessions.ParseVersion(header.Meta.Version)
	}
}
