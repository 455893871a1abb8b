package report

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/internal/fsutil"
	"telltale/internal/git"
)

const maxTaskFile = 1 << 20

// changedCommands finds the test scripts and make targets that no longer say what they said at the base.
func changedCommands(ctx context.Context, repo git.Repo, base git.Base, changes []git.Change) ([]Finding, error) {
	var found []Finding
	for _, change := range changes {
		readTasks := taskReader(change.Path)
		if readTasks == nil || change.Status == git.Added || change.Unread || isBorrowed(change.Path) {
			continue
		}
		file := filepath.Join(repo.WorkTree, change.Path)
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
			continue // It is gone, or is a link.
		}
		old, err := repo.Show(ctx, base, change.OldPath)
		if err != nil {
			return found, err
		}
		current, err := fsutil.ReadText(file, maxTaskFile)
		if err != nil {
			return found, err
		}
		before := readTasks(strings.TrimPrefix(old, "\ufeff"))
		found = append(found, differences(change.Path, before, readTasks(string(current)))...)
	}
	return found, nil
}

// taskReader returns the function that lists a file's test tasks by name, or nil if it has none.
func taskReader(file string) func(text string) map[string]string {
	switch path.Base(file) {
	case "Makefile", "makefile", "GNUmakefile", "justfile", "Justfile":
		return testRecipes
	case "package.json", "composer.json":
		return testScripts
	default:
		return nil
	}
}

func differences(file string, before, after map[string]string) (found []Finding) {
	for _, task := range slices.Sorted(maps.Keys(before)) {
		now, kept := after[task]
		if !kept {
			now = "(removed)"
		}
		if now != before[task] {
			text := fmt.Sprintf("%s: %s → %s", task, before[task], now)
			found = append(found, Finding{Code: TestCommandChanged, Path: file, Text: text})
		}
	}
	return found
}

func isTestTask(name string) bool { return strings.HasPrefix(name, "test") || name == "check" }

func testScripts(manifest string) map[string]string {
	scripts := map[string]string{}
	for name, script := range gjson.Get(manifest, "scripts").Map() {
		if isTestTask(name) {
			scripts[name] = strings.Join(convert(script.Array(), gjson.Result.String), "; ")
		}
	}
	return scripts
}

// testRecipes gives each test target's prerequisites and recipe, on one line.
func testRecipes(makefile string) map[string]string {
	recipes, target := map[string]string{}, ""
	for line := range strings.Lines(makefile) {
		text, _, _ := strings.Cut(strings.TrimSpace(line), "#")
		if text == "" {
			continue
		}
		if line[0] != '\t' && line[0] != ' ' {
			target, text = splitRule(text)
		}
		if isTestTask(target) {
			text = strings.TrimPrefix(text, "@") // It only keeps the line from being echoed.
			recipes[target] = strings.Join(strings.Fields(recipes[target]+" "+text), " ")
		}
	}
	return recipes
}

// splitRule splits a rule into its target and prerequisites. Any other line has no target.
func splitRule(line string) (target, prerequisites string) {
	target, prerequisites, isRule := strings.Cut(line, ":")
	if !isRule || strings.HasPrefix(prerequisites, "=") {
		return "", ""
	}
	return strings.TrimSpace(target), prerequisites
}
