package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"telltale/sessions/transcript"
)

// A log is decoded in pieces of pieceSize bytes, and at most piecesAhead of them before their events are taken.
const (
	pieceSize   = 128 << 10
	piecesAhead = 3
)

// eventReader hands a log's events to take, in order and on the caller's goroutine.
// Decoding is most of the work, so other cores do it meanwhile.
type eventReader struct {
	format   transcript.Format
	take     func(transcript.Event)
	splitter *transcript.Decoder
	// records are those of the piece that is being read.
	records []transcript.Record
}

type decodedPiece struct {
	events []transcript.Event
	err    error
}

func newEventReader(format transcript.Format, take func(transcript.Event)) *eventReader {
	r := &eventReader{format: format, take: take}
	r.splitter = transcript.NewSplitter(func(record transcript.Record) { r.records = append(r.records, record) })
	return r
}

// read goes on to the end of the input, or of ctx. It may be called again when the input has grown.
func (r *eventReader) read(ctx context.Context, from io.Reader) error {
	var pending []<-chan decodedPiece
	end := ctx.Err()
	for end == nil || len(pending) > 0 {
		if end == nil && len(pending) < piecesAhead {
			records, err := r.nextPiece(from)
			pending = append(pending, decodeMeanwhile(r.format, records))
			end = cmp.Or(err, ctx.Err())
			continue
		}
		piece := <-pending[0]
		pending = pending[1:]
		for _, e := range piece.events {
			r.take(e)
		}
		if piece.err != nil {
			return piece.err
		}
	}
	if errors.Is(end, io.EOF) {
		return nil
	}
	return end
}

func (r *eventReader) nextPiece(from io.Reader) ([]transcript.Record, error) {
	r.records = nil
	_, err := io.CopyN(r.splitter, from, pieceSize)
	if errors.Is(err, io.EOF) {
		r.splitter.Flush()
	}
	return r.records, err
}

func decodeMeanwhile(format transcript.Format, records []transcript.Record) <-chan decodedPiece {
	done := make(chan decodedPiece, 1)
	go func() {
		piece := decodedPiece{events: make([]transcript.Event, 0, len(records))}
		defer func() {
			// The caller cannot recover from a panic on this goroutine. Its value could quote the log.
			if cause := recover(); cause != nil {
				piece.err = fmt.Errorf("decoding it failed with a %T", cause)
			}
			done <- piece
		}()
		for _, record := range records {
			record.Decode(format, func(e transcript.Event) { piece.events = append(piece.events, e) })
		}
	}()
	return done
}
