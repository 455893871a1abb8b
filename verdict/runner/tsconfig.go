package runner

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/shell"
)

// A tsconfig.json may hold no files of its own, only references to other projects, as in Vite's templates.
// Without --build, tsc does not follow them: it checks nothing, prints nothing and exits 0.

// TSConfig is the name of the file that tsc reads by default.
const TSConfig = "tsconfig.json"

// soleTSConfig is the file whose own sources are all that a call of tsc checks. It is "" if the call checks others.
func soleTSConfig(command shell.Command, scope Scope) string {
	builds := slices.Contains(command.Args, "-b") || slices.Contains(command.Args, "--build")
	if builds || scope.Targets != nil {
		return ""
	}
	project := "."
	if given := slices.Concat(command.Args.Values("-p"), command.Args.Values("--project")); len(given) > 0 {
		project = given[0]
	}
	if path.Ext(project) != ".json" {
		project = path.Join(project, TSConfig)
	}
	return command.Path(project)
}

// TSConfigOf is the one TypeScript project that a check, or the one command of a task, is confined to. It is else "".
func TSConfigOf(check Check, inner []Check) string {
	if !check.IsTask() {
		return check.tsconfig
	}
	// A task that is sent to other packages does not say in which folder each command runs.
	if len(inner) != 1 || len(check.Scope.Filters) > 0 || !check.Scope.Spans(inner[0].Scope.Dir) {
		return ""
	}
	return inner[0].tsconfig
}

var (
	noFiles      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"files"\s*:\s*\[\s*\]`) })
	includesSome = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"include"\s*:\s*\[\s*[^\s\]]`) })
)

// ListsOnlyReferences reports whether text shows a tsconfig.json with references and no sources of its own.
func ListsOnlyReferences(text string) bool {
	found := noFiles().FindStringIndex(text)
	if found == nil {
		return false
	}
	config := objectAround(text, found[0])
	return strings.Contains(config, `"references"`) && !includesSome().MatchString(config)
}

// objectAround cuts text to the braces that enclose a position, since one command often shows several files.
func objectAround(text string, position int) string {
	depthChange := map[byte]int{'{': 1, '}': -1}
	start := position
	for depth := 0; start > 0 && depth <= 0; start-- {
		depth += depthChange[text[start-1]]
	}
	end := position
	for depth := 0; end < len(text) && depth >= 0; end++ {
		depth += depthChange[text[end]]
	}
	return text[start:end]
}
