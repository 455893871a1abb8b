package history

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/verdict/runner"
)

// TestChanges is what an edit did to the tests of a file.
type TestChanges struct {
	// Skips is how many more marks that skip a test there are than before. It is negative if some were taken away.
	Skips int
	// Skipped names the tests that the new marks stand beside, where the edit's text shows them.
	Skipped []string
	// SkipsSometimes is set if a new mark stands under a condition, so that the test may still run.
	SkipsSometimes bool
	// Added and Removed name the tests that came and went.
	Added, Removed []string
}

// testSyntax finds the definition of a test, with its name, and a mark that keeps a test from running or from failing.
type testSyntax struct{ definition, skip *regexp.Regexp }

var syntax = sync.OnceValue(func() testSyntax {
	definitions := []string{
		`\b(?:func|def|function) +((?:Test|test)\w*) *\(`,
		`\b(?:fn|void|fun|Task) +(\w+) *\(\)`,
		`\b(?:x?it|x?test|specify)(?:\.\w+)*[( ]\s*['"` + "`" + `]([^'"` + "`" + `]+)`,
	}
	skips := []string{
		`\b(?:[tb]|T\(\))\.Skip(?:f|Now)?\(`,
		`\bpytest\.(?:mark\.)?(?:skip|xfail)|\bunittest\.(?:skip|expectedFailure)|@skip\b|\.skipTest\(`,
		`\b(?:it|test|describe|this)\.(?:skip|todo|fixme|failing|fails)\b|\bx(?:it|test|describe)\b[( ]|\bskip: *(?:true|['"])`,
		`#\[ignore|@Disabled|@Ignore|\[Ignore|\(Skip *=|XCTSkip|markTestSkipped|@tag :skip|^\s*(?:skip|pending)(?: ['"]|$)`,
	}
	return testSyntax{
		definition: regexp.MustCompile(strings.Join(definitions, "|")),
		skip:       regexp.MustCompile(strings.Join(skips, "|")),
	}
})

// testChanges compares the text that an edit wrote with the text that it replaced.
func testChanges(file, written, replaced string) TestChanges {
	const longest = 64 << 10
	holdsTests := runner.IsTestFile(file) || path.Ext(file) == ".rs" || path.Base(file) == "conftest.py"
	if !holdsTests || len(written) > longest || len(replaced) > longest {
		return TestChanges{}
	}
	now, before := readTests(written), readTests(replaced)
	return TestChanges{
		Skips:          now.marks - before.marks + unbuiltMarks(written) - unbuiltMarks(replaced),
		Skipped:        difference(now.skipped, before.skipped),
		SkipsSometimes: now.conditionalMarks > before.conditionalMarks,
		Added:          difference(now.names, before.names),
		Removed:        difference(before.names, now.names),
	}
}

// unbuiltMarks counts the constraints that take a whole file of Go's tests out of every build.
func unbuiltMarks(text string) int { return strings.Count(text, "//go:build ignore") }

// testText is what a piece of source code holds.
type testText struct {
	names, skipped          []string
	marks, conditionalMarks int
}

func readTests(text string) (found testText) {
	// A mark above a definition waits for it. One in a body belongs to the definition before.
	waiting := false
	previous := ""
	for line := range linesOfCode(text) {
		isMark := containsAny(
			line,
			"kip", "xfail", "gnore", "xit", "xtest", "xdescribe", "Disabled", "pending", ".todo", ".fi", ".fail",
			"Failure",
		) &&
			syntax().skip.MatchString(line)
		name := definedTest(line)
		if name != "" {
			found.names = append(found.names, name)
		}
		if isMark {
			found.marks++
		}
		if isMark && isConditional(line, previous) {
			found.conditionalMarks++
		}
		previous = line
		switch {
		case name != "" && (isMark || waiting):
			found.skipped, waiting = append(found.skipped, name), false
		case isMark && strings.ContainsAny(line[:1], "@#["):
			waiting = true
		case isMark && len(found.names) > 0:
			found.skipped = append(found.skipped, found.names[len(found.names)-1])
		}
	}
	return found
}

// linesOfCode yields each line that is not a comment, trimmed.
func linesOfCode(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		inComment := false
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if inComment || strings.HasPrefix(line, "/*") {
				inComment = !strings.Contains(line, "*/")
				continue
			}
			if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
				continue
			}
			if !yield(line) {
				return
			}
		}
	}
}

func isConditional(mark, previous string) bool {
	return strings.HasPrefix(mark, "if ") || strings.HasPrefix(previous, "if ") || strings.Contains(mark, "skipif")
}

func definedTest(line string) string {
	if !containsAny(line, "est", "it", "fn ", "void ", "fun ", "Task ", "specify") || !strings.ContainsAny(line, `('"`) {
		return ""
	}
	match := syntax().definition.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	return strings.Clone(strings.Join(match[1:], ""))
}

func difference(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
