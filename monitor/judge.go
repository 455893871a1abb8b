package monitor

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"telltale/agents"
	"telltale/sessions"
	"telltale/verdict"
)

// judgedTail is how much of a log the row's verdict rests on. The report reads it all.
const judgedTail = 32 << 20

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
	for ctx.Err() == nil {
		if turn, ok := j.next(); ok {
			tell(verdictOn(ctx, j.agents, turn))
			continue
		}
		// An idle process would keep for minutes what reading the logs took.
		debug.FreeOSMemory()
		select {
		case <-ctx.Done():
		case <-j.wake:
		}
	}
}

// verdictOn gives no verdict where it cannot read the answer, since it cannot know that anything was claimed.
func verdictOn(ctx context.Context, all agents.List, ended sessions.Ended) (judged sessions.Judged) {
	judged = sessions.Judged{ID: ended.ID, Turn: ended.Turn.Ended}
	// A log is other people's text, and a fault in reading one must not end the monitor.
	// The turn is then left without a verdict, and `telltale report` shows the fault.
	defer func() { _ = recover() }()
	agent, _ := all.Find(ended.ID.Agent())
	if agent.Logs == nil {
		return judged
	}
	root := ended.AgentHome
	path, err := filepath.Rel(root, ended.Transcript)
	if err != nil || !filepath.IsLocal(path) {
		root, path = filepath.Split(ended.Transcript)
	}
	found, err := verdict.Load(ctx, verdict.Source{Format: agent.Logs, FS: os.DirFS(root), Path: path, Tail: judgedTail})
	if err != nil || found.Began.After(ended.Turn.Ended) {
		return judged
	}
	judged.Judgement = found.Judgement()
	return judged
}
