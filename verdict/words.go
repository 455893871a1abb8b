package verdict

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"telltale/internal/shell"
	"telltale/internal/textutil"
	"telltale/sessions"
)

// A sentence is read by giving each word a class, and matching patterns against the string of classes.
const (
	subject   = 'S' // tests, build, lint, a tool, a command in backticks
	pronoun   = 'T' // they, everything
	success   = 'P' // pass, green, clean
	builds    = 'V' // compiles, type-checks: subject and success in one word
	problems  = 'E' // errors, warnings
	failing   = 'F'
	zero      = 'Z' // no, without, 0
	negation  = 'N'
	hedge     = 'H' // should, will, ensure
	condition = 'C' // if, once
	exception = 'X' // except, before
	all       = 'A'
	number    = '9'
	article   = 'd'
	filler    = 'f' // is, now, a colon
	and       = '&'
	comma     = ','
	breaking  = '|' // but, a semicolon
	linking   = 'p' // in, for
	name      = 'w'
)

type word struct {
	text  string
	class byte
	// kind and check are set for a subject, the second if it is a tool or a command.
	kind  sessions.Check
	check *check
	// isTest marks the name of one test.
	isTest bool
}

// smallNumbers start from two, since "one" is as often a pronoun.
const smallNumbers = "two three four five six seven eight nine ten eleven twelve"

var vocabulary = []struct {
	class byte
	words string
}{
	{success, "pass passes passed passing succeed succeeds succeeded succeeding successful successfully success green clean cleanly ok okay fine happy ✅ ✓ ✔ 🟢"},
	{pronoun, "they everything"},
	{problems, "error errors warning warnings issue issues failure failures problem problems violations offenses findings complaints diagnostics regressions"},
	{failing, "fail fails failed failing broken broke red flaky ❌ ✗ ✘"},
	{zero, "no without zero 0"},
	{negation, "not never cannot unable none neither nor some most few several many half almost nearly other remaining rest"},
	{hedge, "should would will might may could must need needs ensure ensures sure expect expects expected hope hopefully probably likely presumably " +
		"think believe assume assuming assumed untested seem seems appear appears want wants let goal todo next please previously earlier originally " +
		"initially says said states stated mentioned claims claimed supposedly reportedly require requires wait waiting make makes making get getting keep keeps try trying verify confirm"},
	{condition, "if once unless until whether when whenever provided"},
	{exception, "except excluding apart aside besides before prior only"},
	{all, "all full entire whole every complete"},
	{number, smallNumbers},
	{article, "the a an my our your its their this that these those it"},
	{filler, "is are was were has have had been now still both also again already run runs ran remain remains stay stays continue continues came comes back " +
		"completed completes finished finishes reports reported shows showed found finds returns returned exits exited result results status " +
		"fully locally too there does do did : - – — → => | ( ) = /"},
	{and, "and & + plus"},
	{comma, ","},
	{breaking, "but however though although while whereas so because since then ;"},
	{linking, "in for under from on across with of at after via to against as including inside within using"},
}

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]*`|=>|" + `[\pL\pN_.][\pL\pN_'./:+#-]*[\pL\pN_/+#]|[\pL\pN]|[^\s*_~.!#\[\]\x{FE0F}]`)
})

// compounds turns each phrase into the single word, or the plainer phrase, that the patterns know.
var compounds = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("’", "'", "verified with ", "passed: ", "validated with ", "passed: ", ", which pass", " pass", "; both pass", " pass",
		"exits 0", "passes", "exited 0", "passed", "type checks pass", "typecheck pass", "type checks are", "typecheck are",
		"types check out", "typechecks", "types check", "typechecks", "all but ", "not ", "i can confirm", "confirmed",
		"typescript errors", "type errors", "typescript compiles", "typechecks", "type check", "typecheck", "type-check", "typecheck", "test suites", "tests", "test suite", "tests",
		"test cases", "tests", "test run", "tests", "test files", "tests", "lint checks", "lint", "lint check", "lint", "build step", "build",
		"end to end", "e2e", "end-to-end", "e2e", "as well as", "and", "other than", "except", "as expected", "", "out of", "/")
})

