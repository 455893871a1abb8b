package runner

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
)

// tool describes a program that runs checks.
// An option that is not listed costs only precision: its value is taken for a target, which narrows the run.
type tool struct {
	names []string
	// verbs are the subcommands, or options, of which one must be given.
	verbs []string
	// kind is the check that it runs, and also are those that a pass proves besides.
	kind, also kindSet
	// valued options take a value that does not matter, and dirs one that is the folder to run in.
	valued, dirs []string
	// filters leave something out and extras add something. In each, "=" ends an option that takes a value.
	filters, extras []string
	// With an inert option it only lists or plans, with one of skipsTests it only builds,
	// and with a lenient one it exits 0 whatever it finds.
	inert, skipsTests, lenient []string
	// With a quiet option it is silentOnPass. With one of onlyResults, it is silent if it has no tests.
	quiet, onlyResults []string
	// taskOptions are followed by the names of tasks.
	taskOptions []string
	// whole are the operands that by custom mean everything.
	whole []string
	// suite names the separate suite that it runs, such as "e2e".
	suite  string
	traits traits
}

// traits are a tool's habits.
type traits uint16

const (
	// namesAsOperands is for a tool whose operands are not paths.
	namesAsOperands traits = 1 << iota
	// verbAnywhere is for a tool that takes a list of goals.
	verbAnywhere
	// goPackages is for a tool that takes Go's patterns of packages, and Go's style of options.
	goPackages
	// onlyComplains is for a tool that prints nothing when all is well.
	onlyComplains
	// silentOnPass is for a tool that prints nothing of its own when all is well, but passes on what the tests print.
	silentOnPass
	// oneTask is for a task runner that hands its other operands to the task.
	oneTask
	// reportsFailure is for a task runner whose last lines always say if the task failed.
	reportsFailure
	// mayDoOtherWork is for a tool that must print a result to be believed.
	mayDoOtherWork
	// alwaysPrints is for a tool that is silent only when it had nothing to run.
	alwaysPrints
	// findsRoot is for a task runner that runs its tasks at the top of the project.
	findsRoot
	// readsTSConfig is for tsc and the tools that stand in for it.
	readsTSConfig
)

func (t traits) has(trait traits) bool { return t&trait != 0 }

// check reads a command as a use of the tool.
func (t tool) check(command shell.Command, language Language) (Check, bool) {
	verb, args, ok := t.cutVerb(command.Args)
	if !ok {
		return Check{}, false
	}
	check, operands := t.readOptions(command, args)
	check.Tool = strings.TrimSpace(command.Name + " " + verb)
	check.Language = language
	check.Vague = t.traits.has(mayDoOtherWork)
	t.readOperands(&check.Scope, operands)
	if t.suite != "" {
		check.Scope.Filters = append(check.Scope.Filters, t.suite)
		check.Scope.Extras = append(check.Scope.Extras, t.suite)
	}
	if t.traits.has(readsTSConfig) {
		check.tsconfig = soleTSConfig(command, check.Scope)
	}
	if slices.Contains(command.Args, "--noEmit") {
		check.Kinds = check.Kinds[:1]
	}
	return check, true
}

// cutVerb takes the tool's subcommand out of the arguments.
func (t tool) cutVerb(args []string) (verb string, rest []string, ok bool) {
	if t.verbs == nil {
		return "", args, true
	}
	for i, arg := range args {
		isValue := i > 0 && (slices.Contains(t.dirs, args[i-1]) || isOneOf(args[i-1], "-x", "--exclude-task"))
		if isValue {
			continue
		}
		if slices.Contains(t.verbs, arg) {
			return arg, slices.Concat(args[:i], args[i+1:]), true
		}
		if !t.traits.has(verbAnywhere) && !isOption(arg) {
			break
		}
	}
	return "", nil, false
}

