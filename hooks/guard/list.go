package guard

import (
	"strings"

	"github.com/tidwall/match"

	"telltale/internal/shell"
)

// anyOf tests the items of a list that is separated by spaces.
func anyOf(list string, test func(item string) bool) bool {
	for item := range strings.SplitSeq(list, " ") {
		if test(item) {
			return true
		}
	}
	return false
}

// named reports whether a word is in a list, whose items may hold the wildcards * and ?.
func named(list, word string) bool {
	if !strings.Contains(list, "*") {
		return shell.Listed(list, word)
	}
	return anyOf(list, func(item string) bool { return match.Match(word, item) })
}
