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
	if word == "Bearer" || word == "PASSWORD" || previous == "IDENTIFIED" && word == "BY" {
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

func wordAt(text string, start int) span {
	if start < len(text) && isQuote(text[start]) {
		return span{start: start + 1, end: closingQuote(text, start)}
	}
	end := skip(text, start, func(c byte) bool { return c > ' ' && !isQuote(c) })
	return span{start: start, end: start + len(strings.TrimRight(text[start:end], ";)"))}
}

// ReadsPassword reports whether a command, given as its words, may take a password on standard input.
func ReadsPassword(words []string) bool {
	inSudoOptions := false
	for i, word := range words {
		isOption := strings.HasPrefix(word, "-")
		switch {
		case inSudoOptions && isSudoStdinOption(word):
			return true
		case isOption && containsAny(word, "pass", "token", "secret", "key-file", "key-stdin"):
			return true
		case slices.Contains(passwordReaders, word), word == "add" && i > 0 && words[i-1] == "env":
			return true
		}
		// The value of -u or -p may stand between the options.
		isValue := i > 0 && strings.HasPrefix(words[i-1], "-")
		inSudoOptions = word == "sudo" || inSudoOptions && (isOption || isValue)
	}
	return false
}

func isSudoStdinOption(word string) bool {
	isCluster := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
	return word == "--stdin" || isCluster && strings.Contains(word, "S")
}

// passwordReaders are programs and subcommands.
var passwordReaders = []string{
	"su", "passwd", "chpasswd", "smbpasswd", "htpasswd", "vncpasswd", "mkpasswd", "kinit", "sshpass", "ssh-add",
	"gpg", "gpg2", "openssl", "cryptsetup", "base64", "pass", "gopass", "op", "bw", "vault", "ansible-vault",
	"keyring", "secret-tool", "security", "openconnect", "login", "auth", "secret", "secrets", "credential",
	"unlock",
}
