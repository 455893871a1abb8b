package secrets

import (
	"slices"
	"strings"
)

// passwordReaders are programs and subcommands.
var passwordReaders = []string{
	"su", "passwd", "chpasswd", "smbpasswd", "htpasswd", "vncpasswd", "mkpasswd", "adduser", "kinit", "sshpass",
	"ssh-add", "ssh-keygen", "gpg", "gpg2", "age", "openssl", "argon2", "keytool", "cryptsetup", "systemd-creds",
	"kubeseal", "base64", "pass", "gopass", "op", "bw", "keepassxc-cli", "vault", "ansible-vault", "keyring",
	"secret-tool", "security", "openconnect", "login", "auth", "AUTH", "secret", "secrets", "unlock",
}

// passwordPrompts are the programs that ask for a password only when a certain word follows them.
var passwordPrompts = map[string][]string{
	"mysql": {"-p"}, "mariadb": {"-p"}, "mysqldump": {"-p"}, "psql": {"-W"}, "aws": {"configure"},
	"env": {"add", "update"}, "variable": {"set"},
}

// textFilters have operands that are patterns, whatever words those hold.
var textFilters = []string{"grep", "egrep", "rg", "sed", "awk", "jq"}

// ReadsPassword reports whether a command, given as its words, may take a password on standard input.
func ReadsPassword(words []string) bool {
	if len(words) == 0 || slices.Contains(textFilters, words[0]) {
		return false
	}
	var prompts []string
	for _, word := range words {
		if namesPasswordReader(word) || slices.Contains(prompts, word) {
			return true
		}
		if more, ok := passwordPrompts[word]; ok {
			prompts = more
		}
	}
	return hasSudoStdinOption(words)
}

func namesPasswordReader(word string) bool {
	if strings.HasPrefix(word, "-") {
		return containsAny(word, "pass", "token", "secret", "key-file", "key-stdin")
	}
	return slices.Contains(passwordReaders, word) || containsAny(word, "credential", "secrets:")
}

func hasSudoStdinOption(words []string) bool {
	inSudoOptions := false
	for i, word := range words {
		isOption := strings.HasPrefix(word, "-")
		isCluster := isOption && !strings.HasPrefix(word, "--")
		if inSudoOptions && (word == "--stdin" || isCluster && strings.Contains(word, "S")) {
			return true
		}
		// The value of -u or -p may stand between the options.
		isValue := i > 0 && strings.HasPrefix(words[i-1], "-")
		inSudoOptions = word == "sudo" || inSudoOptions && (isOption || isValue)
	}
	return false
}
