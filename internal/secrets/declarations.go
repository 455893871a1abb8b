package secrets

import (
	"iter"
	"strings"
)

// declaration is a way to give a name a value with no = or : right after the name.
type declaration struct {
	// mark comes right before the name.
	mark string
	// closer, if there is one, must follow the name before any link.
	closer string
	// links are the texts of which one must lead on to the value. White space may stand before a link.
	// An empty link means that only blanks stand between the two.
	links []string
}

var declarationForms = []declaration{
	{mark: " --", links: []string{""}},
	{mark: "#define ", links: []string{""}},
	{mark: "ENV ", links: []string{""}},
	{mark: `("`, links: []string{`",`, `") or `}},
	{mark: `('`, links: []string{`',`, `') or `}},
	{mark: "name: ", links: []string{"value:"}},
	{mark: `key="`, links: []string{`" value=`}},
	{mark: `name="`, links: []string{`">`}},
	{mark: "<", links: []string{">"}},
	{mark: "<key>", closer: "</key>", links: []string{"<string>"}},
	{mark: ".set", links: []string{"("}},
}

// declarations yields the values in such forms as --name value, Set("name", "value") and <name>value</name>.
func declarations(text string) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for _, form := range declarationForms {
			for at, ok := indexFrom(text, 0, form.mark); ok; at, ok = indexFrom(text, at, form.mark) {
				at += len(form.mark)
				a, found := form.read(text, at)
				if found && !yield(a) {
					return
				}
				at = max(at, a.end)
			}
		}
	}
}

func (d declaration) read(text string, nameStart int) (assignment, bool) {
	nameEnd := skip(text[:min(len(text), nameStart+maxName)], nameStart, isDottedWord)
	name := text[nameStart:nameEnd]
	level := classify(name, ':')
	if level == ordinary {
		return assignment{}, false
	}
	afterName, closed := skipPast(text, nameEnd, d.closer)
	if !closed {
		return assignment{}, false
	}
	for _, link := range d.links {
		if afterLink, linked := skipPast(text, afterName, link); linked {
			a := valueAfterLink(text, afterLink, link, level)
			// These forms are often something else, so the value must look random.
			a.name, a.loose = name, true
			return a, a.end > a.start
		}
	}
	return assignment{}, false
}

// skipPast gives the end of the expected text, if only white space stands before it. An empty one ends where it starts.
func skipPast(text string, from int, expected string) (end int, found bool) {
	if expected == "" {
		return from, true
	}
	start := skip(text, from, func(c byte) bool { return c <= ' ' })
	return start + len(expected), strings.HasPrefix(text[start:], expected)
}

func valueAfterLink(text string, after int, link string, level sensitivity) assignment {
	if strings.HasSuffix(link, ">") {
		end := skip(text, after, func(c byte) bool { return c > ' ' && c != '<' })
		return assignment{start: after, end: end, sensitivity: level}
	}
	// An argument of a call that has no quotes is an expression.
	open := skip(text, after, isBlank)
	if strings.ContainsAny(link, "(,)") && (open == len(text) || !isQuote(text[open])) {
		return assignment{}
	}
	return valueAt(text, after, level)
}
