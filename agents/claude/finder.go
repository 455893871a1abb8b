package claude

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

// finder finds Claude Code's sessions by their session files.
type finder struct {
	env detect.Env
	// running is keyed by the session file's path.
	running map[string]*process
	// changedFiles maps the files that were reported since the last scan to their homes.
	changedFiles map[string]string
	// changedHomes are those whose whole folder of session files must be read again.
	changedHomes map[string]bool
	drift        drift
	editors      editorLocks
	meters       meters
}

func newFinder(env detect.Env) detect.Finder {
	return &finder{
		env:          env,
		running:      map[string]*process{},
		changedFiles: map[string]string{},
		changedHomes: map[string]bool{},
		drift:        newDrift(env.Problems),
		editors:      editorLocks{problems: env.Problems, byHome: map[string][]sessions.EditorWindow{}},
		meters:       meters{},
	}
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	findings := detect.Findings{Watches: watch.Set{}}
	f.readChanges(look)
	for _, home := range look.Homes {
		f.watchHome(findings.Watches, home)
	}
	f.meters.update(look, findings.Watches)

	running := slices.SortedFunc(maps.Values(f.running), byClaim)
	for _, p := range running {
		p.followUp(look.Now, f.env, &findings)
		findings.Processes = append(findings.Processes, p.Process)
	}
	for _, p := range speakers(running) {
		live := p.live()
		live.Log = f.meters.readingOf(p.home, p.file.id)
		findings.Sessions = append(findings.Sessions, live)
	}
	f.drift.addTo(&findings, look, f.running)
	slices.SortFunc(findings.Processes, func(a, b proc.Process) int { return cmp.Compare(a.PID, b.PID) })
	f.editors.addTo(&findings, look)
	return findings
}

// readChanges brings the running processes up to date.
func (f *finder) readChanges(look detect.Look) {
	for _, home := range look.Homes {
		if look.Full || f.changedHomes[home] {
			f.readHome(home, look.Now)
		}
	}
	for path, home := range f.changedFiles {
		f.readFile(home, path, look.Now)
	}
	clear(f.changedFiles)
	clear(f.changedHomes)
	maps.DeleteFunc(f.running, func(_ string, p *process) bool { return p.hasEnded(look) })
}

func (f *finder) watchHome(watches watch.Set, home string) {
	folder := filepath.Join(home, "sessions")
	watches.Add(folder, watch.Interest{Above: home, Changed: func(change watch.Change) {
		if change.Path == folder {
			f.changedHomes[home] = true
		} else {
			f.changedFiles[change.Path] = home
		}
	}})
}

func (f *finder) readHome(home string, now time.Time) {
	folder := filepath.Join(home, "sessions")
	paths, err := fsutil.List(folder)
	f.env.Problems.Unreadable(folder, err)
	if err != nil {
		return
	}
	for path, p := range f.running {
		if _, listed := slices.BinarySearch(paths, path); p.home == home && !listed {
			f.readFile(home, path, now)
		}
	}
	for _, path := range paths {
		f.readFile(home, path, now)
	}
}

// readFile takes news of one file in the folder of session files.
func (f *finder) readFile(home, path string, now time.Time) {
	if pid := pidOfKey(path); pid != 0 {
		f.drift.noteKey(home, path, pid)
		return
	}
	owner, lookupErr := proc.Lookup(pidOf(path))
	if errors.Is(lookupErr, proc.ErrGone) {
		delete(f.running, path)
		return
	}
	text, readErr := fsutil.ReadText(path, maxSmallFile)
	if errors.Is(readErr, fs.ErrNotExist) {
		f.drift.noteSound(path)
		if p := f.running[path]; p != nil {
			p.removed = cmp.Or(p.removed, now)
		}
		return
	}
	err := cmp.Or(lookupErr, readErr)
	f.env.Problems.Unreadable(path, err)
	if err != nil {
		return
	}
	file, err := parseSessionFile(text)
	if err != nil {
		f.drift.noteDamage(path, owner, fmt.Errorf("has a status file that Telltale cannot read, since %w", err))
		return
	}
	f.drift.noteSound(path)
	if !file.describes(owner) {
		delete(f.running, path)
		return
	}
	if p := f.running[path]; p == nil || p.Ticks != owner.Ticks {
		f.running[path] = newProcess(owner, home, f.drift.standIn(owner))
	}
	f.running[path].update(file, now)
}

// byClaim puts last the process that speaks for a conversation that several have open.
func byClaim(a, b *process) int {
	return cmp.Or(
		cmp.Compare(a.file.urgency(), b.file.urgency()),
		a.file.At.Compare(b.file.At),
		cmp.Compare(a.PID, b.PID),
		cmp.Compare(b.home, a.home),
	)
}

// speakers gives one process for each conversation. It takes the processes sorted byClaim.
func speakers(running []*process) []*process {
	handOverToJobs(running)
	chosen := make(map[sessions.ID]*process, len(running))
	for _, p := range running {
		if p.hasConversation() {
			chosen[p.id()] = p
		}
	}
	for id, p := range chosen {
		if p.shown != id && chosen[p.shown] == nil {
			p.replaced = p.shown
		}
		p.shown = id
	}
	return slices.Collect(maps.Values(chosen))
}
