package shell

import (
	"slices"
	"strings"
)

var (
	// findNames are the tests whose pattern says what is selected.
	findNames = []string{"-name", "-iname", "-path", "-ipath", "-wholename"}
	// findFilters are the other tests that leave most files out.
	findFilters = []string{
		"-regex", "-iregex", "-lname", "-empty", "-size", "-mtime", "-mmin", "-atime", "-amin", "-ctime",
		"-cmin", "-newer", "-newermt", "-inum", "-samefile", "-links", "-perm", "-user", "-group", "-nouser",
		"-xtype",
	}
	findRunners = []string{"-exec", "-execdir", "-ok", "-okdir"}
	findOptions = []string{"-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x"}
)

// selection is what the tests of a find expression have let through so far.
type selection struct {
	roots, names []string
	// narrowed is set when the current alternative has a test; open when an earlier one had none.
	narrowed, open bool
}

// find records find, then the commands that its actions amount to. It prints patterns for what it selects.
func (w *walker) find(argv []string, f frame) string {
	w.record(argv, f)
	roots, expression := findRoots(argv[1:])
	chosen := selection{roots: roots}
	f = w.subshell(f).through("find").atMost(Hidden).untimed()
	f.redirects = nil
	for i := 0; i < len(expression); i++ {
		switch arg := expression[i]; {
		case arg == "-delete":
			w.record(append([]string{"rm", "--"}, w.patterns(chosen)...), f)
		case slices.Contains(findRunners, arg):
			inner := expression[i+1:]
			if end := slices.IndexFunc(inner, func(arg string) bool { return arg == ";" || arg == "+" }); end >= 0 {
				inner = inner[:end]
			}
			w.runEach(inner, "{}", w.patterns(chosen), f)
			i += len(inner)
			// A command such as grep -q is also a test.
			if len(inner) > 0 && slices.Contains([]string{"grep", "test", "["}, inner[0]) {
				chosen.narrow(Unknown)
			}
		default:
			chosen.test(expression, i)
		}
	}
	return strings.Join(w.patterns(chosen), "\n") + "\n"
}

func findRoots(args []string) (roots, expression []string) {
	for len(args) > 0 && slices.Contains(findOptions, args[0]) {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return isOption(arg) || arg == "(" || arg == "!" })
	if end < 0 {
		end = len(args)
	}
	if end == 0 {
		return []string{"."}, args
	}
	return slices.DeleteFunc(slices.Clone(args[:end]), func(root string) bool { return root == "" }), args[end:]
}

func (s *selection) test(expression []string, i int) {
	arg, value := expression[i], ""
	if i+1 < len(expression) {
		value = expression[i+1]
	}
	switch {
	case i > 0 && slices.Contains([]string{"!", "-not"}, expression[i-1]):
		// Leaving a few files out still selects nearly all.
	case arg == "-prune" && isOr(value):
		s.names, s.narrowed = nil, true
	case isOr(arg):
		s.open, s.narrowed = s.open || !s.narrowed, false
	case slices.Contains(findNames, arg) && strings.Trim(value, "*./") != "":
		s.narrow(value[strings.LastIndexByte(strings.TrimRight(value, "/*"), '/')+1:])
	case slices.Contains(findFilters, arg), arg == "-type" && value != "f" && value != "d":
		s.narrow(Unknown)
	}
}

func isOr(arg string) bool { return arg == "-o" || arg == "-or" }

func (s *selection) narrow(name string) {
	if name != Unknown || !s.narrowed {
		s.names = append(s.names, name)
	}
	s.narrowed = true
}

func (w *walker) patterns(s selection) []string {
	var patterns []string
	for _, root := range s.roots {
		if !w.spend(max(1, len(s.names)), len(root)*len(s.names)) {
			break
		}
		everything := strings.TrimSuffix(root, "/") + "/**"
		if s.open || !s.narrowed {
			patterns = append(patterns, everything)
			continue
		}
		for _, name := range s.names {
			patterns = append(patterns, everything+"/"+name)
		}
	}
	return patterns
}
