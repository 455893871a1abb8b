package detect

import (
	"log/slog"
	"path/filepath"
	"strings"

	"telltale/sessions"
)

// maxRemarks bounds the memory of what has been logged.
const maxRemarks = 1024

// journal reports what went wrong, once each: to the log, and as Trouble if it hides something from the board.
type journal struct {
	logger   *slog.Logger
	said     map[string]bool
	troubles map[string]string
	lapsing  map[string]bool
	unsent   []sessions.Fact
}

func newJournal(logger *slog.Logger) *journal {
	return &journal{logger: logger, said: map[string]bool{}, troubles: map[string]string{}, lapsing: map[string]bool{}}
}

// once logs a message with its keys and values, unless it has already.
func (j *journal) once(message string, pairs ...string) {
	key := message + strings.Join(pairs, " ")
	if j.said[key] {
		return
	}
	if len(j.said) == maxRemarks {
		clear(j.said)
	}
	j.said[key] = true
	args := make([]any, len(pairs))
	for i, text := range pairs {
		args[i] = text
	}
	j.logger.Info(message, args...)
}

// trouble records how the last attempt at something went. A nil error ends an earlier Trouble.
func (j *journal) trouble(topic string, err error, cure string) {
	before, troubled := j.troubles[topic]
	switch {
	case err == nil && troubled:
		delete(j.troubles, topic)
		j.unsent = append(j.unsent, sessions.Trouble{Topic: topic})
	case err != nil && err.Error() != before:
		j.troubles[topic] = err.Error()
		j.unsent = append(j.unsent, sessions.Trouble{Topic: topic, Cause: err.Error(), Cure: cure})
		if !troubled {
			j.logger.Warn("detection is impaired", "topic", topic, "cause", err, "cure", cure)
		}
	}
}

// unreadable records how the last attempt to read a path went.
func (j *journal) unreadable(path string, err error) {
	delete(j.lapsing, path)
	j.trouble(path, err, "make it readable by your user; until then its sessions keep their last state")
}

// lapse ends, at the next flush, the trouble with each path that has not been tried again: it no longer matters.
func (j *journal) lapse() {
	for topic := range j.troubles {
		if filepath.IsAbs(topic) {
			j.lapsing[topic] = true
		}
	}
}

func (j *journal) flush() []sessions.Fact {
	for path := range j.lapsing {
		j.unreadable(path, nil)
	}
	facts := j.unsent
	j.unsent = nil
	return facts
}
