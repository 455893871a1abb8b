package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"telltale/sessions"
	"telltale/verdict/runner"
)

type sentence struct {
	quote   string
	words   words
	setting setting
}

// quoted is a span of code, which is kept, or text that is only mentioned.
var quoted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]*`" + `|"[^"]*"|“[^”]*”|~~.*?~~|\]\([^)]*\)|\d,\d{3}\b`)
})

func readSentence(quote string) sentence {
	own := quoted().ReplaceAllStringFunc(quote, func(text string) string {
		switch {
		case text[0] == '`':
			return text
		case text[0] == ']':
			return "" // A link's address.
		case text[1] == ',' && text[0] != '"':
			return strings.Replace(text, ",", "", 1) // 1,274
		default:
			return " it "
		}
	})
	return sentence{quote: quote, words: readWords(own)}
}

func (s sentence) claims() (claims []Claim) {
	if s.setting == unclaimed || len(s.words) == 0 {
		return nil
	}
	if s.words.have(success | checkVerb | zero) {
		for _, match := range shapes().findAll(s.words) {
			if !s.isTakenBack(match) {
				claims = merge(claims, s.claimsIn(match))
			}
		}
	}
	return merge(claims, s.vouchedCommands(len(claims) > 0))
}

// merge adds the claims that say something new.
func merge(claims, more []Claim) []Claim {
	for _, next := range more {
		i := slices.IndexFunc(claims, next.repeats)
		if i < 0 {
			claims = append(claims, next)
		} else if claims[i].Count == 0 {
			claims[i].Count = next.Count
		}
	}
	return claims
}

func (c Claim) repeats(earlier Claim) bool {
	if c.Kind != earlier.Kind || !slices.Equal(c.Names, earlier.Names) {
		return false
	}
	return c.Command == nil || earlier.Command != nil && c.Command.Tool == earlier.Command.Tool && earlier.Command.Scope.Includes(c.Command.Scope)
}

func (s sentence) claimsIn(match span) (claims []Claim) {
	subjects := s.subjectsOf(match)
	for _, at := range subjects {
		for _, claim := range s.claimsAbout(at, match.to) {
			// In "added five tests, all passing", all is those five.
			if at < match.from && claim.Kind == sessions.Tests && claim.Names == nil && s.follows(at, "added", "wrote") {
				claim.All, claim.Names = false, []string{New}
			}
			claims = append(claims, claim)
		}
	}
	if first := s.words[match.from]; first.is(checkVerb) && isBarePass(s.words[match.to-1]) {
		claims = append(claims, Claim{Kind: sessions.Tests, Quote: s.quote})
	}
	if subjects == nil && s.standsAlone(match) {
		claims = append(claims, s.unspecificClaim(match))
	}
	return claims
}

// subjectsOf lists the words that a match is about.
func (s sentence) subjectsOf(match span) []int {
	found := s.indexes(match.from, match.to, subject|checkVerb)
	matched, before := s.words[match.from:match.to], s.words[:match.from]
	if len(found) == 0 {
		if before.have(negation | hedge) {
			return nil
		}
		return slices.Concat(s.subjectsBefore(match), s.subjectsAfter(match))
	}
	first, last := s.words[found[0]], matched[len(matched)-1]
	isListed := len(found) > 1 && s.words[found[0]+1].is(comma|conjunction)
	switch {
	case first.text == "built" && !last.is(success|problems):
		return nil
	case first.text == "type" && !s.words.at(found[0]+1).is(problems):
		return found[1:]
	case isListed && (matched.mention("passes", "is", "was", "succeeds", "has") || s.isObject(match.from)):
		return found[1:]
	case s.words[found[len(found)-1]:match.to].mention("all", "both") && !before.have(negation|hedge|failing|success):
		// "All" takes in the start of a list that the grammar could not follow.
		return slices.Concat(s.subjectsBefore(match), found)
	default:
		return found
	}
}

