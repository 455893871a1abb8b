package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"time"

	"telltale/sessions/transcript"
)

// Source names a session's log, and says how much of it to read.
type Source struct {
	Format transcript.Format
	// FS holds the log at Path. Subagents' logs are looked for around it, so give it the agent's whole home.
	FS   fs.FS
	Path string
	// Tail, if not 0, is how many bytes to read from the end of the log. Its subagents share as many again.
	Tail int64

	// Answer and Turn are the final message and the turn's id from a hook's payload, which the log may lag behind.
	// Load then waits for the log to catch up, until WaitUntil at most.
	Answer, Turn string
	WaitUntil    time.Time
}

// Load reads a session's logs. If ctx ends first, the history says what was left out.
// The error is for a log that cannot be opened.
func Load(ctx context.Context, source Source) (*History, error) {
	main, err := openMain(ctx, source)
	if err != nil {
		return nil, err
	}
	defer main.file.Close()
	isBehind := func() bool { return source.Answer != "" && !main.recorder.turn.reached(source.Turn, source.Answer) }
	err = main.read(ctx)
	for err == nil && isBehind() && source.wait(ctx) {
		err = main.read(ctx)
	}

	h := main.history(ctx, source, map[string]*logFile{})
	h.Turn.Answer = cmp.Or(source.Answer, h.Turn.Answer)
	if err != nil {
		h.Behind = "The log was not read to its end: " + cause(err) + "."
	} else if isBehind() {
		h.Behind = "The agent had not yet written the end of the turn to its log."
	}
	return h, nil
}

// Replay calls visit with the history as it stood at the end of each turn that has an answer.
// A history is valid only until visit returns.
func Replay(ctx context.Context, source Source, visit func(*History)) error {
	main, err := openMain(ctx, source)
	if err != nil {
		return err
	}
	defer main.file.Close()
	subagents := map[string]*logFile{}
	endTurn := func() {
		if len(main.recorder.turn.said) == 0 {
			return
		}
		h := main.history(ctx, source, subagents)
		visit(h)
	}
	main.replaying, main.beforeTurn = true, endTurn
	if err := main.read(ctx); err != nil {
		return err
	}
	endTurn()
	return nil
}

func openMain(ctx context.Context, source Source) (*logFile, error) {
	main := newLogFile(source.Format, "")
	err := main.open(source.FS, source.Path, source.Tail)
	for errors.Is(err, fs.ErrNotExist) && source.wait(ctx) {
		err = main.open(source.FS, source.Path, source.Tail)
	}
	if err != nil {
		return nil, err
	}
	main.readEarlierParts(ctx, source)
	return main, nil
}

// history gathers what the log and those of its subagents have shown so far. Subagents holds the logs already read.
func (l *logFile) history(ctx context.Context, source Source, subagents map[string]*logFile) *History {
	h := &History{Folder: l.recorder.folder, Turn: l.recorder.turn.turn(source.Format.Traits())}
	h.absorb(l, "the log")
	h.absorbSubagents(ctx, source, l, subagents)
	if l.replaying {
		h.dropAfter(l.recorder.now.At)
	}
	h.putInOrder()
	return h
}

func (s Source) wait(ctx context.Context) bool {
	const pollInterval = 10 * time.Millisecond
	if s.Answer == "" || time.Until(s.WaitUntil) < pollInterval {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollInterval):
		return true
	}
}

func cause(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "time ran out"
	}
	return err.Error()
}
