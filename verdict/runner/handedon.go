package runner

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"telltale/internal/shell"
)

// This file finds checks that a command names only inside text, which it types into a terminal or runs as code.
// The log does not show how those went, so they only keep a claim from being accused.

// kindsHandedOn gives the kinds of check that such text names.
func kindsHandedOn(command shell.Command) (kinds kindSet) {
	const mostWords, mostArguments = 2000, 3
	words := strings.FieldsFunc(textHandedOn(command), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:/", r)
	})
	words = words[:min(len(words), mostWords)]
	for i, word := range words {
		arguments := words[i+1 : min(len(words), i+1+mostArguments)]
		checks, _ := knownProgram(shell.Command{Name: path.Base(word), Args: arguments})
		for _, check := range checks {
			kinds |= setOf(check.Kinds[0])
		}
	}
	return kinds
}

func textHandedOn(command shell.Command) string {
	if typesIntoTerminal(command) {
		return strings.Join(command.Args, " ")
	}
	if !isInlineCode(command) || IsInformative(command) {
		return ""
	}
	code := command.Input + command.Args.Value("-c", "-e")
	startsPrograms := containsAny(code, "subprocess", "os.system", "child_process", "spawn", "test.main(")
	if !startsPrograms {
		return ""
	}
	return code
}

func typesIntoTerminal(command shell.Command) bool {
	switch command.Name {
	case "tmux":
		return slices.Contains(command.Args, "send-keys") || slices.Contains(command.Args, "send")
	case "screen":
		return slices.Contains(command.Args, "stuff")
	default:
		return false
	}
}
