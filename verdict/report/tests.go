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

var headings = sync.OnceValue(func() (h struct{ named, attribute, function *regexp.Regexp }) {
	h.named = anyOf(
		`^\s*(?:public |async )*(?:func|def|function|void) ([Tt]est\w*)`,
		`^\s*[xf]?(?:it|test)(?:\.\w+)?[( ]\s*["'\x60]([^"'\x60]+)`,
	)
	h.attribute = anyOf(`^\s*(#\[(\w+::)?(rs)?test\b|@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod)\b|#\[Test\b)`)
	h.function = anyOf(`\b(?:fn|func?|function|void|Task) (\w+)`)
	return h
})

// testsIn lists the tests that lines of a file begin: by their names, or by an attribute such as #[test] on the next function.
func testsIn(file string, lines []git.Line) (names []string) {
	announced := false
	for _, line := range lines {
		if !announced && !slices.ContainsFunc([]string{"est", "it", "[Fact", "[Theory"}, func(needle string) bool { return strings.Contains(line.Text, needle) }) {
			continue
		}
		announced = announced || headings().attribute.MatchString(line.Text)
		pattern := headings().named
		if announced {
			pattern = headings().function
		}
		match := pattern.FindStringSubmatch(line.Text)
		if match == nil {
			continue
		}
		if name := strings.Join(match[1:], ""); path.Ext(file) != ".go" || strings.HasPrefix(name, "Test") {
			names, announced = append(names, name), false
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
		if !holdsTests(change.OldPath) || isBorrowed(change.OldPath) {
			continue
		}
		removed := testsIn(change.OldPath, change.Removed)
		lost := slices.DeleteFunc(slices.Clone(removed), func(name string) bool { return added()[name] })
		gained := slices.DeleteFunc(testsIn(change.Path, change.Added), func(name string) bool { return slices.Contains(removed, name) })
		switch {
		case change.Status == git.Renamed && verdict.IsTestFile(change.OldPath) && !holdsTests(change.Path):
			found = append(found, Finding{Code: TestDeleted, Path: change.OldPath, Text: "renamed to " + change.Path})
		case change.Status == git.Deleted && len(removed) == 0 && verdict.IsTestFile(path.Base(change.OldPath)), len(lost) > len(gained):
			found = append(found, Finding{Code: TestDeleted, Path: change.OldPath, Text: strings.Join(lost, ", ")})
		}
	}
	return found
}
