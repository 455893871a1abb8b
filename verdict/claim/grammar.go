package claim

import (
	"slices"
	"sync"
)

// shapes are the ways in which a sentence says that checks passed. The first that fits is taken.
var shapes = sync.OnceValue(func() shape {
	var (
		// "all 12 parser"
		modifiers = upTo(4, one(article|all|number|noun))
		// "(unit and e2e)"
		aside = inOrder(one(opening), upTo(12, one(^(closing|failing|success))), one(closing))
		// "in the parser"
		place = inOrder(
			one(preposition),
			optional(one(article|all)),
			one(noun|number|subject),
			upTo(5, one(noun|conjunction|comma)),
		)
		// "and the parser tests", ", `gofmt -l`"
		nextInList = inOrder(one(comma|conjunction), optional(one(conjunction)),
			either(inOrder(modifiers, one(subject)), where(isOtherCheck)))
		// "tests, the build and all lint"
		subjects = inOrder(one(subject), upTo(8, inOrder(optional(aside), nextInList)))
		// "are now all", ": 12", "completed with"
		link = inOrder(
			upTo(8, either(one(filler|opening|all|number), inOrder(one(number), one(subject)))),
			optional(one(preposition)),
		)
		// "clean", "no new errors", "0 failed"
		outcome = either(
			one(success),
			inOrder(one(zero), upTo(2, one(noun|subject)), one(problems)),
			inOrder(one(zero), one(failing)),
		)
	)
	return either(
		// "the parser tests and lint are clean", "mypy found no issues"
		inOrder(subjects, optional(place), optional(aside), link, outcome),
		// "the hooks (tests, lint) all passed", "the hook passed all checks"
		inOrder(one(group), optional(aside), link, one(success), optional(inOrder(one(all), one(group)))),
		// "no lint errors", "no failing tests"
		inOrder(one(zero), optional(one(noun)), one(subject), upTo(2, one(filler)), one(problems|failing)),
		inOrder(one(zero), one(failing), one(subject)),
		// "no lint or type errors"
		inOrder(one(zero), one(subject), where(isOr), one(subject), one(problems)),
		// "no regressions in the test suite", "zero failures across all 120 tests"
		inOrder(atStart, one(zero), one(problems), one(preposition), upTo(2, one(article|all|number)), one(subject), atEnd),
		// "passes all the tests"
		inOrder(one(success), one(all|article), upTo(2, one(all|article)), optional(one(number)), optional(one(noun)), subjects),
		// "passes lint"
		inOrder(where(isBarePass), where(isWholeCheck), upTo(8, nextInList), atEndOfPhrase),
		// "compiles cleanly", "builds and passes"
		inOrder(one(checkVerb), optional(inOrder(one(conjunction), one(checkVerb))), either(
			one(success),
			inOrder(optional(one(preposition)), one(zero), one(problems)),
			inOrder(one(conjunction), where(isBarePass), optional(where(isWholeCheck))),
			one(conjunction|comma|contrast),
			atEnd,
		)),
		// "passed: `npm test`", "✅ lint (0 issues)"
		inOrder(atStart, one(success), optional(one(filler)), upTo(2, one(all|number)), subjects, optional(aside), atEnd),
		// "they pass", "all green", "both clean", "12 passed"
		inOrder(either(one(pronoun|all), where(isBoth)), upTo(4, one(number|filler)), one(success)),
		inOrder(one(number), one(success)),
	)
})

// commandOnly is an item of a list that names commands and says no more, as in "`go vet ./...` (0 issues)".
var commandOnly = sync.OnceValue(func() shape {
	command := where(func(w word) bool { return w.isCode })
	label := inOrder(upTo(3, one(noun|subject|all)), where(func(w word) bool { return w.text == ":" }))
	rest := upTo(16, one(^(failing | negation | hedge | condition | exception | contrast)))
	return inOrder(atStart, optional(label), command, rest, atEnd)
})

func isOtherCheck(w word) bool {
	return w.isCode || w.isOneOf("fmt", "format", "formatting", "formatter", "gofmt", "prettier")
}

func isBarePass(w word) bool { return w.isOneOf("passes") }

// isWholeCheck leaves out the subjects that code can pass as arguments, such as "types".
func isWholeCheck(w word) bool {
	return w.is(subject) && !w.isOneOf("test", "build", "type", "types", "specs", "suite")
}

func isOr(w word) bool { return w.text == "or" }

func isBoth(w word) bool { return w.text == "both" }

// shape matches words from an index. It tries each way to match, longest first, until rest accepts where it ended.
type shape func(ws words, from int, rest func(end int) bool) bool

// span is a stretch of a sentence, words[from:to].
type span struct{ from, to int }

// findAll lists the matches from left to right, without overlaps.
func (s shape) findAll(ws words) (found []span) {
	for from := 0; from < len(ws); {
		to := from + 1
		s(ws, from, func(end int) bool {
			found, to = append(found, span{from, end}), max(to, end)
			return true
		})
		from = to
	}
	return found
}

func where(fits func(word) bool) shape {
	return func(ws words, from int, rest func(int) bool) bool {
		return from < len(ws) && fits(ws[from]) && rest(from+1)
	}
}

func one(classes class) shape { return where(func(w word) bool { return w.is(classes) }) }

func atStart(_ words, from int, rest func(int) bool) bool { return from == 0 && rest(from) }

func atEnd(ws words, from int, rest func(int) bool) bool { return from == len(ws) && rest(from) }

func atEndOfPhrase(ws words, from int, rest func(int) bool) bool {
	return !ws.at(from).is(noun|subject) && ws.at(from).text != "to" && rest(from)
}

func either(choices ...shape) shape {
	return func(ws words, from int, rest func(int) bool) bool {
		return slices.ContainsFunc(choices, func(choice shape) bool { return choice(ws, from, rest) })
	}
}

func inOrder(parts ...shape) shape {
	if len(parts) == 1 {
		return parts[0]
	}
	first, others := parts[0], inOrder(parts[1:]...)
	return func(ws words, from int, rest func(int) bool) bool {
		return first(ws, from, func(end int) bool { return others(ws, end, rest) })
	}
}

func optional(part shape) shape { return upTo(1, part) }

// upTo repeats a part at most n times. It tries each end only once, which keeps a long list from taking for ever.
func upTo(n int, part shape) shape {
	return func(ws words, from int, rest func(int) bool) bool {
		var tried []int
		var repeat func(at, left int) bool
		repeat = func(at, left int) bool {
			if slices.Contains(tried, at) {
				return false
			}
			if at > from {
				tried = append(tried, at)
			}
			return left > 0 && part(ws, at, func(end int) bool { return repeat(end, left-1) }) || rest(at)
		}
		return repeat(from, n)
	}
}
