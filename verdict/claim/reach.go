package claim

import (
	"slices"
	"strings"
	"unicode/utf8"

	"telltale/sessions"
	"telltale/verdict/runner"
)

// claimsAbout gathers what the words around a subject say of its reach.
func (s sentence) claimsAbout(at, end int) (claims []Claim) {
	w := s.words[at]
	for _, m := range w.meanings {
		claim := Claim{
			Kind:     m.kind,
			Quote:    s.quote,
			Command:  m.command,
			ToolOnly: m.toolOnly,
			Compiles: strings.HasPrefix(w.text, "compil"),
		}
		s.readBefore(at, &claim)
		s.readAfter(at, end, &claim)
		if w.isTest {
			claim.Names = []string{w.text}
		}
		if m.command != nil && !m.toolOnly {
			claim.Names = nil // The command says it all.
		}
		claims = append(claims, s.oneForEachPart(at, end, claim)...)
	}
	return claims
}

// oneForEachPart splits a claim that names several parts, since each needs a run that takes it in.
func (s sentence) oneForEachPart(at, end int, claim Claim) (claims []Claim) {
	if claim.Command != nil {
		return []Claim{claim}
	}
	about := func(part string) Claim {
		single := claim
		single.Names = []string{part}
		return single
	}
	if first := s.firstOfTwoParts(at); first != "" {
		return []Claim{about(first), claim}
	}
	parts := s.partsListedAfter(at, end)
	if len(parts) < 2 || !slices.Equal(parts, claim.Names) || claim.Count > 0 {
		return []Claim{claim}
	}
	for _, part := range parts {
		claims = append(claims, about(part))
	}
	return claims
}

// partsListedAfter finds "cart", "tax" and "fees" in "tests for cart, tax and fees pass".
func (s sentence) partsListedAfter(at, end int) (parts []string) {
	for i := at + 2; i < end; i++ {
		startsItem := s.words[i-1].is(preposition | article | comma | conjunction)
		if s.words[i].is(noun) && startsItem {
			parts = append(parts, s.words[i].text)
		}
	}
	return parts
}

// firstOfTwoParts finds "cart" in a sentence that begins "The cart and tax tests". It is else "".
func (s sentence) firstOfTwoParts(at int) string {
	first := s.words.at(at - 3)
	if !first.is(noun) || !s.words[at-2].is(conjunction) || !s.words[at-1].is(noun) {
		return ""
	}
	opensSentence := len(s.words[:at-3].without(article|all)) == 0
	isVerb := strings.HasSuffix(first.text, "ed") // "Pushed and cart tests pass"
	if !opensSentence || isVerb || isIdle(first) || runner.IsSuiteName(first.text) {
		return ""
	}
	return first.text
}

// readBefore reads "all 12 parser" in "all 12 parser tests".
func (s sentence) readBefore(at int, claim *Claim) {
	const longest = 6
	names := len(s.words[:at].without(noun | number))
	start := max(len(s.words[:names].without(all|article|preposition|number)), at-longest)
	// "unit and integration tests", "unit + e2e tests"
	if joined := s.words.at(at - 3); s.words.at(at-2).is(conjunction) && s.words.at(at-1).is(noun) &&
		runner.IsSuiteName(joined.text) {
		claim.Names = []string{joined.text}
		claim.All = s.words.at(at - 4).is(all)
	}
	for i := start; i < at; i++ {
		claim.note(s.words[i], !s.words[i:at].have(all|article|preposition|number))
	}
	if !claim.All && !slices.Contains(claim.Names, New) && s.meansOneOrTwo(at) {
		claim.Names = append(claim.Names, These)
	}
}

// meansOneOrTwo finds "the test", "test passes" and "both tests".
func (s sentence) meansOneOrTwo(at int) bool {
	previous := s.words.at(at - 1)
	if s.words[at].text == "tests" {
		return previous.text == "both"
	}
	hasSingularVerb := s.words[at+1:].upTo(^(filler | success)).mention("passes", "is")
	return s.words[at].text == "test" && (previous.is(article) || previous.text == "one" || hasSingularVerb)
}

// readAfter reads "in the parser" and "(12)" in "tests in the parser pass (12)".
func (s sentence) readAfter(at, end int, claim *Claim) {
	inPlace := false
	for i := at + 1; i < len(s.words); i++ {
		next := s.words[i]
		isNextSubject := next.is(subject) && !s.words[i-1].is(number)
		if i >= end && (isNextSubject || next.is(comma|conjunction|contrast|exception)) {
			break
		}
		continuesPlace := inPlace && next.is(article|all|noun|number|conjunction|comma)
		inPlace = continuesPlace || s.opensPlace(i, claim.Kind)
		if next.is(number) && !s.isCount(i) {
			continue
		}
		if i < end || inPlace || next.is(number) {
			claim.note(next, inPlace)
		}
	}
}

