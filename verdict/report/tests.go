package report

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/git"
	"telltale/verdict"
)

// testPatterns recognise where a test begins.
type testPatterns struct {
	// named captures the name of a test that needs no attribute.
	named *regexp.Regexp
	// attribute announces a test, and function then captures its name.
	attribute, function *regexp.Regexp
}

var testHeadings = sync.OnceValue(func() testPatterns {
	return testPatterns{
		named: anyOf(
			`^\s*(?:public |async )*(?:func|def|function|void) ([Tt]est\w*)`,
			`^\s*[xf]?(?:it|test)(?:\.\w+)?[( ]\s*["'\x60]([^"'\x60]+)`,
		),
		attribute: anyOf(
			`^\s*(#\[(\w+::)?(rs)?test\b|@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod)\b|#\[Test\b)`,
		),
		function: anyOf(`\b(?:fn|func?|function|void|Task) (\w+)`),
	}
})

// testsIn lists the tests that lines of a file begin: by their names,
// or by an attribute such as #[test] on the next function.
func testsIn(file string, lines []git.Line) (names []string) {
	hints := []string{"test", "Test", "it", "[Fact", "[Theory"}
	announced := false
	for _, line := range lines {
		if !announced && !containsAny(line.Text, hints) {
			continue
		}
		announced = announced || testHeadings().attribute.MatchString(line.Text)
		pattern := testHeadings().named
		if announced {
			pattern = testHeadings().function
		}
		match := pattern.FindStringSubmatch(line.Text)
		if match == nil {
			continue
		}
		if name := strings.Join(match[1:], ""); path.Ext(file) != ".go" || strings.HasPrefix(name, "Test") {
			names = append(names, name)
			announced = false
		}
	}
	// A diff may pair an attribute with the function before it, or hold the attribute alone.
	if announced {
		names = append(names, "a test")
	}
	return names
}

// deletedTests finds files of tests that are gone, and files left with fewer tests.
// A test that moved to another file is not lost, nor one that was renamed in place.
func deletedTests(changes []git.Change) (found []Finding) {
	added := sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, change := range changes {
			if holdsTests(change.Path) {
				for _, name := range testsIn(change.Path, change.Added) {
					names[name] = true
				}
			}
		}
		return names
	})
	for _, change := range changes {
		if !TestDeleted.lookedForIn(change.OldPath) {
			continue
		}
		if change.Status == git.Renamed && verdict.IsTestFile(change.OldPath) && !holdsTests(change.Path) {
			found = append(found, Finding{Code: TestDeleted, Path: change.OldPath, Text: "renamed to " + change.Path})
			continue
		}
		removed := testsIn(change.OldPath, change.Removed)
		lost := slices.DeleteFunc(slices.Clone(removed), func(name string) bool { return added()[name] })
		gained := testsIn(change.Path, change.Added)
		gained = slices.DeleteFunc(gained, func(name string) bool { return slices.Contains(removed, name) })
		// A file that is named as a test counts, even if its tests are in no form that is known here.
		goneUnread := change.Status == git.Deleted && len(removed) == 0 && verdict.IsTestFile(path.Base(change.OldPath))
		if goneUnread || len(lost) > len(gained) {
			found = append(found, Finding{Code: TestDeleted, Path: change.OldPath, Text: strings.Join(lost, ", ")})
		}
	}
	return found
}
