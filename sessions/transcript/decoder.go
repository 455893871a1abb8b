package transcript

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// A Decoder turns the bytes of a log into events. Write to it in pieces of
// any size: it holds back an unfinished line, in bounded memory however long the line grows.
type Decoder struct {
	agent sessions.Agent
	emit  func(Event)
	line  line
	skip  bool
}

// NewDecoder returns a Decoder that calls emit for each event, in the order of the log.
func NewDecoder(agent sessions.Agent, emit func(Event)) *Decoder {
	return &Decoder{agent: agent, emit: emit}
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
	record, overflowed := d.line.record(), d.line.overflowed
	d.line.reset()
	d.skip = false
	switch {
	case overflowed:
		d.emit(Event{Kind: Damaged, Text: "a record is too large to read"})
	case record == "":
	case record[0] != '{' || !gjson.Valid(record):
		d.emit(Event{Kind: Damaged, Text: "a line is cut off or is not JSON"})
	case d.agent == sessions.Claude:
		decodeClaude(record, d.emit)
	default:
		decodeCodex(record, d.emit)
	}
}

// Read decodes all of r.
func Read(r io.Reader, agent sessions.Agent, emit func(Event)) error {
	decoder := NewDecoder(agent, emit)
	if _, err := io.Copy(decoder, r); err != nil {
		return err
	}
	decoder.Flush()
	return nil
}

// Header says whose log a file is.
type Header struct {
	ID  sessions.ID
	Cwd string
	// Meta is set for a rollout.
	Meta *Meta
}

// ReadHeader identifies a log of either agent from its first records.
// It reports false if they are neither's, or have not been written yet.
func ReadHeader(r io.Reader) (Header, bool) {
	lines := bufio.NewScanner(io.LimitReader(r, 2*maxRecord))
	lines.Buffer(nil, 2*maxRecord)
	for first := true; lines.Scan(); first = false {
		record := trim(lines.Text())
		if !gjson.Valid(record) {
			continue
		}
		row := gjson.Parse(record)
		if first && row.Get("type").Str == "session_meta" {
			opened := codexOpened(objectIn(record, "payload"))
			return Header{sessions.NewID(sessions.Codex, opened.Meta.ID), opened.Cwd, opened.Meta}, opened.Meta.ID != ""
		}
		if id, cwd := row.Get("sessionId").Str, row.Get("cwd").Str; id != "" && cwd != "" {
			return Header{ID: sessions.NewID(sessions.Claude, id), Cwd: cwd}, true
		}
	}
	return Header{}, false
}

func trim(record string) string { return strings.TrimSpace(strings.TrimPrefix(record, "\ufeff")) }

// timeOf gives the zero time for a record with no readable timestamp.
func timeOf(stamp gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, stamp.Str)
	return at
}

// textOf joins the text of a message's content, which is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if text := block.Get("text"); text.Exists() {
			texts = append(texts, text.Str)
		}
	}
	return strings.Join(texts, "\n")
}
