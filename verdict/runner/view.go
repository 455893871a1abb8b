package runner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"telltale/internal/shell"
)

// view is how much of a run's output reached the log.
type view struct {
	// hidden is set if none did, or it was rewritten on the way. lacksErrors is set if standard error went elsewhere.
	hidden, lacksErrors  bool
	lacksStart, lacksEnd bool
	greps                []grep
}

// grep is a filter of lines.
type grep struct {
	expression *regexp.Regexp
	inverted   bool
}

func (v view) isWhole() bool { return v.showsEnd() && !v.lacksStart }

func (v view) showsEnd() bool { return !v.hidden && !v.lacksEnd && v.greps == nil }

// keeps reports whether a line would have got through the greps.
func (v view) keeps(text string) bool {
	return every(v.greps, func(g grep) bool { return g.expression.MatchString(text) != g.inverted })
}

// viewOf follows a run's output down its pipe, or into a file and out again.
func (l Line) viewOf(step int) view {
	var seen view
	seen.lacksErrors = slices.ContainsFunc(l.Steps[step].Redirects, func(r shell.Redirect) bool { return !r.Stdout })
	for i := step; i < len(l.Steps); i++ {
		command := l.Steps[i]
		if i > step {
			l.narrow(&seen, command)
		}
		file := stdoutFile(command)
		if file == "" && !command.Piped {
			break
		}
		if file == "" {
			continue
		}
		// The file may be read back after a step that gives the exit status.
		for i+1 < len(l.Steps) && isOneOf(l.Steps[i+1].Name, "echo", "") {
			i++
		}
		if i+1 == len(l.Steps) || !readsOnly(l.Steps[i+1], file) {
			return view{hidden: true}
		}
	}
	return seen
}

// stdoutFile is where a command's output goes instead of the log. A file that it appends to holds older output too.
func stdoutFile(command shell.Command) string {
	for _, redirect := range command.Redirects {
		if redirect.Stdout && redirect.Append {
			return shell.Unknown
		}
		if redirect.Stdout {
			return redirect.Path
		}
	}
	return ""
}

func readsOnly(command shell.Command, file string) bool {
	files := command.Args.Operands("-n", "-c", "-A", "-B", "-C")
	if isOneOf(command.Name, "grep", "egrep", "rg") && len(files) > 0 {
		files = files[1:]
	} else if !isOneOf(command.Name, "cat", "tail", "head") {
		return false
	}
	return len(files) == 1 && command.Path(files[0]) == file
}

func (l Line) narrow(seen *view, filter shell.Command) {
	switch filter.Name {
	case "cat", "tee", "Out-String":
	case "tail":
		seen.lacksStart = seen.lacksStart || !l.fitsWithin(filter)
	case "head":
		seen.lacksEnd = seen.lacksEnd || !l.fitsWithin(filter)
	case "Select-Object":
		seen.lacksStart = true
		seen.lacksEnd = seen.lacksEnd || !slices.Contains(filter.Args, "-Last")
	case "grep", "egrep", "rg":
		found, ok := readGrep(filter)
		seen.hidden = seen.hidden || !ok
		if ok {
			seen.greps = append(seen.greps, found)
		}
	default:
		seen.hidden = true
	}
}

// readGrep reports false for a grep that prints anything but all of the lines that match.
func readGrep(command shell.Command) (grep, bool) {
	patterns := command.Args.Values("-e")
	if operands := command.Args.Operands("-A", "-B", "-C", "-e"); patterns == nil && len(operands) > 0 {
		patterns = operands[:1]
	}
	source := strings.Join(patterns, "|")
	switch {
	case command.Args.Has("-F"):
		source = regexp.QuoteMeta(source)
	case command.Name == "grep" && !command.Args.Has("-E", "-P"):
		// In a basic expression, a backslash gives these their meaning instead of taking it away.
		source = strings.NewReplacer(
			`\|`, `|`, `\(`, `(`, `\)`, `)`, `\+`, `+`, `\?`, `\?`,
			`(`, `\(`, `)`, `\)`, `+`, `\+`, `?`, `\?`,
		).Replace(source)
	}
	if command.Args.Has("-i") {
		source = "(?i)" + source
	}
	expression, err := regexp.Compile(source)
	return grep{expression, command.Args.Has("-v")}, err == nil && !command.Args.Has("-o", "-c", "-q", "-l", "-m", "-w", "-x")
}

// fitsWithin reports whether the output is well short of what head or tail lets through, so that nothing was cut.
func (l Line) fitsWithin(filter shell.Command) bool {
	const trimmedBlankLines = 2
	lines := strings.Count(strings.TrimRight(l.Outcome.Output, "\n"), "\n") + 1
	return lines+trimmedBlankLines < lineLimit(filter)
}

// lineLimit is how many lines head or tail lets through. It is 0 if they are chosen in some other way.
func lineLimit(filter shell.Command) int {
	const usual = 10
	if len(filter.Args) == 0 {
		return usual
	}
	count := strings.TrimPrefix(strings.TrimPrefix(strings.Join(filter.Args, ""), "-"), "n")
	limit, _ := strconv.ParseUint(count, 10, 31)
	return int(limit)
}

// otherCommandMayPrint reports whether something else in the line could have printed a passing summary.
func (l Line) otherCommandMayPrint(step int) bool {
	for i, command := range l.Steps {
		if i == step || l.isFilter(i) || stdoutFile(command) != "" || isQuiet(command) {
			continue
		}
		if isOneOf(command.Name, "echo", "printf") {
			if !command.Piped && l.echoesAPass(command) {
				return true
			}
		} else if IsInformative(Unwrap(command)) && !runsGitHooks(Unwrap(command)) && !command.Piped || showsFile(command) {
			return true
		}
	}
	return false
}

// showsFile reports whether a command prints text that may have been saved from an earlier run.
func showsFile(command shell.Command) bool {
	return isOneOf(command.Name, "cat", "tail", "head", "grep", "rg", "sed", "gh", "curl") && command.Input == ""
}

// isFilter reports whether a step only passes on the output of an earlier one.
func (l Line) isFilter(step int) bool {
	if step > 0 && l.Steps[step-1].Piped && IsInformative(l.Steps[step]) {
		return true
	}
	return slices.ContainsFunc(l.Steps[:step], func(earlier shell.Command) bool {
		return readsOnly(l.Steps[step], stdoutFile(earlier))
	})
}

// echoesAPass takes unknown text for a possible summary, unless the line is seen to print an exit status.
func (l Line) echoesAPass(echo shell.Command) bool {
	if !isOneOf(echo.Name, "echo", "printf") {
		return false
	}
	text := strings.Join(echo.Args, " ")
	for _, kind := range Kinds() {
		if len(text) < 1<<10 && summarise(text, kind, "").passes() > 0 {
			return true
		}
	}
	return !shell.Known(text) && !strings.Contains(l.Text, "$?") && !strings.Contains(strings.ToUpper(l.Text), "PIPESTATUS")
}
