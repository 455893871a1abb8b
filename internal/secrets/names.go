package secrets

import "strings"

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
	if len(name) < len("key") {
		return ordinary
	}
	var buffer [maxName]byte
	letters := buffer[:0]
	for i := range min(len(name), maxName) {
		if isLower(name[i]) || isUpper(name[i]) {
			letters = append(letters, name[i]|0x20)
		}
	}
	for _, ending := range endings {
		if len(letters) < len(ending.text) || letters[len(letters)-1] != ending.text[len(ending.text)-1] ||
			string(letters[len(letters)-len(ending.text):]) != ending.text {
			continue
		}
		if ending.short && !isShortNameMeant(name, ending.text, operator) {
			return ordinary
		}
		return ending.sensitivity
	}
	return ordinary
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

// endings are tried in order. A short one counts only as a word of its own.
var endings = []struct {
	text        string
	sensitivity sensitivity
	short       bool
}{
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
