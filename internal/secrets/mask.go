package secrets

import (
	"iter"
	"slices"
	"strings"
)

// Hidden is what Mask leaves in a secret's place.
const Hidden = "***"

// Mask hides whatever might be a secret, and is stricter than Find. It also takes password flags,
// authorization headers, any value of a secret-sounding name, and a URL's user, query and fragment.
func Mask(text string) string {
	spans := slices.Concat(tokens(text), privateKeys(text, false), urlParts(text), arguments(text))
	for a := range assignments(text) {
		spans = append(spans, span{start: a.start, end: a.end})
	}
	if len(spans) == 0 {
		return text
	}
	sortSpans(spans)
	var masked strings.Builder
	copied := 0
	for i, s := range spans {
		if i == 0 || s.start > copied {
			masked.WriteString(text[copied:s.start])
			masked.WriteString(Hidden)
		}
		copied = max(copied, s.end)
	}
	return masked.String() + text[copied:]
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
		if c <= ' ' || isQuote(c) || c == '<' || c == '>' || !inQuery && strings.HasPrefix(text[i:], "://") {
			break
		}
		inQuery = inQuery || c == '?' || c == '#'
	}
	return i
}

func urlParts(text string) []span {
	var spans []span
	for start, url := range urls(text) {
		if user := userLength(url); user > 0 {
			spans = append(spans, span{start: start, end: start + user})
			start, url = start+user, url[user:]
		}
		tail := strings.IndexAny(url, "?#")
		// A webhook's path is its password.
		for _, hook := range [...]string{"hooks.slack.com/", "discord.com/api/webhooks/", "api.telegram.org/"} {
			if i := strings.Index(url, hook); i >= 0 && (tail < 0 || i < tail) {
				tail = i + len(hook) - 1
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

// shortFlags are the options that take a password only after a certain word.
var shortFlags = []struct {
	after []string
	flags []string
	// joined is set when only a value attached to the flag is a password.
	joined bool
}{
	{after: []string{"mysql", "mysqldump", "mysqladmin", "mariadb", "7z", "unrar"}, flags: []string{"-p"}, joined: true},
	{after: []string{"sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore", "unlock-keychain"}, flags: []string{"-p"}},
	{after: []string{"curl", "http", "https"}, flags: []string{"-u", "--user", "-U", "--proxy-user", "-b", "-a"}},
	{after: []string{"redis-cli", "valkey-cli"}, flags: []string{"-a"}},
	{after: []string{"sqlcmd", "zip", "unzip", "mosquitto_pub", "mosquitto_sub"}, flags: []string{"-P"}},
	{after: []string{"ldapsearch", "add-generic-password", "add-internet-password"}, flags: []string{"-w"}},
	{after: []string{"openssl"}, flags: []string{"-k", "-pass", "-passin", "-passout"}},
	{after: []string{"ssh-keygen"}, flags: []string{"-N", "-P"}},
	{after: []string{"secret"}, flags: []string{"-b", "--body"}},
	{after: []string{"secretsmanager", "put-parameter", "keyvault"}, flags: []string{"--secret-string", "--value"}},
}

// arguments finds the words that follow a password flag or "Bearer".
func arguments(text string) []span {
	var spans []span
	program, previous := -1, ""
	for i := 0; i < len(text); i++ {
		if text[i] <= ' ' || isQuote(text[i]) {
			if text[i] == '\n' && !strings.HasSuffix(text[:i], `\`) {
				program = -1
			}
			continue
		}
		end := skip(text, i, func(c byte) bool { return c > ' ' && !isQuote(c) })
		word := text[i:end]
		if start, ok := valueAfter(text, i, word, previous, program); ok {
			if s := wordAt(text, start); s.end > s.start {
				spans = append(spans, s)
			}
		}
		program, previous, i = programAfter(word, program), word, end-1
	}
	return spans
}

// programAfter tracks the row of shortFlags that is in force, or -1.
func programAfter(word string, current int) int {
	if word == "&&" || word == "|" || word == "||" || strings.HasSuffix(word, ";") {
		return -1
	}
	name := word[strings.LastIndexAny(word, "/(")+1:]
	for i, row := range shortFlags {
		if slices.Contains(row.after, name) {
			return i
		}
	}
	return current
}

// valueAfter returns where the secret that a word announces starts.
func valueAfter(text string, at int, word, previous string, program int) (int, bool) {
	next := skip(text, at+len(word), isBlank)
	if announcesSecret(word, previous) {
		return next, next > at+len(word) && !strings.HasPrefix(text[next:], "-")
	}
	if program < 0 {
		return 0, false
	}
	for _, flag := range shortFlags[program].flags {
		switch {
		case word == flag:
			return next, !shortFlags[program].joined || next == at+len(word)
		case strings.HasPrefix(word, flag+"="):
			return at + len(flag) + 1, true
		case len(flag) == 2 && strings.HasPrefix(word, flag):
			return at + len(flag), true
		}
	}
	return 0, false
}

func announcesSecret(word, previous string) bool {
	if word == "Bearer" || word == "PASSWORD" || word == "BY" && previous == "IDENTIFIED" {
		return true
	}
	isFlag := word[0] == '-' && len(word) > 3 && !strings.HasPrefix(word, "--no-")
	if !isFlag && previous != "set" || strings.ContainsAny(word, "=:") {
		return false
	}
	return classify(strings.TrimLeft(word, "-"), '=') != ordinary
}

func wordAt(text string, start int) span {
	if start < len(text) && isQuote(text[start]) {
		return span{start: start + 1, end: closingQuote(text, start)}
	}
	end := skip(text, start, func(c byte) bool { return c > ' ' && !isQuote(c) })
	return span{start: start, end: start + len(strings.TrimRight(text[start:end], ";)"))}
}
