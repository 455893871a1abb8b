package guard

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

// launchers run the tool that their first operand names, as in "php artisan" and "python -m alembic".
const launchers = "python python3 python3.* php ruby node yarn pnpm bun sail spring"

// judgeTool looks a command up in the table of tools.
func (j *judge) judgeTool(c shell.Command) {
	for _, t := range tools {
		if !named(t.names, c.Name) {
			continue
		}
		valued := strings.Fields(t.valued)
		args := c.Args.Detach(valued...)
		operands := args.Operands(valued...)
		if len(operands) > 0 && (operands[0] == "help" || c.Name == "aws" && operands[len(operands)-1] == "help") {
			return
		}
		for _, f := range t.forms {
			if f.matches(args, operands) && (f.rule != &databaseDrop || !inTestEnvironment(c)) {
				j.hit(f.rule, "")
			}
		}
	}
}

// isRehearsal recognises the options with which nearly any program changes nothing.
func isRehearsal(args shell.Args) bool {
	if slices.Contains(args, "--dry-run=none") || slices.Contains(args, "--dry-run=false") {
		return false
	}
	return args.Has("--help", "-help", "--dry-run", "--dryrun", "--preview-only", "--what-if", "--generate-cli-skeleton") ||
		len(args) > 0 && args[len(args)-1] == "-h" || len(args) == 1 && args[0] == "--version"
}

func inTestEnvironment(c shell.Command) bool {
	return slices.ContainsFunc(slices.Concat(c.Env, c.Args), func(word string) bool { return strings.HasSuffix(word, "_ENV=test") })
}

func (f form) matches(args shell.Args, operands []string) bool {
	var words []string
	for term := range strings.FieldsSeq(f.pattern) {
		switch options, forbidden := strings.CutPrefix(term, "!"); {
		case !strings.HasPrefix(options, "-"):
			words = append(words, term)
		case hasOption(args, options) == forbidden:
			return false
		}
	}
	return startsWith(operands, words)
}

func hasOption(args shell.Args, alternatives string) bool {
	for option := range strings.SplitSeq(alternatives, "|") {
		name, value, valued := strings.Cut(option, "=")
		if !valued && args.Has(name) || valued && strings.EqualFold(args.Value(name), value) {
			return true
		}
	}
	return false
}

func startsWith(operands, words []string) bool {
	// No subcommand stands further in than this.
	const maxSkipped = 16
	switch {
	case len(words) == 0:
		return true
	case words[0] == "...":
		for skipped := range min(len(operands), maxSkipped) {
			if startsWith(operands[skipped:], words[1:]) {
				return true
			}
		}
		return false
	}
	return len(operands) > 0 && named(strings.ReplaceAll(words[0], "|", " "), strings.ToLower(operands[0])) &&
		startsWith(operands[1:], words[1:])
}

// named reports whether a word is in a list, whose items may start or end with * or end with ?*.
func named(list, word string) bool {
	if !strings.Contains(list, "*") {
		return shell.Listed(list, word)
	}
	for item := range strings.SplitSeq(list, " ") {
		prefix, suffix, wild := strings.Cut(item, "*")
		least := len(prefix) + len(suffix)
		prefix = strings.TrimSuffix(prefix, "?")
		if item == word || wild && len(word) >= least && strings.HasPrefix(word, prefix) && strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}
