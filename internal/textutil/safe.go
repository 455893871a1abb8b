// Package textutil makes other people's text safe to show.
package textutil

import (
	"strings"
	"unicode"
)

const maxLine = 200

// Printable removes the control and direction characters from text, but keeps its lines and tabs.
// Every name, path and error goes through it, directly or by Flat or OneLine, on its way to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text)
}

// Flat is Printable, on one line of any length.
func Flat(text string) string { return Printable(strings.Join(strings.Fields(text), " ")) }

// OneLine is Flat, cut to at most 200 characters.
func OneLine(text string) string {
	line := []rune(Flat(text))
	if len(line) > maxLine {
		return string(line[:maxLine-1]) + "…"
	}
	return string(line)
}
