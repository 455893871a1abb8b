package secrets

import (
	"slices"
	"strings"
)

// shortFlags are the options that take a password only after a certain word.
var shortFlags = []struct {
	after []string
	flags []string
	// joined is set when only a value attached to the flag is a password.
	joined bool
}{
	{after: []string{"7z", "unrar"}, flags: []string{"-p"}, joined: true},
	{after: []string{"mysql", "mysqldump", "mysqladmin", "mariadb"}, flags: []string{"-p"}, joined: true},
	{after: []string{"sshpass", "login", "unlock-keychain"}, flags: []string{"-p"}},
	{after: []string{"mongo", "mongosh", "mongodump", "mongorestore"}, flags: []string{"-p"}},
	{after: []string{"curl", "http", "https"}, flags: []string{"-u", "--user", "-U", "--proxy-user", "-b", "-a"}},
	{after: []string{"redis-cli", "valkey-cli"}, flags: []string{"-a", "AUTH", "auth"}},
	{after: []string{"sqlcmd", "zip", "unzip", "mosquitto_pub", "mosquitto_sub"}, flags: []string{"-P"}},
	{after: []string{"ldapsearch", "add-generic-password", "add-internet-password"}, flags: []string{"-w"}},
	{after: []string{"openssl"}, flags: []string{"-k", "-pass", "-passin", "-passout"}},
	{after: []string{"ssh-keygen"}, flags: []string{"-N", "-P"}},
	{after: []string{"secret"}, flags: []string{"-b", "--body", "--from-literal"}},
	{after: []string{"smbclient"}, flags: []string{"-U"}},
	{after: []string{"nmcli"}, flags: []string{"password"}},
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
	// In SQL a password is always in single quotes, which tells it from the word in a sentence.
	isSQL := word == "password" && strings.HasPrefix(text[next:], "'")
	if isSQL || announcesSecret(word, previous) {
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
	if word == "Bearer" || word == "PASSWORD" || isPair(previous, word, "identified", "by") {
		return true
	}
	if isPair(previous, word, "vault", "login") || isPair(previous, word, "cargo", "login") {
		return true
	}
	isSetting := slices.Contains([]string{"set", "config", "--global"}, previous)
	if isSetting {
		// npm puts a registry before the name, as in //host/:_authToken.
		word = word[strings.LastIndexByte(word, ':')+1:]
	}
	isFlag := len(word) > 3 && word[0] == '-' && !strings.HasPrefix(word, "--no-")
	if strings.ContainsAny(word, "=:") {
		return false
	}
	return (isFlag || isSetting) && classify(strings.TrimLeft(word, "-"), '=') != ordinary
}

func isPair(previous, word, first, second string) bool {
	return strings.EqualFold(previous, first) && strings.EqualFold(word, second)
}

func wordAt(text string, start int) span {
	if start < len(text) && isQuote(text[start]) {
		return span{start: start + 1, end: closingQuote(text, start)}
	}
	end := skip(text, start, func(c byte) bool { return c > ' ' && !isQuote(c) })
	return span{start: start, end: start + len(strings.TrimRight(text[start:end], ";)"))}
}
