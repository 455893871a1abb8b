package secrets

import (
	"strings"
)

const (
	// leastMasked is the shortest body that Mask hides.
	leastMasked = 10
	// shortestToken is the length of such a body with the shortest prefix.
	shortestToken = leastMasked + len("sk-")
)

// knownToken is text in the format of a provider's credential.
type knownToken struct {
	span
	// live is set when it looks real, and not like a placeholder.
	live bool
}

// tokens finds everything that is in a known format, real or not.
func tokens(text string) []knownToken {
	found := markedTokens(text)
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && (isDottedWord(text[end]) || text[end] == '+' || text[end] == '/') {
			end++
		}
		if end-start >= shortestToken {
			found, end = appendPrefixed(found, text, start, end)
		}
		start = end
	}
	return found
}

// appendPrefixed adds the tokens that start in one run of the characters that tokens have. It returns where it stopped.
func appendPrefixed(found []knownToken, text string, start, end int) ([]knownToken, int) {
	if startsWord(text, start) && end-start <= maxValue && isDiscordToken(text[start:end]) {
		return append(found, knownToken{span{start, end, "Discord bot token"}, true}), end
	}
	for at := start; at+shortestToken <= end; at++ {
		if !startsWord(text, at) {
			continue
		}
		if token, ok := prefixedAt(text, at); ok {
			found = append(found, token)
			at = token.end
			end = max(end, token.end)
		}
	}
	return found, end
}

// startsWord also accepts the place after an escape such as \n or %20.
func startsWord(text string, i int) bool {
	afterEscape := i > 1 && text[i-2] == '\\' || i > 2 && text[i-3] == '%'
	return i == 0 || !isAlnum(text[i-1]) || afterEscape
}

func prefixedAt(text string, start int) (knownToken, bool) {
	for i := range formats {
		f := &formats[i]
		if f.prefix[0] != text[start] || !strings.HasPrefix(text[start:], f.prefix) {
			continue
		}
		from := start + len(f.prefix)
		// Judging only the start of a body keeps a long run of prefixes from taking quadratic time.
		const judged = 256
		body := text[from:skip(text[:min(len(text), from+judged)], from, f.shape.holds)]
		if !f.fits(body) || f.shape == notInBase64 && continuesBase64(text, start) {
			continue
		}
		end := skipBack(text, skip(text, from, f.shape.holds), func(c byte) bool { return c == '.' })
		return knownToken{span{start, end, f.kind}, f.isLive(body)}, true
	}
	return knownToken{}, false
}

func continuesBase64(text string, start int) bool {
	return start > 0 && strings.IndexByte("+/-_\n", text[start-1]) >= 0
}

func (s shape) holds(c byte) bool {
	switch s {
	case dotted, mixedDotted:
		return isDottedWord(c)
	case mixedBase64:
		return isWord(c) || isBase64(c)
	default:
		return isWord(c)
	}
}

// fits reports whether a body is enough like the format's to be hidden from view.
func (f format) fits(body string) bool {
	switch f.shape {
	case anyWord, dotted, upperCase:
		return len(strings.TrimRight(body, ".")) >= leastMasked
	case hexadecimal:
		return skip(body, 0, isHex) == f.least && skip(body, 0, isAlnum) == f.least
	case lowerCase:
		return len(body) == f.least && body == strings.ToLower(body)
	case notInBase64:
		return len(body) >= f.least && isMixedRandom(body) && !strings.Contains(body, "AAA")
	default:
		return len(body) >= f.least && isMixedRandom(body)
	}
}

func (f format) isLive(body string) bool {
	if f.kind == maskOnly || len(body) < f.least || isPlaceholder(body) {
		return false
	}
	if f.shape == upperCase {
		return len(body) == f.least && body == strings.ToUpper(body)
	}
	const longerThanAWord = 24
	lastPart := body[strings.LastIndexAny(body, "-_")+1:]
	return len(lastPart) >= longerThanAWord || !isWords(body)
}

// isMixedRandom recognises random text with letters of both cases, which is neither a name nor a name with a hash.
func isMixedRandom(text string) bool {
	head := text[:min(len(text), 24)]
	return head != strings.ToLower(head) && text != strings.ToUpper(text) && !isWords(text)
}

// isDiscordToken recognises an id, a time and a signature, joined by dots.
func isDiscordToken(word string) bool {
	if strings.IndexByte("MNO", word[0]) < 0 || strings.Count(word, ".") != 2 {
		return false
	}
	parts := strings.Split(word, ".")
	hasShape := 24 <= len(parts[0]) && len(parts[0]) <= 28 && len(parts[1]) == 6 && len(parts[2]) >= 27
	return hasShape && isMixedRandom(parts[2]) && !isPlaceholder(word)
}

func markedTokens(text string) []knownToken {
	var found []knownToken
	for _, f := range markedFormats {
		searched := 0
		for at, ok := indexFrom(text, 0, f.mark); ok; at, ok = indexFrom(text, searched, f.mark) {
			start := searched + skipBack(text[searched:], at-searched, f.fitsBefore)
			end := skip(text, at+len(f.mark), f.fitsAfter)
			searched = end
			if at-start >= f.before && end-at-len(f.mark) >= f.after && end-start <= maxValue {
				token := text[start:end]
				found = append(found, knownToken{span{start, end, f.kind}, !isPlaceholder(token) && !isWords(token)})
			}
		}
	}
	return found
}

// privateKeys finds PEM blocks. Code that only names the header has no key material after it.
func privateKeys(text string, needMaterial bool) []span {
	const header, maxPreamble = "PRIVATE KEY", 256
	var spans []span
	for at, ok := indexFrom(text, 0, header); ok; at, ok = indexFrom(text, at, header) {
		before := text[max(0, at-len("-----BEGIN ENCRYPTED ")):at]
		at += len(header)
		if !strings.Contains(before, "-----BEGIN ") {
			continue
		}
		if needMaterial && !hasKeyMaterial(text[at:min(len(text), at+maxPreamble)]) {
			continue
		}
		start := at + len(text[at:]) - len(strings.TrimPrefix(strings.TrimPrefix(text[at:], " BLOCK"), "-----"))
		at, ok = indexFrom(text, start, "-----END ")
		if !ok {
			at = len(text)
		}
		spans = append(spans, span{start, at, "private key"})
	}
	return spans
}

func hasKeyMaterial(text string) bool {
	const least = 32
	text, _, _ = strings.Cut(text, "-----END ")
	for start := 0; start < len(text); start++ {
		end := skip(text, start, isBase64)
		if run := text[start:end]; len(run) >= least && !isPlaceholder(run) && !isWords(run) {
			return true
		}
		start = end
	}
	return false
}
