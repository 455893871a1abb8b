package runner

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// tasks lists the checks among the scripts or targets that a task runner is given.
func (t tool) tasks(command shell.Command, language Language) (checks []Check) {
	base, names := t.readTasks(command)
	base.Language = language
	for _, name := range names {
		if check, ok := base.asTask(command.Name, name); ok {
			checks = append(checks, check)
		}
	}
	return checks
}

// readTasks tells the names of tasks from what is passed to them.
func (t tool) readTasks(command shell.Command) (base Check, names []string) {
	_, args, ok := t.cutVerb(command.Args)
	if !ok {
		return base, nil
	}
	names, args = t.cutNamedTasks(args)
	base, operands := t.readOptions(command, args)
	for i, operand := range operands {
		switch {
		case slices.Contains(t.whole, operand), isHarmlessSetting(operand):
		case strings.Contains(operand, "="), operands[0] == "workspace" && i < 2:
			base.Scope.Filters = append(base.Scope.Filters, operand)
		case names == nil, !t.traits.has(oneTask), i > 0 && operands[i-1] == ":::":
			names = append(names, operand)
		default:
			base.Scope.Filters = append(base.Scope.Filters, operand)
		}
	}
	switch {
	case names == nil:
		names = defaultTasks(command.Name, args)
	case len(operands) > 0 && isOneOf(command.Name, "npm", "bun") && operands[0] == "ci":
		names = nil // It installs packages.
	}
	return base, names
}

// defaultTasks stands for what a task runner does by custom when it is given no task.
func defaultTasks(program string, args []string) []string {
	switch {
	case strings.HasSuffix(program, "make") && !slices.Contains(args, "clean"):
		return []string{"build"}
	case program == "rake":
		return []string{"check"}
	default:
		return nil
	}
}

// cutNamedTasks takes out the tasks that are given by an option, as in `-t build test` and `--targets=build,test`.
func (t tool) cutNamedTasks(args []string) (names, rest []string) {
	inList := false
	for _, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		switch {
		case slices.Contains(t.taskOptions, option) && choosesProjects(rest):
			inList = !joined
			if joined {
				names = append(names, strings.Split(value, ",")...)
			}
		case inList && !isOption(arg):
			names = append(names, strings.Split(arg, ",")...)
		default:
			inList = false
			rest = append(rest, arg)
		}
	}
	return names, rest
}

// choosesProjects reports whether Nx is given a command that takes its tasks from an option.
// In `nx test cart -t adds`, the option goes to the tests.
func choosesProjects(args []string) bool {
	return slices.Contains(args, "run-many") || slices.Contains(args, "affected")
}

func isHarmlessSetting(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	return isOneOf(name, "V", "VERBOSE", "CI", "CC", "CXX", "CGO_ENABLED", "GO", "PYTHON", "RAILS_ENV", "NO_COLOR")
}

// asTask classes a task by the words of its name. The words left over, such as "e2e", say which part it runs.
func (c Check) asTask(program, name string) (Check, bool) {
	kinds := kindsInName(name)
	if kinds == 0 {
		return c, false
	}
	c.Tool, c.Task = program+" "+name, name
	c.Kinds, c.Vague = kinds.list(), kinds == anyKind
	for _, word := range NameWords(name) {
		if !namesAPart(word) {
			continue
		}
		c.Scope.Filters = append(slices.Clip(c.Scope.Filters), word)
		if IsSeparateSuite(word) {
			c.Scope.Extras = append(slices.Clip(c.Scope.Extras), word)
		}
	}
	return c, true
}

func namesAPart(word string) bool {
	switch word {
	case "unit", "e2e":
		return true
	case "run", "all", "full", "cov", "cover", "coverage", "verbose", "quiet", "silent", "once", "prod", "production", "release",
		"fix", "strict", "race", "parallel", "debug", "and",
		"js", "ts", "py", "sh", "ps1", "go", "python", "rust", "java", "kotlin", "code":
		return false
	default:
		return kindOfWord(word) == 0
	}
}

// IsSeparateSuite reports whether a word names tests that a plain run is likely to leave out.
func IsSeparateSuite(word string) bool {
	return isOneOf(word, "e2e", "integration", "smoke", "acceptance", "browser", "ui", "system", "functional", "race", "live")
}

