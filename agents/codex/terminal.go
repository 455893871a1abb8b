package codex

import (
	"slices"
	"time"

	"telltale/sessions"
)

// This file decides which terminal shows which thread. Codex records that nowhere, so a thread on
// the daemon is tied to the terminals that fit the evidence, which is mostly one. The tie is remembered:
//
//	Event                                      The thread's tie
//	it is loaded, or has its first prompt      the terminals that can have opened it, narrowed by the clues in choose
//	a prompt                                   narrowed to those that were typed in; made anew if all have exited
//	a client resumes it                        made anew, from the terminals that were typed in
//	`codex resume ID` starts                   that terminal
//	another thread proves to have a terminal   that one is ruled out, if one is left that has no thread
//	its terminal exits                         the one that it was taken from, or none: it is unattended
//	its terminal turns to another thread       kept, but it is replaced on the board until it is used again

const (
	// unloadedWithin is how soon Codex unloads a thread at rest that no terminal shows.
	unloadedWithin = 75 * time.Second
	// chainedWithin is how soon after one turn Codex begins the next by itself.
	chainedWithin = time.Second
)

// tie is what is known of the terminal that shows a thread.
type tie struct {
	stage tieStage
	// terminals are those that may be showing it, some of which may have exited. Former are those that it was taken from.
	terminals, former []sessions.ProcessID
	// shownSince is when its terminal opened it, if that was after it was loaded.
	shownSince time.Time
	// turn and resumed are the last uses of the thread that have been taken into account.
	turn    sessions.Turn
	resumed time.Time
	// replacedBy is the thread that its terminal turned to, and replaces is the one that it turned from.
	replacedBy *thread
	replaces   sessions.ID
}

// tieStage says how much was known of a thread when it was tied.
type tieStage int

const (
	untied tieStage = iota
	tiedByLock
	tiedByLog
)

// terminalsOf lists the live terminals that may be showing a thread.
func (f *finder) terminalsOf(t *thread) []*process {
	if terminals := f.alive(t.tie.terminals); len(terminals) > 0 {
		return terminals
	}
	return f.alive(t.tie.former)
}

func (f *finder) alive(ids []sessions.ProcessID) []*process {
	return only(f.processes, func(p *process) bool { return slices.Contains(ids, p.id()) })
}

// unattended reports whether a terminal's thread is left with no terminal.
func (f *finder) unattended(t *thread) bool {
	forTerminal := t.madeInTerminal() || len(t.tie.terminals) > 0
	return t.tie.stage == tiedByLog && t.holder.role == daemonRole && forTerminal && len(f.terminalsOf(t)) == 0
}

// madeInTerminal is taken to hold of a thread that has no rollout to say so yet.
func (t *thread) madeInTerminal() bool {
	return t.rollout == nil || t.rollout.Meta.Originator == "codex-tui" || t.rollout.Meta.Originator == "codex_cli_rs"
}

// mayHaveNewTerminal reports that an unattended thread is in use again, by a process that may not have been seen yet.
func (f *finder) mayHaveNewTerminal(t *thread) bool {
	return f.unattended(t) && (t.wasPrompted() || f.daemons.heardOf(t).resumed.After(t.tie.resumed))
}

// wasPrompted reports whether a turn has begun, since the last scan, that did not simply follow from the one before.
func (t *thread) wasPrompted() bool {
	turn, last := t.log.Turn, t.tie.turn
	chained := last.Open() || turn.Began.Sub(last.Ended) < chainedWithin || t.log.Goal
	return t.logRead && turn.Began.After(last.Began) && !chained
}

func (f *finder) tieThreads(now time.Time) {
	for _, t := range f.threads {
		switch {
		case t.parent() != "":
			t.tie = tie{}
		case t.rollout == nil && t.tie.stage == untied:
			t.tie.stage = tiedByLock
			t.tie.terminals = idsOf(f.choose(t, f.mayHaveOpened(t, t.loaded), t.loaded))
		case !t.logRead:
		case t.tie.stage != tiedByLog:
			f.tieNew(t, now)
		default:
			f.followUse(t)
		}
	}
	for _, t := range f.threads {
		f.ruleOutTaken(t)
		if f.replacedInError(t, now) {
			t.tie.replacedBy = nil
		}
	}
}

// replacedInError reports whether a thread's successor has gone, and was never used or has been outlasted for
// longer than Codex keeps a thread that no terminal shows.
func (f *finder) replacedInError(t *thread, now time.Time) bool {
	next := t.tie.replacedBy
	if next == nil || slices.Contains(f.threads, next) {
		return false
	}
	neverUsed := next.log.Turn.Began.Before(next.loaded) && next.tie.replacedBy == nil
	return neverUsed || now.Sub(latest(next.loaded, next.tie.shownSince, next.log.Turn.Began)) > unloadedWithin
}

