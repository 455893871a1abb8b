package detect

import (
	"log/slog"
	"path/filepath"
	"strings"

	"telltale/sessions"
)

// maxRemarks bounds the memory of what has been logged.
const maxRemarks = 1024

// Problems reports what went wrong, once each: to the log, and as Trouble if it hides something from the board.
type Problems struct {
	logger   *slog.Logger
	said     map[string]bool
	troubles map[string]string
	lapsing  map[string]bool
	unsent   []sessions.Fact
}

// NewProblems starts with none.
func NewProblems(logger *slog.Logger) *Problems {
	return &Problems{logger: logger, said: map[string]bool{}, troubles: map[string]string{}, lapsing: map[string]bool{}}
}

// Once logs a message with its keys and values, unless it has already.
func (p *Problems) Once(message string, pairs ...string) {
	key := message + strings.Join(pairs, " ")
	if p.said[key] {
		return
	}
	if len(p.said) == maxRemarks {
		clear(p.said)
	}
	p.said[key] = true
	args := make([]any, len(pairs))
	for i, text := range pairs {
		args[i] = text
	}
	p.logger.Info(message, args...)
}

// Trouble records how the last attempt at something went. A nil error ends an earlier Trouble.
func (p *Problems) Trouble(topic string, err error, cure string) {
	before, troubled := p.troubles[topic]
	switch {
	case err == nil && troubled:
		delete(p.troubles, topic)
		p.unsent = append(p.unsent, sessions.Trouble{Topic: topic})
	case err != nil && err.Error() != before:
		p.troubles[topic] = err.Error()
		p.unsent = append(p.unsent, sessions.Trouble{Topic: topic, Cause: err.Error(), Cure: cure})
		if !troubled {
			p.logger.Warn("detection is impaired", "topic", topic, "cause", err, "cure", cure)
		}
	}
}

// Unreadable records how the last attempt to read a path went.
func (p *Problems) Unreadable(path string, err error) {
	delete(p.lapsing, path)
	p.Trouble(path, err, "make it readable by your user; until then its sessions keep their last state")
}

// lapse ends, at the next Flush, the trouble with each path that has not been tried again: it no longer matters.
func (p *Problems) lapse() {
	for topic := range p.troubles {
		if filepath.IsAbs(topic) {
			p.lapsing[topic] = true
		}
	}
}

// Flush returns the troubles that have begun or ended since the last call.
func (p *Problems) Flush() []sessions.Fact {
	for path := range p.lapsing {
		p.Unreadable(path, nil)
	}
	facts := p.unsent
	p.unsent = nil
	return facts
}
