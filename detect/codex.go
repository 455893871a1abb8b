package detect

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions"
)

const (
	threadLocks = "thread-writer-locks"
	// chaseTime is how long scans go on, ever slower, after a file comes or goes: a lock and its rollout do not open together.
	chaseTime = 600 * time.Millisecond
)

// codexFinder finds Codex's sessions by the rollouts that its processes hold open for writing.
type codexFinder struct {
	*roster
	homes   []string
	daemons *daemons
	writing func(proc.Process) ([]string, error)
	// processes are sorted oldest first.
	processes []*codexProcess
	// rollouts are keyed by their path as the kernel spells it.
	rollouts map[string]*rollout
	// stirred is when a file last came or went, and due is when the next scan is, if before the survey.
	stirred, scanned, due time.Time
}

// scan looks at every process. Whatever it cannot look at stays as it was.
func (c *codexFinder) scan(now time.Time) {
	c.scanned, c.due = now, time.Time{}
	if chased := now.Sub(c.stirred); chased < chaseTime {
		c.due = now.Add(3 * chased)
	}
	listed, err := proc.Named("codex")
	if err == nil {
		err = c.inspect(listed)
	}
	c.journal.trouble("finding Codex", err, "run `telltale doctor`; until this passes, Codex sessions keep their last state")
	c.settle(now)
}

func (c *codexFinder) inspect(listed []proc.Process) (problem error) {
	known := map[int]*codexProcess{}
	for _, p := range c.processes {
		known[p.PID] = p
	}
	c.processes = nil
	for _, process := range listed {
		p, err := c.refresh(known[process.PID], process, listed)
		if errors.Is(err, proc.ErrGone) {
			continue
		}
		if problem = cmp.Or(problem, err); p != nil {
			c.processes = append(c.processes, p)
		}
	}
	slices.SortStableFunc(c.processes, func(a, b *codexProcess) int { return cmp.Compare(a.Ticks, b.Ticks) })
	return problem
}

// refresh looks at one process again. With an error it returns what was known, which may be nil.
func (c *codexFinder) refresh(p *codexProcess, process proc.Process, listed []proc.Process) (*codexProcess, error) {
	if p != nil && p.Ticks != process.Ticks {
		p = nil
	}
	files, err := c.writing(process)
	if err != nil {
		return p, err
	}
	if p == nil || p.newborn {
		inspected, err := inspectCodex(process, listed)
		if err != nil {
			return p, err
		}
		p = inspected
	}
	p.files = files
	return p, nil
}

// check notices the death of a known process, and a turn in a thread that seemed to have no terminal.
func (c *codexFinder) check(now time.Time) {
	before := len(c.processes)
	c.processes = slices.DeleteFunc(c.processes, func(p *codexProcess) bool { return !p.Alive() })
	if len(c.processes) < before {
		c.settle(now)
	}
	for _, s := range c.sessions {
		// Resuming a thread that the daemon still holds touches no file.
		if began := s.log.log.Turn.Began; s.found.Unattended && began.After(c.scanned) && began.Before(now) {
			c.due = now
		}
	}
}

// settle brings the roster into line with the open rollouts.
func (c *codexFinder) settle(now time.Time) {
	threads, subagents := c.hold()
	var arrivals []*rollout
	for id, thread := range threads {
		arrived := c.sessions[id] == nil
		uis := c.showing(thread)
		if arrived && len(uis) == 1 {
			thread.seat = uis[0]
			arrivals = append(arrivals, thread)
		}
		s := c.place(thread.found(uis), thread.path)
		c.follow(s, subagents[id])
	}
	c.retain(sessions.Codex, func(id sessions.ID) bool { return threads[id] != nil })
	for _, thread := range arrivals {
		c.succeed(thread, threads, now)
	}
	c.daemons.keep(threads)
	c.flag()
}

