package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	"telltale/internal/fsutil"
	"telltale/sessions/transcript"
)

// logFile is one log that is being read.
type logFile struct {
	format   transcript.Format
	recorder *recorder
	file     fs.File
	events   *eventReader
	// size is how many bytes were there to read, and skipped how many came before them.
	size, skipped int64
	// lostStart says why an earlier file of the same session was not read.
	lostStart error
	// While replaying, beforeTurn is called as each turn is about to begin.
	replaying  bool
	beforeTurn func()
}

func newLogFile(format transcript.Format, subagent string) *logFile {
	l := &logFile{format: format, recorder: newRecorder(format.Traits(), subagent)}
	l.events = newEventReader(format, func(e transcript.Event) {
		if e.Kind == transcript.Began && l.replaying {
			l.beforeTurn()
		}
		l.recorder.add(e)
	})
	return l
}

func openRegular(fsys fs.FS, name string) (fs.File, int64, error) {
	// Opening a named pipe would block.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &fs.PathError{Op: "open", Path: name, Err: fsutil.ErrNotRegular}
	}
	if err := transcript.CheckName(name); err != nil {
		return nil, 0, err
	}
	file, err := fsys.Open(name)
	return file, info.Size(), err
}

// open leaves the file at its start or, if it is longer than a tail that is not 0, at the tail's.
func (l *logFile) open(fsys fs.FS, name string, tail int64) (err error) {
	l.file, l.size, err = openRegular(fsys, name)
	if err != nil {
		return err
	}
	seeker, canSeek := l.file.(io.Seeker)
	if tail == 0 || l.size <= tail || !canSeek {
		return nil
	}
	if header, ok := transcript.ReadHeader(l.file, name, l.format); ok {
		l.recorder.folder, l.recorder.cwd = header.Cwd, header.Cwd
	}
	l.size, l.skipped = tail, l.size-tail
	l.events.splitter.SkipLine()
	if _, err = seeker.Seek(l.skipped-1, io.SeekStart); err != nil {
		l.file.Close()
	}
	return err
}

// read takes in whatever the file has gained.
func (l *logFile) read(ctx context.Context) error { return l.events.read(ctx, l.file) }

// readEarlierParts reads the files that the log carries on from, oldest first.
func (l *logFile) readEarlierParts(ctx context.Context, source Source) {
	format, continues := source.Format.(transcript.Continued)
	if !continues || l.skipped > 0 {
		return
	}
	parts, err := format.EarlierParts(source.FS, source.Path)
	total := l.size
	for i, part := range slices.Backward(parts) {
		total += part.Size
		if source.Tail > 0 && total > source.Tail {
			parts, err = parts[i+1:], errors.New("it is too long")
			break
		}
	}
	for _, part := range parts {
		err = errors.Join(err, l.readPart(ctx, source.FS, part))
	}
	l.lostStart = err
	// The answer of an earlier part is not this log's.
	l.recorder.turn = turnTracker{}
}

func (l *logFile) readPart(ctx context.Context, fsys fs.FS, part transcript.Part) error {
	file, _, err := openRegular(fsys, part.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	return newEventReader(l.format, l.recorder.add).read(ctx, io.LimitReader(file, part.Size))
}

// absorb adds a log's commands and edits to the history, with what is missing from it.
func (h *History) absorb(l *logFile, name string) {
	r := l.recorder.closed()
	h.Commands = append(h.Commands, r.commands...)
	h.Edits = append(h.Edits, r.edits...)
	if l.skipped > 0 {
		h.addBlindSpot(r.first, "Only the last %.0f MB of %s were read.", float64(l.size)/1e6, name)
	}
	if l.lostStart != nil {
		h.addBlindSpot(r.first, "An earlier part of %s could not be read: %s.", name, cause(l.lostStart))
	}
	if r.forgotten.row > 0 {
		h.addBlindSpot(r.forgotten, "Only the latest commands and edits in %s were kept.", name)
	}
	if r.damaged > 0 {
		h.addBlindSpot(r.lastDamage, "Some lines of %s are cut off or are not JSON (%d).", name, r.damaged)
	}
}

func (h *History) addBlindSpot(until Moment, format string, args ...any) {
	h.BlindSpots = append(h.BlindSpots, BlindSpot{Until: until, Why: fmt.Sprintf(format, args...)})
}

// dropAfter leaves out what subagents did later than a time.
func (h *History) dropAfter(at time.Time) {
	h.Commands = slices.DeleteFunc(h.Commands, func(c *Command) bool { return c.At.After(at) })
	h.Edits = slices.DeleteFunc(h.Edits, func(edit *Edit) bool { return edit.At.After(at) })
}
