package secrets

import (
	"strings"
	"sync"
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

// classify goes by how a name ends, so that password_hash and token_url are ordinary.
func classify(name string, operator byte) sensitivity {
	end := skipBack(name, min(len(name), maxName), isNoLetter)
	if end == 0 || len(name) < len("key") {
		return ordinary
	}
	for _, ending := range endingsByLastLetter()[lower(name[end-1])-'a'] {
		if !spellsAtEnd(name[:end], ending.text) {
			continue
		}
		if ending.short && !isShortNameMeant(name, ending.text, operator) {
			return ordinary
		}
		return ending.sensitivity
	}
	return ordinary
}

// spellsAtEnd ignores case and all but letters, so that API_KEY and apiKey both end in "apikey".
func spellsAtEnd(name, word string) bool {
	at := len(name)
	for i := len(word) - 1; i >= 0; i-- {
		if at = skipBack(name, at, isNoLetter) - 1; at < 0 || lower(name[at]) != word[i] {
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
	return name[at-1] == '_' || name[at-1] == '-' && name[0] != '-' || isUpper(name[at]) && isLower(name[at-1]) || name == "PGPASS"
}

// isServiceKey recognises a variable such as OPENAI_KEY. Most other names that end in "key" hold no secret.
func isServiceKey(name string) bool {
	return strings.HasSuffix(name, "_KEY") && !containsAny(name, "PUB", "ANON", "SITE", "CACHE", "HOST", "CLIENT", "IDEMPOTENCY")
}

type ending struct {
	text        string
	sensitivity sensitivity
	// short is set for an ending that counts only as a word of its own.
	short bool
}

// Source code has a name to classify on nearly every line, and most can end in only a few of these.
var endingsByLastLetter = sync.OnceValue(func() *[26][]ending {
	var groups [26][]ending
	for _, e := range endings {
		last := e.text[len(e.text)-1] - 'a'
		groups[last] = append(groups[last], e)
	}
	return &groups
})

// endings are tried in order.
var endings = []ending{
	{"password", password, false}, {"passwd", password, false}, {"passphrase", password, false},
	{"pass", password, true}, {"pwd", password, true}, {"pw", suspect, true},
	{"pagetoken", suspect, false}, {"nexttoken", suspect, false}, {"continuationtoken", suspect, false},
	{"idempotencytoken", suspect, false}, {"csrftoken", suspect, false}, {"publictoken", suspect, false}, {"publickeytoken", suspect, false},
	{"secret", token, false}, {"token", token, false}, {"secretkeybase", token, false},
	{"apikey", token, false}, {"secretkey", token, false}, {"accesskey", token, false}, {"privatekey", token, false},
	{"signingkey", token, false}, {"encryptionkey", token, false}, {"masterkey", token, false},
	{"authkey", token, false}, {"accountkey", token, false}, {"licensekey", token, false},
	{"authorization", header, false}, {"cookie", header, false},
	{"key", suspect, true}, {"auth", suspect, true}, {"pat", suspect, true}, {"dsn", suspect, true},
	{"credential", suspect, false}, {"credentials", suspect, false}, {"secrets", suspect, false}, {"webhookurl", suspect, false},
}
