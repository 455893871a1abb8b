package codex

import (
	"slices"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

// This file decides which terminal shows which thread.

// seat lists the terminal interfaces that may be showing each thread, and lets a new thread replace its terminal's last one.
func (f *finder) seat(threads map[sessions.ID]*rollout, now time.Time) map[sessions.ID][]*process {
	terminals := map[sessions.ID][]*process{}
	var arrivals []*rollout
	for id, thread := range threads {
		log, listed := f.env.Log(id)
		if log.Turn.Began.After(thread.retired) {
			thread.retired = time.Time{}
		}
		terminals[id] = f.showing(thread, log.Folder)
		thread.unattended = thread.onDaemonTerminal() && len(terminals[id]) == 0
		if !listed && len(terminals[id]) == 1 {
			thread.terminal = terminals[id][0]
			arrivals = append(arrivals, thread)
		}
	}
	for _, thread := range arrivals {
		f.replacePrevious(thread, threads, now)
	}
	return terminals
}

// showing lists the terminal interfaces that may be showing a thread, which last worked in a folder.
func (f *finder) showing(thread *rollout, latestFolder string) []*process {
	switch {
	case thread.holder.role == terminalRole:
		return []*process{thread.holder}
	case !thread.onDaemonTerminal():
		return nil
	}
	folders := []string{home.Resolve(thread.Cwd)}
	if latestFolder != "" && latestFolder != thread.Cwd {
		folders = append(folders, home.Resolve(latestFolder))
	}
	var terminals []*process
	for _, p := range f.processes {
		if p.role == terminalRole && slices.Contains(folders, p.folder) && !p.hostsThreads() {
			terminals = append(terminals, p)
		}
	}
	return terminals
}

// replacePrevious gives a new thread the place of the one that its terminal showed before /new or /clear.
// Codex holds the old rollout for another minute.
func (f *finder) replacePrevious(thread *rollout, threads map[sessions.ID]*rollout, now time.Time) {
	var earlier []*rollout
	for id, other := range threads {
		_, listed := f.env.Log(id)
		sameTerminal := other.terminal != nil && other.terminal.PID == thread.terminal.PID
		if listed && sameTerminal && other.retired.IsZero() {
			earlier = append(earlier, other)
		}
	}
	if len(earlier) != 1 {
		return
	}
	old := earlier[0]
	log, _ := f.env.Log(old.ID)
	turnRuns := log.Turn.Open() && !log.Turn.Began.Before(old.holder.Started)
	if !turnRuns && log.Subagents == 0 {
		old.retired, thread.replaces = now, old.ID
	}
}
