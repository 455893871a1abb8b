package codex

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// family is a session with its subagents and side chats.
type family struct {
	// logs maps the others' ids to their rollouts.
	logs      map[string]string
	sideChats []string
	status    DaemonStatus
	// busy is set unless the daemon says that every one of them is idle.
	busy bool
}

// hear adds what the daemon says of one thread, whose id is empty if it is the session's own.
func (fam *family) hear(id string, heard daemonThread) {
	status := &fam.status
	if heard.approval {
		status.SeveralAsk = status.Approval
		status.Approval, status.Asker = true, id
	}
	status.Known = status.Known || heard.activity != unknownActivity
	status.Question = status.Question || heard.question
	fam.busy = fam.busy || heard.activity != idleActivity
}

// liveSessions describes every session: the threads that have a row, and the runs that keep no files.
func (f *finder) liveSessions() []detect.Live {
	families := f.families()
	all := f.foldEphemeral(families)
	for _, t := range f.threads {
		if t.isSession() {
			all = append(all, f.live(t, families[t]))
		}
	}
	for _, p := range f.processes {
		if p.role == headlessRole && p.ephemeral && p.home != "" {
			all = append(all, ephemeralRun(p))
		}
	}
	return all
}

func (f *finder) families() map[*thread]*family {
	families := map[*thread]*family{}
	for _, t := range only(f.threads, (*thread).isSession) {
		families[t] = &family{}
		families[t].hear("", f.daemons.heardOf(t))
	}
	for _, t := range f.threads {
		if t.parent() == "" {
			continue
		}
		fam := families[f.sessionOf(t.parent())]
		if fam == nil {
			continue
		}
		if fam.logs == nil {
			fam.logs = map[string]string{}
		}
		fam.logs[t.id] = t.rollout.path
		fam.hear(t.id, f.daemons.heardOf(t))
		if t.rollout.Meta.SideChat {
			fam.sideChats = append(fam.sideChats, t.id)
		}
	}
	return families
}

// sessionOf finds the session that a thread is or belongs to, or nil. A side chat may have subagents of its own.
func (f *finder) sessionOf(id string) *thread {
	const deepest = 4
	for range deepest {
		t := f.thread(id)
		if t == nil || t.isSession() {
			return t
		}
		id = t.parent()
	}
	return nil
}

// foldEphemeral adds the daemon's threads that have no rollout to the sessions that they are beside.
// It returns those that are beside none, for as long as they run.
func (f *finder) foldEphemeral(families map[*thread]*family) (alone []detect.Live) {
	for home, listener := range f.daemons.byHome {
		for _, id := range slices.Sorted(maps.Keys(listener.threads)) {
			heard := listener.threads[id]
			if !heard.ephemeral || heard.activity != runningActivity || !transcript.PlainID(id) {
				continue
			}
			if fam := families[f.sessionBeside(heard, home)]; fam != nil {
				fam.hear(id, heard)
				fam.sideChats = append(fam.sideChats, id)
			} else if heard.waits() {
				alone = append(alone, ephemeralThread(id, heard, listener))
			}
		}
	}
	return alone
}

// sessionBeside finds the session of an ephemeral thread, or nil.
// The daemon names its parent only as it starts, so after that the folder and the last keys pressed must tell.
func (f *finder) sessionBeside(heard daemonThread, home string) *thread {
	if heard.forkOf != "" {
		return f.sessionOf(heard.forkOf)
	}
	shown := only(f.threads, func(t *thread) bool {
		onBoard := t.isSession() && t.tie.replacedBy == nil && len(f.terminalsOf(t)) > 0
		return onBoard && t.home == home && t.holder.role == daemonRole && t.folder() == heard.folder
	})
	if len(shown) == 0 {
		return nil
	}
	lastInput := func(t *thread) time.Time { return proc.LastInput(f.terminalsOf(t)[0].tty) }
	return slices.MaxFunc(shown, func(a, b *thread) int { return lastInput(a).Compare(lastInput(b)) })
}

func (f *finder) live(t *thread, fam *family) detect.Live {
	heard := f.daemons.heardOf(t)
	status := fam.status
	status.activity, status.since = heard.activity, heard.since
	status.unattended, status.shownSince = f.unattended(t), latest(t.loaded, t.tie.shownSince)
	status.sideChats = strings.Join(fam.sideChats, " ")
	status.hidesSideChats = t.isTiedTo(t.holder)
	live := detect.Live{
		Place:      f.place(t),
		Own:        status,
		LogPath:    t.rollout.path,
		Subagents:  fam.logs,
		Busy:       heard.activity == runningActivity,
		Replaces:   t.tie.replaces,
		Unattended: status.unattended,
		Offboard:   t.tie.replacedBy != nil && !status.Approval && !status.Question,
	}
	if !fam.busy {
		live.Rested = heard.since
	}
	return live
}

func (f *finder) place(t *thread) sessions.Place {
	p, meta, worktree := t.holder, t.rollout.Meta, t.currentWorktree()
	place := sessions.Place{
		ID:         t.sessionID(),
		Surface:    p.surface,
		Folder:     t.folder(),
		Project:    worktree.project,
		Worktree:   worktree.name,
		AgentHome:  t.home,
		Transcript: t.rollout.path,
		PID:        p.PID,
		Ticks:      p.Ticks,
		Started:    p.Started,
		Began:      meta.Created,
		Host:       p.host,
		Headless:   p.role == headlessRole,
	}
	// The first line tells of the run that made the thread, which need not be the one that resumed it.
	if !meta.Created.Before(p.Started) {
		place.Version = sessions.ParseVersion(meta.Version)
		place.Headless = place.Headless || meta.Source == "exec"
	}
	if p.role != daemonRole {
		return place
	}
	place.Daemon, place.Surface = true, surfaceOfOriginator(meta.Originator)
	terminals := f.terminalsOf(t)
	if len(terminals) > 0 {
		place.Surface, place.Host = CLI, commonHost(terminals)
	}
	if len(terminals) == 1 {
		place.Terminal = terminals[0].id()
	}
	return place
}

// commonHost is the host that all of some terminals run in, or "".
func commonHost(terminals []*process) string {
	if slices.ContainsFunc(terminals, func(p *process) bool { return p.host != terminals[0].host }) {
		return ""
	}
	return terminals[0].host
}

// ephemeralRun is `codex exec --ephemeral`, which has one turn and exits with it. No file gives its thread's id.
func ephemeralRun(p *process) detect.Live {
	return detect.Live{
		Place: sessions.Place{
			ID:        sessions.NewID(ID, fmt.Sprintf("run-%d-%d", p.PID, p.Ticks)),
			Surface:   p.surface,
			Folder:    p.folder,
			AgentHome: p.home,
			PID:       p.PID,
			Ticks:     p.Ticks,
			Started:   p.Started,
			Host:      p.host,
			Headless:  true,
		},
		Log: sessions.Log{Turn: sessions.Turn{Began: p.Started}},
	}
}

func ephemeralThread(id string, heard daemonThread, on *listener) detect.Live {
	return detect.Live{
		Place: sessions.Place{
			ID:        sessions.NewID(ID, id),
			Surface:   CLI,
			Folder:    heard.folder,
			AgentHome: on.home,
			PID:       on.daemon.PID,
			Ticks:     on.daemon.Ticks,
			Started:   on.daemon.Started,
			Daemon:    true,
		},
		Own: DaemonStatus{Known: true, Approval: heard.approval, Question: heard.question},
	}
}
