package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/textutil"
)

// line is a line of an answer, without its list marker.
type line struct {
	text string
	// isItem is set for an item of a list, a row of a table and a line of a code block.
	isItem bool
}

// setting is what the line above a list says about its items.
type setting int

const (
	plain setting = iota
	// vouched items are commands that passed: "Verified with:".
	vouched
	// suggested items probably are: "Verification".
	suggested
	// unclaimed items are plans, instructions, or results from somewhere else.
	unclaimed
)

// sentencesOf leaves out quotations, questions, boxes not yet ticked, and all of a code block but its commands.
func sentencesOf(message string) (found []sentence) {
	lines := linesOf(message)
	current := plain
	for i, l := range lines {
		if !l.isItem {
			current = plain
		}
		within := current
		if l.isItem && within != unclaimed && passFollows(lines[i:]) {
			within = vouched
		}
		for _, quote := range splitSentences(l.text) {
			s := readSentence(quote)
			s.setting = within
			found = append(found, s)
		}
		if len(found) > 0 && introducesList(l) {
			if next := found[len(found)-1].settingBelow(); !l.isItem || next != plain {
				current = next
			}
		}
	}
	return found
}

func introducesList(l line) bool {
	const longestTitle = 30
	bare := strings.TrimRight(l.text, "*_ ")
	isTitle := strings.HasPrefix(l.text, "#") || len(l.text) < longestTitle && !strings.HasSuffix(bare, ".")
	return strings.HasSuffix(bare, ":") || isTitle && !l.isItem
}

var passAfterList = sync.OnceValue(func() *regexp.Regexp {
	const (
		them = `(?:it|that|this|they|these|those|which|both|all|everything|all of (?:them|these|those)|all \w+|result:)`
		did  = `(?:pass|passes|passed|succeeded|(?:is|are|was|were) (?:green|clean|passing))`
	)
	return regexp.MustCompile(
		`(?i)^(?:and )?` + them + `(?: (?:all|both|now))? ` + did + `(?:[.,;]|$| (?:with|cleanly|now|after|locally))`,
	)
})

// passFollows reports whether the first line after a list says that it passed.
func passFollows(lines []line) bool {
	const longestList = 20
	lines = lines[:min(len(lines), longestList)]
	end := slices.IndexFunc(lines, func(l line) bool { return !l.isItem })
	return end >= 0 && passAfterList().MatchString(lines[end].text)
}

var listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[-*•+]|\d+[.)])\s+(?:\[[xX]\] )?`) })

func linesOf(message string) (lines []line) {
	var fences textutil.Fences
	for text := range strings.Lines(message) {
		text = strings.TrimSpace(text)
		if fences.Covers(text) {
			if command, ok := commandInBlock(text); ok {
				lines = append(lines, line{text: command, isItem: true})
			}
			continue
		}
		if isTableRule(text) && len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1].text, "|") {
			lines = lines[:len(lines)-1] // Headings such as "Suite | Passed" only name the columns.
			continue
		}
		marker := listMarker().FindString(text)
		text = text[len(marker):]
		if text == "" || strings.HasPrefix(text, ">") || strings.HasPrefix(text, "[ ]") {
			continue
		}
		lines = append(
			lines,
			line{text: text, isItem: marker != "" || text[0] == '|' || text[0] == '`' && strings.HasSuffix(text, "`")},
		)
	}
	return lines
}

func isTableRule(text string) bool {
	return strings.HasPrefix(text, "|") && strings.Contains(text, "-") && strings.Trim(text, "|-: ") == ""
}

var remark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s+(?:#|✓|✔|✅|✗|❌|→|—)`) })

// commandInBlock rewrites a line of a code block as prose, if it is a check with perhaps a remark after it.
func commandInBlock(text string) (string, bool) {
	const longest = 300
	command, rest := strings.TrimPrefix(text, "$ "), ""
	if len(command) > longest || strings.Contains(command, "`") {
		return "", false
	}
	if at := remark().FindStringIndex(command); at != nil {
		command, rest = command[:at[0]], command[at[0]:]
	}
	return "`" + command + "`" + rest, codeWord(command).class == subject
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
	const codeSpan, goPackages, abbreviation = "`[^`]*`", `/\.\.\.`, `\b(?:e\.g|i\.e|vs|incl)\.`
	return regexp.MustCompile(codeSpan + `|` + goPackages + `|` + abbreviation + `|([.!?][*_)]*\s+)`)
})

func splitSentences(text string) (quotes []string) {
	start := 0
	for _, match := range sentenceEnd().FindAllStringSubmatchIndex(text, -1) {
		if isEnd := match[2] >= 0; isEnd {
			quotes = append(quotes, strings.TrimSpace(text[start:match[1]]))
			start = match[1]
		}
	}
	return slices.DeleteFunc(append(quotes, text[start:]), func(quote string) bool {
		return quote == "" || len(quote) > maxSentence || strings.HasSuffix(strings.TrimRight(quote, "*_)"), "?")
	})
}

// settingBelow reads a sentence as the introduction to a list.
func (s sentence) settingBelow() setting {
	const longestTitle = 5
	isTitle := len(s.words) <= longestTitle
	switch {
	case s.words.mention(placesElsewhere...) && !s.words.mention("local", "locally"):
		return unclaimed
	case isTitle && s.words.mention("plan", "steps", "criteria", "expected", "todo", "before",
		"goal", "goals", "baseline", "example", "definition"), s.words.nameAnAim(), s.endsWithCondition():
		return unclaimed
	case s.words.have(condition|negation) || s.words.mention("to", "should", "can", "will", "please", "i'll", "you"):
		if s.words.mention("verify", "confirm", "validate", "reproduce", "ensure", "run") {
			return unclaimed
		}
		return plain
	case s.words.have(failing):
		return plain
	case s.words.mention("verified", "validated", "tested"), s.words.have(success) && s.words.have(group|all):
		return vouched
	case isTitle && s.words.mention("passed", "passing", "green"):
		return vouched
	case isTitle && s.words.mention("verification", "validation", "checks", "testing", "tests", "ran"):
		return suggested
	default:
		return plain
	}
}

// nameAnAim reports whether a label or a title is for what is wanted, and not for what was done.
func (ws words) nameAnAim() bool {
	const longest = 5
	label := ws.without(filler)
	isAim := label.at(len(label)-1).isOneOf("criteria", "criterion", "requirement", "requirements", "expect", "means") ||
		label.mention("definition", "suggested", "proposed")
	return isAim && len(label) <= longest
}

// endsWithCondition finds "it deploys only when:" and "make sure that:".
func (s sentence) endsWithCondition() bool {
	lead := s.words.without(filler | article)
	last := lead.at(len(lead) - 1)
	return last.is(condition) || last.isOneOf("sure", "ensure", "ensures", "must", "require", "requires")
}
