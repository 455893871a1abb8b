package verdict

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"telltale/internal/shell"
	"telltale/sessions"
)

// tasks lists the checks among the scripts or targets that a task runner is given.
func (r runner) tasks(c shell.Command) (found []check) {
	base, operands := r.read(c, c.Args)
	names, filters := r.splitTasks(c.Name, operands)
	base.filters = append(base.filters, filters...)
	switch {
	case names == nil && strings.HasSuffix(c.Name, "make") && !slices.Contains(c.Args, "clean"):
		names = []string{"build"}
	case c.Name == "npm" && len(operands) > 0 && operands[0] == "ci":
		return nil // It installs packages.
	}
	for _, name := range names {
		if task, ok := base.named(c.Name, name); ok {
			found = append(found, task)
		}
	}
	return found
}

// splitTasks tells the names of tasks from what is passed to them. A package manager runs one, and make any number.
func (r runner) splitTasks(program string, operands []string) (names, filters []string) {
	single := r.family == javascript || r.family == php
	for i, operand := range operands {
		switch {
		case shell.Listed(r.whole, operand), isHarmlessSetting(operand):
		case strings.Contains(operand, "="), operands[0] == "workspace" && i < 2:
			filters = append(filters, operand)
		case names == nil, !single && taskKinds(operand) != "":
			names = append(names, operand)
		case single, program == "just":
			filters = append(filters, operand)
		}
	}
	return names, filters
}

func isHarmlessSetting(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	return shell.Listed("V VERBOSE CI CC CXX CGO_ENABLED GO PYTHON RAILS_ENV NO_COLOR", name)
}

// named classes a task by the words of its name. The words left over, such as "e2e", say which part it runs.
func (c check) named(program, name string) (check, bool) {
	kinds := taskKinds(name)
	if kinds == "" {
		return c, false
	}
	c.tool, c.task, c.vague, c.kinds = program+" "+name, true, kinds == anyCheck, kindsOf(kinds)
	for _, word := range nameWords(name) {
		if taskKind(word) == "" && !shell.Listed("run all cov coverage verbose once prod production fix js ts py sh", word) || word == "e2e" || word == "unit" {
			c.filters = append(slices.Clip(c.filters), word)
			if word != "unit" {
				c.extras = append(slices.Clip(c.extras), word)
			}
		}
	}
	return c, true
}

func taskKinds(name string) string {
	kinds := ""
	for _, word := range nameWords(name) {
		if shell.Listed("clean install setup deps watch dev serve seed prepare gen generate update fmt format", word) {
			return ""
		}
		if kind := taskKind(word); kind != "" && (kinds == "" || kinds == anyCheck) {
			kinds = kind
		}
	}
	if name == "all" {
		return "build"
	}
	return kinds
}

func taskKind(word string) string {
	switch word {
	case "test", "tests", "t", "spec", "unit", "e2e", "jest", "vitest", "pytest", "runtests":
		return "tests"
	case "build", "compile", "assemble":
		return "build"
	case "lint", "eslint", "vet", "clippy", "rubocop", "ktlint", "detekt":
		return "lint"
	case "typecheck", "type", "types", "tsc", "mypy", "phpstan":
		return "typecheck"
	case "check", "checks", "ci", "verify", "validate", "tox", "nox":
		return anyCheck
	default:
		return ""
	}
}

// nameWords splits test:unit, type-check and integrationTest.
func nameWords(name string) []string {
	var spaced strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return strings.ContainsRune(" :-_./", r) })
}

// scriptCheck classes a program of the project's own, such as ./scripts/test.sh or test_parser.py, by its name.
func scriptCheck(c shell.Command) []check {
	extension := path.Ext(c.Name)
	if !strings.Contains(c.Program, "/") && extension == "" && !shell.Listed("tox nox", c.Name) || shell.Listed("/bin/test /usr/bin/test", c.Program) {
		return nil
	}
	base := check{scope: scope{dir: c.Dir, filters: slices.Concat(envFilters(c.Env), c.Args)}}
	found, ok := base.named("script", c.Name)
	if !ok {
		return nil
	}
	// A file of tests exits 0 when nothing in it calls them, so only what it prints can count.
	if found.family = familyOf(c.Name); found.family != "" {
		found.vague, found.filters, found.extras = true, base.filters, nil
		found.addTarget(c.Program)
		if found.kinds[0] != sessions.Tests {
			return nil
		}
	}
	return []check{found}
}
