package secrets

import (
	"iter"
	"strings"
)

// declaration is a way to give a name a value with no = or : right after the name.
type declaration struct {
	// mark comes right before the name.
	mark string
	// links are the texts of which one must lead on to the value. White space may stand before a link.
	// An empty link means that only blanks stand between the two.
	links []string
}

// propertyListLink ends a name in a property list, whose value is the next element.
const propertyListLink = "</key>"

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
	{mark: "<key>", links: []string{propertyListLink}},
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
	for _, link := range d.links {
		linkStart := nameEnd
		if link != "" {
			linkStart = skip(text, nameEnd, func(c byte) bool { return c <= ' ' })
		}
		if strings.HasPrefix(text[linkStart:], link) {
			a := valueAfterLink(text, linkStart+len(link), link, level)
			// These forms are often something else, so the value must look random.
			a.name, a.loose = name, true
			return a, a.end > a.start
		}
	}
	return assignment{}, false
}

func valueAfterLink(text string, after int, link string, level sensitivity) assignment {
	if link == propertyListLink {
		const element = "<string>"
		after = skip(text, after, func(c byte) bool { return c <= ' ' })
		if !strings.HasPrefix(text[after:], element) {
			return assignment{}
		}
		after += len(element)
	}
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