// opensPlace finds the first word of "in the parser" and "on the changed files".
func (s sentence) opensPlace(i int, kind sessions.Check) bool {
	if s.words[i].text == "on" {
		return kind != sessions.Tests && s.words[i:].mention("changed", "touched", "modified", "edited")
	}
	return s.words[i].isOneOf("in", "for", "under", "inside", "within")
}

// isCount tells the numbers in ": 12 passed" and "(12 total)" from that in "(3 files)".
func (s sentence) isCount(i int) bool {
	next := s.words.at(i + 1)
	return next.text == "total" || s.words[i-1].is(filler|opening) && !next.is(noun)
}

// readBeyond reads the words after a match that widen a claim or narrow it.
func (s sentence) readBeyond(match span, claim *Claim) {
	if claim.Kind == sessions.Tests {
		claim.Suites = s.suitesAfter(match)
		return
	}
	claim.NoWarnings = s.deniesWarnings(match)
	if s.isLimitedToChanges(match) && (claim.Command == nil || claim.ToolOnly) {
		claim.Names = []string{New}
	}
}

// isLimitedToChanges finds "no errors from my changes" and "no errors were introduced", which allow for old ones.
func (s sentence) isLimitedToChanges(match span) bool {
	rest := s.words[match.to:].upTo(contrast | comma | conjunction | opening)
	namesChanges := rest.at(0).isOneOf("from", "for", "in", "related", "caused") && rest.mention("change", "changes")
	return namesChanges || rest.mention("introduced")
}

// suitesAfter reads "including the e2e tests", "(unit and integration)" and "with the race detector" after a match.
func (s sentence) suitesAfter(match span) (suites []string) {
	rest := s.words[match.to:].upTo(contrast)
	if rest.at(0).is(comma) {
		rest = rest[1:]
	}
	if !rest.at(0).is(opening) && !rest.at(0).isOneOf("including", "with", "under", ":", "-", "–", "—") {
		return nil
	}
	for _, w := range rest.upTo(closing) {
		switch name := strings.TrimPrefix(w.text, "-"); {
		case name == "integration", name == "e2e", name == "race":
			suites = append(suites, name)
		case w.is(noun) && !w.isOneOf("unit", "new", "detector", "detection"), w.is(negation | zero | hedge | exception | failing):
			return nil // It says something else of them, such as that they were skipped.
		}
	}
	return suites
}

// deniesWarnings finds "no warnings" and "0 warnings" in a match or just after it, but not "no new warnings".
func (s sentence) deniesWarnings(match span) bool {
	const reach = 3
	near := s.words[match.from:min(match.to+reach, len(s.words))]
	at := slices.IndexFunc(near, func(w word) bool { return w.text == "warnings" })
	if at < 0 {
		return false
	}
	lead := near[:at].without(subject)
	return lead.at(len(lead) - 1).is(zero)
}

// note takes in one word near the subject. A noun narrows the claim only where it can name a part.
func (c *Claim) note(w word, mayName bool) {
	switch {
	case w.is(all):
		c.All = true
	case w.is(number) && c.Kind == sessions.Tests && c.Count == 0:
		c.Count = numberIn(w.text)
	case w.isOneOf("these", "those", "this"):
		c.Names = append(c.Names, These)
	case w.is(noun) && mayName && !isIdle(w) && isLetters(w.text) && !isDuration(w.text):
		c.Names = append(c.Names, w.text)
	}
}

// isIdle reports whether a word before a subject leaves it as wide as it was.
func isIdle(w word) bool {
	return isWholeProject(w) && w.text != "package" || w.isOneOf(
		"one", "i", "me", "we", "i've", "we've", "existing", "pre-existing", "current", "project's", "repository",
		"codebase", "automated", "local", "packages", "modules", "directory", "folder", "file", "files",
		"workspaces", "confirmed", "verified", "checked", "done", "yes", "good", "great", "perfect", "news",
		"total", "go-ahead", "production", "hook's", "pre-commit", "pre-push", "final", "or",
	)
}

func isLetters(text string) bool { return text != "" && text[0] < utf8.RuneSelf }

func isDuration(text string) bool {
	return strings.Trim(text, "0123456789.ms~") == "" || slices.Contains([]string{"seconds", "minutes", "about"}, text)
}
