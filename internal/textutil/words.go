package textutil

import (
	"strings"
	"unicode"
)

// LowerWords splits a name into words in lower case, at each separator and where camelCase begins a word.
func LowerWords(name string, isSeparator func(rune) bool) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == ' ' || isSeparator(r) })
}
