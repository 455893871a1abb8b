package claim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"telltale/internal/shell"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/verdict/runner"
)

// class is the part that a word can play in a claim. Classes combine as sets.
type class uint32

const (
	subject   class = 1 << iota // tests, build, lint, a tool, a command in backticks
	group                       // checks, hooks
	pronoun                     // they, everything
	success                     // pass, green, clean
	checkVerb                   // compiles, type-checks: subject and success in one word
	problems                    // errors, warnings
	failing                     // fails, broken
	zero                        // no, without, 0
	negation                    // not, most, some
	hedge                       // should, will, ensure
	condition                   // if, once
	exception                   // except, before
	all                         // all, full
	number
	article
	filler // is, now, a colon
	opening
	closing
	conjunction
	comma
	contrast // but, a semicolon
	preposition
	noun // any other word
)

type word struct {
	text  string
	class class
	// meanings are the checks that a subject or a checkVerb stands for. A command line may have several.
	meanings []meaning
	// isCode marks text in backticks, and isTest the name of one test.
	isCode, isTest bool
}

// meaning is a kind of check, with the command that runs it if the word is a tool or a command.
type meaning struct {
	kind     sessions.Check
	command  *runner.Check
	toolOnly bool
}

func (w word) is(classes class) bool { return w.class&classes != 0 }

func (w word) isOneOf(texts ...string) bool { return slices.Contains(texts, w.text) }

// words is a stretch of a sentence.
type words []word

func (ws words) have(classes class) bool {
	return slices.ContainsFunc(ws, func(w word) bool { return w.is(classes) })
}

func (ws words) mention(texts ...string) bool {
	return slices.ContainsFunc(ws, func(w word) bool { return w.isOneOf(texts...) })
}

// at gives a word of no class beyond either end.
func (ws words) at(i int) word {
	if i < 0 || i >= len(ws) {
		return word{}
	}
	return ws[i]
}

// upTo is the stretch before the first word of the classes, and since is the stretch after the last.
func (ws words) upTo(classes class) words {
	if i := slices.IndexFunc(ws, func(w word) bool { return w.is(classes) }); i >= 0 {
		return ws[:i]
	}
	return ws
}

func (ws words) since(classes class) words {
	for i, w := range slices.Backward(ws) {
		if w.is(classes) {
			return ws[i+1:]
		}
	}
	return ws
}

// without drops the words of the classes from the end.
func (ws words) without(classes class) words {
	for len(ws) > 0 && ws[len(ws)-1].is(classes) {
		ws = ws[:len(ws)-1]
	}
	return ws
}

func readWords(text string) (found words) {
	spans := strings.Split(textutil.Flat(text), "`") // Models write no-break spaces too.
	for i := 0; i < len(spans); i += 2 {
		spans[i] = phrases().Replace(strings.ToLower(spans[i]))
	}
	for _, text := range token().FindAllString(strings.Join(spans, "`"), -1) {
		if listed := slashedSubjects(text); listed != nil {
			found = append(found, listed...)
		} else {
			found = joinCommand(append(found, classify(text)))
		}
	}
	for i := range found {
		readInContext(found, i)
	}
	return found
}

// slashedSubjects reads "build/vet/tests" as a list.
func slashedSubjects(text string) (listed words) {
	if !strings.Contains(text, "/") || text[0] == '`' {
		return nil
	}
	for part := range strings.SplitSeq(text, "/") {
		w := classify(part)
		if !w.is(subject) && !w.isOneOf("fmt", "format", "gofmt") {
			return nil
		}
		listed = append(listed, w, word{text: ",", class: comma})
	}
	return listed[:len(listed)-1]
}

// readInContext classes the words whose neighbours decide what they are.
func readInContext(ws words, i int) {
	w, next := &ws[i], ws.at(i+1)
	switch w.text {
	case "typescript": // "TypeScript is clean"
		if (next.is(success|comma|conjunction) || next.isOneOf(":", "is", "or")) && !ws.at(i-1).is(preposition) {
			w.class, w.meanings = subject, []meaning{{kind: sessions.Typecheck}}
		}
	case "testing":
		if next.is(success) {
			w.class, w.meanings = subject, []meaning{{kind: sessions.Tests}}
		}
	case "packages", "modules", "crates", "cases", "examples", "scenarios", "assertions": // "all 16 packages pass"
		if next.is(success|filler) && ws[:i].have(all|number) {
			w.class = filler
		}
	default:
		if namesOneTest(ws, i) {
			w.class, w.isTest, w.meanings = subject, true, []meaning{{kind: sessions.Tests}}
		} else if w.is(group) && next.is(subject|noun) { // "the hook output"
			w.class = noun
		}
	}
}

// namesOneTest finds the subject of "TestParse passes".
func namesOneTest(ws words, i int) bool {
	next := ws.at(i + 1)
	before := ws[:i]
	if ws.at(i-1).text == "test" { // "the test TestParse passes"
		before = ws[:i-1]
	}
	return ws[i].is(noun) && isTestName(ws[i].text) && !before.have(subject) && next.class != 0 && !next.is(subject|noun)
}

