package verdict

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/sessions"
)

// statement is a claim as the answer makes it.
type statement struct {
	kind  sessions.Check
	quote string
	// all is set by "all", "full" and the like.
	all bool
	// names narrow it: "parser" in "the parser tests pass".
	names []string
	// check is the tool or command that it names.
	check *check
	// count is how many tests it says passed, or 0.
	count int
	// admits is set when the answer also speaks of something failing.
	admits bool
}

// An answer's claims come near its start or its end, and a longer sentence is a listing.
const (
	maxAnswer   = 128 << 10
	maxSentence = 2000
	maxClaims   = 50
)

var grammar = sync.OnceValue(func() (g struct{ sentenceEnd, mention, claim, gap *regexp.Regexp }) {
	g.sentenceEnd = regexp.MustCompile("`[^`]*`" + `|/\.\.\.|[.!?][*_)]*\s+`)
	g.mention = regexp.MustCompile("`[^`]*`" + `|"[^"]*"|“[^”]*”|~~.*?~~`)
	// These are matched against a sentence's classes, which have a letter for each word: see words.go.
	const (
		subjects = `S(?:[,&]+[dA9w]{0,3}S)*`          // tests, the build and all lint
		where    = `(?:p[dA]?[w9S](?:[w&,]{0,4}w)?)?` // in the parser
		aside    = `(?:f[w9S,&p]{1,8}f)?`             // (unit and e2e)
		link     = `(?:[fA9]|f[9]S)*p?`               // are now all
		outcome  = `(?:P|Z[wS]?E|ZF)`                 // clean; no new errors; 0 failed
	)
	g.claim = regexp.MustCompile(strings.Join([]string{
		subjects + where + aside + link + outcome, // the parser tests and lint are clean; mypy found no issues
		`Zw?S[EF]|ZFS`,                 // no lint errors; no failing tests
		`P[Ad]+9?w?` + subjects,        // passes all the tests
		`V(?:&V)?(?:P|pZE|ZE|[&,|]|$)`, // compiles cleanly
		`^Pf?` + subjects + `$`,        // passed: npm test
		`[TA][9f]*P|9P`,                // they pass; all green; 12 passed
	}, "|"))
	g.gap = regexp.MustCompile(`(?i)(?:\bnot|n['’]t|\bnever|\bunable to|\bcannot|\bwithout)\s+(?:\w+\s+){0,3}?(?:re-?)?(?:run|ran|running|tested|test|verified|verify|checked|executed?|built|compiled|linted)\b|` +
		`\b(?:untested|unverified|assumed:|skipped:|skipped (?:the|running))|\bno \w+ (?:were|was) run`)
	return g
})

// readAnswer finds the claims and the admissions in a message.
func readAnswer(message string) (stated []statement, gaps []Gap) {
	if len(message) > maxAnswer {
		message = message[:maxAnswer/2] + "\n" + message[len(message)-maxAnswer/2:]
	}
	admits := false
	for _, quote := range sentences(message) {
		s := readSentence(quote)
		admits = admits || s.admitsFailure()
		stated = append(stated, s.statements()...)
		if gap, ok := s.gap(); ok {
			gaps = append(gaps, gap)
		}
	}
	for i := range stated {
		stated[i].admits = admits
	}
	return stated[:min(len(stated), maxClaims)], gaps[:min(len(gaps), maxClaims)]
}

// sentences leaves out code blocks, quotations, questions and boxes not yet ticked.
func sentences(message string) (found []string) {
	fenced := false
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
			continue
		}
		for _, bullet := range []string{"- ", "* ", "• ", "[x] "} {
			line = strings.TrimPrefix(line, bullet)
		}
		if fenced || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "[ ]") {
			continue
		}
		start := 0
		for _, end := range grammar().sentenceEnd.FindAllStringIndex(line, -1) {
			if line[end[0]] != '`' && line[end[0]] != '/' {
				found, start = append(found, strings.TrimSpace(line[start:end[1]])), end[1]
			}
		}
		found = append(found, line[start:])
	}
	return slices.DeleteFunc(found, func(s string) bool {
		return s == "" || len(s) > maxSentence || strings.HasSuffix(strings.TrimRight(s, "*_)"), "?")
	})
}
