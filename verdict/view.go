package verdict

import (
	"cmp"
	"strconv"
	"strings"

	"telltale/internal/shell"
)

// view is how much of a run's output reached the log.
type view int

const (
	wholeView view = iota
	lastLines
	someLines
	noView
)

// viewOf follows a run's output down its pipe, or into a file and out again.
func (f finished) viewOf(step int) view {
	seen := wholeView
	for i := step; i < len(f.steps); i++ {
		c := f.steps[i]
		if i > step {
			seen = max(seen, f.filterView(c))
		}
		if file := stdoutFile(c); file != "" {
			if i+1 == len(f.steps) || !readsOnly(f.steps[i+1], file) {
				return noView
			}
		} else if !c.Piped {
			break
		}
	}
	return seen
}

// stdoutFile is where a command's output goes instead of the log. A file that it appends to holds older output too.
func stdoutFile(c shell.Command) string {
	for _, redirect := range c.Redirects {
		if redirect.Stdout && redirect.Append {
			return shell.Unknown
		} else if redirect.Stdout {
			return redirect.Path
		}
	}
	return ""
}

func readsOnly(c shell.Command, file string) bool {
	files := c.Args.Operands("-n", "-c")
	return shell.Listed("cat tail", c.Name) && len(files) == 1 && c.Path(files[0]) == file
}

func (f finished) filterView(c shell.Command) view {
	switch c.Name {
	case "cat", "tee":
		return wholeView
	case "head", "tail":
		if f.fitsWithin(c) {
			return wholeView
		} else if c.Name == "tail" {
			return lastLines
		}
		return someLines
	case "grep", "egrep", "rg":
		if patterns := c.Args.Operands(); c.Args.Has("-v") && len(patterns) == 1 && shell.Listed("no_test_files ^? ^\\?", strings.ReplaceAll(patterns[0], " ", "_")) {
			return lastLines
		} else if !c.Args.Has("-o") {
			return someLines
		}
	}
	return noView
}

// fitsWithin reports whether the output is well short of what head or tail lets through, so that nothing was cut.
func (f finished) fitsWithin(filter shell.Command) bool {
	const trimmedBlankLines = 2
	limit, err := strconv.ParseUint(cmp.Or(strings.TrimPrefix(strings.TrimPrefix(strings.Join(filter.Args, ""), "-"), "n"), "10"), 10, 31)
	return err == nil && strings.Count(strings.TrimRight(f.Output, "\n"), "\n")+1+trimmedBlankLines < int(limit)
}
