package verdict

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

// These are the ways in which words that match a claim's pattern turn out to claim nothing.
// The match is words[from:to], and the letters in strings are the classes of words.go.

// hedged reports whether what comes before a match makes it a wish, a condition or a denial.
// Negations and hedges reach to the next "and", conditions to the next comma, and an opening one all the way.
func (s sentence) hedged(from int) bool {
	before := s.classes[:from]
	clause := before[strings.LastIndexAny(before, ",|")+1:]
	phrase := clause[strings.LastIndexByte(clause, and)+1:]
	opening := s.words[0]
	switch {
	case opening.class == condition, shell.Listed("assumed untested todo next before previously run please check verify confirm ensure make", opening.text) && !strings.Contains(before, "|"):
		return true
	case slices.ContainsFunc(s.words[from-len(clause):from], isCondition):
		return true
	case strings.ContainsAny(phrase, "CNHX"), strings.HasSuffix(strings.TrimRight(phrase, "w"), "Z"):
		return true
	}
	lead := s.words[from-len(phrase) : from]
	return anyOf(lead, "check see") && anyOf(lead, "to that")
}

// isCondition leaves out "when", which mostly describes the bug that was fixed.
func isCondition(w word) bool { return w.class == condition && w.text != "when" }

// describes reports whether a match tells how something works, as "deploys after the tests pass" and "the job builds and signs it" do.
func (s sentence) describes(from, to int) bool {
	lead := len(strings.TrimRight(s.classes[:from], "dAf"))
	if lead == 0 {
		return false
	}
	previous, last := s.words[lead-1], s.words[to-1]
	if s.words[from].text == "builds" && (last.class == and || last.class == comma) {
		rest := s.classes[to:]
		claimFollows := strings.HasPrefix(strings.TrimLeft(rest, "dA9"), "S") && strings.Contains(rest, "P")
		return !claimFollows && previous.class == name && !shell.Listed("code project app package crate module library workspace branch", previous.text)
	}
	return previous.text == "after" && shell.Listed("pass passes succeeds", last.text)
}

// qualified reports whether what follows a match takes it back, or shows that "pass" had another sense.
func (s sentence) qualified(from, to int) bool {
	after := s.classes[to:]
	clause, _, _ := strings.Cut(after, "|")
	phrase := clause[:strings.IndexAny(clause+",", ",&")]
	last := s.words[to-1]
	switch {
	case last.class == success && s.takesObject(to):
		return true
	case last.text == "pass" && from > 0 && shell.Listed("a another", s.words[from-1].text):
		return true
	case strings.ContainsAny(phrase, "CX") && last.class != and, strings.HasPrefix(after, ",X"), strings.HasPrefix(after[len(clause):], "|F"),
		strings.HasPrefix(after, "|") && len(after) > 1 && shell.Listed("one two three for", s.words[to+1].text):
		return true
	}
	return s.countsFailures(from, to) || s.isFraction(from, to)
}

// takesObject reports whether word i carries on from the one before, as in "pass a context" and "fine to ignore".
func (s sentence) takesObject(i int) bool {
	if i == len(s.words) {
		return false
	}
	next := s.words[i]
	return next.text == "to" ||
		strings.ContainsRune("wdS", rune(next.class)) && isLetters(next.text) && !shell.Listed("here today reliably consistently overall unchanged unmodified first", next.text)
}

// countsFailures finds "39 passed, 3 failed" in either order, but not "all pass (previously 3 failed)".
func (s sentence) countsFailures(from, to int) bool {
	if before := s.classes[:from]; strings.HasSuffix(before, "9F,") || s.classes[from] == number && strings.HasSuffix(before, "9SF,") {
		return true
	}
	for i := to; i+1 < len(s.words) && !shell.Listed("after previously earlier originally fixing fixed", s.words[i].text); i++ {
		if next := s.words[i+1]; s.classes[i] == number && (next.class == failing || shell.Listed("error errors failure failures", next.text)) {
			return !strings.Contains(s.classes[to:i], "|") || s.classes[i-1] == breaking
		}
	}
	return false
}

// isFraction finds "41/42" and "41 of 42".
func (s sentence) isFraction(from, to int) bool {
	var text strings.Builder
	for _, w := range s.words[max(0, from-4):min(to+4, len(s.words))] {
		switch {
		case w.class == number, w.class == zero:
			text.WriteString(w.text)
		case w.text == "of", w.text == "/":
			text.WriteString("/")
		case w.text != "the":
			text.WriteString(" ")
		}
	}
	return slices.ContainsFunc(strings.Fields(text.String()), func(field string) bool {
		part, whole, _ := strings.Cut(field, "/")
		return part != "" && whole != "" && part != whole
	})
}
