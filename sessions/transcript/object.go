package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// object is a JSON object split into its members, each still undecoded.
// Most of a log is a few long strings, which gjson would walk again for every member that lies beyond them.
type object []member

type member struct{ key, raw string }

// objectOf splits a value from a valid record. Anything but an object has no members.
// It stops at the closing brace, since gjson.Parse leaves whatever follows in Raw.
func objectOf(value gjson.Result) object {
	if !value.IsObject() {
		return nil
	}
	var scratch [32]member // On the stack, so that the only allocation is of the right size.
	members, text := scratch[:0], value.Raw
	// start is where the current member's value begins, or 0 until its colon.
	key, start, depth := "", 0, 1
	for i := 1; i < len(text) && depth > 0; i++ {
		c := text[i]
		if depth == 1 && start > 0 && (c == ',' || c == '}') {
			members, start = append(members, member{key, strings.TrimSpace(text[start:i])}), 0
		}
		switch c {
		case '"':
			end := closingQuote(text, i)
			if start == 0 {
				key = text[i+1 : end]
			}
			i = end
		case ':':
			start = cmp.Or(start, i+1)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return append(make(object, 0, len(members)), members...)
}

// objectIn splits one member of a valid record. Looking the member up first would walk it twice.
func objectIn(record, key string) object {
	for i, depth := 0, 0; i < len(record); i++ {
		switch record[i] {
		case '"':
			end := closingQuote(record, i)
			if depth == 1 && record[i+1:end] == key {
				if value, isKey := strings.CutPrefix(strings.TrimSpace(record[end+1:]), ":"); isKey {
					return objectOf(gjson.Parse(value))
				}
			}
			i = end
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return nil
}

func closingQuote(text string, open int) int {
	for i := open + 1; ; i++ {
		next := strings.IndexByte(text[i:], '"')
		if next < 0 {
			return len(text)
		}
		if i += next; !escaped(text, i) {
			return i
		}
	}
}

// escaped reports whether an odd number of backslashes comes before text[i].
func escaped[Text string | []byte](text Text, i int) (odd bool) {
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

// get takes a gjson path that begins with a member's name.
func (o object) get(path string) gjson.Result {
	key, rest, nested := strings.Cut(path, ".")
	for _, m := range o {
		if m.key == key && nested {
			return gjson.Get(m.raw, rest)
		} else if m.key == key {
			return parse(m.raw)
		}
	}
	return gjson.Result{}
}

// parse is gjson.Parse, several times faster on a command's output, whose escapes are nearly always the simple ones.
func parse(raw string) gjson.Result {
	if raw[0] != '"' {
		return gjson.Parse(raw)
	}
	rest := raw[1 : len(raw)-1]
	var text strings.Builder
	for {
		plain, escape, found := strings.Cut(rest, `\`)
		if !found && text.Len() == 0 {
			return gjson.Result{Type: gjson.String, Raw: raw, Str: plain}
		}
		text.Grow(len(rest))
		text.WriteString(plain)
		if !found {
			return gjson.Result{Type: gjson.String, Raw: raw, Str: text.String()}
		}
		simple := strings.IndexByte(`nt"\r`, escape[0])
		if simple < 0 {
			return gjson.Parse(raw)
		}
		text.WriteByte("\n\t\"\\\r"[simple])
		rest = escape[1:]
	}
}
