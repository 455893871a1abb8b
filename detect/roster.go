package detect

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// Routine growth of the logs is passed on at most once in pausePerSession for each
	// session on the board. Every batch costs a snapshot and a redraw, so this keeps a crowd cheap.
	pausePerSession = 5 * time.Millisecond
	longestPause    = 500 * time.Millisecond
)

// roster holds the live sessions, and turns what has happened to them into batches of facts.
type roster struct {
	journal  *journal
	formats  map[sessions.Agent]transcript.Format
	sessions map[sessions.ID]*session
	// touched sessions are read at the next flush, and unsettled ones are touched again soon.
	touched, unsettled map[*session]bool
	// grown sessions have logs to read. If that was routine, they are held until quietTill.
	grown, held map[*session]bool
	quietTill   time.Time
	leaving     map[sessions.ID]*session
	busy        busyLogs
}

func newRoster(journal *journal) *roster {
	return &roster{
		journal:   journal,
		formats:   map[sessions.Agent]transcript.Format{},
		sessions:  map[sessions.ID]*session{},
		touched:   map[*session]bool{},
		unsettled: map[*session]bool{},
		grown:     map[*session]bool{},
		held:      map[*session]bool{},
		leaving:   map[sessions.ID]*session{},
		busy:      busyLogs{},
	}
}

func (r *roster) tail(agent sessions.Agent, path string) *tail {
	r.busy.forget(path)
	t := newTail(r.formats[agent], path, r.journal)
	t.busy = r.busy
	return t
}

// place adds a session or moves it. Its log is at logPath, or is expected there.
func (r *roster) place(found sessions.Found, logPath string) *session {
	s := cmp.Or(r.sessions[found.ID], r.leaving[found.ID], &session{})
	delete(r.leaving, found.ID)
	r.sessions[found.ID] = s
	if s.log == nil || s.log.path != logPath {
		s.log = r.tail(found.ID.Agent(), logPath)
		r.touch(s)
	}
	found.Replaces = cmp.Or(found.Replaces, s.found.Replaces)
	if s.found != found {
		s.found = found
		r.touch(s)
	}
	return s
}

// follow sets the logs of a session's subagents.
func (r *roster) follow(s *session, paths []string) {
	subagents := make(map[string]*tail, len(paths))
	for _, path := range paths {
		if subagents[path] = s.subagents[path]; subagents[path] == nil {
			subagents[path] = r.tail(s.log.agent, path)
		}
	}
	if !maps.Equal(subagents, s.subagents) {
		s.subagents = subagents
		r.touch(s)
	}
}

// retain removes an agent's sessions but for those that are alive.
func (r *roster) retain(agent sessions.Agent, alive func(sessions.ID) bool) {
	for id, s := range r.sessions {
		if id.Agent() == agent && !alive(id) {
			delete(r.sessions, id)
			r.leaving[id] = s
			r.touch(s)
		}
	}
}

func (r *roster) touch(s *session) { r.touched[s] = true }

func (r *roster) touchAll(among iter.Seq[*session]) {
	for s := range among {
		r.touch(s)
	}
}

// flush reads the logs of the touched sessions and returns what is new.
// Departures come last, so that a session is still there when another replaces it.
func (r *roster) flush(now time.Time) []sessions.Fact {
	r.read(now)
	var facts, departures []sessions.Fact
	for _, s := range slices.SortedFunc(maps.Keys(r.touched), byAge) {
		delete(r.unsettled, s)
		delete(r.held, s)
		id := s.found.ID
		gone := r.leaving[id] == s || !s.retired.IsZero()
		if gone && !s.onBoard() {
			continue
		}
		changes, unsettled := s.changes(now)
		facts = append(facts, changes...)
		if gone {
			departures = append(departures, sessions.Left{ID: id})
			s.told = told{}
		} else if unsettled {
			r.unsettled[s] = true
		}
	}
	clear(r.touched)
	clear(r.leaving)
	return append(facts, departures...)
}

// read reads each log that may have grown, and touches the sessions that the board should hear of now.
func (r *roster) read(now time.Time) {
	for s := range r.touched {
		s.read()
	}
	for s := range r.grown {
		switch {
		case r.touched[s]:
		case s.read():
			r.touch(s)
		default:
			r.held[s] = true
		}
	}
	clear(r.grown)
	if len(r.held) > 0 && !now.Before(r.quietTill) {
		r.touchAll(maps.Keys(r.held))
		r.quietTill = now.Add(min(time.Duration(len(r.sessions))*pausePerSession, longestPause))
	}
}

func byAge(a, b *session) int {
	return cmp.Or(a.found.Started.Compare(b.found.Started), a.found.Began.Compare(b.found.Began), cmp.Compare(a.found.ID, b.found.ID))
}

// watch adds every live log to the wanted watches.
func (r *roster) watch(wanted watches) {
	for _, s := range r.sessions {
		changed := func(what change) {
			if r.grown[s] = true; what.kind != written {
				r.busy.forget(what.path)
			}
		}
		wanted[s.log.path] = watch{changed: changed, log: true}
		for path := range s.subagents {
			wanted[path] = watch{changed: changed, log: true}
		}
	}
}
