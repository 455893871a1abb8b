package detect

import (
	"testing"
	"time"

	"telltale/sessions"
)

func TestRoutineGrowthWaitsAndNewsDoesNot(t *testing.T) {
	w := parallelWorld(t)
	path := w.tail(sessions.Codex, codexStart()).path
	r := newRoster(newJournal(w.logger))
	r.formats[sessions.Codex] = formatOf(sessions.Codex)
	s := r.place(sessions.Found{Place: sessions.Place{ID: "codex:one"}}, path)
	start := time.Now()
	r.flush(start)
	for _, step := range []struct {
		name, line string
		at         time.Duration
		facts      int
	}{
		{"the first call", codexCall("c1", "shell", "{}"), 0, 1},
		{"its result, soon after", codexResult("c1", ""), 1, 0},
		{"the end of the pause", "", pausePerSession, 1},
		{"the end of the turn, soon after", codexComplete(), pausePerSession + 1, 1},
	} {
		w.append(path, step.line)
		r.grown[s] = true
		if facts := r.flush(start.Add(step.at)); len(facts) != step.facts {
			t.Errorf("%s gave %+v", step.name, facts)
		}
	}
}
