package codex

import (
	"slices"
	"strings"
	"time"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// This file weighs the evidence for which terminal opened a thread.

const (
	// firstThreadWithin is how soon after it starts a terminal UI opens its first thread, if no dialog comes first.
	firstThreadWithin = 10 * time.Second
	// slowStart is how long a terminal UI that has no thread may still open one with no key pressed.
	slowStart = time.Minute
	// inputLag is how long after a key Codex may act on it.
	inputLag = 3 * time.Second
)

// reloaded reports whether a new daemon has taken the thread over, which a terminal has it do with no key pressed.
func (t *thread) reloaded() bool {
	started := t.holder.Started
	older := t.rollout != nil && t.rollout.Meta.Created.Before(started)
	return t.holder.role == daemonRole && older && t.loaded.Sub(started) < firstThreadWithin
}

// mayHaveOpened lists the terminals that can have had a thread that was in use at a time.
func (f *finder) mayHaveOpened(t *thread, lastUse time.Time) []*process {
	if t.holder.role == terminalRole {
		return []*process{t.holder}
	}
	return only(f.processes, func(p *process) bool {
		// Of a terminal that holds no file in any listed home, only its folder can suggest that it is of this one.
		sameHome := p.home == t.home || p.home == "" && strings.EqualFold(p.folder, t.folder())
		sameDaemon := t.holder.role == daemonRole && p.usesDaemon() && sameHome
		return sameDaemon && (p.resumes == t.id || t.madeInTerminal() && !p.Started.After(lastUse))
	})
}

// choose narrows the terminals that may have opened a thread, or prompted it, at a time.
func (f *finder) choose(t *thread, terminals []*process, at time.Time) []*process {
	if len(terminals) < 2 {
		return terminals
	}
	opened := latest(t.loaded, t.tie.shownSince)
	var parent *thread
	if t.rollout != nil {
		parent = f.thread(t.rollout.Meta.ForkOf)
	}
	if t.reloaded() {
		opened, at = t.rollout.Meta.Created, time.Time{}
	}
	isFree := func(p *process) bool { return f.isFree(p, t) }
	isStarting := func(p *process, within time.Duration) bool {
		age := opened.Sub(p.Started)
		return age >= 0 && age <= within && isFree(p)
	}
	folder := t.resolvedFolder()
	return narrow(terminals,
		// Its arguments name the thread, or at least no other that it has yet to be given.
		func(p *process) bool { return p.resumes == t.id && isFree(p) },
		func(p *process) bool { return p.resumes == "" || !isFree(p) || !f.isLoaded(p.resumes) },
		// A fork is made by `codex fork`, or else in its parent's terminal.
		func(p *process) bool { return p.forks && t.isFork() && isStarting(p, slowStart) },
		func(p *process) bool { return parent != nil && slices.Contains(f.terminalsOf(parent), p) },
		// Only a terminal's first thread opens with no key pressed.
		func(p *process) bool { return p.typedInSince(at.Add(-inputLag)) || isStarting(p, slowStart) },
		func(p *process) bool { return f.worksIn(p, t, folder) },
		func(p *process) bool { return !p.Started.After(opened) },
		// A terminal with no thread is likelier to have opened one, above all if it has only just started.
		isFree,
		func(p *process) bool { return isStarting(p, firstThreadWithin) },
	)
}

func (t *thread) isFork() bool { return t.rollout != nil && t.rollout.Meta.ForkOf != "" }

func (f *finder) isLoaded(id string) bool { return f.thread(id) != nil }

func (t *thread) resolvedFolder() string {
	if t.rollout == nil {
		return ""
	}
	return home.Resolve(t.folder())
}

// isFree reports whether no thread but t is known to be the terminal's.
func (f *finder) isFree(terminal *process, t *thread) bool {
	return !slices.ContainsFunc(f.threads, func(other *thread) bool { return other != t && other.isTiedTo(terminal) })
}

func (t *thread) isTiedTo(terminal *process) bool {
	return len(t.tie.terminals) == 1 && t.tie.terminals[0] == terminal.id()
}

// worksIn reports whether a terminal would open a new thread in t's folder: it started there, has moved there,
// or is in the project of which that is a worktree.
func (f *finder) worksIn(terminal *process, t *thread, folder string) bool {
	project := t.currentWorktree().project
	if strings.EqualFold(terminal.folder, folder) || fsutil.Within(terminal.folder, project) {
		return true
	}
	return slices.ContainsFunc(f.threads, func(other *thread) bool {
		return other != t && other.isSession() && other.isTiedTo(terminal) && other.folder() == t.folder()
	})
}
