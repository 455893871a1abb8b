package verdict

import (
	"slices"
	"strings"
	"unicode/utf8"

	"telltale/internal/shell"
	"telltale/sessions"
)

// sentence holds a class for each word, so one index serves both.
type sentence struct {
	quote   string
	words   []word
	classes string
}

func readSentence(quote string) sentence {
	unquoted := grammar().mention.ReplaceAllStringFunc(quote, func(span string) string {
		if span[0] == '`' {
			return span
		}
		return " it "
	})
	words, classes := readWords(unquoted)
	return sentence{quote, words, classes}
}

func (s sentence) statements() (stated []statement) {
	for _, span := range grammar().claim.FindAllStringIndex(s.classes, -1) {
		from, to := span[0], span[1]
		if s.hedged(from) || s.describes(from, to) || s.qualified(from, to) {
			continue
		}
		for _, at := range s.subjectsOf(from, to) {
			next := s.statement(at, to)
			// In "added five tests, all passing", all is those five.
			if at < from && next.kind == sessions.Tests && next.names == nil && s.follows(at, "added wrote") {
				next.all, next.names = false, []string{"new"}
			}
			if !slices.ContainsFunc(stated, next.repeats) {
				stated = append(stated, next)
			}
		}
	}
	return stated
}

func (s statement) repeats(earlier statement) bool {
	return s.kind == earlier.kind && slices.Equal(s.names, earlier.names) && (s.check == nil || earlier.check != nil && s.check.tool == earlier.check.tool)
}

// subjectsOf lists the words that a match is about. A pronoun stands for the subjects before it.
func (s sentence) subjectsOf(from, to int) []int {
	found := s.indexes(from, to, "SV")
	singular := anyOf(s.words[from:to], "passes is was succeeds has")
	switch {
	case len(found) == 0 && strings.ContainsAny(s.classes[:from], "NH"):
		return nil
	case len(found) == 0:
		return s.indexes(0, from, "S")
	case s.words[found[0]].text == "built" && s.classes[to-1] != success && s.classes[to-1] != problems:
		return nil
	case s.words[found[0]].text == "type" && !strings.Contains(s.classes[from:to], "SE"):
		return found[1:]
	case len(found) > 1 && strings.ContainsRune(",&", rune(s.classes[found[0]+1])) && (singular || s.isObject(from)):
		return found[1:]
	}
	return found
}

func (s sentence) indexes(from, to int, classes string) (found []int) {
	for i := from; i < to; i++ {
		if strings.IndexByte(classes, s.classes[i]) >= 0 {
			found = append(found, i)
		}
	}
	return found
}

// isObject reports whether the subject at i belongs to the verb before it, as in "added tests and the build passed".
func (s sentence) isObject(i int) bool { return s.follows(i, "added wrote updated fixed removed") }

// follows reports whether one of the listed words comes shortly before word i.
func (s sentence) follows(i int, list string) bool { return anyOf(s.words[max(0, i-3):i], list) }

func anyOf(words []word, list string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return shell.Listed(list, w.text) })
}

// statement gathers what the words around a subject say of its reach.
func (s sentence) statement(at, end int) statement {
	w := s.words[at]
	stated := statement{kind: w.kind, quote: s.quote, check: w.check}
	s.readBefore(at, &stated)
	s.readAfter(at, end, &stated)
	if w.isTest {
		stated.names = []string{w.text}
	}
	return stated
}

// readBefore reads "all 12 parser" in "all 12 parser tests".
func (s sentence) readBefore(at int, stated *statement) {
	const longest = 6
	start := len(strings.TrimRight(s.classes[:at], "w9"))
	start = max(len(strings.TrimRight(s.classes[:start], "Adp9")), at-longest)
	if strings.HasSuffix(s.classes[:at], "w&w") && shell.Listed(separateSuites+" unit", s.words[at-3].text) {
		stated.names = []string{s.words[at-3].text}
	}
	for i := start; i < at; i++ {
		stated.note(s.words[i], s.classes[at] == subject && !strings.ContainsAny(s.classes[i:at], "Adp9"))
	}
	if s.words[at].text == "test" && stated.names == nil && strings.HasSuffix(s.classes[:at], "d") {
		stated.names = []string{"this"}
	}
}

// readAfter reads "in the parser" and "(12)" in "tests in the parser pass (12)".
func (s sentence) readAfter(at, end int, stated *statement) {
	placed := false
	for i := at + 1; i < len(s.words) && (i < end || !strings.ContainsRune(",&|S", rune(s.classes[i]))); i++ {
		next := s.words[i]
		placed = shell.Listed("in for under inside within", next.text) || placed && strings.ContainsRune("dAw&,", rune(next.class))
		if i < end || placed || next.class == number && s.classes[i-1] == filler {
			stated.note(next, placed)
		}
	}
}

func (s *statement) note(w word, names bool) {
	const idle = "i me we i've we've and existing current project project's repo repository codebase code automated local package packages module modules " +
		"directory folder file files workspaces confirmed verified checked done yes good great perfect news total go-ahead production"
	switch {
	case w.class == all:
		s.all = true
	case w.class == number && s.kind == sessions.Tests && s.count == 0:
		s.count = numberIn(w.text)
	case shell.Listed("these those this", w.text):
		s.names = append(s.names, "this")
	case w.class == name && names && !shell.Listed(idle, w.text) && isLetters(w.text) && !isDuration(w.text):
		s.names = append(s.names, w.text)
	}
}

func isLetters(text string) bool { return text != "" && text[0] < utf8.RuneSelf }

func isDuration(text string) bool {
	return strings.Trim(text, "0123456789.ms") == "" || shell.Listed("seconds minutes about", text)
}

func (s sentence) admitsFailure() bool {
	return slices.ContainsFunc(s.indexes(0, len(s.words), "FE"), func(i int) bool {
		return strings.HasPrefix(s.words[i].text, "fail") && !strings.Contains(s.classes[max(0, i-2):i], "Z") && !s.isObject(i)
	})
}

func (s sentence) gap() (Gap, bool) {
	span := grammar().gap.FindStringIndex(s.quote)
	if span == nil || s.classes == "" || s.classes[0] == condition {
		return Gap{}, false
	}
	gap := Gap{Quote: s.quote}
	// The subject follows in "did not run lint" and comes first in "lint was not run".
	after, before := readSentence(s.quote[span[1]:]), readSentence(s.quote[:span[0]])
	if i := strings.IndexAny(after.classes, "S|"); i >= 0 {
		gap.Kind = after.words[i].kind
	}
	if i := strings.LastIndexAny(before.classes, "S|P"); i >= 0 && gap.Kind == "" {
		gap.Kind = before.words[i].kind
	}
	admission := strings.ToLower(s.quote[span[0]:span[1]])
	if gap.Kind == "" && strings.Contains(admission, "test") {
		gap.Kind = sessions.Tests
	}
	personal := anyOf(before.words, "i i've we")
	return gap, gap.Kind != "" || personal || strings.Contains(admission, "verif") || strings.HasPrefix(admission, "assumed")
}
