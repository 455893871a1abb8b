package detect

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/sessions"
)

// routinePause is how often routine growth of the logs is passed on. Every batch costs a snapshot and a redraw.
// More sessions make both more batches and larger snapshots, so the pause grows with the square of their number.
func routinePause(sessions int) time.Duration {
	const unit, longest = 500 * time.Microsecond, time.Second
	return min(time.Duration(sessions*sessions)*unit, longest)
}

// sessionSet holds the live sessions, and turns what has happened to them into facts.
type sessionSet struct {
	problems *Problems
	byID     map[sessions.ID]*session
	// unread sessions have logs that may have grown, and touched ones are compared with the board at the next flush.
	unread, touched map[*session]bool
	// postponed sessions are touched at a time: their growth was routine, or time alone will change them.
	postponed map[*session]time.Time
	// routineDue is when the routine growth so far is passed on.
	routineDue time.Time
	// grewRoutinely is set if there has been such growth since takeRoutineGrowth.
	grewRoutinely bool
	// atWork are the sessions whose processes are checked for being stopped.
	atWork map[*session]bool
	// checksEarned is how many of those checks the polls since the last one allow.
	checksEarned int
}

func newSessionSet(problems *Problems) *sessionSet {
	return &sessionSet{
		problems:  problems,
		byID:      map[sessions.ID]*session{},
		unread:    map[*session]bool{},
		touched:   map[*session]bool{},
		postponed: map[*session]time.Time{},
		atWork:    map[*session]bool{},
	}
}

// update takes all of an agent's sessions. It reports whether the logs to watch have changed.
func (set *sessionSet) update(agent Agent, found []Live) (logsChanged bool) {
	listed := make(map[sessions.ID]bool, len(found))
	for _, live := range found {
		id := live.Place.ID
		listed[id] = true
		s := set.byID[id]
		if s == nil {
			s = &session{}
			set.byID[id] = s
		}
		if !s.gone && s.live.equal(live) {
			continue
		}
		// A log that was only expected can be watched once it is there.
		logAppeared := live.Place.Transcript != s.live.Place.Transcript
		s.live, s.gone = live, false
		if s.followLogs(agent.Logs, set.problems) || logAppeared {
			logsChanged = true
		}
		set.touch(s)
	}
	for id, s := range set.byID {
		if id.Agent() == agent.ID && !listed[id] && !s.gone {
			s.gone, logsChanged = true, true
			set.touch(s)
		}
	}
	return logsChanged
}

func (l Live) equal(other Live) bool {
	if l.LogPath == "" {
		return reflect.DeepEqual(l, other)
	}
	if !slices.Equal(l.Log.Limits, other.Log.Limits) || l.Log.Context != other.Log.Context || l.Log.ResumesAt != other.Log.ResumesAt {
		return false
	}
	sameFlags := l.Replaces == other.Replaces && l.Busy == other.Busy && l.Unattended == other.Unattended && l.Offboard == other.Offboard
	sameLogs := l.LogPath == other.LogPath && maps.Equal(l.Subagents, other.Subagents)
	return l.Place == other.Place && l.Own == other.Own && l.Rested.Equal(other.Rested) && sameFlags && sameLogs
}

// touch has a session's logs read, and the board told of any change, without delay.
func (set *sessionSet) touch(s *session) {
	set.unread[s], set.touched[s] = true, true
}

func (set *sessionSet) touchAll() {
	for _, s := range set.byID {
		set.touch(s)
	}
}

// logOf is Env.Log.
func (set *sessionSet) logOf(id sessions.ID) (sessions.Log, bool) {
	s := set.byID[id]
	if s == nil {
		return sessions.Log{}, false
	}
	if set.unread[s] && s.read() {
		set.touched[s] = true
	}
	log, _ := s.summary(time.Now())
	return log, true
}

// read catches up with the logs that may have grown. It lists the agents in whose sessions something eventful was new.
func (set *sessionSet) read(now time.Time) (eventful []sessions.Agent) {
	for s := range set.unread {
		switch agent := s.live.Place.ID.Agent(); {
		case s.read():
			set.touched[s] = true
			eventful = append(eventful, agent)
		case !set.touched[s]:
			set.postponeRoutine(s, now)
		}
	}
	clear(set.unread)
	return eventful
}

