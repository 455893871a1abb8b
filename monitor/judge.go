package monitor

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"

	"telltale/agents"
	"telltale/sessions"
)

// judge gives finished turns their verdicts, one at a time, behind the loop.
type judge struct {
	agents agents.List
	wake   chan struct{}

	mu    sync.Mutex
	queue []sessions.Ended
}

func newJudge(all agents.List) *judge { return &judge{agents: all, wake: make(chan struct{}, 1)} }

// add queues turns, each in place of any earlier one of its session.
func (j *judge) add(turns []sessions.Ended) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, turn := range turns {
		j.queue = slices.DeleteFunc(j.queue, func(queued sessions.Ended) bool { return queued.ID == turn.ID })
		j.queue = append(j.queue, turn)
		replace(j.wake, struct{}{})
	}
}

func (j *judge) next() (turn sessions.Ended, ok bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.queue) == 0 {
		return turn, false
	}
	turn, j.queue = j.queue[0], j.queue[1:]
	return turn, true
}

func (j *judge) run(ctx context.Context, tell func(sessions.Fact)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-j.wake:
		}
		j.judgeQueued(ctx, tell)
		// An idle process would keep for minutes what reading the logs took.
		debug.FreeOSMemory()
	}
}

func (j *judge) judgeQueued(ctx context.Context, tell func(sessions.Fact)) {
	for ctx.Err() == nil {
		turn, ok := j.next()
		if !ok {
			return
		}
		tell(j.agents.Judge(ctx, turn))
	}
}

// releaseMemory has the process give back its spare memory, once the queue is empty.
func (j *judge) releaseMemory() { replace(j.wake, struct{}{}) }
