package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/sessions"
	"telltale/verdict/runner"
)

func (s sentence) mentionsFailure() bool {
	return slices.ContainsFunc(s.indexes(0, len(s.words), failing|problems), func(i int) bool {
		return strings.HasPrefix(s.words[i].text, "fail") && !s.isDenied(i) && !s.isObject(i)
	})
}

func (s sentence) isDenied(i int) bool { return s.words[max(0, i-2):i].have(zero) }

// excusedKinds reads "the two failures are pre-existing" and "one test still fails".
// With no subject, failures are tests' and the rest is not.
func (s sentence) excusedKinds() (kinds []sessions.Check) {
	faults := slices.DeleteFunc(s.indexes(0, len(s.words), failing|problems), s.isDenied)
	if len(faults) == 0 || s.words.mention("fixed", "resolved", "corrected", "repaired") {
		return nil
	}
	reportsFailingTest := s.reportsFailingTest()
	isExcuse := s.words.mention(
		"pre-existing", "preexisting", "unrelated", "flaky", "flake", "remain", "remains", "remaining", "older",
		"sandbox",
	)
	isExcuse = isExcuse || slices.ContainsFunc(faults, s.isCalledOld) || s.disowns() || reportsFailingTest
	if !isExcuse {
		return nil
	}
	for _, i := range s.indexes(0, len(s.words), subject) {
		kinds = append(kinds, s.words[i].meanings[0].kind)
	}
	if kinds != nil {
		return kinds
	}
	if s.mentionsFailure() || reportsFailingTest {
		return []sessions.Check{sessions.Tests}
	}
	return runner.Kinds()[1:]
}

// isCalledOld finds "existing errors", "a known issue" and "already failing", but not "the existing error handling".
func (s sentence) isCalledOld(fault int) bool {
	return s.words.at(fault-1).isOneOf("existing", "known", "already") && !s.words.at(fault+1).is(noun)
}

// disowns finds "not related", "a file I didn't touch" and "also on main".
func (s sentence) disowns() bool {
	for i, w := range s.words {
		previous := s.words.at(i - 1)
		if previous.is(negation) && w.isOneOf("related", "caused", "touch", "touched") {
			return true
		}
		if previous.text == "on" && w.isOneOf("main", "master") {
			return true
		}
	}
	return false
}

// reportsFailingTest finds "one test fails" and "`test_sum` is still red", but not "the test fails without the fix".
func (s sentence) reportsFailingTest() bool {
	if s.words.have(condition|hedge|exception) || s.words.mention("without", "longer") {
		return false
	}
	return slices.ContainsFunc(s.indexes(0, len(s.words), failing), func(i int) bool {
		isPresent := s.words[i].isOneOf("fail", "fails") || s.words.at(i-1).isOneOf("is", "are", "still")
		lead := s.words[:i].since(contrast | success).without(filler)
		return isPresent && isAboutTests(lead.at(len(lead)-1)) && !lead.have(zero|negation)
	})
}

func isAboutTests(w word) bool {
	return w.is(subject) && w.meanings[0].kind == sessions.Tests || isTestName(w.text)
}

var admission = sync.OnceValue(func() *regexp.Regexp {
	const (
		not      = `(?:\bnot|n['’]t|\bnever|\bunable to|\bcannot|\bwithout)`
		fewWords = `\s+(?:\w+\s+){0,3}?`
		checked  = `(?:re-?)?(?:run|ran|running|tested|test|verified|verify|checked|executed?|built|compiled|linted)\b`
		label    = `\b(?:untested|unverified|assumed:|skipped:|skipped (?:the|running))`
		noneRun  = `\bno \w+ (?:were|was) run`
	)
	return regexp.MustCompile(`(?i)` + not + fewWords + checked + `|` + label + `|` + noneRun)
})

func (s sentence) gap() (Gap, bool) {
	match := admission().FindStringIndex(s.quote)
	if match == nil || len(s.words) == 0 || s.words[0].is(condition) {
		return Gap{}, false
	}
	// The subject follows in "did not run lint" and comes first in "lint was not run".
	after := readSentence(s.quote[match[1]:]).words.upTo(contrast)
	before := readSentence(s.quote[:match[0]]).words
	nearest := before.since(contrast | success).without(^subject)
	admitted := strings.ToLower(s.quote[match[0]:match[1]])

	gap := Gap{Quote: s.quote}
	switch {
	case after.have(subject):
		gap.Kind = after[len(after.upTo(subject))].meanings[0].kind
	case len(nearest) > 0:
		gap.Kind = nearest[len(nearest)-1].meanings[0].kind
	case strings.Contains(admitted, "test"):
		gap.Kind = sessions.Tests
	}
	isPersonal := before.mention("i", "i've", "we")
	return gap, gap.Kind != "" || isPersonal || strings.Contains(admitted, "verif") || strings.HasPrefix(admitted, "assumed")
}
