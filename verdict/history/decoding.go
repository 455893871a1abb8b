package history

import (
	"context"
	"errors"
	"fmt"
	"io"

	"telltale/sessions/transcript"
)

// pieceSize is how much of a log is decoded at a time.
const pieceSize = 256 << 10

// eventReader hands a log's events to take, in order and on the caller's goroutine.
// Decoding costs as much as taking them in, so the next piece is decoded meanwhile.
type eventReader struct {
	decoder *transcript.Decoder
	decoded []transcript.Event
	take    func(transcript.Event)
}

func newEventReader(format transcript.Format, take func(transcript.Event)) *eventReader {
	r := &eventReader{take: take}
	r.decoder = transcript.NewDecoder(format, func(e transcript.Event) { r.decoded = append(r.decoded, e) })
	return r
}

// read goes on to the end of the input, or of ctx. It may be called again when the input has grown.
func (r *eventReader) read(ctx context.Context, from io.Reader) error {
	var ready []transcript.Event
	err := ctx.Err()
	for err == nil {
		decoding := make(chan error, 1)
		go func() { decoding <- r.decodePiece(from) }()
		r.takeAll(ready)
		if err = <-decoding; err == nil {
			err = ctx.Err()
		}
		ready, r.decoded = r.decoded, ready[:0]
	}
	r.takeAll(ready)
	r.decoded = nil
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (r *eventReader) takeAll(events []transcript.Event) {
	for _, e := range events {
		r.take(e)
	}
}

func (r *eventReader) decodePiece(from io.Reader) (err error) {
	// The caller cannot recover from a panic on this goroutine. Its value could quote the log.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("decoding it failed with a %T", cause)
		}
	}()
	_, err = io.CopyN(r.decoder, from, pieceSize)
	if errors.Is(err, io.EOF) {
		r.decoder.Flush()
	}
	return err
}
