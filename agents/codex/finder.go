package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// program begins the name of each of Codex's executables.
	program     = "codex"
	threadLocks = "thread-writer-locks"
	// chaseTime is how long processes are inspected again, ever more slowly, after a
	// file comes or goes: a lock and its rollout do not open together.
	chaseTime  = 600 * time.Millisecond
	chasePause = 20 * time.Millisecond
)

// finder finds Codex's sessions by the files that its processes hold open for writing.
type finder struct {
	env     detect.Env
	homes   []string
	daemons *daemons
	drift   drift
	// writing lists the files that a process holds open for writing.
	writing func(proc.Process) ([]string, error)
	// processes are sorted oldest first, and threads in the order that they were loaded.
	processes []*process
	threads   []*thread
	// rollouts are keyed by their path as the kernel spells it.
	rollouts map[string]*rollout
	// startFolders are those in which each Codex process makes a folder as it starts.
	startFolders []string
	// firstLook is when the finder began.
	firstLook time.Time
	// lastMove is when a file last came or went, and due is when the processes will next be inspected.
	lastMove, due time.Time
}

func newFinder(env detect.Env) detect.Finder {
	return &finder{env: env, daemons: newDaemons(env), writing: proc.Process.Writing}
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	if !slices.Equal(f.homes, look.Homes) {
		f.homes, f.rollouts = look.Homes, nil
	}
	f.firstLook = cmp.Or(f.firstLook, look.Now)
	f.readLogs()
	isDue := !f.due.IsZero() && !look.Now.Before(f.due)
	switch {
	case look.Full || isDue || slices.ContainsFunc(f.threads, f.needsInspection):
		f.inspectAll(look.Now)
		f.findThreads(look.Now)
	case look.Exits:
		f.processes = slices.DeleteFunc(f.processes, func(p *process) bool { return !p.Alive() })
		f.findThreads(look.Now)
	}
	if daemonSwitch().On(look.Settings) {
		f.daemons.keep(f.threads)
	} else {
		f.daemons.keep(nil)
	}
	f.tieThreads(look.Now)
	f.due = sessions.Earliest(f.due, f.reportDrift(look.Now))

	findings := detect.Findings{
		Sessions:   f.liveSessions(),
		Watches:    f.watches(look.Now),
		Next:       f.due,
		Incomplete: f.daemons.silent(),
	}
	for _, p := range f.processes {
		findings.Processes = append(findings.Processes, p.Process)
	}
	return findings
}

// needsInspection reports that a thread is in use in a way that the processes, as last seen, do not explain.
func (f *finder) needsInspection(t *thread) bool {
	beganWithNoLog := f.runsWithNoLog(t) && !slices.Contains(f.drift.logless, t)
	return beganWithNoLog || f.mayHaveNewTerminal(t)
}

func (f *finder) readLogs() {
	for _, t := range f.threads {
		if t.isSession() {
			t.log, t.logRead = f.env.Log(t.sessionID())
		}
	}
}

// inspectAll looks at every process. Whatever it cannot look at stays as it was.
func (f *finder) inspectAll(now time.Time) {
	f.due = time.Time{}
	if chased := now.Sub(f.lastMove); chased < chaseTime {
		f.due = now.Add(max(3*chased, chasePause))
	}
	listed, err := proc.Named(program)
	if err == nil {
		err = f.inspect(listed)
	}
	f.env.Problems.Trouble("finding Codex", err,
		"run `telltale doctor`; until this passes, Codex sessions keep their last state")

	f.startFolders = nil
	for _, home := range f.homes {
		paths, _ := fsutil.List(filepath.Join(home, "tmp")) // Without them, the next full scan finds a new process.
		f.startFolders = append(f.startFolders, only(paths, isStartFolder)...)
	}
}

// isStartFolder goes by the start of the name, to which later releases add the system's.
func isStartFolder(path string) bool { return strings.HasPrefix(filepath.Base(path), "arg0") }