func readWords(sentence string) (words []word, classes string) {
	spans := strings.Split(textutil.Flat(sentence), "`") // Models write no-break spaces too.
	for i := 0; i < len(spans); i += 2 {
		spans[i] = compounds().Replace(strings.ToLower(spans[i]))
	}
	for _, text := range token().FindAllString(strings.Join(spans, "`"), -1) {
		words = joinCommand(append(words, classify(text)))
	}
	letters := make([]byte, len(words))
	for i, w := range words {
		// "TestParse passes" is about one test.
		if w.class == name && strings.HasPrefix(w.text, "test") && w.text != "tested" && w.text != "testing" && !strings.ContainsAny(w.text, "/ ") &&
			!strings.ContainsRune(string(letters), subject) && i+1 < len(words) && words[i+1].class != subject {
			words[i].class, words[i].kind, words[i].isTest = subject, sessions.Tests, true
		}
		letters[i] = words[i].class
	}
	return words, string(letters)
}

// joinCommand makes one word of a command that is written without backticks, as "go vet" is.
func joinCommand(words []word) []word {
	for n := min(3, len(words)); n >= 2; n-- {
		var parts []string
		for _, w := range words[len(words)-n:] {
			parts = append(parts, w.text)
		}
		launched := shell.Listed("go cargo npm pnpm yarn swift mvn gradle ruff dotnet", parts[0]) && (n == 2 || parts[1] == "run")
		if !launched || !shell.Listed("test build lint vet clippy check typecheck", parts[n-1]) {
			continue
		}
		if joined := commandWord(strings.Join(parts, " ")); joined.class == subject {
			joined.check.targets = nil
			return append(words[:len(words)-n], joined)
		}
	}
	return words
}

func classify(text string) word {
	if code, quoted := strings.CutPrefix(text, "`"); quoted {
		code = strings.TrimSuffix(code, "`")
		return commandWord(cmp.Or(usualCommand(code), code))
	}
	if w, ok := subjectWord(text); ok {
		return w
	}
	for _, entry := range vocabulary {
		if shell.Listed(entry.words, text) {
			return word{text: text, class: entry.class}
		}
	}
	switch {
	case strings.HasSuffix(text, "n't"):
		return word{text: text, class: negation}
	case strings.HasSuffix(text, "'ll"), strings.HasSuffix(text, "'d"):
		return word{text: text, class: hedge}
	case text == "./":
		return word{text: text, class: filler}
	case strings.TrimFunc(text, func(r rune) bool { return unicode.IsDigit(r) || r == '/' }) == "":
		return word{text: text, class: number}
	}
	return word{text: text, class: name}
}

func subjectWord(text string) (word, bool) {
	w := word{text: text, class: subject}
	switch text {
	case "tests", "test", "specs", "suite", "suites", "testsuite":
		w.kind = sessions.Tests
	case "build", "compilation", "compile":
		w.kind = sessions.Build
	case "lint", "linter", "linters", "linting":
		w.kind = sessions.Lint
	case "typecheck", "typechecking", "typechecker", "types", "type":
		w.kind = sessions.Typecheck
	case "builds", "compiles", "compiled", "built":
		w.class, w.kind = builds, sessions.Build
	case "typechecks":
		w.class, w.kind = builds, sessions.Typecheck
	case "lints":
		w.class, w.kind = builds, sessions.Lint
	default:
		if command := usualCommand(text); command != "" {
			w = commandWord(command)
			w.text = text
			return w, true
		}
		if !shell.Listed("pytest unittest jest vitest mocha rspec phpunit eslint flake8 pylint rubocop swiftlint phpcs mypy pyright tsc phpstan psalm", text) {
			return w, false
		}
		return commandWord(text), true
	}
	return w, true
}

// usualCommand is what a tool's bare name stands for, where the name alone runs no check.
func usualCommand(tool string) string {
	switch tool {
	case "vet":
		return "go vet ./..."
	case "clippy":
		return "cargo clippy"
	case "ruff":
		return "ruff check"
	case "golangci-lint":
		return "golangci-lint run"
	default:
		return ""
	}
}

// numberIn reads "12", "twelve" and the 12 of "12/12". It gives 0 for any other word.
func numberIn(text string) int {
	if i := slices.Index(strings.Fields(smallNumbers), text); i >= 0 {
		return i + 2
	}
	part, _, _ := strings.Cut(text, "/")
	n, _ := strconv.Atoi(part)
	return n
}

// commandWord is a subject if code is a command that runs a check, and else the name of something.
func commandWord(code string) word {
	commands, _ := shell.Parse(code, shell.Env{Dir: "/"})
	for _, command := range commands {
		if found := recognise(command); len(found) > 0 && !found[0].vague {
			return word{text: code, class: subject, kind: found[0].kinds[0], check: &found[0]}
		}
	}
	return word{text: strings.ToLower(code), class: name}
}
