package shell

import "strings"

// Listed reports whether word is in a list separated by spaces.
// Tables keep their lists so because strings, unlike maps, cost nothing at start-up.
func Listed(list, word string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}