// subjectsBefore are those that "they" or "all" stands for. "12 passed" can only be about tests.
func (s sentence) subjectsBefore(match span) []int {
	found := s.indexes(0, match.from, subject)
	if s.words[match.from].is(number) {
		found = slices.DeleteFunc(found, func(i int) bool { return s.words[i].meanings[0].kind != sessions.Tests })
	}
	// "The test helper" is no subject.
	return slices.DeleteFunc(found, func(i int) bool {
		next := s.words[i+1]
		return next.is(noun) && !next.isCode && s.words[i].isOneOf("test", "build", "lint", "type", "types", "compile")
	})
}

// subjectsAfter are those that spell out "all checks pass", after a colon, a dash or a bracket.
func (s sentence) subjectsAfter(match span) []int {
	next := s.words.at(match.to)
	namesCommand := next.isOneOf("with", "via", "under") && s.words.at(match.to+1).isCode
	if !namesCommand && !next.is(opening) && !next.isOneOf(":", "-", "—", "–", "including") || s.words[match.from].is(number) {
		return nil
	}
	list := s.words[match.to:].upTo(contrast | negation | failing | exception | hedge | success)
	if len(list) < len(s.words[match.to:]) && s.words[match.to+len(list)].is(success) || list.mention("skipped") {
		return nil // Its parts make their own claims.
	}
	return s.indexes(match.to, match.to+len(list), subject)
}

// standsAlone reports whether a match with no subject is a clause of its own that speaks of checks, as "All green." does.
func (s sentence) standsAlone(match span) bool {
	lead := s.words[:match.from].since(comma | conjunction | contrast | filler | success)
	matched := s.words[match.from:match.to]
	last := matched[len(matched)-1]
	if !last.isOneOf("pass", "passes", "passed", "passing", "green") || s.words.at(match.to).is(preposition) && s.words[match.to].text != "after" {
		return false
	}
	switch first := matched[0]; {
	case first.is(group):
		isOurs := func(w word) bool {
			return w.is(all|article|number) || w.isOneOf("local", "quality", "pre-commit", "pre-push")
		}
		return first.isOneOf("checks", "gates") && !slices.ContainsFunc(lead, func(w word) bool { return !isOurs(w) })
	case first.is(number):
		return len(lead) == 0 && last.text != "pass"
	case first.isOneOf("all", "everything"):
		// In "the dots are all green" the subject is something else.
		return len(lead) == 0 && !s.words.at(match.from-1).isOneOf("is", "are", "were", "now", ":", "|") || lead.mention("confirmed", "verified")
	default:
		return false
	}
}

// unspecificClaim is about whatever was run. With a count, as in "All 179 pass", that is the tests.
func (s sentence) unspecificClaim(match span) Claim {
	claim := Claim{Quote: s.quote, Unspecific: true}
	for _, w := range s.words[match.from:match.to] {
		if w.is(number) {
			claim.Count = numberIn(w.text)
		}
	}
	return claim
}

// vouchedCommands are those that are said to have passed without a word of success:
// in "Verified with `go test`", and in the list under such words.
func (s sentence) vouchedCommands(hasOwnClaims bool) (claims []Claim) {
	from, how := s.vouchingLead()
	if how == plain && s.setting != plain && !hasOwnClaims && len(commandOnly().findAll(s.words)) > 0 {
		how = s.setting
	}
	rest := s.words[from:].upTo(contrast)
	if how == plain || rest.have(failing|negation|hedge|condition) || rest.mention("blocked", "skipped", "timed", "hung", "exit", "pending") ||
		s.countsFailures(span{from, from}) {
		return nil
	}
	for _, at := range s.indexes(from, from+len(rest), subject) {
		if s.words[at].meanings[0].command == nil {
			continue
		}
		for _, claim := range s.claimsAbout(at, at+1) {
			claim.Implied = how == suggested
			claims = append(claims, claim)
		}
	}
	return claims
}

