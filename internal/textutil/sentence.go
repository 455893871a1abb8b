package textutil

import (
	"strings"
	"unicode/utf8"
)

// Capitalised makes the first letter a capital.
func Capitalised(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:]
}

// Sentence turns the words of an error into a sentence.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	return Capitalised(strings.TrimSuffix(text, ".")) + "."
}
