package secrets

import (
	"iter"
	"strings"
)

// urlSecrets finds the URLs that hold a random password, a webhook's secret or a key in their query.
func urlSecrets(text string, in fileKind) []span {
	var spans []span
	for start, url := range urls(text) {
		if kind, value := secretInURL(url); kind != "" && !in.excuses(value) {
			spans = append(spans, span{start, start + len(url), kind})
		}
	}
	return spans
}

// leastURLKey is the shortest part of a path or a query that is taken for a key.
const leastURLKey = 20

func secretInURL(url string) (kind, value string) {
	userEnd := max(0, userLength(url))
	user, password, hasPassword := strings.Cut(url[:userEnd], ":")
	// An image is named as name:tag@digest.
	if isRandomValue(password, leastRandom) && !strings.HasPrefix(url[userEnd:], "@sha256:") {
		return "password in a URL", password
	}
	// Elsewhere a lone user is often public, as in Sentry's addresses.
	isGitHost := strings.HasPrefix(url[userEnd:], "@github.com/") || strings.HasPrefix(url[userEnd:], "@dev.azure.com/")
	if isGitHost && !hasPassword && isRandomValue(user, leastURLKey) {
		return "password in a URL", user
	}
	address, query, _ := strings.Cut(strings.TrimRight(url, ");,."), "?")
	for _, hook := range webhooks {
		_, path, found := strings.Cut(address, hook.start)
		if found && hasRandomPart(path, leastURLKey) {
			return hook.kind, path[strings.LastIndexByte(path, '/')+1:]
		}
	}
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		if isKeyParameter(name, address) && isRandomValue(value, leastURLKey) {
			return "key in a URL", value
		}
	}
	return "", ""
}

func isKeyParameter(name, address string) bool {
	switch name {
	case "token", "key", "appid":
		// Outside an API these are mostly a badge's or a shared link's, which are meant to be seen.
		isAPI := strings.HasPrefix(address, "api.") || strings.Contains(address, "/api/v")
		return isAPI && !containsAny(address, "badge", ".svg")
	case "sig":
		return containsAny(address, ".core.windows.net/", ".logic.azure.com")
	}
	return len(name) > len("token") && classify(name, '=') >= token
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
	user, port, hasColon := strings.Cut(authority, ":")
	// One letter before a colon and a slash is a drive.
	startsWithSlash := port == "" && len(user) > 1
	if hasColon && (startsWithSlash || strings.Trim(port, "0123456789") != "") {
		return strings.IndexByte(url, '@')
	}
	return 0
}
