package tail

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"telltale/sessions/transcript"
)

const (
	// maxLookBack is how many chunks of ordinary lines are read whole, at most, to reach the start of the latest turn.
	maxLookBack = 32
	// maxRecall is how many more are skimmed for that start, where the tail already shows how the turn stands.
	maxRecall = 256
)

// lookBack walks a log from its end, a chunk at a time. A line on a chunk's border is missed,
// which only means going back to the turn before.
type lookBack struct {
	file   io.ReaderAt
	format transcript.Format
	chunk  []byte
	offset int64
	// found is set once the search is over, and sawWork once it has passed any sign of a turn.
	found, sawWork bool
}

// previous returns the whole lines of the chunk before, which are none inside a huge line.
func (b *lookBack) previous() ([]byte, error) {
	end := b.offset
	b.offset = max(end-int64(len(b.chunk)), 0)
	n, err := b.file.ReadAt(b.chunk[:end-b.offset], b.offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	first := bytes.IndexByte(b.chunk[:n], '\n')
	if first < 0 {
		return nil, err
	}
	return b.chunk[first : bytes.LastIndexByte(b.chunk[:n], '\n')+1], err
}

func (b *lookBack) decode(lines []byte, take func(transcript.Event)) {
	_, _ = transcript.NewDecoder(b.format, take).Write(lines) // It never fails.
}

// findTurn moves to shortly before the latest turn began, or as far as it may.
// The inside of a huge line costs almost nothing to pass, and does not count against the limit.
func (b *lookBack) findTurn() error {
	signs := []transcript.Kind{transcript.Said, transcript.Called, transcript.Returned, transcript.Ended}
	for searched := 0; !b.found && searched < maxLookBack && b.offset > 0; {
		lines, err := b.previous()
		if err != nil {
			return err
		}
		if lines == nil || b.offset == 0 {
			continue
		}
		searched++
		// Once work has been seen, only the turn's start is still of interest.
		hasMarks := len(b.format.Traits().TurnMarks) > 0
		if b.sawWork && hasMarks && !b.mayBoundTurn(lines) {
			continue
		}
		b.decode(lines, func(e transcript.Event) {
			if e.Kind == transcript.Began {
				b.found = true
			} else if slices.Contains(signs, e.Kind) {
				b.sawWork = true
			}
		})
	}
	return nil
}

// recall gives what a log says only before its tail: the branch, and how a long turn began and who reviews it.
func (b *lookBack) recall(take func(transcript.Event)) error {
	err := transcript.Read(io.NewSectionReader(b.file, 0, min(b.offset, chunkSize)), b.format, func(e transcript.Event) {
		if e.Kind == transcript.Opened {
			take(e)
		}
	})
	if err != nil {
		return err
	}
	for skimmed := 0; !b.found && b.offset > 0; skimmed++ {
		if b.sawWork && skimmed == maxRecall {
			break
		}
		lines, err := b.previous()
		if err != nil {
			return err
		}
		if b.mayBoundTurn(lines) {
			b.replayBounds(lines, take)
		}
	}
	return nil
}

// mayBoundTurn spares decoding the chunks in which no turn begins or ends.
func (b *lookBack) mayBoundTurn(lines []byte) bool {
	return slices.ContainsFunc(b.format.Traits().TurnMarks, func(mark string) bool {
		return bytes.Contains(lines, []byte(mark))
	})
}

func (b *lookBack) replayBounds(lines []byte, take func(transcript.Event)) {
	b.decode(lines, func(e transcript.Event) {
		switch {
		case e.Kind == transcript.Began || e.Kind == transcript.Ended:
			b.found = true
			take(e)
		case e.Kind == transcript.Configured && b.found:
			take(e)
		}
	})
}
