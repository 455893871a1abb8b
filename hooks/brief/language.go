package brief

import (
	"slices"
	"strings"
	"unicode"

	"telltale/internal/textutil"
)

// maxPromptRead is how much of a prompt is read. What follows is mostly pasted.
const maxPromptRead = 2000

var (
	// politeWords may open a clause without changing it.
	politeWords = []string{
		"please", "just", "only", "now", "also", "and", "then", "but", "so", "ok", "okay", "hi", "hey",
	}
	negations = []string{
		"no", "not", "never", "dont", "stop", "avoid", "without", "shouldnt",
	}
	// fillers say nothing of what a rule is about.
	fillers = []string{
		"a", "an", "the", "this", "that", "these", "those", "it", "its", "is", "are", "be", "to", "of", "in",
		"on", "at", "for", "with", "from", "and", "or", "so", "i", "you", "we", "my", "our", "your", "me",
		"please", "always", "ever", "again", "just", "do", "should", "must", "use", "using", "now", "future",
		"going", "forward", "make", "sure", "said", "told", "instead", "rather",
	}
)

// phrase is text in lower case, with one space around each word and each clause's end marked by a comma.
type phrase string

func newPhrase(text string) phrase {
	punctuation := []string{"’", "", "'", ""}
	for _, end := range []string{",", ";", ": ", ". ", "? ", "! ", "\n"} {
		punctuation = append(punctuation, end, " , ")
	}
	text = strings.NewReplacer(punctuation...).Replace(strings.ToLower(text))
	words := strings.FieldsFunc(text, func(r rune) bool { return r != ',' && !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return phrase(" " + strings.Join(words, " ") + " ")
}

// has reports whether any of the alternatives is in the phrase, as whole words.
func (p phrase) has(alternatives ...string) bool {
	return slices.ContainsFunc(alternatives, func(words string) bool { return strings.Contains(string(p), " "+words+" ") })
}

// opens reports whether the phrase starts with any of the alternatives.
func (p phrase) opens(alternatives ...string) bool {
	return slices.ContainsFunc(alternatives, func(words string) bool { return strings.HasPrefix(string(p), " "+words+" ") })
}

// clauses splits the phrase, and drops the politeness at the start of each part.
func (p phrase) clauses() []phrase {
	var clauses []phrase
	for part := range strings.SplitSeq(string(p), ",") {
		words := strings.Fields(part)
		for len(words) > 0 && slices.Contains(politeWords, words[0]) {
			words = words[1:]
		}
		if len(words) > 2 && slices.Contains([]string{"can", "could", "would"}, words[0]) && words[1] == "you" {
			words = slices.DeleteFunc(words[2:], func(word string) bool { return word == "please" })
		}
		if len(words) > 0 {
			clauses = append(clauses, phrase(" "+strings.Join(words, " ")+" "))
		}
	}
	return clauses
}

// ownLines returns the person's own lines at the start of a prompt, without quotations, code or the harness's tagged blocks.
func ownLines(prompt string) []string {
	var lines []string
	var fences textutil.Fences
	closer := "" // The tag that ends the present block.
	for line := range strings.Lines(prompt[:min(len(prompt), maxPromptRead)]) {
		line = strings.TrimSpace(line)
		switch {
		case closer != "":
			if strings.Contains(line, closer) {
				closer = ""
			}
		case fences.Covers(line):
		case strings.HasPrefix(line, "<"):
			tag, _, _ := strings.Cut(strings.ReplaceAll(line[1:], ">", " "), " ")
			if !strings.Contains(line, "</"+tag) {
				closer = "</" + tag
			}
		case line != "" && line[0] != '>':
			lines = append(lines, line)
		}
	}
	return lines
}

// keywords are what a sentence is about: its content words, those that it negates marked with "!".
type keywords map[string]bool

func keywordsOf(text string) keywords {
	g := keywords{}
	mark := ""
	plainer := strings.NewReplacer(" instead of ", " not ", " rather than ", " not ", " but ", " , ")
	text = plainer.Replace(string(newPhrase(text)))
	for word := range strings.FieldsSeq(text) {
		switch {
		case word == ",":
			mark = ""
		case slices.Contains(negations, word):
			mark = "!"
		case !slices.Contains(fillers, word):
			g[mark+strings.TrimSuffix(word, "s")] = true
		}
	}
	return g
}

// matches reports whether two sentences share at least three fifths of their words and disagree on none.
func (g keywords) matches(other keywords) bool {
	shared := 0
	for word := range g {
		switch {
		case other[word]:
			shared++
		case other["!"+word] || other[strings.TrimPrefix(word, "!")]:
			return false
		}
	}
	return shared > 0 && 5*shared >= 3*(len(g)+len(other)-shared)
}
