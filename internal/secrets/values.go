package secrets

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"
	"time"
)

// leastRandom is the shortest text that can be told from a word.
const leastRandom = 12

// isHardCoded reports whether the value looks like a real secret, given the kind of file that it is in.
func (a assignment) isHardCoded(text string, in fileKind) bool {
	value, level := a.credential(text[a.start:a.end])
	least := 16
	if level == password {
		least = 8
	}
	switch {
	case level < qualified, len(value) < least, len(value) > maxValue, !a.isLiteral(value, in):
		return false
	case isReference(value), isPlaceholder(value), in.excuses(value), in.test && isMadeUp(value):
		return false
	case level == password && !a.loose && strings.ContainsAny(value, "0123456789!#%&*+?@^"):
		// People make passwords of words, but add digits or signs.
		return !isConstantName(value) && !isLabel(value) && strings.Trim(value, "0123456789.") != ""
	}
	return len(value) >= leastRandom && !isWords(value) && !isPhrase(value) && !isSnakeCase(value)
}

// isLiteral reports whether a value is text as it stands, rather than an expression or a word in a sentence.
func (a assignment) isLiteral(value string, in fileKind) bool {
	const yamlMarks = "!*&" // tags, aliases and anchors
	if a.quoted || a.sensitivity == header {
		return true
	}
	if in.code {
		return a.embedded && (skip(value, 0, isWord) == len(value) || isRandomBase64(value))
	}
	return (a.alone || a.loose) && !strings.ContainsAny(value[:1], yamlMarks)
}

// credential returns the part of a value that may be a secret, and how much its name then says.
func (a assignment) credential(value string) (string, sensitivity) {
	const leastKey = 32
	if end := strings.IndexAny(value, ";&"); a.loose && !a.quoted && end >= 0 {
		value = value[:end] // A connection string goes on.
	}
	for _, scheme := range [...]string{"Bearer ", "Token ", "token ", "Bot "} {
		if rest, ok := strings.CutPrefix(value, scheme); ok {
			return rest, token
		}
	}
	if encoded, ok := strings.CutPrefix(value, "Basic "); ok && a.sensitivity == header {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // What is not base64 holds no password.
		_, plain, _ := strings.Cut(string(decoded), ":")
		return plain, token
	}
	if a.sensitivity < qualified && len(value) >= leastKey && !isFingerprint(value) && holdsKey(a.name, value) {
		return value, token
	}
	return value, a.sensitivity
}

// isFingerprint recognises how an OpenPGP key is named.
func isFingerprint(value string) bool {
	return len(value) == 40 && strings.Trim(value, "0123456789ABCDEF") == ""
}

// isRandomBase64 tells an encoded secret that starts with a slash from a path.
func isRandomBase64(value string) bool {
	const least = 20
	capitals := 0
	for i := range len(value) {
		if isUpper(value[i]) {
			capitals++
		}
	}
	return len(value) >= least && skip(value, 0, isBase64) == len(value) && capitals*6 >= len(value) && !isWords(value)
}

// isRandomAfterSign tells a generated password that starts with a sign from %NAME%, @scope/name, ^pattern and ~/path.
func isRandomAfterSign(value string) bool {
	return len(value) > leastRandom && strings.ContainsAny(value[:1], "%@^~") &&
		!strings.ContainsAny(value, `/\[{($`) && isMixedRandom(value)
}

