package detect

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
)

const (
	// questionGrace lets Codex refuse a question, as it does at once outside Plan mode, before it counts.
	questionGrace = 300 * time.Millisecond
	// answerGrace lets Claude mark its last words as interrupted before they count as its answer.
	answerGrace = 700 * time.Millisecond
)

// session is all that is known of one conversation, and what the board has been told of it.
type session struct {
	found      sessions.Found
	registered sessions.Registered
	flagged    sessions.Flagged
	log        *tail
	subagents  map[string]*tail
	// rested is when Claude last said that nothing runs, so that no earlier call or subagent is still at work.
	rested time.Time
	// retired is when a Codex terminal moved on to another thread. The session is off the board until its next turn.
	retired time.Time

	told told
}

type told struct {
	found      sessions.Found
	registered sessions.Registered
	flagged    sessions.Flagged
	log        sessions.Log
}

func (s *session) onBoard() bool { return s.told.found.ID != "" }

// since is the earliest that work now running can have begun.
func (s *session) since(now time.Time) time.Time {
	started, rested := past(s.found.Started, now), past(s.rested, now)
	if rested.After(started) {
		return rested
	}
	return started
}

// past voids a time that lies ahead: it was noted before the clock was set back, and bounds nothing that comes after.
func past(at, now time.Time) time.Time {
	if at.Sub(now) > stampSlack {
		return time.Time{}
	}
	return at
}

// read catches up with the logs, and reports whether what was new may change a lamp or the text beside an amber one.
func (s *session) read() (eventful bool) {
	eventful = s.log.read()
	for _, subagent := range s.subagents {
		eventful = subagent.read() || eventful
	}
	if s.log.log.Turn.Began.After(s.retired) {
		s.retired = time.Time{}
	}
	return eventful || s.flagged.Approval || s.registered.Status == "waiting"
}

// changes returns the facts that the board lacks. It is unsettled if time alone will bring more.
func (s *session) changes(now time.Time) (facts []sessions.Fact, unsettled bool) {
	first := !s.onBoard()
	if s.found.PID != s.told.found.PID {
		// What one process said says nothing of the next, so the board forgets it.
		s.told.registered, s.told.flagged = sessions.Registered{}, sessions.Flagged{}
	}
	if s.found != s.told.found {
		facts = append(facts, s.found)
		s.found.Replaces = ""
	}
	log, unsettled := s.summary(now)
	if first || !reflect.DeepEqual(log, s.told.log) {
		facts = append(facts, sessions.Logged{ID: s.found.ID, Log: log})
	}
	if s.registered != s.told.registered {
		facts = append(facts, s.registered)
	}
	if s.flagged != s.told.flagged {
		facts = append(facts, s.flagged)
	}
	s.told = told{s.found, s.registered, s.flagged, log}
	return facts, unsettled
}

// summary joins the session's own log with those of its subagents.
func (s *session) summary(now time.Time) (log sessions.Log, unsettled bool) {
	// Some versions of Claude mark no answer as final, and then only the session file ends the turn.
	if s.log.open() && s.log.spoke && past(s.rested, now).After(s.log.log.Moved) {
		if unsettled = within(answerGrace, s.rested, now); !unsettled {
			s.log.rest(s.rested)
		}
	}
	log = s.log.log
	log.Calls = s.log.callsSince(s.since(now))
	var running map[string]bool
	running, log.Shells = s.tasks(now)
	for path, subagent := range s.subagents {
		if subagent.open() && !subagent.latest.Before(s.since(now)) {
			running[strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "agent-"), ".jsonl")] = true
			log.Calls = append(log.Calls, subagent.callsSince(s.since(now))...)
		}
	}
	log.Subagents = len(running)
	if len(s.subagents) > 0 {
		slices.SortStableFunc(log.Calls, func(a, b sessions.Call) int { return a.Began.Compare(b.Began) })
	}
	if s.log.agent == sessions.Codex {
		log.Question, unsettled = s.question(log.Calls, now)
	}
	return log, unsettled
}

// tasks names the subagents and counts the shells that have not reported back.
// Codex's subagents are left to their own rollouts, which record an end that the parent's may not.
func (s *session) tasks(now time.Time) (subagents map[string]bool, shells int) {
	maps.DeleteFunc(s.log.tasks, func(_ string, t task) bool {
		return t.began.Before(past(s.found.Started, now)) || t.subagent && (s.log.agent == sessions.Codex || t.began.Before(past(s.rested, now)))
	})
	subagents = map[string]bool{}
	for id, task := range s.log.tasks {
		if task.subagent {
			subagents[id] = true
		} else {
			shells++
		}
	}
	return subagents, shells
}

func (s *session) question(calls []sessions.Call, now time.Time) (open, unsettled bool) {
	if s.log.asked.After(past(s.found.Started, now)) {
		return true, false
	}
	i := slices.IndexFunc(calls, func(c sessions.Call) bool { return c.Kind == sessions.QuestionCall })
	if i < 0 {
		return false, false
	}
	unsettled = within(questionGrace, calls[i].Began, now)
	return !unsettled, unsettled
}

// within reports whether two times are close, in either order, so that a clock set back cannot prolong a wait.
func within(span time.Duration, a, b time.Time) bool { return a.Sub(b).Abs() < span }
