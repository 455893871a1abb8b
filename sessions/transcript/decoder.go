package transcript

import (
	"bytes"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// A Decoder turns the bytes of a log into events. Write to it in pieces of
// any size: it holds back an unfinished line, in bounded memory however long the line grows.
type Decoder struct {
	take func(Record)
	line line
	skip bool
}

// NewDecoder returns a Decoder that calls emit for each event, in the order of the log.
func NewDecoder(format Format, emit func(Event)) *Decoder {
	return NewSplitter(func(r Record) { r.Decode(format, emit) })
}

// NewSplitter returns a Decoder that leaves each record for take to decode, which may be done on any goroutine.
func NewSplitter(take func(Record)) *Decoder { return &Decoder{take: take} }

// Record is one line of a log.
type Record struct {
	text       string
	overflowed bool
}

// Decode calls emit for each event in the record.
func (r Record) Decode(format Format, emit func(Event)) {
	switch {
	case r.overflowed:
		emit(Event{Kind: Damaged, Text: "a record is too large to read"})
	case r.text == "":
	case r.text[0] != '{' || !gjson.Valid(r.text):
		emit(Event{Kind: Damaged, Text: "a line is cut off or is not JSON"})
	default:
		format.Decode(r.text, emit)
	}
}

// SkipLine drops everything up to the next line break, for reading that starts in the middle of a log.
func (d *Decoder) SkipLine() { d.skip = true }

// Write decodes the lines that p completes. It never fails.
func (d *Decoder) Write(p []byte) (int, error) {
	for rest, whole := p, true; whole; {
		var piece []byte
		piece, rest, whole = bytes.Cut(rest, []byte{'\n'})
		if !d.skip {
			d.line.add(piece)
		}
		if whole {
			d.endLine()
		}
	}
	return len(p), nil
}

// Flush decodes a last line that lacks only its line break. One that is still being written stays held back.
func (d *Decoder) Flush() {
	if gjson.Valid(d.line.record()) {
		d.endLine()
	}
}

func (d *Decoder) endLine() {
	record := Record{d.line.record(), d.line.overflowed}
	d.line.reset()
	d.skip = false
	d.take(record)
}

// Read decodes all of r.
func Read(r io.Reader, format Format, emit func(Event)) error {
	decoder := NewDecoder(format, emit)
	if _, err := io.Copy(decoder, r); err != nil {
		return err
	}
	decoder.Flush()
	return nil
}

func trim(record string) string { return strings.TrimSpace(strings.TrimPrefix(record, "\ufeff")) }
