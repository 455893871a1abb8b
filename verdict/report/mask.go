package report

import (
	"os"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"telltale/internal/secrets"
	"telltale/internal/shell"
	"telltale/internal/textutil"
)

// mask makes text from a log or a diff fit to pass on:
// no secrets, no home folder, and nothing that steers a terminal.
type mask struct{ home string }

func newMask() mask {
	home, _ := os.UserHomeDir() // With no home there is none to hide.
	return mask{strings.TrimRight(home, "/")}
}

var tidier = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", shell.Unset, "…", shell.Unknown, "…")
})

func (m mask) text(text string) string {
	// Controls go first, since one could split a secret that the reader would see whole.
	text = textutil.Printable(tidier().Replace(text))
	return m.withoutHome(secrets.Mask(text))
}

func (m mask) line(text string) string { return strings.Join(strings.Fields(m.text(text)), " ") }

func (m mask) withoutHome(text string) string {
	if m.home == "" {
		return text
	}
	pieces := strings.Split(text, m.home)
	for i := 1; i < len(pieces); i++ {
		// /home/al is not the start of /home/alice.
		next, _ := utf8.DecodeRuneInString(pieces[i])
		if unicode.IsLetter(next) || unicode.IsDigit(next) {
			pieces[i] = m.home + pieces[i]
		} else {
			pieces[i] = "~" + pieces[i]
		}
	}
	return strings.Join(pieces, "")
}