// isReference recognises what points at a secret or stands for one: a variable, a template, a path, a hash, a sentence.
func isReference(value string) bool {
	for i := range len(value) {
		if value[i] <= ' ' || value[i] > '~' {
			return true
		}
	}
	if isRandomBase64(value) || isRandomAfterSign(value) {
		return false
	}
	for _, prefix := range [...]string{
		"$", "%", "<", "{", "[", "(", "/", "./", "../", "~", "@", "^", `\`, "arn:", "urn:", "ENC[",
		"env.", "var.", "process.env",
		"sha1", "sha256", "sha384", "sha512", "md5", "pbkdf2", "argon2", "scrypt:", "pk_", "sk_test_", "projects/",
		"pk.", ">=", "workspace:", "npm:", "github:", "required|",
	} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	const walletKey = len("0x") + 64
	if strings.HasPrefix(value, "0x") && len(value) != walletKey || isVersion(value) || isDate(value) || isFileName(value) {
		return true
	}
	isCall := strings.HasSuffix(value, ")") && strings.Contains(value, "(")
	return isCall || containsAny(value, "${", "$(", "{{", "#{", "://", "%s", "%d", "%v", `\x`, "()")
}

func isVersion(value string) bool {
	numbers := value[:skip(value, 0, func(c byte) bool { return isDigit(c) || c == '.' })]
	return strings.Count(numbers, ".") >= 2
}

func isDate(value string) bool {
	_, err := time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))])
	return err == nil
}

func isFileName(value string) bool {
	switch path.Ext(value) {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".json", ".txt", ".csv", ".pdf", ".png", ".jpg", ".zip":
		return true
	}
	return false
}

// isLabel recognises a form's "Password*" and a selector's "#password-input".
func isLabel(value string) bool {
	return !strings.ContainsAny(value, "0123456789") && strings.Contains(strings.ToLower(value), "passw")
}

// isPhrase recognises my-app-tls-2024-01-15: separators join what are each a word or a number.
func isPhrase(value string) bool {
	for part := range strings.FieldsFuncSeq(value, isSeparator) {
		if part == value || skip(part, 0, isLower) < len(part) && skip(part, 0, isDigit) < len(part) {
			return false
		}
	}
	return true
}

// isSnakeCase recognises id_ed25519_k8s and S3_API_V2: short parts in one case, joined by underscores.
func isSnakeCase(value string) bool {
	const longestPart = 8
	parts := strings.Split(value, "_")
	isLong := func(part string) bool { return len(part) > longestPart }
	hasOneCase := value == strings.ToUpper(value) || value == strings.ToLower(value)
	return len(parts) > 2 && hasOneCase && !slices.ContainsFunc(parts, isLong)
}

// isMadeUp recognises what people type for a test: something short, or words.
func isMadeUp(value string) bool {
	if len(value) < leastRandom || isWords(value) {
		return true
	}
	lower := strings.ToLower(value)
	// A long hexadecimal key often has these by chance.
	const longKey = 32
	countsALittle := containsAny(lower, "123", "abcd") && (len(value) < longKey || skip(lower, 0, isHex) < len(lower))
	return countsALittle || containsAny(lower, "pass", "p@ss", "secret", "token") || hasWordOf(value, plainWords)
}

// isCounting recognises a run of the alphabet or of the digits that is too long to be chance.
func isCounting(value string) bool {
	return containsAny(strings.ToLower(value),
		"1234567", "abcdefg", "a1b2c3d4", "1a2b3c4d", "aabbccdd", "abc123def", "abcd1234", "abcdef123")
}

// hasInventedWord recognises a value that says in words what it is for, even after a provider's prefix.
func hasInventedWord(value string) bool {
	return hasWordOf(value, inventedWords) || containsAny(value, "Token", "Fake", "Mock", "Secret")
}

func hasWordOf(value string, words []string) bool {
	for part := range strings.FieldsFuncSeq(strings.ToLower(value), isSeparator) {
		if slices.Contains(words, part) {
			return true
		}
	}
	return false
}

var (
	inventedWords = []string{
		"some", "another", "other", "plain", "value", "valid", "expired", "revoked", "wrong", "bogus", "random",
		"first", "second", "stub", "unknown", "token",
	}
	// plainWords are too short to rule out chance in a provider's long token, or are part of some prefixes.
	plainWords = []string{"key", "bad", "old", "new", "user", "admin", "access", "refresh", "session"}
)

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' }

// publishedValues are parts of values that look random, but that everybody knows.
var publishedValues = []string{
	// The body of the example JSON Web Token that tutorials copy starts with {"sub":"1234567890.
	".eyJzdWIiOiIxMjM0NTY3ODkw",
	// Microsoft's Storage and Cosmos DB emulators have fixed keys.
	"Eby8vdM02xNO", "C2y6yDjf5/R+",
}

func isPlaceholder(value string) bool {
	const fewestDistinct = 4
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
	}
	if distinct < fewestDistinct {
		return true
	}
	lower := strings.ToLower(value)
	// Short words turn up by chance in long random keys, so they count only as people write them.
	for _, word := range [...]string{"your", "test", "fake", "mock", "todo", "here", "xxxx"} {
		if hasWord(value, word) || hasWord(value, strings.ToUpper(word)) {
			return true
		}
	}
	return isStockPassword(lower) || containsAny(lower,
		"example", "placeholder", "changeme", "change_me", "change-me", "changeit", "replace", "redacted", "dummy",
		"sample", "insert", "notreal", "not-a-real", "not_a_real", "invalid", "xxxxxx", "00000000", "...", "***",
		"deadbeef", "foobar") || containsAny(value, publishedValues...)
}

// hasWord finds a word at the start of a value or beside a separator.
func hasWord(value, word string) bool {
	at := strings.Index(value, word)
	end := at + len(word)
	return at == 0 || at > 0 && (!isAlnum(value[at-1]) || end == len(value) || !isAlnum(value[end]))
}

func isStockPassword(lower string) bool {
	word := strings.TrimRight(lower, "0123456789!")
	for _, prefix := range [...]string{"my", "new", "old", "wrong", "dev", "local", "root", "user", "minio"} {
		word = strings.TrimPrefix(word, prefix)
	}
	switch word {
	case "password", "passw0rd", "p@ssw0rd", "p@ssword", "p4ssw0rd", "secret", "pass",
		"admin", "postgres", "qwerty", "abc", "abcd", "hunter":
		return true
	}
	return false
}

// isConstantName recognises DB_PASSWORD_2 and auth.password.v2: one case, with separators.
func isConstantName(value string) bool {
	return strings.ContainsAny(value, "_.-/") && !strings.ContainsAny(value, "!#%&*+?@^") &&
		(value == strings.ToUpper(value) || value == strings.ToLower(value)) && isWords(value)
}

// isWords tells an identifier from random text by how seldom it switches between
// lower case, capitals and digits. A capital that starts a word is no switch.
func isWords(value string) bool {
	switches, digits := 0, 0
	for i := 1; i < len(value); i++ {
		before, c := value[i-1], value[i]
		if isDigit(c) {
			digits++
		}
		startsWord := isUpper(c) && i+2 < len(value) && isLower(value[i+1]) && isLower(value[i+2])
		differs := isDigit(before) != isDigit(c) || isLower(before) && isUpper(c)
		if isAlnum(before) && isAlnum(c) && differs && !startsWord {
			switches++
		}
	}
	return switches*8 < len(value) && digits*4 < len(value)
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
