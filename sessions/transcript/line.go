package transcript

import (
	"bytes"
	"unicode/utf8"
)

const (
	// keptEnd is how much of each end of a huge string survives. It is above
	// what either agent keeps of a command's output.
	keptEnd = 96 << 10
	// maxRecord bounds a line once its strings have been shortened.
	maxRecord = 4 << 20
	// elision stands where the middle of a huge string was.
	elision = " […] "
)

// line gathers one record. Huge records are huge strings (an image, a file, a
// command's output), so cutting out the middle of each leaves valid JSON with every field.
type line struct {
	buf        []byte
	overflowed bool

	// Strings are tracked only once the line is long enough for one to need cutting.
	scanned  int
	inString bool
	opened   int
}

func (l *line) add(p []byte) {
	for len(p) > 0 && !l.overflowed {
		n := min(len(p), keptEnd)
		l.buf, p = append(l.buf, p[:n]...), p[n:]
		if len(l.buf) > 3*keptEnd {
			l.shorten()
		}
		if len(l.buf) > maxRecord {
			*l = line{overflowed: true}
		}
	}
}

// shorten follows the quotes that have arrived, then cuts the string that is still open.
func (l *line) shorten() {
	for {
		i := bytes.IndexByte(l.buf[l.scanned:], '"')
		if i < 0 {
			break
		}
		l.scanned += i + 1
		if !escaped(l.buf, l.scanned-1) {
			l.inString, l.opened = !l.inString, l.scanned
		}
	}
	if text := l.buf[l.opened:]; l.inString && len(text) > 3*keptEnd {
		head, tail := boundary(text, keptEnd), boundary(text, len(text)-keptEnd)
		l.buf = append(append(l.buf[:l.opened+head], elision...), text[tail:]...)
	}
	l.scanned = len(l.buf)
}

// boundary moves i back until it splits neither an escape nor a character.
func boundary(text []byte, i int) int {
	const longestEscape = len(`\u0000`)
	from := i - longestEscape
	if j := bytes.LastIndexByte(text[from:i], '\\'); j >= 0 {
		if escaped(text, from+j) {
			j--
		}
		return from + j
	}
	for i > from && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

func (l *line) record() string { return trim(string(l.buf)) }

// reset keeps a small buffer for the next line. A monitor holds one per session, so a large one is let go.
func (l *line) reset() {
	if cap(l.buf) > 2*keptEnd {
		l.buf = nil
	}
	*l = line{buf: l.buf[:0]}
}

// escaped reports whether an odd number of backslashes comes before text[i].
func escaped(text []byte, i int) (odd bool) {
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}
