package guard

import (
	"slices"

	"github.com/tidwall/match"
)

func isOneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// matchesAny reports whether a word fits one of some patterns, which may hold the wildcards * and ?.
func matchesAny(word string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return match.Match(word, pattern) })
}
