package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// launchers run the tool that their first operand names, as in "php artisan" and "python -m alembic".
const launchers = "python python3 python3.* php ruby node yarn pnpm bun sail spring"

// launched returns the tool that a launcher runs.
func launched(c shell.Command) (shell.Command, bool) {
	if !named(launchers, c.Name) {
		return c, false
	}
	for _, operand := range c.Args.Operands("--filter", "-F", "--dir", "-C", "--cwd") {
		if operand != "run" {
			c.Name, c.Args = path.Base(operand), c.Args[slices.Index(c.Args, operand)+1:]
			return c, true
		}
	}
	return c, false
}

// judgeTool looks a command up in the table of tools.
func (j *judge) judgeTool(c shell.Command) {
	for _, t := range tools {
		if !named(t.names, c.Name) {
			continue
		}
		valued := strings.Fields(t.valued)
		args := c.Args.Detach(valued...)
		operands := args.Operands(valued...)
		if len(operands) > 0 && operands[0] == "help" {
			return
		}
		for _, f := range t.forms {
			if !f.matches(args, operands) {
				continue
			}
			if f.rule == harmless {
				return
			}
			j.hit(f.rule, "")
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
		if !valued && args.Has(name) || valued && named(value, strings.ToLower(args.Value(name))) {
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
