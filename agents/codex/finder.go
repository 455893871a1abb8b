package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/sessions"
)

const (
	threadLocks = "thread-writer-locks"
	// chaseTime is how long processes are inspected again, ever more slowly, after a
	// file comes or goes: a lock and its rollout do not open together.
	chaseTime  = 600 * time.Millisecond
	chasePause = 20 * time.Millisecond
)

// finder finds Codex's sessions by the rollouts that its processes hold open for writing.
type finder struct {
	env     detect.Env
	homes   []string
	daemons *daemons
	// writing lists the files that a process holds open for writing.
	writing func(proc.Process) ([]string, error)
	// processes are sorted oldest first.
	processes []*process
	// rollouts are keyed by their path as the kernel spells it.
	rollouts map[string]*rollout
	// lastMove is when a file last came or went. Inspected is when the processes last were, and due is when they next will be.
	lastMove, inspected, due time.Time
}

func newFinder(env detect.Env) detect.Finder {
	return &finder{env: env, daemons: newDaemons(env), writing: proc.Process.Writing}
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	f.homes = look.Homes
	isDue := !f.due.IsZero() && !look.Now.Before(f.due)
	switch {
	case look.Full || isDue || f.unattendedTurnBegan(look.Now):
		f.inspectAll(look.Now)
	case look.Exits:
		f.processes = slices.DeleteFunc(f.processes, func(p *process) bool { return !p.Alive() })
	}
	threads := f.holdRollouts()
	f.daemons.keep(threads)
	findings := detect.Findings{
		Sessions:   f.liveSessions(threads, look.Now),
		Watches:    f.watches(look.Now),
		Next:       f.due,
		Incomplete: f.daemons.silent(),
	}
	for _, p := range f.processes {
		findings.Processes = append(findings.Processes, p.Process)
	}
	return findings
}

// unattendedTurnBegan notices a new terminal by its first turn: resuming a thread that the daemon still holds touches no file.
func (f *finder) unattendedTurnBegan(now time.Time) bool {
	for _, r := range f.rollouts {
		if !r.unattended {
			continue
		}
		log, _ := f.env.Log(r.ID)
		if began := log.Turn.Began; began.After(f.inspected) && began.Before(now) {
			return true
		}
	}
	return false
}

// inspectAll looks at every process. Whatever it cannot look at stays as it was.
func (f *finder) inspectAll(now time.Time) {
	f.inspected, f.due = now, time.Time{}
	if chased := now.Sub(f.lastMove); chased < chaseTime {
		f.due = now.Add(max(3*chased, chasePause))
	}
	listed, err := proc.Named("codex")
	if err == nil {
		err = f.inspect(listed)
	}
	f.env.Problems.Trouble("finding Codex", err, "run `telltale doctor`; until this passes, Codex sessions keep their last state")
}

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
	return p, nil
}

// holdRollouts gives each open rollout to its oldest holder. It returns the threads that are sessions.
func (f *finder) holdRollouts() map[sessions.ID]*rollout {
	held := map[string]*rollout{}
	threads := map[sessions.ID]*rollout{}
	for _, p := range f.processes {
		for _, path := range p.files {
			if !isRollout(path) || held[path] != nil {
				continue
			}
			r := f.identify(path)
			held[path], r.holder = r, p
			if r.Meta != nil && !r.Meta.Subagent && threads[r.ID] == nil {
				threads[r.ID] = r
			}
		}
	}
	f.rollouts = held
	return threads
}

func (f *finder) liveSessions(threads map[sessions.ID]*rollout, now time.Time) []detect.Live {
	terminals := f.seat(threads, now)
	subagents, statuses := f.foldSubagents()
	all := make([]detect.Live, 0, len(threads))
	for id, thread := range threads {
		live := thread.live(terminals[id])
		live.Subagents, live.Own = subagents[id], statuses[id]
		all = append(all, live)
	}
	return all
}

// foldSubagents lists each session's subagents, and what the daemon says of them all. A subagent that waits makes its session wait.
func (f *finder) foldSubagents() (subagents map[sessions.ID]map[string]string, statuses map[sessions.ID]DaemonStatus) {
	subagents, statuses = map[sessions.ID]map[string]string{}, map[sessions.ID]DaemonStatus{}
	for _, r := range f.rollouts {
		if r.Meta == nil {
			continue
		}
		root := r.root()
		if r.Meta.Subagent {
			if subagents[root] == nil {
				subagents[root] = map[string]string{}
			}
			subagents[root][r.Meta.ID] = r.path
		}
		if r.holder.role == daemonRole {
			statuses[root] = statuses[root].with(f.daemons.status(r.home, r.Meta.ID))
		}
	}
	return subagents, statuses
}

func (s DaemonStatus) with(other DaemonStatus) DaemonStatus {
	return DaemonStatus{
		Known:    s.Known || other.Known,
		Approval: s.Approval || other.Approval,
		Question: s.Question || other.Question,
	}
}

func (f *finder) watches(now time.Time) watch.Set {
	changed := func(change watch.Change) {
		if change.Kind == watch.Moved {
			f.lastMove = change.At
		}
		if change.Kind != watch.Written {
			f.due = sessions.Earliest(f.due, change.At.Add(chasePause))
		}
	}
	watches := watch.Set{}
	for _, home := range f.homes {
		watches.Add(filepath.Join(home, threadLocks), watch.Interest{Changed: changed})
		watches.Add(filepath.Join(home, "sessions", now.Format("2006/01/02")), watch.Interest{Changed: changed, Above: home})
	}
	return watches
}
