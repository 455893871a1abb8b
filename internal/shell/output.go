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
		return printf(c.Args)
	case "tee":
		return c.Input
	case "cat", "sort", "uniq":
		if operands := c.Args.Operands(); len(operands) == 0 || slices.Contains(operands, "-") || slices.Contains(operands, stdin) {
			return c.Input
		}
	case "grep":
		// Leaving a few names out of a listing still leaves nearly all.
		if c.Args.Has("-v") && strings.HasSuffix(c.Input, "*\n") {
			return c.Input
		}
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

func (w *walker) gitOutput(args Args) string {
	switch line := strings.TrimSuffix(strings.Join(args, " "), " -z"); {
	case args.Has("--show-toplevel"):
		return w.root + "\n"
	case args.Has("--git-dir", "--absolute-git-dir", "--git-common-dir"):
		return w.root + "/.git\n"
	case line == "ls-files", line == "ls-files -m", line == "diff --name-only":
		return "**\n"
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
	for text < len(args) && isShort(args[text]) && strings.Trim(args[text][1:], "neE") == "" {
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

// printf fills every verb as if it were %s, and reuses the format while arguments remain.
func printf(args Args) string {
	if _, args = args.split(); len(args) == 0 {
		return ""
	}
	format, values := strings.ReplaceAll(decodeEscapes(args[0]), `\0`, "\n"), args[1:]
	var output strings.Builder
	for output.Len() <= MaxSize {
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
		if verb = strings.TrimLeft(verb, "-+#.0123456789"); !found || verb == "" {
			return values
		}
		if format = verb[1:]; verb[0] == '%' {
			output.WriteByte('%')
		} else if len(values) > 0 {
			output.WriteString(values[0])
			values = values[1:]
		}
	}
}
