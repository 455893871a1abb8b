// Package runner reads a command line and what it printed, and says which checks it ran and how each came out.
//
// A check is known by its program (tool.go, and a file for each language), by the name of a task (task.go),
// or by what it printed (inner.go). Its result comes from its exit status where the line lets that through
// (exit.go), and otherwise from the part of its output that reached the log (view.go, output.go, masked.go).
package runner

import (
	"slices"
	"sync"

	"telltale/sessions"
)

// Language is what a tool checks. It is empty for make and the like, which may run anything.
type Language string

// The languages whose tools are known.
const (
	Go         Language = "go"
	JavaScript Language = "javascript"
	Python     Language = "python"
	Rust       Language = "rust"
	Swift      Language = "swift"
	Java       Language = "java"
	Ruby       Language = "ruby"
	PHP        Language = "php"
	DotNet     Language = "dotnet"
	C          Language = "c"
	Elixir     Language = "elixir"
	Dart       Language = "dart"
	Zig        Language = "zig"
	Shell      Language = "shell"
)

// toolchain is all that is known of one language.
type toolchain struct {
	language Language
	// extensions are those of its source files, and manifests the names of the files that configure a project.
	extensions, manifests []string
	// tools run checks themselves, and taskRunners run whatever the project gives a name to.
	tools, taskRunners []tool
	output             []*pattern
}

var toolchains = sync.OnceValue(func() []toolchain {
	return []toolchain{
		anyLanguage(), golang(), javascript(), python(), rust(), swift(), java(),
		ruby(), php(), dotnet(), clang(), elixir(), dart(), zig(), shellScripts(),
	}
})

// Check is what a command sets out to check, read from its arguments alone.
type Check struct {
	// Kinds has the main kind first. A pass proves them all, and a failure counts against the first alone.
	Kinds []sessions.Check
	// Tool is the program with its subcommand or task, as in "go test" and "make lint".
	Tool     string
	Language Language
	Scope    Scope
	// Task is the name of the project's script or target, if that is what runs.
	Task string
	// Vague is set if the command does not say what it runs, so that only its output can show a result.
	Vague bool

	// An inert check only lists or plans, and a lenient one may exit 0 whatever it finds.
	inert, lenient bool
	traits         traits
	// tsconfig is the file that lists all that tsc is to check.
	tsconfig string
}

// IsTask reports whether the project decides what the command runs.
func (c Check) IsTask() bool { return c.Task != "" }

// Result is how a run came out.
type Result string

// The results. A run is Empty if it found no tests, or only listed them.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Empty   Result = "empty"
	Unknown Result = "unknown"
)

// Run is a check within a command line, with its result.
type Run struct {
	Check Check
	// Step is its place among the line's commands.
	Step   int
	Result Result
	// Basis says how the result is known, or why it is not. It holds no text from the log.
	Basis   string
	Summary Summary
	// Inner are the commands of this kind that a task said it was running.
	Inner []Check
	// Guessed is set if nothing shows that the command ran this kind of check, only that it may have.
	Guessed bool
	// NotStarted is set if the tool was missing, or refused its arguments.
	NotStarted bool
}

// Language is the one that the run showed itself to be of, or else the one that its program belongs to.
func (r Run) Language() Language {
	if !r.Check.IsTask() {
		return r.Check.Language
	}
	shown := slices.Clone(r.Summary.languages)
	for _, inner := range r.Inner {
		// Any project may check its shell scripts.
		if inner.Language != "" && inner.Language != Shell && !slices.Contains(shown, inner.Language) {
			shown = append(shown, inner.Language)
		}
	}
	switch len(shown) {
	case 0:
		return r.Check.Language
	case 1:
		return shown[0]
	default:
		return ""
	}
}

// FindsRoot reports whether the tool looks upwards for the project, so that the folder it starts in matters little.
func (c Check) FindsRoot() bool { return c.traits.has(findsRoot) }

// kindSet is a set of kinds of check.
type kindSet uint8

const (
	tests kindSet = 1 << iota
	build
	lint
	typecheck

	anyKind = tests | build | lint | typecheck
)

// Kinds lists every kind of check.
func Kinds() []sessions.Check {
	return []sessions.Check{sessions.Tests, sessions.Build, sessions.Lint, sessions.Typecheck}
}

func setOf(kind sessions.Check) kindSet { return 1 << slices.Index(Kinds(), kind) }

func (s kindSet) list() []sessions.Check {
	return slices.DeleteFunc(Kinds(), func(kind sessions.Check) bool { return s&setOf(kind) == 0 })
}

func every[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

func isOneOf(word string, words ...string) bool { return slices.Contains(words, word) }
