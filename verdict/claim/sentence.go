package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/sessions"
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

// tally is a runner's count of passes in a span of code, which an answer gives as its own words.
var tally = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^`" + `\d+ pass(?:ed|ing)?\b`) })

func readSentence(quote string) sentence {
	own := quoted().ReplaceAllStringFunc(quote, func(text string) string {
		switch {
		case text[0] == '`' && tally().MatchString(text):
			return strings.Trim(text, "`")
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
	return c.Command == nil ||
		earlier.Command != nil && c.Command.Tool == earlier.Command.Tool && earlier.Command.Scope.Includes(c.Command.Scope)
}

func (s sentence) claimsIn(match span) (claims []Claim) {
	subjects := s.subjectsOf(match)
	indirect := s.isIndirect(match)
	for _, at := range subjects {
		for _, claim := range s.claimsAbout(at, match.to) {
			// In "added five tests, all passing", all is those five.
			if at < match.from && claim.Kind == sessions.Tests && claim.Names == nil && s.follows(at, "added", "wrote") {
				claim.All, claim.Names = false, []string{New}
			}
			claim.Indirect = indirect
			s.readBeyond(match, &claim)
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
	isListed := len(found) > 1 && first.is(subject) && s.words[found[0]+1].is(comma|conjunction)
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
	if !last.isOneOf("pass", "passes", "passed", "passing", "green") ||
		s.words.at(match.to).is(preposition) && s.words[match.to].text != "after" {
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
		return len(lead) == 0 && !s.words.at(match.from-1).isOneOf("is", "are", "were", "now", ":", "|") ||
			lead.mention("confirmed", "verified")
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
	if how == plain || rest.have(failing|negation|hedge|condition) ||
		rest.mention("blocked", "skipped", "timed", "hung", "exit", "pending", "error", "errors", "errored", "crashed") ||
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
		case w.isOneOf("verified", "validated", "tested", "checked") && !s.isHedged(i) &&
			after.mention("with", "via", "using", "running", ":"):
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