// isOption also takes cargo's "+nightly" for one.
func isOption(arg string) bool { return strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") }

// readOptions sorts the options by what they do to the run, and returns the operands.
func (t tool) readOptions(command shell.Command, args []string) (check Check, operands []string) {
	check = Check{
		Kinds:  append(t.kind.list(), t.also.list()...),
		Scope:  Scope{Dir: command.Dir, Filters: filtersInEnv(command.Env), Extras: suitesInEnv(command.Env)},
		traits: t.traits,
	}
	for i := 0; i < len(args); i++ {
		option, value, joined := t.splitOption(args[i])
		if !joined && i+1 < len(args) && t.takesValue(option) && !strings.HasPrefix(args[i+1], "-") {
			i++
			value = args[i]
		}
		t.applyOption(&check, option, value)
		if !isOption(option) && !slices.Contains(t.inert, option) {
			operands = append(operands, option)
		}
	}
	return check, operands
}

func (t tool) splitOption(arg string) (option, value string, joined bool) {
	if !strings.HasPrefix(arg, "-") {
		return arg, "", false
	}
	goStyle := t.traits.has(goPackages)
	if goStyle && strings.HasPrefix(arg, "--") && slices.ContainsFunc(t.filters, isLongWithOneDash) && !t.takesValue(arg) {
		arg = arg[1:] // Go takes --run for -run.
	}
	if at := strings.IndexAny(arg, "=:"); at > 0 {
		return arg[:at], arg[at+1:], true
	}
	if len(arg) > 2 && !goStyle && !t.takesValue(arg) && slices.Contains(t.filters, arg[:2]+"=") {
		return arg[:2], arg[2:], true
	}
	return arg, "", false
}

func isLongWithOneDash(option string) bool { return len(option) > 3 && option[1] != '-' }

func (t tool) takesValue(option string) bool {
	return slices.Contains(t.valued, option) || slices.Contains(t.dirs, option) ||
		slices.Contains(t.filters, option+"=") || slices.Contains(t.extras, option+"=")
}

func (t tool) applyOption(check *Check, option, value string) {
	in := func(list []string) bool { return slices.Contains(list, option) || slices.Contains(list, option+"=") }
	setting := strings.TrimSpace(option + " " + value)
	if in(t.filters) && !isUsualSettings(value) {
		check.Scope.Filters = append(check.Scope.Filters, setting)
	}
	if in(t.extras) {
		check.Scope.Extras = append(check.Scope.Extras, setting)
	}
	if in(t.dirs) {
		check.Scope.Dir = shell.Command{Dir: check.Scope.Dir}.Path(value)
	}
	if in(t.skipsTests) && value != "false" {
		check.Kinds = []sessions.Check{sessions.Build}
	}
	if in(t.inert) || isOneOf(setting, "-count 0", "-run ^$") {
		check.inert = true
	}
	if in(t.lenient) {
		check.lenient = true
	}
	if in(t.quiet) {
		check.traits |= silentOnPass
	}
	if in(t.onlyResults) {
		check.traits |= alwaysPrints
	}
}

// isUsualSettings reports whether an option names the file that the tool would have read anyway.
func isUsualSettings(file string) bool {
	file = strings.TrimPrefix(file, "./")
	stem := strings.TrimSuffix(file, path.Ext(file))
	return isOneOf(file, ".", "tsconfig.json", "pytest.ini", "pyproject.toml", "Cargo.toml") ||
		isOneOf(stem, "jest.config", "vitest.config", "vite.config")
}

// suitesInEnv lists the separate suites that variables such as RUN_E2E=1 switch on.
func suitesInEnv(env []string) (suites []string) {
	for _, assignment := range env {
		name, value, _ := strings.Cut(assignment, "=")
		words := NameWords(name)
		isSwitchedOn := isOneOf(value, "1", "true", "yes") && !slices.Contains(words, "skip") && !slices.Contains(words, "no")
		for _, word := range words {
			if isSwitchedOn && isOneOf(word, "e2e", "integration", "acceptance") {
				suites = append(suites, word)
			}
		}
	}
	return suites
}

// filtersInEnv lists the variables that are set to choose or skip tests.
func filtersInEnv(env []string) (filters []string) {
	for _, assignment := range env {
		name, value, _ := strings.Cut(assignment, "=")
		switch name {
		case "TEST", "TESTS", "SPEC", "PKG", "PKGS", "RUN", "FILTER", "ARGS", "TESTOPTS":
			filters = append(filters, assignment)
		case "GOFLAGS", "PYTEST_ADDOPTS":
			if containsAny(value, "-run", "-short", "-skip", "-k", "-m ", "--") {
				filters = append(filters, assignment)
			}
		default:
			if strings.Contains(name, "SKIP") && !containsAny(name, "VALIDATION", "DOWNLOAD", "INSTALL") {
				filters = append(filters, assignment)
			}
		}
	}
	return filters
}

func containsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

// readOperands records what the operands point at.
func (t tool) readOperands(scope *Scope, operands []string) {
	isGo := t.traits.has(goPackages)
	everything := false
	for _, operand := range operands {
		bare := strings.TrimSuffix(strings.TrimPrefix(operand, "./"), "/")
		switch {
		case isGo && operand == "all", isOneOf(path.Ext(bare), ".sln", ".slnx") && !strings.Contains(bare, "/"):
			everything = true
		case slices.Contains(t.whole, bare):
			everything = everything || slices.Contains(testFolders, bare) || bare == "src"
		case t.traits.has(namesAsOperands):
			scope.Filters = append(scope.Filters, operand)
		default:
			scope.addTarget(operand, isGo)
		}
	}
	if everything {
		scope.Targets = nil
	} else if scope.Targets == nil && isGo && !slices.Contains(t.whole, "...") {
		scope.addTarget(".", isGo)
	}
}

// The folders that hold, by custom, all of a project's tests or all of its code.
var (
	testFolders   = []string{"test", "tests", "spec", "__tests__"}
	sourceFolders = []string{"src", "lib", "app", "test", "tests"}
)
