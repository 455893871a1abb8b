package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Words are expanded here rather than by mvdan.cc/sh/v3/expand, which compiles
// regular expressions at start-up and has no notion of an unknown value.

// fieldList gathers the fields that one word expands to.
type fieldList struct {
	done    []string
	current strings.Builder
	open    bool
}

func (l *fieldList) add(text string) {
	l.current.WriteString(text)
	l.open = true
}

func (l *fieldList) end() {
	if l.open {
		l.done = append(l.done, l.current.String())
		l.current.Reset()
		l.open = false
	}
}

// addValues adds an expansion's values, which outside quotes are split at white space.
func (l *fieldList) addValues(values []string, quoted bool) {
	if !quoted {
		values = strings.Fields(strings.Join(values, " "))
	}
	for i, value := range values {
		if i > 0 {
			l.end()
		}
		l.add(value)
	}
}

// fields expands words as a command's arguments.
func (w *walker) fields(words []*syntax.Word, f frame) []string {
	var list fieldList
	for _, word := range words {
		// SplitBraces edits the word, which a loop or a function may visit again.
		braced := &syntax.Word{Parts: word.Parts}
		if countBraces(word) <= maxBraces {
			syntax.SplitBraces(braced)
		} else {
			w.fail(tooManyBraces())
		}
		for _, parts := range w.alternatives(braced.Parts) {
			before := len(list.done)
			w.expand(&list, parts, false, f)
			list.end()
			if !w.spend(len(list.done)-before, 0) {
				return list.done[:before]
			}
		}
	}
	return list.done
}

func countBraces(word *syntax.Word) (count int) {
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			count += strings.Count(literal.Value, "{")
		}
	}
	return count
}

// alternatives multiplies out {a,b}. A sequence such as {1..9} is left for expand to call unknown.
func (w *walker) alternatives(parts []syntax.WordPart) [][]syntax.WordPart {
	at := slices.IndexFunc(parts, func(part syntax.WordPart) bool {
		brace, ok := part.(*syntax.BraceExp)
		return ok && !brace.Sequence
	})
	if at < 0 {
		return [][]syntax.WordPart{parts}
	}
	var all [][]syntax.WordPart
	tails := w.alternatives(parts[at+1:])
	for _, element := range parts[at].(*syntax.BraceExp).Elems {
		for _, middle := range w.alternatives(element.Parts) {
			for _, tail := range tails {
				if !w.spend(0, partCost*(1+at+len(middle)+len(tail))) {
					return all
				}
				all = append(all, slices.Concat(parts[:at], middle, tail))
			}
		}
	}
	return all
}

// text expands a word that is not split into fields, such as an assignment's value.
func (w *walker) text(word *syntax.Word, f frame) string {
	if word == nil {
		return ""
	}
	var list fieldList
	w.expand(&list, word.Parts, true, f)
	list.end()
	return strings.Join(list.done, " ")
}

func (w *walker) expand(list *fieldList, parts []syntax.WordPart, whole bool, f frame) {
	if !w.spend(0, partCost*len(parts)) {
		list.add(Unknown)
		return
	}
	for i, part := range parts {
		literal, ok := part.(*syntax.Lit)
		if !ok {
			w.expandPart(list, part, whole, f)
			continue
		}
		text := literal.Value
		if i == 0 {
			var home string
			home, text = f.cutTilde(text, len(parts) == 1)
			list.current.WriteString(home)
		}
		w.spend(0, len(text))
		list.add(unescape(text, ""))
	}
}

// cutTilde expands a leading ~ or ~name. Whole says that the text is all of its word.
func (s *scope) cutTilde(text string, whole bool) (home, rest string) {
	prefix, _, hasSlash := strings.Cut(text, "/")
	user, ok := strings.CutPrefix(prefix, "~")
	rest = text[len(prefix):]
	switch {
	case !ok:
	case user == "", user == s.value("USER"):
		return s.value("HOME"), rest
	case user == "+":
		return s.value("PWD"), rest
	case user == "root":
		return "/root", rest
	case (whole || hasSlash) && isUserName(user):
		// Whether the user exists is not known here. If not, the word would stay as it is.
		if strings.HasPrefix(s.value("HOME"), "/Users/") {
			return "/Users/" + user, rest
		}
		return "/home/" + user, rest
	}
	return "", text
}

func isUserName(name string) bool {
	isOther := func(r rune) bool { return !isLetter(r) && !strings.ContainsRune("0123456789_-.", r) }
	return isLetter(rune(name[0])) && !strings.ContainsFunc(name, isOther)
}

func (w *walker) expandPart(list *fieldList, part syntax.WordPart, quoted bool, f frame) {
	values := []string{Unknown}
	switch part := part.(type) {
	case *syntax.SglQuoted:
		values[0], quoted = part.Value, true
		if part.Dollar {
			values[0] = decodeEscapes(part.Value)
		}
	case *syntax.DblQuoted:
		list.add("")
		w.expandQuoted(list, part.Parts, "$`\"\\\n", f)
		return
	case *syntax.ParamExp:
		values = w.parameter(part, f)
	case *syntax.CmdSubst:
		values[0] = w.substitute(part.Stmts, f)
	case *syntax.ExtGlob:
		if part.Op == syntax.GlobExcept {
			values[0] = "*"
		}
	case *syntax.BraceExp:
	default:
		w.within(part, f.atMost(Hidden))
	}
	for _, value := range values {
		if !w.spend(0, len(value)+1) {
			return
		}
	}
	list.addValues(values, quoted)
}

func (w *walker) expandQuoted(list *fieldList, parts []syntax.WordPart, escapable string, f frame) {
	if !w.spend(0, len(parts)) {
		list.add(Unknown)
		return
	}
	for _, part := range parts {
		if literal, ok := part.(*syntax.Lit); !ok {
			w.expandPart(list, part, true, f)
		} else if w.spend(0, len(literal.Value)) {
			list.add(unescape(literal.Value, escapable))
		}
	}
}

func (w *walker) heredoc(node *syntax.Redirect, f frame) string {
	if node.Hdoc == nil {
		return ""
	}
	if delimiter := node.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return node.Hdoc.Lit()
	}
	var list fieldList
	w.expandQuoted(&list, node.Hdoc.Parts, "$`\\\n", f)
	list.end()
	return strings.Join(list.done, " ")
}

// unescape drops the backslash before the escapable characters, or before any if none is named.
func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// decodeEscapes reads the C escapes of $'…', printf and echo -e.
func decodeEscapes(text string) string {
	var plain strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return plain.String() + text
		}
		plain.WriteString(text[:at])
		char, _, rest, err := strconv.UnquoteChar(text[at:], '\'')
		if err != nil {
			char, rest = '\\', text[at+1:]
		}
		plain.WriteRune(char)
		text = rest
	}
}
