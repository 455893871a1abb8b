package secrets

import (
	"iter"
	"strings"
)

// urlSecrets finds the URLs that hold a random password, a webhook's secret or a key in their query.
func urlSecrets(text string) []span {
	var spans []span
	for start, url := range urls(text) {
		if kind := secretInURL(url); kind != "" {
			spans = append(spans, span{start, start + len(url), kind})
		}
	}
	return spans
}

func secretInURL(url string) (kind string) {
	const leastKey = 20
	_, password, _ := strings.Cut(url[:max(0, userLength(url))], ":")
	if isRandomValue(password, leastRandom) {
		return "password in a URL"
	}
	address, query, _ := strings.Cut(strings.TrimRight(url, ");,."), "?")
	for _, hook := range webhooks {
		_, path, found := strings.Cut(address, hook.start)
		if found && hasRandomPart(path, leastKey) {
			return hook.kind
		}
	}
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		// A plain "token" is mostly that of a badge or a shared link, which is meant to be seen.
		if len(name) > len("token") && classify(name, '=') >= token && isRandomValue(value, leastKey) {
			return "key in a URL"
		}
	}
	return ""
}

func hasRandomPart(path string, least int) bool {
	for part := range strings.SplitSeq(path, "/") {
		if isRandomValue(part, least) && skip(part, 0, isDigit) < len(part) {
			return true
		}
	}
	return false
}

func isRandomValue(value string, least int) bool {
	return len(value) >= least && !isReference(value) && !isPlaceholder(value) && !isWords(value)
}

// urls yields each URL without its scheme, and where that starts.
func urls(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at, ok := indexFrom(text, 0, "://"); ok; at, ok = indexFrom(text, at, "://") {
			start := at + len("://")
			at = urlEnd(text, start)
			if !yield(start, text[start:at]) {
				return
			}
		}
	}
}

// urlEnd also stops at the next URL of a list, though not at one inside a query.
func urlEnd(text string, i int) int {
	for inQuery := false; i < len(text); i++ {
		c := text[i]
		startsNext := !inQuery && strings.HasPrefix(text[i:], "://")
		if c <= ' ' || isQuote(c) || c == '<' || c == '>' || startsNext {
			break
		}
		inQuery = inQuery || c == '?' || c == '#'
	}
	return i
}

// urlParts finds what Mask hides of each URL.
func urlParts(text string) []span {
	var spans []span
	for start, url := range urls(text) {
		if user := userLength(url); user > 0 {
			spans = append(spans, span{start: start, end: start + user})
			start, url = start+user, url[user:]
		}
		tail := strings.IndexAny(url, "?#")
		for _, hook := range webhooks {
			if i := strings.Index(url, hook.start); i >= 0 && (tail < 0 || i < tail) {
				tail = i + len(hook.start) - 1
			}
		}
		if end := len(strings.TrimRight(url, ");")); tail >= 0 && tail+1 < end {
			spans = append(spans, span{start: start + tail + 1, end: start + end})
		}
	}
	return spans
}

// userLength allows for a password with an unescaped /, ? or #, and for an @ in the path.
func userLength(url string) int {
	authority := url
	if end := strings.IndexAny(url, "/?#"); end >= 0 {
		authority = url[:end]
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return at
	}
	if _, port, ok := strings.Cut(authority, ":"); ok && strings.Trim(port, "0123456789") != "" {
		return strings.IndexByte(url, '@')
	}
	return 0
}
