package secrets

import (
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
	last := lower(name[end-1])
	for _, ending := range endings {
		if ending.text[len(ending.text)-1] != last || !spellsAtEnd(name[:end], ending.text) {
			continue
		}
		if ending.short && !isShortNameMeant(name, ending.text, operator) {
			return ordinary
		}
		return ending.sensitivity
	}
	if isUpper(name[0]) && isQualified(name) {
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

// isShortNameMeant tells DB_PASS and dbPass from bypass, "PASS: TestX" and PWD=/tmp.
func isShortNameMeant(name, ending string, operator byte) bool {
	at := len(name) - len(ending)
	if at == 0 {
		return operator == '=' && name != "PWD" && ending != "key"
	}
	afterDash := name[at-1] == '-' && name[0] != '-'
	isCamelCase := isUpper(name[at]) && isLower(name[at-1])
	return name[at-1] == '_' || afterDash || isCamelCase || name == "PGPASS"
}

// isServiceKey recognises a variable such as OPENAI_KEY. Most other names that end in "key" hold no secret.
func isServiceKey(name string) bool {
	return strings.HasSuffix(name, "_KEY") && !containsAny(name,
		"PUB", "ANON", "SITE", "CACHE", "HOST", "CLIENT", "IDEMPOTENCY", "GPG", "PGP", "HASH", "SEARCH", "PARTITION")
}

// isQualified recognises a variable with a word after the one that says it is secret, as in GITHUB_TOKEN_PROD.
func isQualified(name string) bool {
	if !containsAny(name, "TOKEN_", "SECRET_", "PASSWORD_", "API_KEY_") {
		return false
	}
	// These say that the value is something about the secret.
	return !containsAny(name+"_",
		"_ID_", "_IDS_", "_URL_", "_URI_", "_ENDPOINT_", "_HASH_", "_SHA", "_MD5_", "_DIGEST_", "_SALT_", "_NAME_",
		"_FILE_", "_PATH_", "_DIR_", "_ARN_", "_TYPE_", "_HEADER_", "_PREFIX_", "_VERSION_", "_ADDRESS_", "_MINT_",
		"_PROGRAM_", "_CONTRACT_", "_CHARS", "_ALPHABET_", "_REGEX", "_PATTERN_", "PUBLIC")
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
	{"pass", password, true}, {"pwd", password, true}, {"pw", suspect, true},
	{"pagetoken", suspect, false}, {"nexttoken", suspect, false}, {"continuationtoken", suspect, false},
	{"idempotencytoken", suspect, false}, {"csrftoken", suspect, false}, {"publictoken", suspect, false},
	{"publickeytoken", suspect, false},
	{"secret", token, false}, {"token", token, false}, {"secretkeybase", token, false},
	{"apikey", token, false}, {"secretkey", token, false}, {"accesskey", token, false}, {"privatekey", token, false},
	{"signingkey", token, false}, {"encryptionkey", token, false}, {"masterkey", token, false},
	{"authkey", token, false}, {"accountkey", token, false}, {"licensekey", token, false},
	{"authorization", header, false}, {"cookie", header, false},
	{"key", suspect, true}, {"auth", suspect, true}, {"pat", suspect, true}, {"dsn", suspect, true},
	{"credential", suspect, false}, {"credentials", suspect, false}, {"secrets", suspect, false},
	{"webhookurl", suspect, false},
}