// postponeRoutine passes routine growth on at once after a quiet spell, and otherwise when the pause ends.
func (set *sessionSet) postponeRoutine(s *session, now time.Time) {
	set.grewRoutinely = true
	if now.After(set.routineDue) {
		set.routineDue = set.routineDue.Add(routinePause(len(set.byID)))
		if now.After(set.routineDue) {
			set.routineDue = now
		}
	}
	set.postponed[s] = sessions.Earliest(set.postponed[s], set.routineDue)
}

func (set *sessionSet) takeRoutineGrowth() (grew bool) {
	grew, set.grewRoutinely = set.grewRoutinely, false
	return grew
}

func (set *sessionSet) nextDue() (due time.Time) {
	for _, at := range set.postponed {
		due = sessions.Earliest(due, at)
	}
	return due
}

// flush returns what the board does not know yet.
// Departures come last, so that a session is still there when another replaces it.
func (set *sessionSet) flush(now time.Time) []sessions.Fact {
	for s, due := range set.postponed {
		if !now.Before(due) {
			set.touched[s] = true
		}
	}
	if len(set.touched) == 0 {
		return nil
	}
	var facts, departures []sessions.Fact
	for _, s := range slices.SortedFunc(maps.Keys(set.touched), byAge) {
		id := s.live.Place.ID
		delete(set.postponed, s)
		delete(set.atWork, s)
		if s.gone {
			delete(set.byID, id)
		}
		leaving := s.gone || s.live.Offboard
		if leaving && !s.onBoard() {
			continue
		}
		facts = set.appendChange(facts, s, now)
		if leaving {
			departures = append(departures, sessions.Left{ID: id})
			s.sent = sessions.Found{}
			delete(set.postponed, s)
			delete(set.atWork, s)
		}
	}
	clear(set.touched)
	return append(facts, departures...)
}

// appendChange is the one place where what was found is compared with what the board was told.
func (set *sessionSet) appendChange(facts []sessions.Fact, s *session, now time.Time) []sessions.Fact {
	log, again := s.summary(now)
	if !again.IsZero() {
		set.postponed[s] = again
	}
	if s.isAtWork(log, now) {
		set.atWork[s] = true
	} else {
		s.suspended = false
	}
	found := sessions.Found{
		Observation: sessions.Observation{Place: s.live.Place, Log: log, Own: s.live.Own},
		Unattended:  s.live.Unattended,
		Suspended:   s.suspended,
	}
	if reflect.DeepEqual(found, s.sent) {
		return facts
	}
	arriving := !s.onBoard()
	s.sent = found
	if arriving {
		found.Replaces = s.live.Replaces
	}
	return append(facts, found)
}

func byAge(a, b *session) int {
	x, y := &a.live.Place, &b.live.Place
	return cmp.Or(x.Started.Compare(y.Started), x.Began.Compare(y.Began), cmp.Compare(x.ID, y.ID))
}

func (set *sessionSet) anyAtWork() bool { return len(set.atWork) > 0 }

// checkSuspended looks for stopped processes, of which the kernel tells only their parents.
// It is called at each poll. A crowd is checked at fewer of them, so that the cost stays that of a few sessions.
func (set *sessionSet) checkSuspended() {
	const checksPerPoll = 20
	set.checksEarned += checksPerPoll
	if set.checksEarned < len(set.atWork) {
		return
	}
	set.checksEarned = 0
	for s := range set.atWork {
		wasWriting := s.wrote
		s.wrote = false
		if wasWriting && !s.suspended {
			continue
		}
		process, err := proc.Find(s.live.Place.PID, s.live.Place.Ticks)
		if err == nil && process.Stopped != s.suspended {
			s.suspended = process.Stopped
			set.touch(s)
		}
	}
}

// watches has an entry for every log that is followed.
func (set *sessionSet) watches() watch.Set {
	wanted := make(watch.Set, len(set.byID))
	for _, s := range set.byID {
		if s.gone || s.log == nil {
			continue
		}
		interest := watch.Interest{File: true, Changed: func(change watch.Change) {
			set.unread[s] = true
			s.wrote = change.Kind == watch.Written
		}}
		wanted.Add(s.log.Path(), interest)
		for _, subagent := range s.subagents {
			wanted.Add(subagent.Path(), interest)
		}
	}
	return wanted
}
