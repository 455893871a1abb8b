package report

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions/evidence"
)

var testHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(?:public |async )*(?:func|def|function|void) ([Tt]est\w*)|[xf]?(?:it|test)(?:\.\w+)?[( ]\s*["'` + "`" + `]([^"'` + "`" + `]+))`)
})

// testsIn lists the tests that lines begin.
func testsIn(lines []git.Line) (names []string) {
	for _, line := range lines {
		if strings.Contains(line.Text, "est") || strings.Contains(line.Text, "it") {
			if match := testHeading().FindStringSubmatch(line.Text); match != nil {
				names = append(names, match[1]+match[2])
			}
		}
	}
	return names
}

// deletedTests finds files of tests that are gone, and files left with fewer tests.
// A test that moved to another file is not lost, nor one that was renamed in place.
func deletedTests(changes []git.Change) (found []Finding) {
	added := sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, change := range changes {
			if evidence.IsTestFile(change.Path) {
				for _, name := range testsIn(change.Added) {
					names[name] = true
				}
			}
		}
		return names
	})
	for _, change := range changes {
		if !evidence.IsTestFile(change.OldPath) || isBorrowed(change.OldPath) {
			continue
		}
		removed := testsIn(change.Removed)
		lost := slices.DeleteFunc(slices.Clone(removed), func(name string) bool { return added()[name] })
		gained := slices.DeleteFunc(testsIn(change.Added), func(name string) bool { return slices.Contains(removed, name) })
		switch {
		case change.Status == git.Renamed && !evidence.IsTestFile(change.Path):
			found = append(found, Finding{Code: TestDeleted, Path: change.OldPath, Text: "renamed to " + change.Path})
		case change.Status == git.Deleted && len(removed) == 0, len(lost) > len(gained):
			found = append(found, Finding{Code: TestDeleted, Path: change.OldPath, Text: strings.Join(lost, ", ")})
		}
	}
	return found
}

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
			recipes[target] = strings.Join(strings.Fields(recipes[target]+" "+text), " ")
		}
	}
	return recipes
}
