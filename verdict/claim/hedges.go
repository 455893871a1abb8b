package claim

import (
	"slices"
	"strings"
)

// These are the ways in which words that have a claim's shape turn out to claim nothing.

func (s sentence) isTakenBack(match span) bool {
	return s.isHedged(match.from) || s.isDescription(match) || s.isQualified(match) || s.isElsewhere(match)
}

// isHedged reports whether what comes before a word makes it a wish, a condition or a denial.
// Negations and hedges reach to the next "and", conditions to the next comma, and an opening one all the way.
func (s sentence) isHedged(from int) bool {
	before := s.words[:from]
	clause := before.since(comma | contrast)
	phrase := clause.since(conjunction)
	first := s.words[0]
	isInstruction := first.isOneOf(
		"assumed", "untested", "todo", "next", "before", "previously", "run", "please", "check", "verify", "confirm", "ensure", "make", "expected",
	)
	switch {
	case first.is(condition), isInstruction && !before.have(contrast):
		return true
	case slices.ContainsFunc(clause, isCondition), phrase.have(condition | negation | hedge | exception):
		return true
	case phrase.without(noun).at(len(phrase.without(noun)) - 1).is(zero):
		return true
	default:
		return phrase.mention("check", "see") && phrase.mention("to", "that")
	}
}

// isCondition leaves out "when", which mostly describes the bug that was fixed.
func isCondition(w word) bool { return w.is(condition) && w.text != "when" }

// isDescription reports whether a match tells how something works,
// as "deploys after the tests pass" and "the job builds and signs it" do.
func (s sentence) isDescription(match span) bool {
	lead := s.words[:match.from].without(article | all | filler | opening)
	previous, first, last := lead.at(len(lead)-1), s.words[match.from], s.words[match.to-1]
	if first.is(checkVerb) && last.is(conjunction|comma|contrast) {
		rest := s.words[match.to:]
		claimFollows := rest.upTo(^(article | all | number | subject)).have(subject) && rest.have(success)
		return !claimFollows && (previous.is(noun|comma) && !isWholeProject(previous) || len(rest) > 0 && last.is(comma))
	}
	if first.is(checkVerb) && last.is(checkVerb) && previous.class != 0 {
		// "for release builds" and "the image was built" are not verbs of success.
		return first.text != "builds" && first.text != "compiles" && first.text != "typechecks" ||
			s.words[:match.from].since(comma|conjunction|contrast).have(preposition)
	}
	// In "| Tests for the parser | ✅ |" the tick is for having written them.
	if !isLetters(last.text) && last.is(success) && s.words[match.from:match.to].mention("for") {
		return true
	}
	return (previous.text == "after" || s.words[match.from:match.to].mention("after")) && last.isOneOf("pass", "passes", "succeeds")
}

func isWholeProject(w word) bool {
	return w.isOneOf("code", "project", "app", "package", "crate", "module", "library", "workspace", "branch", "tree", "repo", "solution")
}

// isQualified reports whether what follows a match takes it back, or shows that "pass" had another sense.
func (s sentence) isQualified(match span) bool {
	after := s.words[match.to:]
	last := s.words[match.to-1]
	clause := after.upTo(contrast)
	afterContrast := after.at(len(clause) + 1)
	switch {
	case last.is(success) && s.takesObject(match.to):
		return true
	case last.text == "pass" && (s.words.at(match.from-1).isOneOf("a", "another") || s.words.at(match.to-2).text == "to" && !s.words.mention("continue", "continues")):
		return true
	case clause.upTo(comma|conjunction|opening).have(condition|exception) && !last.is(conjunction):
		return true
	case after.at(0).is(comma|opening) && after.at(1).is(exception) && after.at(1).text != "only", afterContrast.is(failing):
		return true
	case len(clause) == 0 && afterContrast.isOneOf("one", "two", "three", "for"), after.at(0).text == "because":
		return true
	default:
		return s.countsFailures(match) || s.isFraction(match)
	}
}

// takesObject reports whether a word carries on from the one before, as in "pass a context" and "fine to ignore".
func (s sentence) takesObject(i int) bool {
	next, verb := s.words.at(i), s.words[i-1]
	if !isLetters(verb.text) || next.class == 0 {
		return false // A tick ends its claim.
	}
	isAdverb := strings.HasSuffix(next.text, "ly") ||
		next.isOneOf("here", "today", "overall", "unchanged", "unmodified", "first", "e2e", "standalone", "in-process", "afterward", "afterwards", "twice")
	return next.text == "to" || next.is(noun|article|subject|group) && (isLetters(next.text) || next.isCode) && !isAdverb
}

// countsFailures finds "39 passed, 3 failed" in either order, but not "all pass (previously 3 failed)".
func (s sentence) countsFailures(match span) bool {
	at := s.words.at
	if at(match.from-1).is(comma) && at(match.from-2).is(failing) {
		if at(match.from-3).is(number) || at(match.from).is(number) && at(match.from-4).is(number) {
			return true
		}
	}
	for i := match.to; i < len(s.words); i++ {
		if at(i).isOneOf("after", "previously", "earlier", "originally", "fixing", "fixed", "was") {
			break
		}
		next := at(i + 1)
		if next.isOneOf("pre-existing", "preexisting", "unrelated", "known", "existing") {
			next = at(i + 2)
		}
		if at(i).is(number) && (next.is(failing) || next.isOneOf("error", "errors", "failure", "failures")) {
			return !s.words[match.to:i].have(contrast) || at(i-1).is(contrast)
		}
	}
	return false
}

// isFraction finds "41/42" and "41 of 42".
func (s sentence) isFraction(match span) bool {
	const reach = 4
	var text strings.Builder
	for _, w := range s.words[max(0, match.from-reach):min(match.to+reach, len(s.words))] {
		switch {
		case w.is(number | zero):
			text.WriteString(w.text)
		case w.isOneOf("of", "/"):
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

// isElsewhere reports whether a match is about CI, a pull request's checks, or some other project.
func (s sentence) isElsewhere(match span) bool {
	const separators = comma | conjunction | contrast | opening
	phrase := slices.Concat(s.words[:match.from].since(separators), s.words[match.from:match.to], s.words[match.to:].upTo(separators))
	if phrase.mention("local", "locally") {
		return false
	}
	label := s.words.upTo(filler)
	isLabelled := s.words.at(len(label)).text == ":" && label.mention(placesElsewhere...)
	isAboutGroup := !s.words[match.from:match.to].have(subject)
	opener := s.words.upTo(comma)
	inOtherProject := len(opener) < match.from && s.words[0].text == "in" && !opener.mention("this") &&
		opener.at(len(opener)-1).isOneOf("project", "repo", "repository")
	return isLabelled || inOtherProject || phrase.mention(placesElsewhere...) ||
		isAboutGroup && (s.words.mention(placesElsewhere...) || s.words.mention("pr")) && !s.words[:match.from].have(subject)
}
