package detect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"telltale/internal/textutil"
	"telltale/sessions"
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

// tail follows one log.
type tail struct {
	digest
	format  transcript.Format
	path    string
	journal *journal
	// busy is nil for a tail that never keeps its log open.
	busy busyLogs

	// file is nil until the log has been read.
	file    fs.FileInfo
	offset  int64
	seam    []byte
	decoder *transcript.Decoder
}

func newTail(format transcript.Format, path string, journal *journal) *tail {
	return &tail{digest: digest{agent: format.Agent()}, format: format, path: path, journal: journal}
}

// read digests what is new, and reports whether that may change a lamp. A log that cannot be read keeps its old digest.
func (t *tail) read() (eventful bool) {
	before := t.gist()
	err := t.catchUp()
	if errors.Is(err, fs.ErrNotExist) {
		if t.file != nil {
			t.journal.once("a live session's log was removed", "path", t.path)
		}
		err = nil
	}
	t.journal.unreadable(t.path, err)
	return t.gist() != before
}

func (t *tail) catchUp() error {
	file, info, err := t.busy.open(t.path)
	if err != nil {
		return err
	}
	same := t.file != nil && unchanged(t.file, info)
	defer t.busy.release(t.path, file, t.file != nil && !same)
	if same {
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
func (t *tail) continues(file *os.File, info fs.FileInfo) bool {
	if t.file == nil {
		return false
	}
	seam := make([]byte, len(t.seam))
	n, _ := file.ReadAt(seam, t.offset-int64(len(seam)))
	if !os.SameFile(t.file, info) || !bytes.Equal(seam[:n], t.seam) {
		t.journal.once("a log was truncated or replaced, and is read afresh", "path", t.path)
		return false
	}
	return info.Size()-t.offset <= maxBacklog
}

func (t *tail) restart(file *os.File, size int64, chunk []byte) error {
	back := lookBack{file: file, format: t.format, chunk: chunk, offset: size}
	if err := back.findTurn(); err != nil {
		return err
	}
	t.digest = digest{agent: t.agent, tasks: map[string]task{}}
	t.offset, t.seam = back.offset, nil
	t.decoder = transcript.NewDecoder(t.format, t.take)
	if t.offset == 0 {
		return nil
	}
	t.decoder.SkipLine()
	if t.agent == sessions.Codex {
		return back.recall(t.add)
	}
	return nil
}

func (t *tail) take(e transcript.Event) {
	switch e.Kind {
	case transcript.Damaged:
		t.journal.once("a line of a log was skipped", "path", t.path, "cause", e.Text)
	case transcript.Unfamiliar:
		t.journal.once("records of an unknown type are skipped", "agent", string(t.agent), "type", textutil.OneLine(e.Text))
	default:
		t.add(e)
	}
}

// openRegular opens a file to read, and refuses a pipe or a device, which could block for ever.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// readHeader identifies a log. Its error is nil if the file could be opened.
func readHeader(path string, formats ...transcript.Format) (header transcript.Header, known bool, err error) {
	file, _, err := openRegular(path)
	if err != nil {
		return header, false, err
	}
	defer file.Close()
	header, known = transcript.ReadHeader(file, path, formats...)
	return header, known, nil
}