// vouchingLead finds "verified with" or "Verification:", and gives the index of the word after it.
func (s sentence) vouchingLead() (int, setting) {
	for i, w := range s.words {
		after := s.words[i+1:].upTo(subject)
		const furthest = 4
		after = after[:min(len(after), furthest)]
		switch {
		case w.isOneOf("verified", "validated", "tested", "checked") && after.mention("with", "via", "using", "running", ":") && !s.isHedged(i):
			return i + 1, vouched
		case i <= 1 && w.isOneOf("verification", "validation", "checks") && after.mention(":") && !after.mention("run", "pending"):
			return i + 1, suggested
		}
	}
	return 0, plain
}

func (s sentence) indexes(from, to int, classes class) (found []int) {
	for i := from; i < to; i++ {
		if s.words[i].is(classes) {
			found = append(found, i)
		}
	}
	return found
}

// isObject reports whether the subject at i belongs to the verb before it, as in "added tests and the build passed".
func (s sentence) isObject(i int) bool {
	return s.follows(i, "added", "wrote", "updated", "fixed", "removed")
}

// follows reports whether one of the texts comes shortly before word i.
func (s sentence) follows(i int, texts ...string) bool {
	return s.words[max(0, i-3):i].mention(texts...)
}

// claimsAbout gathers what the words around a subject say of its reach.
func (s sentence) claimsAbout(at, end int) (claims []Claim) {
	w := s.words[at]
	for _, m := range w.meanings {
		claim := Claim{Kind: m.kind, Quote: s.quote, Command: m.command, ToolOnly: m.toolOnly, Compiles: strings.HasPrefix(w.text, "compil")}
		s.readBefore(at, &claim)
		s.readAfter(at, end, &claim)
		if w.isTest {
			claim.Names = []string{w.text}
		}
		if m.command != nil && !m.toolOnly {
			claim.Names = nil // The command says it all.
		}
		claims = append(claims, claim)
	}
	return claims
}

// readBefore reads "all 12 parser" in "all 12 parser tests".
func (s sentence) readBefore(at int, claim *Claim) {
	const longest = 6
	names := len(s.words[:at].without(noun | number))
	start := max(len(s.words[:names].without(all|article|preposition|number)), at-longest)
	// "unit and integration tests", "unit + e2e tests"
	if joined := s.words.at(at - 3); s.words.at(at-2).is(conjunction) && s.words.at(at-1).is(noun) &&
		(runner.IsSeparateSuite(joined.text) || joined.text == "unit") {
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
	placed := false
	for i := at + 1; i < len(s.words); i++ {
		next := s.words[i]
		isNextSubject := next.is(subject) && !s.words[i-1].is(number)
		if i >= end && (isNextSubject || next.is(comma|conjunction|contrast)) {
			break
		}
		placed = next.isOneOf("in", "for", "under", "inside", "within") ||
			next.text == "on" && claim.Kind != sessions.Tests && s.words[i:].mention("changed", "touched", "modified", "edited") ||
			placed && next.is(article|all|noun|number|conjunction|comma)
		isCount := next.is(number) && s.words[i-1].is(filler|opening) && !s.words.at(i+1).is(noun) || s.words.at(i+1).text == "total"
		if (i < end || placed) && !next.is(number) || isCount {
			claim.note(next, placed)
		}
	}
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
		"one",
		"i", "me", "we", "i've", "we've", "existing", "pre-existing", "current", "project's", "repository", "codebase", "automated",
		"local", "packages", "modules", "directory", "folder", "file", "files", "workspaces", "confirmed", "verified", "checked",
		"done", "yes", "good", "great", "perfect", "news", "total", "go-ahead", "production", "hook's", "pre-commit", "pre-push", "final",
	)
}

func isLetters(text string) bool { return text != "" && text[0] < utf8.RuneSelf }

func isDuration(text string) bool {
	return strings.Trim(text, "0123456789.ms~") == "" || slices.Contains([]string{"seconds", "minutes", "about"}, text)
}
