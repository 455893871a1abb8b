package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/verdict/runner"
)

// Some files are neither plainly code nor plainly harmless. A change to one casts doubt on a pass, but is no proof against it.

// mayBeUnread reports whether an edit is to a file that checks seldom read.
func mayBeUnread(edit *Edit, folder string) bool {
	if edit.Path == "" || runner.LanguageConfiguredBy(edit.Path) != "" {
		return false
	}
	name := strings.ToLower(path.Base(edit.Path))
	isAtTop := path.Dir(edit.Path) == folder
	return isForDeployment(name) || isAtTop && isLooseData(name) || edit.Removes && isByProduct(name, isAtTop)
}

func isForDeployment(name string) bool {
	switch name {
	case "compose.yml", "compose.yaml", "procfile", "fly.toml", "netlify.toml", "jenkinsfile":
		return true
	default:
		return strings.Contains(name, "dockerfile") || strings.HasPrefix(name, "docker-compose") || path.Ext(name) == ".tf"
	}
}

// isLooseData finds the notes, results and settings of services that gather at the top of a project.
func isLooseData(name string) bool {
	configuresChecks := slices.ContainsFunc(
		[]string{"config", "settings", "rc.", "lint", "golangci", "biome", "rubocop", "requirements"},
		func(hint string) bool { return strings.Contains(name, hint) },
	)
	isData := slices.Contains([]string{".txt", ".json", ".jsonl", ".yml", ".yaml", ".csv", ".png"}, path.Ext(name))
	return isData && !configuresChecks || name == "version" || name == ".pre-commit-config.yaml"
}

// isByProduct reports whether a file or folder that is removed looks like what a run or a trial left behind.
func isByProduct(name string, isAtTop bool) bool {
	if slices.Contains([]string{".db", ".sqlite", ".sqlite3", ".egg-info", ".exe", ".o", ".test"}, path.Ext(name)) {
		return true
	}
	if slices.Contains([]string{"dist", ".tox", ".hypothesis"}, name) {
		return true
	}
	isTrial := func(word string) bool {
		return slices.Contains([]string{"debug", "scratch", "tmp", "temp", "repro"}, word)
	}
	return isAtTop && slices.ContainsFunc(runner.NameWords(name), isTrial)
}

// removesOwnBuild reports whether an edit removes a program that the session built, as by `go build -o shop`.
func (e *Evidence) removesOwnBuild(edit *Edit) bool {
	return edit.Removes && slices.ContainsFunc(e.runs, func(run *Run) bool {
		words := strings.Fields(run.Text)
		at := slices.Index(words, "-o") + 1
		return at > 0 && at < len(words) && path.Join(run.Check.Scope.Dir, words[at]) == edit.Path
	})
}
