package shell

import (
	"path"
	"slices"
	"strings"
)

// outputOf works out what the simplest commands print. A listing prints the glob that stands for it.
func (w *walker) outputOf(c Command, f frame) string {
	switch c.Name {
	case "", ":", "cd", "true", "set", "mkdir":
		return ""
	case "echo":
		return echo(c.Args)
	case "printf":
		return w.printf(c.Args)
	case "tee":
		return c.Input
	case "cat", "sort", "uniq":
		operands := c.Args.Operands()
		if len(operands) == 0 || slices.Contains(operands, "-") || slices.Contains(operands, stdin) {
			return c.Input
		}
	case "grep", "egrep", "fgrep", "rg", "awk", "cut", "sed", "tr":
		return filteredListing(c)
	case "ls":
		return listing(c.Args)
	case "git":
		return w.gitOutput(c.Args)
	default:
		return pathOutput(c, f)
	}
	return Unknown
}

func pathOutput(c Command, f frame) string {
	operand := Unknown
	if operands := c.Args.Operands(); len(operands) > 0 {
		operand = operands[0]
	}
	switch {
	case c.Name == "pwd":
		return c.Path(".") + "\n"
	case c.Name == "whoami":
		return f.value("USER") + "\n"
	case c.Name == "mktemp":
		return "/tmp/tmp." + Unknown + "\n"
	case c.Name == "which" && Known(operand):
		return "/usr/bin/" + operand + "\n"
	case !Known(operand):
	case c.Name == "realpath", c.Name == "readlink" && c.Args.Has("-f"):
		return c.Path(operand) + "\n"
	case c.Name == "dirname":
		return path.Dir(path.Clean(operand)) + "\n"
	case c.Name == "basename":
		return path.Base(operand) + "\n"
	}
	return Unknown
}

func listing(args Args) string {
	switch operands := args.Operands(); {
	case len(operands) == 0:
		return "*\n"
	case args.Has("-d"):
		return strings.Join(operands, "\n") + "\n"
	}
	return Unknown
}

func echo(args Args) string {
	text := 0
	for text < len(args) && isEchoOption(args[text]) {
		text++
	}
	options, output := args[:text], strings.Join(args[text:], " ")
	if options.Has("-e") {
		output = decodeEscapes(output)
	}
	if options.Has("-n") {
		return output
	}
	return output + "\n"
}

func isEchoOption(arg string) bool { return isShort(arg) && strings.Trim(arg[1:], "neE") == "" }

// printf fills every verb as if it were %s, and reuses the format while arguments remain.
func (w *walker) printf(args Args) string {
	if _, args = args.split(); len(args) == 0 {
		return ""
	}
	format, values := strings.ReplaceAll(decodeEscapes(args[0]), `\0`, "\n"), args[1:]
	var output strings.Builder
	for w.spend(0, len(format)) {
		remaining := len(values)
		values = fill(&output, format, values)
		if len(values) == 0 || len(values) == remaining {
			return output.String()
		}
	}
	return Unknown
}

func fill(output *strings.Builder, format string, values []string) (unused []string) {
	for {
		text, verb, found := strings.Cut(format, "%")
		output.WriteString(text)
		verb = strings.TrimLeft(verb, "-+#.0123456789")
		if !found || verb == "" {
			return values
		}
		format = verb[1:]
		if verb[0] == '%' {
			output.WriteByte('%')
		} else if len(values) > 0 {
			output.WriteString(values[0])
			values = values[1:]
		}
	}
}