func (f *finder) inspect(listed []proc.Process) (problem error) {
	known := map[int]*process{}
	for _, p := range f.processes {
		known[p.PID] = p
	}
	f.processes = nil
	for _, running := range listed {
		p, err := f.refresh(known[running.PID], running, listed)
		if errors.Is(err, proc.ErrGone) {
			continue
		}
		problem = cmp.Or(problem, err)
		if p != nil {
			f.processes = append(f.processes, p)
		}
	}
	slices.SortStableFunc(f.processes, func(a, b *process) int { return cmp.Compare(a.Ticks, b.Ticks) })
	return problem
}

// refresh looks at one process again. With an error it returns what was known, which may be nil.
func (f *finder) refresh(p *process, running proc.Process, listed []proc.Process) (*process, error) {
	if p != nil && p.Ticks != running.Ticks {
		p = nil
	}
	files, err := f.writing(running)
	if err != nil {
		return p, err
	}
	if p == nil || p.newborn {
		inspected, err := inspectProcess(running, listed)
		if err != nil {
			return p, err
		}
		// Each reading of a start time differs a little from the last.
		if p != nil {
			inspected.Started = p.Started
		}
		p = inspected
	}
	p.files = files
	if !slices.Contains(f.homes, p.home) && (p.role == terminalRole || p.ephemeral) {
		p.home = f.homeHolding(files)
	}
	return p, nil
}

// homeHolding finds a process's home by the lock in its start folder, or by its databases.
func (f *finder) homeHolding(files []string) string {
	for _, path := range files {
		if filepath.Base(path) != ".lock" && filepath.Ext(path) != ".sqlite" {
			continue
		}
		if home, _ := f.locate(path); home != "" {
			return home
		}
	}
	return ""
}

// locate finds the home that a file is in, and spells the file's path as that home is spelt, so that it matches events.
// It compares folders by identity, since the kernel's spelling has links resolved and may have other capitals.
func (f *finder) locate(path string) (home, respelt string) {
	for _, home := range f.homes {
		for _, folder := range []string{filepath.Join(home, "sessions"), home} {
			if rest, inside := fsutil.Below(path, folder); inside {
				return home, filepath.Join(folder, rest)
			}
		}
	}
	return "", path
}

func (f *finder) watches(now time.Time) watch.Set {
	inspectSoon := func(change watch.Change) { f.due = sessions.Earliest(f.due, change.At.Add(chasePause)) }
	changed := func(change watch.Change) {
		if change.Kind == watch.Moved {
			f.lastMove = change.At
		}
		if change.Kind != watch.Written || f.awaitsFirstLine(change.Path) {
			inspectSoon(change)
		}
	}
	watches := watch.Set{}
	for _, home := range f.homes {
		today := filepath.Join(home, "sessions", now.Format("2006/01/02"))
		watches.Add(today, watch.Interest{Changed: changed, Above: home})
		watches.Add(filepath.Join(home, threadLocks), watch.Interest{Changed: changed})
		watches.Add(filepath.Join(home, "tmp"), watch.Interest{Changed: changed})
	}
	for _, folder := range f.startFolders {
		watches.Add(folder, watch.Interest{Changed: changed})
	}
	// A release that takes no locks can resume an old thread unseen, but its terminal notes each prompt in this file.
	for _, p := range f.processes {
		if p.role == terminalRole && p.home != "" && !f.takesLocks(p.home) {
			watches.Add(filepath.Join(p.home, "history.jsonl"), watch.Interest{Changed: inspectSoon, File: true})
		}
	}
	return watches
}

func (f *finder) takesLocks(home string) bool {
	return slices.ContainsFunc(f.threads, func(t *thread) bool { return t.home == home && t.locked })
}

// only lists the items that fit.
func only[T any](items []T, fits func(T) bool) []T {
	var fitting []T
	for _, item := range items {
		if fits(item) {
			fitting = append(fitting, item)
		}
	}
	return fitting
}

// narrow applies one clue after another, the surest first. A clue that fits none of the items is ignored.
func narrow[T any](items []T, clues ...func(T) bool) []T {
	for _, fits := range clues {
		if len(items) < 2 {
			break
		}
		if fitting := only(items, fits); len(fitting) > 0 {
			items = fitting
		}
	}
	return items
}
