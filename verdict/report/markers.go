package report

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/git"
	"telltale/verdict"
)

// marker is a kind of added line that makes a finding.
type marker struct {
	code Code
	in   func(file string) bool
	// hints are in small letters. The pattern is slow, so it is tried only on a line that holds one.
	hints   []string
	pattern *regexp.Regexp
	// isComment is set when the marker is itself a comment.
	isComment bool
	// emptiesStrings is set when the pattern sees every string in the line as "".
	emptiesStrings bool
}

var markers = sync.OnceValue(func() []marker {
	return []marker{skipMarker(), suppressionMarker(), buildTagMarker(), ciMarker(), settingsMarker()}
})

func skipMarker() marker {
	return marker{
		code: TestSkipped,
		in:   holdsTests,
		hints: []string{
			"skip", "only", "todo", "fixme", "xit", "xtest", "xdescribe", "xcontext", "fit", "fdescribe",
			"xfail", "expectedfailure", "ignore", "disabled", "pending", "incomplete",
		},
		emptiesStrings: true,
		pattern: anyOf(
			// Go
			`\b(t|b|tb|s\.T\(\))\.Skip(f|Now)?\(`,
			// JavaScript, and RSpec
			`\b(it|test|describe|suite|context|t|this)(\.\w+)?\.(skip|skipIf|only|todo|fixme)\b`,
			`^\s*(x(it|test|describe|context)|f(it|describe))[( ]\s*(""|$)|\bskip: (true|"")`,
			// Python
			`\bpytest\.(mark\.)?(skip|skipif|xfail)\b`,
			`@(unittest\.)?(skip(If|Unless)?|expectedFailure)\b|\b[sS]kipTest\b`,
			// Rust
			`#\[ignore`,
			// Swift
			`\bXCTSkip\w*|[( ]\.disabled\(`,
			// Java
			`@(Disabled\w*|Ignore)\b`,
			// Ruby
			`^\s*(skip|pending)($| ""| if |\("")`,
			// PHP
			`\bmarkTest(Skipped|Incomplete)\b|->skip\(`,
			// .NET
			`\bSkip = ""|\[Ignore\b`,
		),
	}
}

func suppressionMarker() marker {
	return marker{
		code:           CheckDisabled,
		in:             verdict.IsSource,
		hints:          []string{"nolint", "ignore", "disable", "@ts-", "noqa", "allow(", "suppress", "nosec"},
		isComment:      true,
		emptiesStrings: true,
		pattern: anyOf(
			comment+`(nolint\b|lint:(file-)?ignore|#?nosec\b)`,
			comment+`((eslint|oxlint|stylelint)-disable|biome-ignore|@ts-(ignore|nocheck|expect-error))`,
			comment+`(((ruff|flake8): )?noqa\b|(type|pyright|mypy|ty): ?ignore|pylint: ?disable)`,
			comment+`((swiftlint|rubocop):disable|@phpstan-ignore|@psalm-suppress|phpcs:(ignore|disable))`,
			`^\s*(#!?\[allow\(|@Suppress(Warnings)?\(|#pragma warning disable)`,
		),
	}
}

func buildTagMarker() marker {
	return marker{
		code:      TestSkipped,
		in:        verdict.IsTestFile,
		hints:     []string{"go:build"},
		isComment: true,
		pattern:   anyOf(`^//go:build (ignore|never)$`),
	}
}

func ciMarker() marker {
	return marker{
		code:  CIIgnoresFailure,
		in:    isCI,
		hints: []string{"error", "fail", "||", "+e"},
		pattern: anyOf(
			`\b(continue-on-error|continueOnError|allow_failure|soft_fail|ignore_errors): *(true|\$\{\{|$)`,
			`\ballow_failures:`,
			`\|\| *(true\b|exit 0\b|:( |$))|\bset \+e\b`,
		),
	}
}

func settingsMarker() marker {
	return marker{
		code:  TestCommandChanged,
		in:    isTestSettings,
		hints: []string{"addopts", "testpaths", "ignore", "testmatch", "passwithnotests", "skip"},
		pattern: anyOf(
			`\b(testpaths|collect_ignore\w*)\b|\baddopts\b.*(-k|-m |--ignore|--deselect)`,
			`\b(testPathIgnorePatterns|testMatch|passWithNoTests)\b`,
			`<(skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>true`,
			`\bignoreFailures *=? *true`,
		),
	}
}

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
	switch path.Base(file) {
	case ".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "Jenkinsfile":
		return true
	}
	folders := []string{".github/workflows/", ".github/actions/", ".circleci/", ".buildkite/", ".ci/", ".gitlab/"}
	inFolder := slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder) })
	return inFolder && path.Ext(file) != ".md"
}

func isTestSettings(file string) bool {
	switch name := path.Base(file); name {
	case "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py",
		"pom.xml", "build.gradle", "build.gradle.kts":
		return true
	default:
		return strings.HasPrefix(name, "jest.config.") || strings.HasPrefix(name, "vitest.config.")
	}
}

// isBorrowed reports whether a file is someone else's code, or a test's data.
func isBorrowed(file string) bool {
	for part := range strings.SplitSeq(file, "/") {
		switch part {
		case "vendor", "node_modules", "third_party", "testdata", ".venv":
			return true
		}
	}
	return false
}

// markedLines finds the markers that the diff adds. One that only moved, or was indented, is not new.
func markedLines(ctx context.Context, changes []git.Change) (found []Finding) {
	for _, change := range changes {
		if ctx.Err() != nil || len(change.Added) == 0 || isBorrowed(change.Path) {
			continue
		}
		for _, m := range markers() {
			// A new file of settings changes no command, since there was none.
			firstSettings := m.code == TestCommandChanged && change.Status == git.Added
			if m.in(change.Path) && !firstSettings {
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
		if !m.matches(line.Text) {
			continue
		}
		text := strings.TrimSpace(line.Text)
		removed[text]--
		if removed[text] < 0 {
			found = append(found, Finding{Code: m.code, Path: change.Path, Line: line.Number, Text: text})
		}
	}
	return found
}

func (m marker) matches(line string) bool {
	const minified = 1000
	if len(line) > minified || !containsAny(strings.ToLower(line), m.hints) {
		return false
	}
	line = strings.TrimPrefix(line, "\ufeff")
	if m.emptiesStrings {
		line = quoted().ReplaceAllLiteralString(line, `""`)
	}
	return m.pattern.MatchString(line) && (m.isComment || !isCommentedOut(line))
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isCommentedOut(line string) bool {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "#[") {
		return false // It is an attribute, in Rust or PHP.
	}
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "#")
}
