package secrets

import (
	"slices"
	"strings"
	"sync"

	"telltale/internal/textutil"
)

// sensitivity is what a name says about its value.
type sensitivity int

const (
	ordinary sensitivity = iota
	// suspect names are masked, but too common to raise an alarm.
	suspect
	// header names are masked to the end of the line or the quotes.
	header
	// qualified names count as tokens, but a short value is not masked.
	qualified
	token
	password
)

// classify goes by how a name ends, so that password_hash and token_url are ordinary.
func classify(name string, operator byte) sensitivity {
	end := skipBack(name, min(len(name), maxName), isNoLetter)
	if end == 0 || len(name) < len("key") {
		return ordinary
	}
	for _, ending := range endingsByLastLetter()[lower(name[end-1])] {
		if !spellsAtEnd(name[:end], ending.text) {
			continue
		}
		if ending.short && !isShortNameMeant(name, ending.text, operator) {
			return ordinary
		}
		return ending.sensitivity
	}
	if isQualified(name) {
		return qualified
	}
	return ordinary
}

// spellsAtEnd ignores case and all but letters, so that API_KEY and apiKey both end in "apikey".
func spellsAtEnd(name, word string) bool {
	at := len(name)
	for i := len(word) - 1; i >= 0; i-- {
		at = skipBack(name, at, isNoLetter) - 1
		if at < 0 || lower(name[at]) != word[i] {
			return false
		}
	}
	return true
}

// joinedNames hold a password, though nothing sets their ending apart.
var joinedNames = []string{"PGPASS", "SSHPASS", "DBPASS", "dbpass", "storepass", "keypass"}

// isShortNameMeant tells DB_PASS and dbPass from bypass, "PASS: TestX" and PWD=/tmp.
func isShortNameMeant(name, ending string, operator byte) bool {
	at := len(name) - len(ending)
	if at == 0 {
		return operator == '=' && name != "PWD" && ending != "key"
	}
	afterDash := name[at-1] == '-' && name[0] != '-'
	isCamelCase := isUpper(name[at]) && isLower(name[at-1])
	return name[at-1] == '_' || afterDash || isCamelCase || slices.Contains(joinedNames, name)
}

// holdsKey reports whether a long value is a secret, under a name that often holds none, such as OPENAI_KEY.
func holdsKey(name, value string) bool {
	words := textutil.LowerWords(name, isSeparator)
	hasAny := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case len(words) == 0, hasAny("pub", "public", "publishable"):
		return false
	case slices.Contains([]string{"pat", "auth", "authorization"}, words[len(words)-1]):
		return true
	case words[len(words)-1] != "key":
		return false
	case hasAny("admin", "app", "subscription", "consumer", "deploy"):
		return !hasAny("cache", "host")
	case hasAny(openKeyWords...):
		return false
	}
	if name == strings.ToUpper(name) {
		return true
	}
	// In code and data, most keys are hashes, which have one case, or else ids.
	isID := hasAny("ssh", "recaptcha", "sheet", "spreadsheet", "document", "mint", "program", "wallet")
	return !isID && skip(value, 0, isWord) == len(value) && isMixedRandom(value)
}

// openKeyWords are in the names of keys that look things up, or that are meant to be seen.
var openKeyWords = []string{
	"anon", "site", "cache", "host", "client", "idempotency", "gpg", "pgp", "hash", "search", "partition", "object",
	"row", "sort", "file", "page", "cursor", "verify", "verification", "vapid",
}

// isQualified recognises a name with a word after the one that says it is secret, as in GITHUB_TOKEN_PROD.
func isQualified(name string) bool {
	for _, stage := range [...]string{"prod", "production", "staging", "live", "dev"} {
		at := len(name) - len(stage)
		if at > 0 && lower(name[at]) == stage[0] && strings.EqualFold(name[at:], stage) && classify(name[:at], '=') >= token {
			return true
		}
	}
	if !isUpper(name[0]) || !containsAny(name, "TOKEN_", "SECRET_", "PASSWORD_", "API_KEY_") {
		return false
	}
	// These say that the value is something about the secret.
	return !containsAny(name+"_",
		"_ID_", "_IDS_", "_URL_", "_URI_", "_ENDPOINT_", "_HASH_", "_SHA_", "_SHA1_", "_SHA256_", "_SHA512_", "_MD5_",
		"_DIGEST_", "_SALT_", "_NAME_", "_FILE_", "_PATH_", "_DIR_", "_ARN_", "_TYPE_", "_HEADER_", "_PREFIX_",
		"_VERSION_", "_ADDRESS_", "_MINT_", "_PROGRAM_", "_CONTRACT_", "_CHARS", "_ALPHABET_", "_REGEX", "_PATTERN_",
		"PUBLIC")
}

type ending struct {
	text        string
	sensitivity sensitivity
	// short is set for an ending that counts only as a word of its own.
	short bool
}

// endings are tried in order.
var endings = []ending{
	{"password", password, false}, {"passwd", password, false}, {"passphrase", password, false},
	{"pass", password, true}, {"pwd", password, true}, {"pw", token, true},
	{"pagetoken", suspect, false}, {"nexttoken", suspect, false}, {"continuationtoken", suspect, false},
	{"idempotencytoken", suspect, false}, {"csrftoken", suspect, false}, {"publictoken", suspect, false},
	{"publickeytoken", suspect, false}, {"startingtoken", suspect, false}, {"clienttoken", suspect, false},
	{"secret", token, false}, {"token", token, false}, {"secretkeybase", token, false},
	{"apikey", token, false}, {"secretkey", token, false}, {"accesskey", token, false}, {"privatekey", token, false},
	{"signingkey", token, false}, {"encryptionkey", token, false}, {"masterkey", token, false},
	{"authkey", token, false}, {"accountkey", token, false}, {"licensekey", token, false},
	{"authorization", header, false}, {"cookie", header, false},
	{"key", suspect, true}, {"auth", suspect, true}, {"pat", suspect, true}, {"dsn", suspect, true},
	{"credential", suspect, false}, {"credentials", suspect, false}, {"secrets", suspect, false},
	{"webhookurl", suspect, false},
}

// endingsByLastLetter spares a large file's many ordinary names the whole list.
var endingsByLastLetter = sync.OnceValue(func() [][]ending {
	index := make([][]ending, 'z'+1)
	for _, ending := range endings {
		last := ending.text[len(ending.text)-1]
		index[last] = append(index[last], ending)
	}
	return index
})
