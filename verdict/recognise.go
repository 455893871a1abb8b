package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
)

// check is what a command sets out to check, read from its arguments alone.
type check struct {
	kinds  []sessions.Check
	tool   string
	family family
	scope
	// task is set for a script or target of the project's, and vague if its name does not even say which checks it runs.
	task, vague bool
	// inert runs check nothing, and lenient ones may exit 0 whatever they find.
	inert, lenient bool
}

// recognise lists the checks that a command runs: none for most, and several for `make lint test`.
func recognise(c shell.Command) []check {
	c = unwrapInterpreter(c)
	if slices.ContainsFunc(c.Args, func(arg string) bool { return shell.Listed("--help -help -h --version", arg) }) {
		return nil
	}
	for _, r := range runners {
		if !shell.Listed(r.names, c.Name) {
			continue
		}
		if verb, args, ok := r.cutVerb(c.Args); ok {
			found, operands := r.read(c, args)
			found.tool = strings.TrimSpace(c.Name + " " + verb)
			found.aim(r, operands)
			return []check{found.adjusted(c)}
		}
	}
	for _, r := range taskRunners {
		if shell.Listed(r.names, c.Name) {
			return r.tasks(c)
		}
	}
	return scriptCheck(c)
}

// unwrapInterpreter finds the program in `python -m pytest`, `php artisan test` and `pnpm vitest`.
func unwrapInterpreter(c shell.Command) shell.Command {
	operands := c.Args.Operands("-W", "-X", "-I", "-d", "--source")
	at := -1
	switch {
	case len(operands) == 0:
	case isPython(c.Name), c.Name == "coverage" && operands[0] == "run":
		// What follows the module or the script is its own, as in `python -m pytest -m slow`.
		at = slices.Index(c.Args, operands[0])
		if c.Name == "coverage" && len(operands) > 1 {
			at = slices.Index(c.Args, operands[1])
		}
		if slices.Contains(c.Args[:at], "-c") {
			return c
		}
	case shell.Listed("php ruby sh bash zsh node", c.Name) && !c.Args.Has("--test", "-n", "-e", "-l", "--check"),
		shell.Listed("pnpm yarn bun", c.Name) && isProgram(operands[0]):
		at = slices.Index(c.Args, operands[0])
	}
	if at < 0 {
		return c
	}
	c.Program, c.Name, c.Args = c.Args[at], path.Base(c.Args[at]), c.Args[at+1:]
	if c.Name == "coverage" {
		return unwrapInterpreter(c)
	}
	return c
}

func isPython(name string) bool {
	return strings.TrimRight(name, "0123456789.") == "python" || name == "pypy3"
}

func isProgram(name string) bool {
	return slices.ContainsFunc(runners, func(r runner) bool { return r.family == javascript && shell.Listed(r.names, name) })
}

// cutVerb takes the runner's subcommand out of the arguments.
func (r runner) cutVerb(args []string) (verb string, rest []string, ok bool) {
	if r.verbs == "" {
		return "", args, true
	}
	// Build tools take a list of goals. Elsewhere only the first operand is the subcommand.
	anywhere := r.verbs[0] == '-' || r.family == java || r.names == "xcodebuild"
	for i, arg := range args {
		isValue := i > 0 && shell.Listed(r.dirs+" -x --exclude-task", args[i-1])
		if shell.Listed(r.verbs, arg) && !isValue {
			return arg, slices.Concat(args[:i], args[i+1:]), true
		}
		if !anywhere && !isValue && !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			break
		}
	}
	return "", nil, false
}

// read sorts the options by what they do to the run, and returns the operands.
func (r runner) read(c shell.Command, args []string) (found check, operands []string) {
	found = check{kinds: kindsOf(r.kinds), family: r.family, scope: scope{dir: c.Dir, filters: envFilters(c.Env)}}
	for i := 0; i < len(args); i++ {
		option, value, joined := r.splitOption(args[i])
		if !joined && i+1 < len(args) && r.takesValue(option) && !strings.HasPrefix(args[i+1], "-") {
			i++
			value = args[i]
		}
		if !found.apply(r, option, value) && !strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "+") {
			operands = append(operands, option)
		}
	}
	return found, operands
}

