package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/shell"
)

// launchers run the tool that their first operand names, as in "php artisan" and "python -m alembic".
var launchers = []string{"python", "python3", "python3.*", "php", "ruby", "node", "yarn", "pnpm", "bun", "sail", "spring"}

// launched returns the tool that a launcher runs.
func launched(c shell.Command) (shell.Command, bool) {
	if !matchesAny(c.Name, launchers...) {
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
	t, ok := findTool(c.Name)
	if !ok {
		return
	}
	args := c.Args.Detach(t.valued...)
	call := toolCall{args: args, options: args.Options(t.valued...), operands: args.Operands(t.valued...)}
	if len(call.operands) > 0 && call.operands[0] == "help" {
		return
	}
	for _, f := range t.forms {
		if !f.matches(call) {
			continue
		}
		if f.rule == harmless {
			return
		}
		if slices.Contains(t.valued, "-h") || !f.onlyAsksForHelp(call) {
			j.hit(f.rule, "")
		}
	}
}

func findTool(name string) (tool, bool) {
	at := slices.IndexFunc(tools, func(t tool) bool { return matchesAny(name, t.names...) })
	if at < 0 {
		return tool{}, false
	}
	return tools[at], true
}

// onlyAsksForHelp takes -h for help only when it is the only option, and nothing follows the subcommand.
func (f form) onlyAsksForHelp(call toolCall) bool {
	// To shutdown, -h means halt, and the tools that wipe disks have their own uses for it.
	if f.rule == &machine || f.rule.Decision == event.Deny || !slices.Equal(call.options, shell.Args{"-h"}) {
		return false
	}
	if len(call.operands) == 0 {
		return true
	}
	call.operands = call.operands[:len(call.operands)-1]
	return !f.matches(call)
}

// takesOptionsFirst lists the programs to which, on macOS, an option after a path is one more path.
var takesOptionsFirst = []string{"rm", "unlink", "chmod", "chown", "chgrp", "mv", "cp", "tee", "truncate", "sed"}

// textOptions take free text, in the programs that have no row in the table of tools.
var textOptions = []string{
	"-c", "--command", "-e", "--execute", "--eval", "--rsh", "--exclude", "--include", "-f", "--filter", "--suffix",
}

// rehearsals are the options with which nearly any program changes nothing.
var rehearsals = []string{
	"--help", "-help", "--dry-run", "--dryrun", "--preview-only", "--what-if", "--generate-cli-skeleton",
}

func isRehearsal(c shell.Command) bool {
	if isOneOf(c.Name, takesOptionsFirst...) {
		return false
	}
	if len(c.Args) == 1 && c.Args[0] == "--version" {
		return true
	}
	if !c.Args.Has(rehearsals...) {
		return false
	}
	valued := textOptions
	if t, ok := findTool(c.Name); ok {
		valued = t.valued
	}
	options := c.Args.Options(valued...)
	isOff := func(option string) bool { return matchesAny(option, "--*=none", "--*=false") }
	return slices.DeleteFunc(options, isOff).Has(rehearsals...)
}

// toolCall is a command's arguments, sorted by what its tool's options take.
type toolCall struct {
	args, options shell.Args
	operands      []string
}

func (f form) matches(call toolCall) bool {
	var words []string
	for term := range strings.FieldsSeq(f.pattern) {
		switch options, forbidden := strings.CutPrefix(term, "!"); {
		case !strings.HasPrefix(options, "-"):
			words = append(words, term)
		case call.hasOption(options, forbidden) == forbidden:
			return false
		}
	}
	return startsWith(call.operands, words)
}

func (call toolCall) hasOption(alternatives string, excuses bool) bool {
	// An option can take a value in one subcommand and none in another. In doubt, the word after it does harm.
	given := call.args
	if excuses {
		given = call.options
	}
	for option := range strings.SplitSeq(alternatives, "|") {
		name, value, hasValue := strings.Cut(option, "=")
		if !given.Has(name) {
			continue
		}
		if !hasValue || matchesAny(strings.ToLower(call.args.Value(name)), value) {
			return true
		}
	}
	return false
}

// startsWith matches the words of a pattern. Taking the first fit after each "..." is enough, and keeps it linear.
func startsWith(operands, words []string) bool {
	maySkip := false
	for len(words) > 0 {
		end := slices.Index(words, "...")
		if end < 0 {
			end = len(words)
		}
		for !beginsWith(operands, words[:end]) {
			if !maySkip || len(operands) == 0 {
				return false
			}
			operands = operands[1:]
		}
		operands, words, maySkip = operands[end:], words[min(end+1, len(words)):], true
	}
	return true
}

func beginsWith(operands, words []string) bool {
	fits := func(operand, word string) bool {
		return matchesAny(strings.ToLower(operand), strings.Split(word, "|")...)
	}
	return len(operands) >= len(words) && slices.EqualFunc(operands[:len(words)], words, fits)
}