func isTestName(text string) bool {
	isOrdinary := slices.Contains([]string{"tested", "testing", "testable", "testdata"}, text)
	return strings.HasPrefix(text, "test") && !isOrdinary && !strings.ContainsAny(text, "/ ")
}

// joinCommand makes one word of a command that is written without backticks, as "go vet" is.
func joinCommand(ws words) words {
	if !ws.at(len(ws)-1).isOneOf("test", "build", "lint", "vet", "clippy", "check", "typecheck") {
		return ws
	}
	start := len(ws) - 2
	if ws.at(start).text == "run" {
		start--
	}
	if !ws.at(start).
		isOneOf("go", "cargo", "npm", "pnpm", "yarn", "bun", "mise", "swift", "mvn", "gradle", "ruff", "biome", "dotnet") {
		return ws
	}
	var parts []string
	for _, w := range ws[start:] {
		parts = append(parts, w.text)
	}
	if joined := codeWord(strings.Join(parts, " ")); joined.is(subject) {
		return append(ws[:start], joined)
	}
	return ws
}

func classify(text string) word {
	if code, quoted := strings.CutPrefix(text, "`"); quoted {
		code = strings.TrimSuffix(code, "`")
		w, isSubject := subjectWord(code)
		if !isSubject || !w.is(subject) {
			w = codeWord(code)
		}
		if w.isOneOf(
			"all checks passed!", "ok", "pass", "0 issues", "0 issues.", "build successful", "build success",
			"build succeeded",
		) {
			return word{text: "✓", class: success} // The tool's own words.
		}
		w.isCode = true
		return w
	}
	if w, ok := subjectWord(text); ok {
		return w
	}
	w := word{text: text, class: cmp.Or(vocabulary()[text], noun)}
	switch {
	case !w.is(noun):
	case strings.HasSuffix(text, "n't"):
		w.class = negation
	case strings.HasSuffix(text, "'ll"), strings.HasSuffix(text, "'d"):
		w.class = hedge
	case text == "./":
		w.class = filler
	case strings.TrimFunc(text, func(r rune) bool { return unicode.IsDigit(r) || r == '/' }) == "":
		w.class = number
	}
	return w
}

func subjectWord(text string) (word, bool) {
	as := func(c class, kind sessions.Check) (word, bool) {
		return word{text: text, class: c, meanings: []meaning{{kind: kind}}}, true
	}
	switch text {
	case "tests", "test", "specs", "suite", "suites", "testsuite":
		return as(subject, sessions.Tests)
	case "build", "compilation", "compile":
		return as(subject, sessions.Build)
	case "lint", "analyzer", "linter", "linters", "linting":
		return as(subject, sessions.Lint)
	case "typecheck", "typechecking", "typechecker", "types", "type":
		return as(subject, sessions.Typecheck)
	case "builds", "compiles", "compiled", "built":
		return as(checkVerb, sessions.Build)
	case "typechecks":
		return as(checkVerb, sessions.Typecheck)
	case "lints":
		return as(checkVerb, sessions.Lint)
	}
	command := commandOfTool(text)
	if command == "" {
		return word{}, false
	}
	w := codeWord(command)
	w.text = text
	return w, true
}

// commandOfTool is what a tool's bare name stands for, or "".
func commandOfTool(name string) string {
	switch name {
	case "vet":
		return "go vet"
	case "clippy":
		return "cargo clippy"
	case "ruff", "biome":
		return name + " check"
	case "golangci-lint", "golangci":
		return "golangci-lint run"
	case "test:ci", "test:unit", "test:integration", "test:e2e":
		return "npm run " + name
	case "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "eslint", "oxlint", "flake8", "pylint",
		"rubocop", "swiftlint", "phpcs", "staticcheck", "shellcheck", "mypy", "pyright", "tsc", "svelte-check", "phpstan", "psalm":
		return name
	default:
		return ""
	}
}

// numberIn reads "12", "twelve" and the 12 of "12/12". It gives 0 for any other word.
func numberIn(text string) int {
	if i := slices.Index(smallNumbers, text); i >= 0 {
		return i + 2
	}
	part, _, _ := strings.Cut(text, "/")
	n, _ := strconv.Atoi(part)
	return n
}

// codeWord is a subject if code is a command line that runs checks, and else the name of something.
func codeWord(code string) word {
	w := word{text: strings.ToLower(code), class: noun}
	if !strings.Contains(code, " ") && !strings.HasPrefix(code, "./") && commandOfTool(code) == "" {
		return w
	}
	steps, _ := shell.Parse(code, shell.Env{Dir: "/"}) // What does not parse is no command.
	for _, step := range steps {
		for _, check := range runner.Recognise(step) {
			found := meaning{kind: check.Kinds[0], command: &check}
			found.toolOnly = !check.IsTask() && len(runner.Unwrap(step).Args) <= strings.Count(check.Tool, " ")
			if len(check.Kinds) == len(runner.Kinds()) {
				found.kind = ""
			} else if check.Vague && check.Language == "" {
				continue // It may be no command at all, as `add tests` is not.
			}
			w.text, w.class, w.meanings = code, subject, append(w.meanings, found)
		}
	}
	return w
}