func (r runner) splitOption(arg string) (option, value string, joined bool) {
	if !strings.HasPrefix(arg, "-") {
		return arg, "", false
	}
	if r.filters == goFilters && strings.HasPrefix(arg, "--") && !r.takesValue(arg) {
		arg = arg[1:] // Go takes --run for -run.
	}
	if at := strings.IndexAny(arg, "=:"); at > 0 {
		return arg[:at], arg[at+1:], true
	}
	if len(arg) > 2 && r.family != golang && !r.takesValue(arg) && shell.Listed(r.filters, arg[:2]+"=") {
		return arg[:2], arg[2:], true
	}
	return arg, "", false
}

func (r runner) takesValue(option string) bool {
	return shell.Listed(r.valued, option) || shell.Listed(r.dirs, option) || shell.Listed(r.filters, option+"=") || shell.Listed(r.extras, option+"=")
}

// apply records what an option means, and reports whether the word needs no more reading.
func (c *check) apply(r runner, option, value string) bool {
	in := func(list string) bool { return shell.Listed(list, option) || shell.Listed(list, option+"=") }
	setting := strings.TrimSpace(option + " " + value)
	if in(r.filters) && !isUsualSettings(value) {
		c.filters = append(c.filters, setting)
	}
	if in(r.extras) {
		c.extras = append(c.extras, setting)
	}
	if in(r.dirs) {
		c.dir = shell.Command{Dir: c.dir}.Path(value)
	}
	if in(r.skips) && value != "false" {
		c.kinds = []sessions.Check{sessions.Build}
	}
	c.inert = c.inert || in(r.inert) || option == "-count" && value == "0"
	c.lenient = c.lenient || in(r.lenient)
	return in(r.inert)
}

// isUsualSettings reports whether an option names the file that the runner would have read anyway.
func isUsualSettings(file string) bool {
	file = strings.TrimPrefix(file, "./")
	return shell.Listed(". tsconfig.json pytest.ini pyproject.toml", file) || shell.Listed("jest.config vitest.config vite.config", strings.TrimSuffix(file, path.Ext(file)))
}

// envFilters lists the variables that are set to choose or skip tests.
func envFilters(env []string) (filters []string) {
	for _, assignment := range env {
		name, value, _ := strings.Cut(assignment, "=")
		passesOptions := shell.Listed("GOFLAGS PYTEST_ADDOPTS", name) && slices.ContainsFunc([]string{"-run", "-short", "-skip", "-k", "-m ", "--"}, func(s string) bool { return strings.Contains(value, s) })
		if passesOptions || strings.Contains(name, "SKIP") || shell.Listed("TEST TESTS SPEC PKG PKGS RUN FILTER ARGS TESTOPTS", name) {
			filters = append(filters, assignment)
		}
	}
	return filters
}

// aim records what the operands point at.
func (c *check) aim(r runner, operands []string) {
	everything := false
	for _, operand := range operands {
		switch bare := strings.TrimSuffix(strings.TrimPrefix(operand, "./"), "/"); {
		case shell.Listed(r.whole, bare) && r.family != golang, operand == "all" && r.family == golang:
			everything = everything || shell.Listed(testFolders+" all src", bare)
		case shell.Listed(".sln .slnx", path.Ext(bare)) && !strings.Contains(bare, "/"):
			everything = true
		case r.named:
			c.filters = append(c.filters, operand)
		default:
			c.addTarget(operand)
		}
	}
	switch {
	case everything:
		c.targets = nil
	case c.targets == nil && (strings.HasPrefix(c.tool, "go ") || c.tool == "staticcheck"):
		c.addTarget(".")
	}
}

// adjusted covers what the table cannot say.
func (c check) adjusted(command shell.Command) check {
	switch {
	case c.kinds[0] == sessions.Typecheck && c.family == javascript && slices.Contains(command.Args, "--noEmit"):
		c.kinds = c.kinds[:1]
	case c.tool == "xcodebuild":
		c.vague = true // With no action named it builds, unless an option gives it something else to do.
	case command.Name == "playwright", command.Name == "cypress":
		c.filters, c.extras = append(c.filters, "e2e"), append(c.extras, "e2e")
	}
	return c
}

// anyCheck lists every kind.
const anyCheck = "tests build lint typecheck"

func kindsOf(list string) (kinds []sessions.Check) {
	for kind := range strings.FieldsSeq(list) {
		kinds = append(kinds, sessions.Check(kind))
	}
	return kinds
}
