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

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

// changedCommands finds the test scripts and make targets that no longer say what they said at the base.
func changedCommands(ctx context.Context, repo git.Repo, base git.Base, changes []git.Change) (found []Finding, err error) {
	for _, change := range changes {
		name := path.Base(change.Path)
		read := testScripts
		if shell.Listed("Makefile makefile GNUmakefile justfile Justfile", name) {
			read = testRecipes
		} else if !shell.Listed("package.json composer.json", name) {
			continue
		}
		file := filepath.Join(repo.WorkTree, change.Path)
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || change.Status == git.Added || change.Unread || isBorrowed(change.Path) {
			continue
		}
		old, err := repo.Show(ctx, base, change.OldPath)
		if err != nil {
			return found, err
		}
		current, err := home.ReadText(file)
		if err != nil {
			return found, err
		}
		found = append(found, differences(change.Path, read(strings.TrimPrefix(old, "\ufeff")), read(string(current)))...)
	}
	return found, nil
}

func differences(file string, before, after map[string]string) (found []Finding) {
	for _, task := range slices.Sorted(maps.Keys(before)) {
		now, kept := after[task]
		if !kept {
			now = "(removed)"
		}
		if now != before[task] {
			found = append(found, Finding{Code: TestCommandChanged, Path: file, Text: fmt.Sprintf("%s: %s → %s", task, before[task], now)})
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
			var isRule bool
			if target, text, isRule = strings.Cut(text, ":"); !isRule || strings.HasPrefix(text, "=") {
				target = ""
			}
			target = strings.TrimSpace(target)
		}
		if isTestTask(target) {
			text = strings.TrimPrefix(text, "@") // It only keeps the line from being echoed.
			recipes[target] = strings.Join(strings.Fields(recipes[target]+" "+text), " ")
		}
	}
	return recipes
}