// tieNew ties a session for the first time.
func (f *finder) tieNew(t *thread, now time.Time) {
	turn := t.log.Turn
	t.tie = tie{stage: tiedByLog, turn: turn, resumed: f.daemons.heardOf(t).resumed}
	lastUse := latest(t.loaded, turn.Began, turn.Ended)
	if turn.Open() && !turn.Began.Before(t.loaded) {
		lastUse = now
	}
	terminals := f.choose(t, f.mayHaveOpened(t, lastUse), latest(t.loaded, turn.Began))
	t.tie.terminals = idsOf(terminals)

	// Of a thread that came before the first look, the terminal may have exited unseen, and another be taken for it.
	witnessed := now.After(f.firstLook) && latest(t.loaded, turn.Began).After(f.firstLook) && !t.reloaded()
	for _, other := range f.threads {
		certain := witnessed || t.holder.role == terminalRole || other.id == t.rollout.Meta.ForkOf
		if certain && other.tie.turn.Began.Before(latest(t.loaded, turn.Began)) {
			f.replace(other, t)
		}
	}
}

// followUse takes in what has been done with a session since the last scan.
func (f *finder) followUse(t *thread) {
	for _, p := range f.processes {
		known := slices.Contains(t.tie.terminals, p.id()) || slices.Contains(t.tie.former, p.id())
		if p.resumes == t.id && !known && t.holder.role == daemonRole && p.usesDaemon() && f.isFree(p, t) {
			f.move(t, []*process{p}, p.Started)
		}
	}
	if resumed := f.daemons.heardOf(t).resumed; resumed.After(t.tie.resumed) {
		f.reopen(t, resumed)
		t.tie.resumed = resumed
	}
	if t.wasPrompted() {
		f.followPrompt(t)
	}
	if t.log.Turn.Began.After(t.tie.turn.Began) {
		t.tie.replacedBy = nil
	}
	t.tie.turn = t.log.Turn
}

func (f *finder) followPrompt(t *thread) {
	began := t.log.Turn.Began
	known := f.alive(slices.Concat(t.tie.terminals, t.tie.former))
	if len(known) == 0 {
		f.reopen(t, began)
		return
	}
	// With none typed in, the prompt came from elsewhere, as from `codex queue`.
	typedIn := only(known, func(p *process) bool { return p.typedInSince(began.Add(-inputLag)) })
	if len(typedIn) == 1 {
		f.move(t, typedIn, t.tie.shownSince)
		f.replaceOthers(t)
	}
}

// reopen ties a thread that some terminal has turned to at a time.
func (f *finder) reopen(t *thread, at time.Time) {
	shown := f.terminalsOf(t)
	wasHidden := len(shown) == 0 || t.tie.replacedBy != nil
	typedIn := only(f.mayHaveOpened(t, at), func(p *process) bool { return p.typedInSince(at.Add(-inputLag)) })
	if len(typedIn) == 0 {
		return
	}
	// A terminal that already shows the thread has no cause to resume it, unless this is how it came by it.
	justOpened := at.Sub(t.loaded) < inputLag || slices.ContainsFunc(shown, func(p *process) bool {
		return p.resumes == t.id && p.Started.After(t.tie.resumed)
	})
	if !wasHidden && !justOpened && len(shown) == 1 {
		typedIn = narrow(typedIn, func(p *process) bool { return p != shown[0] })
	}
	t.tie.shownSince = at
	chosen := f.choose(t, typedIn, at)
	f.move(t, narrow(chosen, func(p *process) bool { return slices.Contains(shown, p) }), at)
	if wasHidden {
		f.replaceOthers(t)
	}
}

// move ties a thread to other terminals. Codex lets several show one thread, so the earlier ones are remembered.
func (f *finder) move(t *thread, terminals []*process, since time.Time) {
	earlier := t.tie.former
	if len(t.tie.terminals) == 1 {
		earlier = slices.Concat(earlier, t.tie.terminals)
	}
	t.tie.former = idsOf(only(f.alive(earlier), func(p *process) bool { return !slices.Contains(terminals, p) }))
	t.tie.terminals, t.tie.shownSince, t.tie.replacedBy = idsOf(terminals), since, nil
}

// ruleOutTaken settles a doubtful tie once all of its terminals but one have other threads.
func (f *finder) ruleOutTaken(t *thread) {
	if len(t.tie.terminals) < 2 {
		return
	}
	free := only(f.alive(t.tie.terminals), func(p *process) bool { return f.isFree(p, t) })
	if len(free) == 1 {
		t.tie.terminals = idsOf(free)
	}
}

func (f *finder) replaceOthers(t *thread) {
	for _, other := range f.threads {
		f.replace(other, t)
	}
}

// replace gives next the place of old, if it is at rest and they have the one terminal, as after /new or /fork.
// Codex holds the old thread for another minute.
func (f *finder) replace(old, next *thread) {
	sameTerminal := len(next.tie.terminals) == 1 && slices.Equal(old.tie.terminals, next.tie.terminals)
	turnRuns := old.log.Turn.Open() && !old.log.Turn.Began.Before(old.holder.Started)
	atRest := old.isSession() && !turnRuns && old.log.Subagents == 0
	if old != next && sameTerminal && atRest && old.tie.replacedBy == nil {
		old.tie.replacedBy, next.tie.replaces = next, old.sessionID()
	}
}

func idsOf(processes []*process) []sessions.ProcessID {
	ids := make([]sessions.ProcessID, len(processes))
	for i, p := range processes {
		ids[i] = p.id()
	}
	return ids
}
