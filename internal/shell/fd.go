package shell

import (
	"slices"
	"strings"
)

var (
	fdRunners = []string{"-x", "--exec", "-X", "--exec-batch"}
	// fdFilters leave most files out, whatever their names.
	fdFilters = []string{"-S", "--size", "--changed-within", "--changed-before", "--newer", "--older", "-o", "--owner"}
	fdValued  = slices.Concat(fdFilters, []string{
		"-e", "--extension", "-t", "--type", "-d", "--max-depth", "--min-depth", "--exact-depth", "-E", "--exclude",
		"-j", "--threads", "-c", "--color", "--max-results",
	})
)

// fd is find for the program of that name, whose operands are a pattern and then the folders.
func (w *walker) fd(argv []string, f frame) string {
	w.record(argv, f)
	args, inner := Args(argv[1:]), []string(nil)
	if at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(fdRunners, arg) }); at >= 0 {
		args, inner = args[:at], args[at+1:]
	}
	selected := w.patterns(fdSelection(args))
	if len(inner) == 0 {
		return strings.Join(selected, "\n") + "\n"
	}
	// The path goes at the end, unless the command has a placeholder for it or for a part of it.
	if !strings.Contains(strings.Join(inner, " "), "{") {
		inner = append(slices.Clip(inner), defaultPlaceholder)
	}
	f = w.subshell(f).through("fd").atMost(Hidden).untimed()
	f.redirects = nil
	w.runEach(inner, defaultPlaceholder, selected, f)
	return Unknown
}

func fdSelection(args Args) selection {
	chosen := selection{roots: []string{"."}}
	operands := args.Operands(fdValued...)
	if len(operands) > 1 {
		chosen.roots = operands[1:]
	}
	// A regular expression is nearly always a plain name.
	if len(operands) > 0 && strings.Trim(operands[0], "^.*$") != "" {
		chosen.narrow(strings.ReplaceAll(strings.Trim(operands[0], "^$"), `\`, ""))
		return chosen
	}
	for _, extension := range args.Values("-e", "--extension") {
		chosen.narrow("*." + extension)
	}
	isRareType := func(kind string) bool { return !slices.Contains([]string{"f", "file", "d", "dir", "directory"}, kind) }
	if args.Options(fdValued...).Has(fdFilters...) || slices.ContainsFunc(args.Values("-t", "--type"), isRareType) {
		chosen.narrow(Unknown)
	}
	return chosen
}
