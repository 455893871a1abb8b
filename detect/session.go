package detect

import (
	"cmp"
	"slices"
	"time"

	"telltale/detect/tail"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// questionGrace lets an agent refuse its model's question, as one may do at once, before the question counts.
	questionGrace = 300 * time.Millisecond
	// answerGrace lets an agent mark its last words as interrupted before they count as its answer.
	answerGrace = 700 * time.Millisecond
	// clockSlack allows for times that were rounded to a second.
	clockSlack = 2 * time.Second
)

// session is one conversation, its logs, and what the board has been told of it.
type session struct {
	live Live
	// gone is set once its finder no longer lists it.
	gone bool
	// log is nil if the finder names none.
	log       *tail.Tail
	subagents map[string]*tail.Tail
	// wrote is set if a log has grown since the last check for a stopped process.
	wrote     bool
	suspended bool
	sent      sessions.Found
}

func (s *session) onBoard() bool { return s.sent.Place.ID != "" }

// followLogs gives the session a tail for each log that its finder names. It reports whether any is new or dropped.
func (s *session) followLogs(format transcript.Format, problems *Problems) (changed bool) {
	if s.live.LogPath == "" {
		changed = s.log != nil
		s.log, s.subagents = nil, nil
		return changed
	}
	follow := func(old *tail.Tail, path string) *tail.Tail {
		if old != nil && old.Path() == path {
			return old
		}
		changed = true
		return tail.New(format, path, problems)
	}
	s.log = follow(s.log, s.live.LogPath)
	subagents := make(map[string]*tail.Tail, len(s.live.Subagents))
	for id, path := range s.live.Subagents {
		subagents[id] = follow(s.subagents[id], path)
	}
	if len(subagents) != len(s.subagents) {
		changed = true
	}
	s.subagents = subagents
	return changed
}

// read catches up with the logs, and reports whether what was new may change a lamp.
func (s *session) read() (eventful bool) {
	if s.log == nil {
		return false
	}
	eventful = s.log.Read()
	for _, subagent := range s.subagents {
		if subagent.Read() {
			eventful = true
		}
	}
	return eventful
}

// workSince is the earliest that work now running can have begun.
func (s *session) workSince(now time.Time) time.Time {
	started, rested := past(s.live.Place.Started, now), past(s.live.Rested, now)
	if rested.After(started) {
		return rested
	}
	return started
}

// past voids a time that lies ahead: it was noted before the clock was set back, and bounds nothing that comes after.
func past(at, now time.Time) time.Time {
	if at.Sub(now) > clockSlack {
		return time.Time{}
	}
	return at
}

func (s *session) isAtWork(log sessions.Log, now time.Time) bool {
	turnRuns := log.Turn.Open() && !log.Turn.Began.Before(s.workSince(now))
	return s.live.Busy || turnRuns || log.Subagents > 0
}

// summary joins the session's own log with those of its subagents. Again is when time alone will change it, or zero.
func (s *session) summary(now time.Time) (log sessions.Log, again time.Time) {
	if s.log == nil {
		return s.live.Log, time.Time{}
	}
	again = s.endAtRest(now)
	since := s.workSince(now)
	log = s.log.Summary(since)
	s.overlay(&log)

	running, shells := s.log.Tasks(past(s.live.Place.Started, now), since)
	for id, subagent := range s.subagents {
		if !subagent.WorksSince(since) {
			continue
		}
		if subagent.IsBackground() {
			running = append(running, id)
		}
		for _, call := range subagent.Summary(since).Calls {
			call.Owner = id
			log.Calls = append(log.Calls, call)
		}
	}
	slices.Sort(running)
	log.Subagents, log.Shells = len(slices.Compact(running)), shells
	slices.SortStableFunc(log.Calls, func(a, b sessions.Call) int { return a.Began.Compare(b.Began) })

	var counts time.Time
	log.Question, counts = s.question(log.Calls, now)
	return log, sessions.Earliest(again, counts)
}

// overlay adds what the finder has learnt from other files than the log.
func (s *session) overlay(log *sessions.Log) {
	known := s.live.Log
	if len(known.Limits) > 0 {
		log.Limits = known.Limits
	}
	if log.Context.Tokens > 0 {
		log.Context.Window = cmp.Or(known.Context.Window, log.Context.Window)
	}
	log.ResumesAt = cmp.Or(known.ResumesAt, log.ResumesAt)
}

// endAtRest takes the model's last words for its answer once the agent says that it rests,
// since not every version marks an answer as final. It returns when to try again, if it is too soon.
func (s *session) endAtRest(now time.Time) (again time.Time) {
	rested := past(s.live.Rested, now)
	if !s.log.SpokeLastBefore(rested) {
		return time.Time{}
	}
	if waited := now.Sub(rested); waited.Abs() < answerGrace {
		return now.Add(answerGrace - waited)
	}
	s.log.Rest(rested)
	return time.Time{}
}

// question reports whether one is open, or else when one that has just been asked will count.
func (s *session) question(calls []sessions.Call, now time.Time) (open bool, counts time.Time) {
	if s.log.Asked().After(past(s.live.Place.Started, now)) {
		return true, time.Time{}
	}
	i := slices.IndexFunc(calls, func(c sessions.Call) bool { return c.Kind == sessions.QuestionCall })
	if i < 0 {
		return false, time.Time{}
	}
	if waited := now.Sub(calls[i].Began); waited.Abs() < questionGrace {
		return false, now.Add(questionGrace - waited)
	}
	return true, time.Time{}
}
