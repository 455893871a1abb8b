package detect_test

import (
	"testing"
	"time"

	"telltale/detect"
	"telltale/detect/watch"
)

func TestRoutineGrowthWaitsAndNewsDoesNot(t *testing.T) {
	w := parallelWorld(t)
	th := w.openThread(w.spawn("codex"), "one", "")
	th.log(codexStart())
	d := detect.NewDetector(t.Context(), known().ForDetection(), w.logger, watch.New())
	defer d.Stop()
	start := time.Now()
	d.FullScan(w.agentHomes(), start)
	for _, step := range []struct {
		name, line string
		at         time.Duration
		facts      int
	}{
		{"the first call", codexCall("c1", "shell", "{}"), 0, 1},
		{"its result, soon after", codexResult("c1", ""), 1, 0},
		{"the end of the pause", "", detect.PausePerSession, 1},
		{"the end of the turn, soon after", codexComplete(), detect.PausePerSession + 1, 1},
	} {
		th.log(step.line)
		if facts := d.Grown(start.Add(step.at)); len(facts) != step.facts {
			t.Errorf("%s gave %+v", step.name, facts)
		}
	}
}
