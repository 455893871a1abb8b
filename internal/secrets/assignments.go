package secrets

import (
	"iter"
	"strings"
	"unicode"
)

// assignment is a value given to a name that sounds secret, in code, JSON, YAML or an env file.
type assignment struct {
	start, end  int
	name        string
	sensitivity sensitivity
	quoted      bool
	// alone is set when the line holds nothing else, as in a configuration file.
	alone bool
	// loose is set for a form that is often something else: a fallback, or NAME=value among other words.
	loose bool
	// embedded is set for a part of a connection string, which has no quotes of its own even in code.
	embedded bool
}

const (
	maxName  = 64
	maxValue = 4096
)

func assignments(text string) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for i := nextOperator(text, 0); i < len(text); i = nextOperator(text, i+1) {
			read := fallbackAt
			if text[i] == '=' || text[i] == ':' {
				read = assignmentAt
			}
			a, ok := read(text, i)
			if !ok {
				continue
			}
			if !yield(a) {
				return
			}
			// A value such as a connection string may hold a password of its own.
			if a.sensitivity != suspect || !a.quoted {
				i = max(i, a.end-1)
			}
		}
	}
}

// nextOperator finds what may follow a name. A comma counts only after a quoted name in capitals.
func nextOperator(text string, i int) int {
	for ; i < len(text); i++ {
		if !operators[text[i]] {
			continue
		}
		if text[i] != ',' || i > 1 && isUpper(text[i-2]) && isQuote(text[i-1]) {
			break
		}
	}
	return i
}

var operators = [256]bool{'=': true, ':': true, '|': true, '?': true, ',': true}

func assignmentAt(text string, operator int) (assignment, bool) {
	nameStart, nameEnd := nameBefore(text, operator)
	name := text[nameStart:nameEnd]
	level := classify(name, text[operator])
	if level == ordinary {
		return assignment{}, false
	}
	after, ok := pastOperator(text, operator)
	if !ok {
		return assignment{}, false
	}
	a := valueAt(text, after, level)
	a.name, a.alone = name, opensLine(text, nameStart) && closesLine(text, a.end)
	if inner, ok := defaultIn(text, a); ok {
		return inner, true
	}
	isAttached := a.start == nameEnd+1 && text[operator] == '='
	a.embedded = isAttached && isInConnectionString(text[:nameStart], name, level)
	isVariableOrFlag := isAttached && (isUpper(name[0]) || strings.HasPrefix(name, "--"))
	a.loose = !a.alone && (a.embedded || isVariableOrFlag || isQuotedHeader(text, nameStart, a))
	return a, a.end > a.start
}

// isInConnectionString finds a password there, or a key under a name such as Azure's AccountKey.
func isInConnectionString(before, name string, level sensitivity) bool {
	if level == token {
		return isUpper(name[0]) && strings.HasSuffix(before, ";")
	}
	return level == password && continuesSettings(before)
}

// continuesSettings tells the text before a part of a connection string from that before a keyword argument.
func continuesSettings(before string) bool {
	if len(before) < 2 {
		return false
	}
	last := before[len(before)-1]
	return last == ';' || last == '&' || last == '?' || last == ' ' && isAlnum(before[len(before)-2])
}

// isQuotedHeader recognises "X-Api-Key: value", with one pair of quotes around it all.
func isQuotedHeader(text string, nameStart int, a assignment) bool {
	return !a.quoted && nameStart > 0 && a.end < len(text) && isQuote(text[a.end]) && text[a.end] == text[nameStart-1]
}

// defaultIn narrows a value such as ${NAME:-default} or ${NAME:default} to its default.
func defaultIn(text string, a assignment) (assignment, bool) {
	value := text[a.start:a.end]
	colon := strings.IndexByte(value, ':')
	if !strings.HasPrefix(value, "${") || !strings.HasSuffix(value, "}") || colon < 0 {
		return a, false
	}
	fallback := strings.TrimLeft(value[colon+1:len(value)-1], "-=")
	a.end--
	a.start, a.loose = a.end-len(fallback), true
	// What follows ":?" is a message.
	return a, fallback != "" && fallback[0] != '?'
}

// fallbackAt reads what stands in for an environment variable: env.NAME || "value", with ??, or getenv("NAME", "value").
func fallbackAt(text string, operator int) (assignment, bool) {
	after := operator + 1
	if text[operator] != ',' {
		if !strings.HasPrefix(text[after:], text[operator:after]) {
			return assignment{}, false
		}
		after++
	}
	start, end := nameBefore(text, operator)
	level := classify(text[start:end], text[operator])
	if open := skip(text, after, isBlank); level == ordinary || open == len(text) || !isQuote(text[open]) {
		return assignment{}, false
	}
	a := valueAt(text, after, level)
	a.name, a.loose = text[start:end], true
	return a, a.end > a.start
}

