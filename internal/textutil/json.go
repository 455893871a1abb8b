package textutil

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// WriteJSON writes one document on one line, in a form that is safe to send to a terminal.
func WriteJSON(w io.Writer, document any) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// JSON allows these as they are, and a terminal would obey them.
	isControl := func(r rune) bool { return r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	var safe []byte
	rest := plain.Bytes()
	for i := bytes.IndexFunc(rest, isControl); i >= 0; i = bytes.IndexFunc(rest, isControl) {
		r, size := utf8.DecodeRune(rest[i:])
		safe = fmt.Appendf(append(safe, rest[:i]...), `\u%04x`, r)
		rest = rest[i+size:]
	}
	if safe != nil {
		rest = append(safe, rest...)
	}
	_, err := w.Write(rest)
	return err
}
