package secrets

import (
	"iter"
	"strings"
)

// sensitivity is what a name says about its value.
type sensitivity int

const (
	ordinary sensitivity = iota
	// suspect names are masked, but too common to raise an alarm.
	suspect
	// header names are masked to the end of the line or the quotes.
	header
	token
	password
)

// assignment is a value given to a name that sounds secret, in code, JSON, YAML or an env file.
type assignment struct {
	start, end int
	name       sensitivity
	quoted     bool
	// alone is set when the line holds nothing else, as in a configuration file.
	alone bool
}

const (
	maxName  = 64
	maxValue = 4096
)

func assignments(text string) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for i := 0; i < len(text); i++ {
			if text[i] != '=' && text[i] != ':' {
				continue
			}
			if a, ok := assignmentAt(text, i); ok {
				if !yield(a) {
					return
				}
				i = max(i, a.end-1)
			}
		}
	}
}

func assignmentAt(text string, operator int) (assignment, bool) {
	nameStart, nameEnd := nameBefore(text, operator)
	name := classify(text[nameStart:nameEnd], text[operator])
	if name == ordinary {
		return assignment{}, false
	}
	after, ok := pastOperator(text, operator)
	if !ok {
		return assignment{}, false
	}
	a := valueAt(text, after, name)
	a.alone = opensLine(text, nameStart) && closesLine(text, a.end)
	return a, a.end > a.start
}

// nameBefore also reads "name", ["name"] and Go's "name string".
func nameBefore(text string, operator int) (start, end int) {
	end = skipBack(text, operator, func(c byte) bool { return isBlank(c) || isQuote(c) || c == ']' || c == '\\' })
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
	for _, typed := range [...]string{": string =", ": String =", ": str =", ": &str ="} {
		if strings.HasPrefix(rest, typed) {
			return i + len(typed), true
		}
	}
	return i + 1, true
}

func valueAt(text string, after int, name sensitivity) assignment {
	start := skip(text, after, isBlank)
	// In "TOKEN= make", the value is empty.
	if start > after && text[after-1] == '=' && after > 1 && isWord(text[after-2]) && start < len(text) && !isQuote(text[start]) {
		return assignment{}
	}
	if strings.HasPrefix(text[start:], `\"`) {
		start++
	}
	if start < len(text) && isQuote(text[start]) {
		return assignment{start: start + 1, end: closingQuote(text, start), name: name, quoted: true}
	}
	stops := " \t\r\n\"'`"
	if name == header {
		stops = stops[2:]
	}
	end := skip(text, start, func(c byte) bool { return strings.IndexByte(stops, c) < 0 })
	return assignment{start: start, end: start + len(strings.TrimRight(text[start:end], ";")), name: name}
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
	case "", "-", "export", "ENV", "ARG":
		return true
	}
	return strings.HasPrefix(before, "//") && strings.HasSuffix(before, ":") // .npmrc
}

func closesLine(text string, end int) bool {
	end = skip(text, end, isBlank)
	return end == len(text) || text[end] == '\n' || text[end] == '\r' || text[end] == '#'
}

// classify goes by how a name ends, so that password_hash and token_url are ordinary.
func classify(name string, operator byte) sensitivity {
	if len(name) < len("key") {
		return ordinary
	}
	var buffer [maxName]byte
	letters := buffer[:0]
	for i := range min(len(name), maxName) {
		if isLower(name[i]) || isUpper(name[i]) {
			letters = append(letters, name[i]|0x20)
		}
	}
	for _, ending := range endings {
		if len(letters) < len(ending.text) || letters[len(letters)-1] != ending.text[len(ending.text)-1] ||
			string(letters[len(letters)-len(ending.text):]) != ending.text {
			continue
		}
		if ending.short && !isShortNameMeant(name, ending.text, operator) {
			return ordinary
		}
		return ending.sensitivity
	}
	return ordinary
}

// isShortNameMeant tells DB_PASS and dbPass from bypass, "PASS: TestX" and PWD=/tmp.
func isShortNameMeant(name, ending string, operator byte) bool {
	at := len(name) - len(ending)
	if at == 0 {
		return operator == '=' && name != "PWD" && ending != "key"
	}
	return name[at-1] == '_' || name[at-1] == '-' && name[0] != '-' || isUpper(name[at]) && isLower(name[at-1]) || name == "PGPASS"
}

// endings are tried in order. A short one counts only as a word of its own.
var endings = []struct {
	text        string
	sensitivity sensitivity
	short       bool
}{
	{"password", password, false}, {"passwd", password, false}, {"passphrase", password, false},
	{"pass", password, true}, {"pwd", password, true}, {"pw", suspect, true},
	{"pagetoken", suspect, false}, {"nexttoken", suspect, false}, {"continuationtoken", suspect, false},
	{"csrftoken", suspect, false}, {"publictoken", suspect, false}, {"publickeytoken", suspect, false},
	{"secret", token, false}, {"token", token, false}, {"secretkeybase", token, false},
	{"apikey", token, false}, {"secretkey", token, false}, {"accesskey", token, false}, {"privatekey", token, false},
	{"signingkey", token, false}, {"encryptionkey", token, false}, {"masterkey", token, false},
	{"authkey", token, false}, {"accountkey", token, false}, {"licensekey", token, false},
	{"authorization", header, false}, {"cookie", header, false},
	{"key", suspect, true}, {"auth", suspect, true}, {"pat", suspect, true}, {"dsn", suspect, true},
	{"credential", suspect, false}, {"credentials", suspect, false}, {"secrets", suspect, false}, {"webhookurl", suspect, false},
}