// IsSuiteName reports whether a word names a sort of tests, separate or not, rather than a part of the code.
func IsSuiteName(word string) bool { return word == "unit" || IsSeparateSuite(word) }

// kindsInName is the kind of check that a name speaks of, anyKind if it says only that it checks, and else 0.
func kindsInName(name string) (kinds kindSet) {
	if name == "all" {
		return build
	}
	for _, word := range NameWords(name) {
		if namesOtherWork(word) {
			return 0
		}
		if kind := kindOfWord(word); kind != 0 && (kinds == 0 || kinds == anyKind) {
			kinds = kind
		}
	}
	return kinds
}

func namesOtherWork(word string) bool {
	switch word {
	case "clean",
		"install", "setup", "deps", "watch", "dev", "serve", "seed", "prepare", "gen", "generate", "update", "fmt",
		"format", "start", "stop", "deploy", "publish", "migrate", "docs", "create", "init",
		"prettier":
		return true
	default:
		return false
	}
}

func kindOfWord(word string) kindSet {
	switch word {
	case "test",
		"tests", "t", "spec", "specs", "unit", "e2e", "jest", "vitest", "pytest", "rspec", "phpunit", "runtests",
		"unittest",
		"unittests":
		return tests
	case "build", "compile", "assemble":
		return build
	case "lint",
		"linter", "eslint", "biome", "ruff", "flake8", "vet", "clippy", "rubocop", "ktlint", "detekt", "checkstyle",
		"golangci":
		return lint
	case "typecheck", "typechecks", "type", "types", "tsc", "mypy", "pyright", "phpstan":
		return typecheck
	case "check",
		"checks", "ci", "verify", "validate", "tox", "nox", "qa", "precommit", "prepush", "preflight", "presubmit",
		"gate",
		"gates":
		return anyKind
	default:
		return 0
	}
}

// isScript reports whether a program is a file of the project's own.
func isScript(command shell.Command) bool {
	return strings.Contains(command.Program, "/") || path.Ext(command.Name) != "" || runsPythonSessions(command.Name)
}

// scriptCheck classes a script, such as ./scripts/test.sh or test_parser.py, by its name.
func scriptCheck(command shell.Command) []Check {
	args := command.Args
	if runsPythonSessions(command.Name) {
		args = withoutWholeSessions(args)
	}
	base := Check{Scope: Scope{Dir: command.Dir, Filters: slices.Concat(filtersInEnv(command.Env), args)}}
	check, ok := base.asTask("script", command.Name)
	if !ok {
		return unknownProgram(command)
	}
	language := LanguageOf(command.Name)
	if language == "" || language == Shell {
		// A program such as /tmp/shop-test is as likely to be a trial build of the project.
		check.Vague = check.Vague || language == "" && len(check.Scope.Filters) > len(base.Scope.Filters)
		return []Check{check}
	}
	if kindsInName(command.Name) != tests {
		return nil
	}
	// A file of tests exits 0 when nothing in it calls them, so only what it prints can count.
	check.Language, check.Vague, check.Scope = language, true, base.Scope
	check.Scope.addTarget(command.Program, false)
	return []Check{check}
}

// mayRunAnything reports whether a command is a task or shell script whose name does not say what it does.
func mayRunAnything(command shell.Command) bool {
	isOpaque := func(name string) bool {
		return kindsInName(name) == 0 && !slices.ContainsFunc(NameWords(name), namesOtherWork)
	}
	if taskRunner, _, ok := findTaskRunner(command.Name); ok {
		_, names := taskRunner.readTasks(command)
		// Without "run", a package manager's operand is as likely to be one of its own commands.
		isTask := !slices.Contains(taskRunner.whole, "run") || slices.Contains(command.Args, "run")
		return isTask && len(names) > 0 && path.Ext(names[0]) == "" && isOpaque(names[0])
	}
	inScripts := isOneOf(path.Base(path.Dir(command.Program)), "script", "scripts", "hack", "ci")
	return (LanguageOf(command.Name) == Shell || inScripts && path.Ext(command.Name) == "") && isOpaque(command.Name)
}
