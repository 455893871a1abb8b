package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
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

const pollInterval = 10 * time.Millisecond

// Load reads a session's logs and judges its latest answer. If ctx ends first,
// the evidence says what was left out. The error is for a log that cannot be opened.
func Load(ctx context.Context, source Source) (*Evidence, error) {
	main := &log{recorder: newRecorder(source.Format, "")}
	err := main.open(source.FS, source.Path, source.Tail)
	for errors.Is(err, fs.ErrNotExist) && source.wait(ctx) {
		err = main.open(source.FS, source.Path, source.Tail)
	}
	if err != nil {
		return nil, err
	}
	defer main.file.Close()
	behind := func() bool { return source.Answer != "" && !main.turn.reached(source.Turn, source.Answer) }
	for err = main.read(ctx); err == nil && behind() && source.wait(ctx); {
		err = main.read(ctx)
	}

	e := &Evidence{Folder: main.folder, Began: main.turn.began, Ended: main.turn.ended, Answer: cmp.Or(source.Answer, main.turn.answer(source.Format.Traits()))}
	if e.Behind = err != nil || behind(); err != nil {
		e.Unread = append(e.Unread, "The log was not read to its end: "+cause(err)+".")
	} else if e.Behind {
		e.Unread = append(e.Unread, "The agent had not yet written the end of the turn to its log.")
	}
	e.absorb(main, "the log")
	e.loadSubagents(ctx, source, main)
	e.settle()
	e.Claims, e.Gaps = e.weigh(e.Answer)
	return e, nil
}

func (s Source) wait(ctx context.Context) bool {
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

// log is one file being read.
type log struct {
	*recorder
	file    fs.File
	decoder *transcript.Decoder
	decoded []transcript.Event
	// size is how many bytes were there to read, and skipped how many came before them.
	size, skipped int64
}

func (l *log) open(fsys fs.FS, name string, tail int64) error {
	// Opening a named pipe would block.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	}
	if l.file, err = fsys.Open(name); err != nil {
		return err
	}
	l.size, l.decoder = info.Size(), transcript.NewDecoder(l.format, func(e transcript.Event) { l.decoded = append(l.decoded, e) })
	seeker, seeks := l.file.(io.Seeker)
	if tail == 0 || l.size <= tail || !seeks {
		return nil
	}
	if header, ok := transcript.ReadHeader(l.file, name, l.format); ok {
		l.folder, l.cwd, l.legacy = header.Cwd, header.Cwd, header.Meta != nil && header.Meta.Legacy
	}
	l.size, l.skipped = tail, l.size-tail
	l.decoder.SkipLine()
	if _, err = seeker.Seek(l.skipped-1, io.SeekStart); err != nil {
		l.file.Close()
	}
	return err
}

// read takes in whatever the file has gained. Each piece is recorded while the next is decoded.
func (l *log) read(ctx context.Context) (err error) {
	var events []transcript.Event
	for err == nil || len(events) > 0 {
		next := make(chan error, 1)
		if err = cmp.Or(err, ctx.Err()); err == nil {
			go func() { next <- l.decodePiece() }()
		} else {
			next <- err
		}
		for _, e := range events {
			l.add(e)
		}
		err = <-next
		events, l.decoded = l.decoded, events[:0]
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (l *log) decodePiece() (err error) {
	// The hook's own recovery does not reach this goroutine.
	defer func() {
		if recover() != nil {
			err = errors.New("the log's decoder failed")
		}
	}()
	const piece = 256 << 10
	if _, err = io.CopyN(l.decoder, l.file, piece); errors.Is(err, io.EOF) {
		l.decoder.Flush()
	}
	return err
}

// absorb adds a log's history to the evidence, with what is missing from it.
func (e *Evidence) absorb(l *log, name string) {
	l.close()
	e.Commands, e.Edits = append(e.Commands, l.commands...), append(e.Edits, l.edits...)
	if l.skipped > 0 {
		e.miss(l.first, "Only the last %.0f MB of %s were read.", float64(l.size)/1e6, name)
	}
	if l.forgotten.row > 0 {
		e.miss(l.forgotten, "Only the latest commands and edits in %s were kept.", name)
	}
	if l.damaged > 0 {
		e.miss(l.lastDamage, "Some lines of %s are cut off or are not JSON (%d).", name, l.damaged)
	}
	if l.legacy && !l.recordsCommands {
		e.miss(never(), "The format of %s is an older one, with no record of how commands ended.", name)
	}
}

func (e *Evidence) miss(until moment, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	e.blind = append(e.blind, blindSpot{until, why})
	if !slices.Contains(e.Unread, why) {
		e.Unread = append(e.Unread, why)
	}
}
