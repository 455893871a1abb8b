package report

import (
	"os"
	"strings"
	"sync"
	"unicode"

	"telltale/internal/secrets"
	"telltale/internal/shell"
)

// mask makes text from a log or a diff fit to pass on: no secrets, no home folder, and nothing that steers a terminal.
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
	text = strings.Map(printable, tidier().Replace(text))
	return m.withoutHome(secrets.Mask(text))
}

func printable(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}

func (m mask) line(text string) string { return strings.Join(strings.Fields(m.text(text)), " ") }

func (m mask) withoutHome(text string) string {
	if m.home == "" {
		return text
	}
	pieces := strings.Split(text, m.home)
	for i := 1; i < len(pieces); i++ {
		// /home/al is not the start of /home/alice.
		if next := pieces[i]; next != "" && (unicode.IsLetter(rune(next[0])) || unicode.IsDigit(rune(next[0]))) {
			pieces[i] = m.home + next
		} else {
			pieces[i] = "~" + next
		}
	}
	return strings.Join(pieces, "")
}
