package claim

import (
	"slices"
	"strings"
)

// These are the ways in which words that have a claim's shape turn out to claim nothing.

func (s sentence) isTakenBack(match span) bool {
	return s.isHedged(match.from) || s.isDescription(match) || s.isQualified(match) ||
		s.isDiscounted(match) || s.isElsewhere(match)
}

// isHedged reports whether what comes before a word makes it a wish, a condition or a denial.
// Negations and hedges reach to the next "and", conditions to the next comma, and an opening one all the way.
func (s sentence) isHedged(from int) bool {
	before := s.words[:from]
	clause := before.since(comma | contrast)
	phrase := clause.since(conjunction)
	first := s.words[0]
	isInstruction := first.isOneOf(
		"assumed", "untested", "todo", "next", "before", "previously", "run", "please", "check", "verify",
		"confirm", "ensure", "make", "expected", "according", "ideally", "typically", "usually", "normally",
	)
	switch {
	case first.is(condition), isInstruction && !before.have(contrast), isLabelledAsAim(before):
		return true
	case slices.ContainsFunc(clause, isCondition), phrase.have(condition | negation | hedge | exception):
		return true
	case phrase.without(noun).at(len(phrase.without(noun)) - 1).is(zero):
		return true
	default:
		return phrase.mention("check", "see") && phrase.mention("to", "that")
	}
}

// isLabelledAsAim finds "Exit criteria:" and "Success means:".
func isLabelledAsAim(before words) bool {
	colon := slices.IndexFunc(before, func(w word) bool { return w.text == ":" })
	return colon >= 0 && before[:colon].nameAnAim()
}

// isCondition leaves out "when", which mostly describes the bug that was fixed.
func isCondition(w word) bool { return w.is(condition) && w.text != "when" }

// isDescription reports whether a match tells how something works,
// as "deploys after the tests pass" and "the job builds and signs it" do.
func (s sentence) isDescription(match span) bool {
	lead := s.words[:match.from].without(article | all | filler | opening)
	previous := lead.at(len(lead) - 1)
	matched := s.words[match.from:match.to]
	last := matched[len(matched)-1]
	switch {
	case matched[0].is(checkVerb):
		return s.isOrdinaryVerb(match, previous)
	case last.is(success) && !isLetters(last.text):
		// In "| Tests for the parser | ✅ |" the tick is for having written them.
		return matched.mention("for")
	default:
		return last.isOneOf("pass", "passes", "succeeds") && (previous.text == "after" || matched.mention("after"))
	}
}

// isOrdinaryVerb reports whether "builds" or "compiles" is used in some other sense than success.
func (s sentence) isOrdinaryVerb(match span, previous word) bool {
	verb, last, rest := s.words[match.from], s.words[match.to-1], s.words[match.to:]
	switch {
	case last.is(conjunction | comma | contrast):
		// "it builds and the tests pass", but not "the job builds and signs it"
		claimFollows := rest.upTo(^(article | all | number | subject)).have(subject) && rest.have(success)
		hasOtherSubject := previous.is(noun|comma) && !isWholeProject(previous)
		beginsList := last.is(comma) && len(rest) > 0
		return !claimFollows && (hasOtherSubject || beginsList)
	case last.is(checkVerb) && previous.class != 0:
		// "the image was built", "for release builds"
		phrase := s.words[:match.from].since(comma | conjunction | contrast)
		return !verb.isOneOf("builds", "compiles", "typechecks") || phrase.have(preposition)
	default:
		return false
	}
}

func isWholeProject(w word) bool {
	return w.isOneOf(
		"code", "project", "app", "package", "crate", "module", "library", "workspace", "branch", "tree", "repo",
		"solution",
	)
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
	case s.isNounOrInfinitive(match):
		return true
	case clause.upTo(comma|conjunction|opening).have(condition|exception) && !last.is(conjunction):
		return true
	case after.at(0).is(comma|opening) && after.at(1).is(exception) && after.at(1).text != "only", afterContrast.is(failing):
		return true
	case len(clause) == 0 && afterContrast.isOneOf("one", "two", "three", "for"):
		return true
	case after.at(0).text == "because", len(clause) == 0 && afterContrast.isOneOf("verify", "check", "assert", "prove", "miss"):
		// These explain a pass, and do not report one.
		return true
	default:
		return s.countsFailures(match) || s.isFraction(match)
	}
}

// isDiscounted finds a pass that is said to prove nothing: "passed by accident", "tests passing isn't enough".
func (s sentence) isDiscounted(match span) bool {
	phrase := s.words[match.to:].upTo(comma | conjunction | contrast | opening)
	isTopic := s.words[match.to-1].text == "passing" && phrase.at(0).isOneOf("is", "isn't", "does", "doesn't")
	isReason := phrase.at(0).isOneOf("for", "by") && phrase.mention("wrong", "accident", "luck", "chance", "coincidence")
	return isTopic || isReason || phrase.at(0).isOneOf("accidentally", "vacuously")
}

// isNounOrInfinitive finds "a lint pass", "the lint passes are" and "the tests to pass", but not "the tests continue to pass".
func (s sentence) isNounOrInfinitive(match span) bool {
	switch s.words[match.to-1].text {
	case "pass":
		isInfinitive := s.words.at(match.to-2).text == "to" && !s.words.mention("continue", "continues")
		return isInfinitive || s.words.at(match.from-1).isOneOf("a", "another")
	case "passes":
		return s.words.at(match.to).isOneOf("are", "were")
	default:
		return false
	}
}

// takesObject reports whether a word carries on from the one before, as in "pass a context" and "fine to ignore".
func (s sentence) takesObject(i int) bool {
	next, verb := s.words.at(i), s.words[i-1]
	if !isLetters(verb.text) || next.class == 0 {
		return false // A tick ends its claim.
	}
	isAdverb := strings.HasSuffix(next.text, "ly") ||
		next.isOneOf(
			"here", "today", "overall", "unchanged", "unmodified", "first", "e2e", "standalone", "in-process",
			"afterward", "afterwards", "twice", "along", "alongside",
		)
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
		isCount := at(i).is(number) && (next.is(failing) || next.isOneOf("error", "errors", "failure", "failures"))
		if isCount || at(i).text == "one" && next.isOneOf("fails", "failed") {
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
	phrase := slices.Concat(
		s.words[:match.from].since(separators),
		s.words[match.from:match.to],
		s.words[match.to:].upTo(separators),
	)
	if isOnAnothersMachine(phrase) {
		return true
	}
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

// isOnAnothersMachine finds "on your machine" and "on their end".
func isOnAnothersMachine(phrase words) bool {
	for i, w := range phrase {
		if w.isOneOf("your", "their", "his", "her") && phrase.at(i+1).isOneOf("machine", "laptop", "computer", "side", "end") {
			return true
		}
	}
	return false
}
