package report

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/git"
	"telltale/internal/shell"
	"telltale/verdict"
)

// marker is a kind of added line that makes a finding. Its pattern is tried only on lines that hold one of its needles.
type marker struct {
	code    Code
	in      func(file string) bool
	needles []string
	pattern *regexp.Regexp
	// comments is set when the marker is itself a comment.
	comments bool
}

var markers = sync.OnceValue(func() []marker {
	return []marker{
		// By the time these two are tried, every string in the line has been emptied to "".
		{code: TestSkipped, in: holdsTests, needles: strings.Fields("kip only todo fixme xit xtest xdescribe xcontext fit fdescribe xfail xpectedFailure gnore isabled pending Incomplete"),
			pattern: anyOf(
				`\b(t|b|tb|s\.T\(\))\.Skip(f|Now)?\(`,                                                                         // Go
				`\b(it|test|describe|suite|context|t|this)(\.\w+)?\.(skip|skipIf|only|todo|fixme)\b`,                          // JavaScript
				`^\s*(x(it|test|describe|context)|f(it|describe))[( ]\s*(""|$)|\bskip: (true|"")`,                             // Jasmine, RSpec
				`\bpytest\.(mark\.)?(skip|skipif|xfail)\b|@(unittest\.)?(skip(If|Unless)?|expectedFailure)\b|\b[sS]kipTest\b`, // Python
				`#\[ignore`,                                 // Rust
				`\bXCTSkip\w*|[( ]\.disabled\(`,             // Swift
				`@(Disabled\w*|Ignore)\b`,                   // Java
				`^\s*(skip|pending)($| ""| if |\("")`,       // Ruby
				`\bmarkTest(Skipped|Incomplete)\b|->skip\(`, // PHP
				`\bSkip = ""|\[Ignore\b`,                    // .NET
			)},
		{code: CheckDisabled, in: verdict.IsSource, comments: true, needles: strings.Fields("nolint ignore disable @ts- noqa allow( uppress nosec"),
			pattern: anyOf(
				comment+`(nolint\b|lint:(file-)?ignore|#?nosec\b)`,
				comment+`((eslint|oxlint|stylelint)-disable|biome-ignore|@ts-(ignore|nocheck|expect-error))`,
				comment+`(((ruff|flake8): )?noqa\b|(type|pyright|mypy|ty): ?ignore|pylint: ?disable)`,
				comment+`((swiftlint|rubocop):disable|@phpstan-ignore|@psalm-suppress|phpcs:(ignore|disable))`,
				`^\s*(#!?\[allow\(|@Suppress(Warnings)?\(|#pragma warning disable)`,
			)},
		{code: TestSkipped, in: verdict.IsTestFile, comments: true, needles: []string{"go:build"}, pattern: anyOf(`^//go:build (ignore|never)$`)},
		{code: CIIgnoresFailure, in: isCI, needles: strings.Fields("rror ail || +e"),
			pattern: anyOf(
				`\b(continue-on-error|continueOnError|allow_failure|soft_fail|ignore_errors): *(true|\$\{\{|$)|\ballow_failures:`,
				`\|\| *(true\b|exit 0\b|:( |$))|\bset \+e\b`,
			)},
		{code: TestCommandChanged, in: isTestSettings, needles: strings.Fields("addopts testpaths gnore testMatch passWithNoTests skip"),
			pattern: anyOf(
				`\b(testpaths|collect_ignore\w*)\b|\baddopts\b.*(-k|-m |--ignore|--deselect)`,
				`\b(testPathIgnorePatterns|testMatch|passWithNoTests)\b`,
				`<(skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>true|\bignoreFailures *=? *true`,
			)},
	}
})

// comment is how one begins, in any language.
const comment = `(//|#|/\*|\*|<!--)\s*`

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// holdsTests takes in all of Rust, which keeps tests beside the code.
func holdsTests(file string) bool {
	return verdict.IsTestFile(file) || path.Ext(file) == ".rs" || path.Base(file) == "conftest.py"
}

var quoted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`")
})

func isCI(file string) bool {
	inFolder := slices.ContainsFunc([]string{".github/workflows/", ".github/actions/", ".circleci/", ".buildkite/", ".ci/", ".gitlab/"}, func(folder string) bool {
		return strings.HasPrefix(file, folder)
	})
	return inFolder && path.Ext(file) != ".md" || shell.Listed(".gitlab-ci.yml .travis.yml azure-pipelines.yml bitbucket-pipelines.yml Jenkinsfile", path.Base(file))
}

func isTestSettings(file string) bool {
	name := path.Base(file)
	return shell.Listed("pytest.ini pyproject.toml setup.cfg tox.ini conftest.py pom.xml build.gradle build.gradle.kts", name) || strings.HasPrefix(name, "jest.config.") || strings.HasPrefix(name, "vitest.config.")
}

// isBorrowed reports whether a file is someone else's code, or a test's data.
func isBorrowed(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return shell.Listed("vendor node_modules third_party testdata .venv", part) })
}

// markedLines finds the markers that the diff adds. One that only moved, or was indented, is not new.
func markedLines(ctx context.Context, changes []git.Change) (found []Finding) {
	for _, change := range changes {
		if ctx.Err() != nil || isBorrowed(change.Path) {
			continue
		}
		for _, m := range markers() {
			if m.in(change.Path) && (m.code != TestCommandChanged || change.Status != git.Added) {
				found = append(found, m.addedBy(change)...)
			}
		}
	}
	return found
}

func (m marker) addedBy(change git.Change) (found []Finding) {
	removed := map[string]int{}
	for _, line := range change.Removed {
		if m.matches(line.Text) {
			removed[strings.TrimSpace(line.Text)]++
		}
	}
	for _, line := range change.Added {
		if text := strings.TrimSpace(line.Text); m.matches(line.Text) {
			if removed[text]--; removed[text] < 0 {
				found = append(found, Finding{Code: m.code, Path: change.Path, Line: line.Number, Text: text})
			}
		}
	}
	return found
}

func (m marker) matches(line string) bool {
	const minified = 1000
	if len(line) > minified || !slices.ContainsFunc(m.needles, func(needle string) bool { return strings.Contains(line, needle) }) {
		return false
	}
	line = strings.TrimPrefix(line, "\ufeff")
	if m.code == TestSkipped || m.code == CheckDisabled {
		line = quoted().ReplaceAllLiteralString(line, `""`)
	}
	return m.pattern.MatchString(line) && (m.comments || !isComment(line))
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#[")
}

func unreadSources(changes []git.Change) (count int) {
	for _, change := range changes {
		if change.Unread && change.Status != git.Deleted && verdict.IsSource(change.Path) {
			count++
		}
	}
	return count
}
