package shell

import (
	"cmp"
	"slices"
	"strings"
)

const defaultPlaceholder = "{}"

// xargsValued are the options of xargs and of parallel that take a value.
var xargsValued = []string{
	"-I", "-J", "-L", "-N", "-n", "-P", "-R", "-S", "-s", "-d", "-E", "-a", "-j", "--jobs", "--max-args", "--max-procs",
	"--delimiter", "--arg-file", "--halt", "--joblog", "--results", "--colsep", "--timeout", "--retries", "--delay",
	"--tagstring", "--env", "--load", "--memfree",
}

// xargs hands the words of the input to the command, at its placeholder or at the end. It serves parallel too.
func (w *walker) xargs(name string, args Args, f frame) string {
	options, argv := args.split(xargsValued...)
	if options.Has("--dry-run", "--dryrun") {
		return Unknown
	}
	items := strings.Fields(f.input)
	if at := slices.Index(argv, ":::"); at >= 0 {
		items = slices.DeleteFunc(slices.Clone(argv[at:]), func(item string) bool { return item == ":::" })
		argv = argv[:at]
	}
	if len(items) == 0 {
		items = []string{Unknown}
	}
	f = w.subshell(f).through(name).atMost(Hidden)
	f.input = ""
	placeholder := placeholderOf(options)
	if placeholder == "" && hasDefaultPlaceholder(name, argv) {
		placeholder = defaultPlaceholder
	}
	switch {
	case name == "parallel" && (len(argv) == 0 || strings.ContainsAny(argv[0], " \t\n;")):
		w.scriptEach(strings.Join(argv, " "), placeholder, items, f)
	case placeholder != "":
		w.runEach(argv, placeholder, items, f)
	case len(argv) > 0 && w.spend(len(items), 0):
		w.run(slices.Concat(argv, items), f)
	}
	return Unknown
}

// placeholderOf reads -I, whose value is required, and -i and --replace, whose value is optional and attached.
func placeholderOf(options Args) string {
	if placeholder := options.Value("-I", "-J"); placeholder != "" {
		return placeholder
	}
	for _, option := range options {
		if value, ok := strings.CutPrefix(option, "--replace="); ok {
			return value
		}
		if value, ok := strings.CutPrefix(option, "-i"); ok && value != "" {
			return value
		}
	}
	if options.Has("-i", "--replace") {
		return defaultPlaceholder
	}
	return ""
}

func hasDefaultPlaceholder(name string, argv []string) bool {
	if name == "parallel" {
		return strings.Contains(strings.Join(argv, " "), defaultPlaceholder)
	}
	return slices.Contains(argv, defaultPlaceholder)
}

// runEach runs a command for each item, which takes the placeholder's place.
func (w *walker) runEach(argv []string, placeholder string, items []string, f frame) {
	for _, item := range items {
		filled := make([]string, len(argv))
		for i, arg := range argv {
			if !w.spend(1, len(arg)+strings.Count(arg, placeholder)*len(item)) {
				return
			}
			filled[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		w.run(filled, f)
	}
}

// scriptEach is runEach for a script, which gets each item quoted. With no script, each item is one.
func (w *walker) scriptEach(script, placeholder string, items []string, f frame) {
	for _, item := range items {
		quoted := Join([]string{item})
		if !w.spend(1, len(script)+strings.Count(script, cmp.Or(placeholder, defaultPlaceholder))*len(quoted)) {
			return
		}
		switch {
		case script == "":
			w.script(item, w.subshell(f))
		case placeholder == "":
			w.script(script+" "+quoted, w.subshell(f))
		default:
			w.script(strings.ReplaceAll(script, placeholder, quoted), w.subshell(f))
		}
	}
}
