// Package tail follows a growing log, and keeps the little of it that the board needs.
package tail

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"telltale/internal/fsutil"
	"telltale/internal/textutil"
	"telltale/sessions/transcript"
)

const (
	chunkSize = 256 << 10
	// maxBacklog is the most that is read in order to catch up. Past it, the tail is found afresh.
	maxBacklog = 64 << 20
	// seamSize is how much is read twice, to notice a file that was rewritten and has outgrown its old length.
	seamSize = 64
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// Reporter hears what went wrong with a log.
type Reporter interface {
	// Once logs a message with its keys and values, unless it has already.
	Once(message string, pairs ...string)
	// Unreadable records how the last attempt to read a path went.
	Unreadable(path string, err error)
}

// Tail follows one log.
type Tail struct {
	digest
	format   transcript.Format
	path     string
	problems Reporter

	// file is nil until the log has been read.
	file    fs.FileInfo
	offset  int64
	seam    []byte
	decoder *transcript.Decoder
}

// New reads nothing yet. The log need not exist.
func New(format transcript.Format, path string, problems Reporter) *Tail {
	return &Tail{digest: newDigest(format), format: format, path: path, problems: problems}
}

// Path is the log's file.
func (t *Tail) Path() string { return t.path }

// Read digests what is new, and reports whether that may change a lamp. A log that cannot be read keeps its old digest.
func (t *Tail) Read() (eventful bool) {
	before := t.stateKey()
	err := t.catchUp()
	if errors.Is(err, fs.ErrNotExist) {
		if t.file != nil {
			t.problems.Once("a live session's log was removed", "path", t.path)
		}
		err = nil
	}
	t.problems.Unreadable(t.path, err)
	return t.stateKey() != before
}

func (t *Tail) catchUp() error {
	file, info, err := fsutil.Open(t.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if t.file != nil && unchanged(t.file, info) {
		return nil
	}
	chunk := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)

	if !t.continues(file, info) {
		if err := t.restart(file, info.Size(), chunk[:]); err != nil {
			return err
		}
	}
	for t.offset < info.Size() && err == nil {
		var n int
		n, err = file.ReadAt(chunk[:min(chunkSize, info.Size()-t.offset)], t.offset)
		_, _ = t.decoder.Write(chunk[:n]) // It never fails.
		t.offset += int64(n)
		t.seam = append(t.seam[:0], chunk[max(n-seamSize, 0):n]...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	t.decoder.Flush()
	t.file = info
	return nil
}

func unchanged(before, now fs.FileInfo) bool {
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

// continues reports whether reading can go on from where it stopped.
func (t *Tail) continues(file *os.File, info fs.FileInfo) bool {
	if t.file == nil {
		return false
	}
	seam := make([]byte, len(t.seam))
	n, _ := file.ReadAt(seam, t.offset-int64(len(seam)))
	if !os.SameFile(t.file, info) || !bytes.Equal(seam[:n], t.seam) {
		t.problems.Once("a log was truncated or replaced, and is read afresh", "path", t.path)
		return false
	}
	return info.Size()-t.offset <= maxBacklog
}

func (t *Tail) restart(file *os.File, size int64, chunk []byte) error {
	back := lookBack{file: file, format: t.format, chunk: chunk, offset: size}
	if err := back.findTurn(); err != nil {
		return err
	}
	t.digest = newDigest(t.format)
	t.offset, t.seam = back.offset, nil
	t.decoder = transcript.NewDecoder(t.format, t.take)
	if t.offset == 0 {
		return nil
	}
	t.decoder.SkipLine()
	if len(t.traits.TurnMarks) > 0 {
		return back.recall(t.add)
	}
	return nil
}

func (t *Tail) take(e transcript.Event) {
	switch e.Kind {
	case transcript.Damaged:
		t.problems.Once("a line of a log was skipped", "path", t.path, "cause", e.Text)
	case transcript.Unfamiliar:
		t.problems.Once("records of an unknown type are skipped", "agent", string(t.format.Agent()), "type", textutil.OneLine(e.Text))
	default:
		t.add(e)
	}
}

// ReadHeader identifies a log. Its error is nil if the file could be opened.
func ReadHeader(path string, formats ...transcript.Format) (header transcript.Header, known bool, err error) {
	file, _, err := fsutil.Open(path)
	if err != nil {
		return header, false, err
	}
	defer file.Close()
	header, known = transcript.ReadHeader(file, path, formats...)
	return header, known, nil
}