// nameBefore also reads "name", ["name"] and Go's "name string".
func nameBefore(text string, operator int) (start, end int) {
	end = operator
	// Make assigns with ?=, and C names an array with [].
	if strings.HasSuffix(text[:end], " ?") && text[operator] == '=' {
		end--
	}
	end = skipBack(text, end, func(c byte) bool { return isBlank(c) || isQuote(c) || c == ']' || c == '\\' })
	if strings.HasPrefix(text[max(0, end-1):], "[]") {
		end--
	}
	if strings.HasSuffix(text[:end], " string") {
		end -= len(" string")
	}
	from := max(0, end-maxName)
	return from + skipBack(text[from:end], end-from, isWord), end
}

// pastOperator steps over =, :, :=, => or ": Type =". A comparison or a scope is no assignment.
func pastOperator(text string, i int) (int, bool) {
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "://"):
		return 0, false
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		return i + 2, true
	}
	const maxType = 32
	if annotation, _, ok := strings.Cut(rest[:min(len(rest), maxType)], " = "); ok && isTypeAnnotation(annotation) {
		return i + len(annotation) + len(" ="), true
	}
	return i + 1, true
}

// isTypeAnnotation takes one word only, so that the value in "password: a b = c" is still masked.
func isTypeAnnotation(text string) bool {
	name, ok := strings.CutPrefix(strings.TrimSuffix(text, " | None"), ": ")
	name = strings.TrimPrefix(name, "&'static ")
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("&[]?", r) }
	return ok && !strings.ContainsFunc(name, isOther)
}

func valueAt(text string, after int, level sensitivity) assignment {
	start := skip(text, after, isBlank)
	// In "TOKEN= make", the value is empty.
	isShellStyle := after > 1 && text[after-1] == '=' && isWord(text[after-2])
	if isShellStyle && start > after && start < len(text) && !isQuote(text[start]) {
		return assignment{}
	}
	start = wrappedValue(text, start)
	for _, opener := range [...]string{`\"`, `b"`, `b'`, `r"`, `r'`, `@"`, `String::from("`, `[]byte("`} {
		if strings.HasPrefix(text[start:], opener) {
			start += len(opener) - 1
			break
		}
	}
	if start < len(text) && isQuote(text[start]) {
		return assignment{start: start + 1, end: closingQuote(text, start), sensitivity: level, quoted: true}
	}
	stops := " \t\r\n\"'`"
	if level == header {
		stops = stops[2:]
	}
	end := skip(text, start, func(c byte) bool { return strings.IndexByte(stops, c) < 0 })
	return assignment{start: start, end: start + len(strings.TrimRight(text[start:end], ";")), sensitivity: level}
}

// wrappedValue finds a string that a formatter has moved to the next line, as it does with long keys.
// If there is none, it returns the start that it was given.
func wrappedValue(text string, start int) int {
	lineEnd := start
	if strings.HasPrefix(text[start:], "(") {
		lineEnd++
	}
	if !strings.HasPrefix(text[lineEnd:], "\n") {
		return start
	}
	open := skip(text, lineEnd+1, isBlank)
	if open == lineEnd+1 || open == len(text) || !isQuote(text[open]) {
		return start
	}
	// Before a colon, the string is the first name of a nested mapping.
	if end := closingQuote(text, open); strings.HasPrefix(text[min(end+1, len(text)):], ":") {
		return start
	}
	return open
}

// closingQuote returns where a quoted value ends, at the latest with its line.
func closingQuote(text string, open int) int {
	escaped := open > 0 && text[open-1] == '\\'
	for i := open + 1; i < len(text); i++ {
		switch {
		case text[i] == text[open], text[i] == '\n', escaped && text[i] == '\\':
			return i
		case text[i] == '\\':
			i++
		}
	}
	return len(text)
}

func opensLine(text string, nameStart int) bool {
	from := max(0, nameStart-maxName)
	before := text[from:nameStart]
	before = before[:skipBack(before, len(before), func(c byte) bool { return isWord(c) || c == '.' })]
	before = strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	switch strings.TrimPrefix(before, "\uFEFF") {
	case "", "-", "export", "local", "readonly", "ENV", "ARG":
		return true
	}
	return strings.HasPrefix(before, "//") && strings.HasSuffix(before, ":") // .npmrc
}

func closesLine(text string, end int) bool {
	end = skip(text, end, isBlank)
	return end == len(text) || text[end] == '\n' || text[end] == '\r' || text[end] == '#'
}
