package agents

import (
	"context"
	"os"
	"path/filepath"

	"telltale/sessions"
	"telltale/verdict"
)

// judgedTail is how much of a log the row's verdict rests on. The report reads it all.
const judgedTail = 32 << 20

// Judge reads the log of a finished turn. It gives no verdict where it cannot read the answer, since it cannot know that anything was claimed.
func (l List) Judge(ctx context.Context, ended sessions.Ended) (judged sessions.Judged) {
	judged = sessions.Judged{ID: ended.ID, Turn: ended.Turn.Ended}
	// A log is other people's text, and a fault in reading one must not end the monitor.
	// The turn is then left without a verdict, and `telltale report` shows the fault.
	defer func() { _ = recover() }()
	agent, _ := l.Find(ended.ID.Agent())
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
