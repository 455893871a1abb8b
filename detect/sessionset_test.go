package detect_test

import (
	"fmt"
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
		{"the end of the pause", "", detect.RoutinePause(1), 1},
		{"the end of the turn, soon after", codexComplete(), detect.RoutinePause(1) + 1, 1},
	} {
		th.log(step.line)
		if facts := d.Grown(start.Add(step.at)); len(facts) != step.facts {
			t.Errorf("%s gave %+v", step.name, facts)
		}
	}
}

func TestFileEventsWaitOnlyInACrowdWithNoNews(t *testing.T) {
	for size, gathers := range map[int]bool{10: false, 40: true} {
		w := newWorld(t)
		holder := w.spawn("codex")
		var crowd []*thread
		for i := range size {
			th := w.openThread(holder, fmt.Sprint("thread-", i), "")
			th.log(codexStart())
			crowd = append(crowd, th)
		}
		d := detect.NewDetector(t.Context(), known().ForDetection(), w.logger, watch.New())
		t.Cleanup(d.Stop)
		start := time.Now()
		d.FullScan(w.agentHomes(), start)
		for _, step := range []struct {
			name, line string
			at         time.Duration
			want       bool
		}{
			{"a call just after the start", codexCall("c1", "shell", "{}"), 100 * time.Millisecond, false},
			{"its result, later", codexResult("c1", ""), 10 * time.Second, gathers},
			{"the end of a turn", codexComplete(), 10*time.Second + time.Millisecond, false},
		} {
			crowd[0].log(step.line)
			now := start.Add(step.at)
			d.Grown(now)
			if got := d.Gathers(now); got != step.want || d.Gathers(now.Add(200*time.Millisecond)) {
				t.Errorf("among %d, after %s: events wait: %t, want %t, and for 0.2 s at most", size, step.name, got, step.want)
			}
		}
	}
}