// hold gives each open rollout to its oldest holder. It returns the threads that are sessions, and the paths of their subagents' rollouts.
func (c *codexFinder) hold() (threads map[sessions.ID]*rollout, subagents map[sessions.ID][]string) {
	held := map[string]*rollout{}
	threads, subagents = map[sessions.ID]*rollout{}, map[sessions.ID][]string{}
	for _, p := range c.processes {
		for _, path := range p.files {
			if !isRollout(path) || held[path] != nil {
				continue
			}
			r := c.identify(path)
			held[path], r.holder = r, p
			switch {
			case r.Meta == nil:
			case r.Meta.Subagent:
				subagents[r.root()] = append(subagents[r.root()], r.path)
			case threads[r.ID] == nil:
				threads[r.ID] = r
			}
		}
	}
	c.rollouts = held
	return threads, subagents
}

// showing lists the terminal UIs that may be showing a thread.
func (c *codexFinder) showing(thread *rollout) []*codexProcess {
	switch {
	case thread.holder.role == terminalRole:
		return []*codexProcess{thread.holder}
	case !thread.onDaemonTerminal():
		return nil
	}
	folders := []string{home.Resolve(thread.Cwd)}
	if s := c.sessions[thread.ID]; s != nil && s.log.cwd != thread.Cwd {
		folders = append(folders, home.Resolve(s.log.cwd))
	}
	var uis []*codexProcess
	for _, p := range c.processes {
		if p.role == terminalRole && slices.Contains(folders, p.folder) && !p.hostsThreads() {
			uis = append(uis, p)
		}
	}
	return uis
}

// succeed gives a new thread the place of the one that its terminal showed before /new or /clear.
// Codex holds the old rollout for another minute.
func (c *codexFinder) succeed(thread *rollout, threads map[sessions.ID]*rollout, now time.Time) {
	var earlier []*session
	for id, other := range threads {
		if s := c.sessions[id]; other.seat != nil && other.seat.PID == thread.seat.PID && s.onBoard() {
			earlier = append(earlier, s)
		}
	}
	if len(earlier) != 1 {
		return
	}
	old := earlier[0]
	old.read()
	if log, _ := old.summary(now); log.Subagents == 0 && (!old.log.open() || log.Turn.Began.Before(old.since(now))) {
		old.retired = now
		c.touch(old)
		c.sessions[thread.ID].found.Replaces = old.found.ID
	}
}

// flag passes on what the daemons say. A subagent that waits makes its session wait.
func (c *codexFinder) flag() {
	flags := map[sessions.ID]sessions.Flagged{}
	for _, r := range c.rollouts {
		if r.Meta == nil || r.holder.role != daemonRole {
			continue
		}
		status, known := c.daemons.status(r.home, r.Meta.ID)
		flagged := flags[r.root()]
		flagged.Known = flagged.Known || known
		flagged.Approval = flagged.Approval || status.approval
		flagged.Question = flagged.Question || status.question
		flags[r.root()] = flagged
	}
	for id, s := range c.sessions {
		flagged := flags[id]
		if flagged.Known || s.flagged.ID != "" {
			flagged.ID = id
		}
		if s.flagged != flagged {
			s.flagged = flagged
			c.touch(s)
		}
	}
}

func (c *codexFinder) watch(wanted watches, now time.Time) {
	changed := func(what change) {
		if what.kind == moved {
			c.stirred = what.at
		}
		if what.kind != written || c.awaits(what.path) {
			c.due = what.at
		}
	}
	for _, home := range c.homes {
		wanted[filepath.Join(home, threadLocks)] = watch{changed: changed}
		wanted[filepath.Join(home, "sessions", now.Format("2006/01/02"))] = watch{changed: changed, above: home}
	}
}

// awaits reports whether a path is an open rollout whose first line had not been written.
func (c *codexFinder) awaits(path string) bool {
	for _, r := range c.rollouts {
		if r.path == path {
			return r.empty
		}
	}
	return false
}
