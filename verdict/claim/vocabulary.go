package claim

import (
	"regexp"
	"strings"
	"sync"
)

// smallNumbers start from two, since "one" is as often a pronoun.
var smallNumbers = []string{
	"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
}

// placesElsewhere say that a result is not from this machine.
var placesElsewhere = []string{
	"ci", "github", "actions", "workflow", "workflows", "pipeline", "upstream", "jenkins",
	"buildkite", "vercel", "worker", "circleci", "gitlab", "travis", "netlify",
}

var vocabulary = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	for class, texts := range map[class][]string{
		success: {
			"pass", "passes", "passed", "passing", "succeed", "succeeds", "succeeded", "succeeding",
			"successful", "successfully", "success", "green", "clean", "cleanly", "ok", "okay", "fine",
			"happy", "✅", "✓", "✔", "🟢", "☑",
		},
		group:   {"checks", "hooks", "hook", "verification", "validation", "gates"},
		pronoun: {"they", "everything"},
		problems: {
			"error", "errors", "warning", "warnings", "issue", "issues", "failure", "failures",
			"problem", "problems", "violations", "offenses", "findings", "complaints", "diagnostics",
			"regressions",
		},
		failing: {
			"fail", "fails", "failed", "failing", "broken", "broke", "red", "flaky", "❌", "✗", "✘",
		},
		zero: {"no", "without", "zero", "0"},
		negation: {
			"not", "never", "cannot", "unable", "none", "neither", "nor", "some", "most", "few",
			"several", "many", "half", "almost", "nearly", "other", "remaining", "rest",
		},
		hedge: {
			"should", "would", "will", "might", "may", "could", "must", "need", "needs", "ensure",
			"ensures", "sure", "expect", "expects", "expected", "hope", "hopefully", "probably",
			"likely", "presumably", "doubt", "guarantees", "think", "believe", "assume", "assuming", "assumed", "untested",
			"seem", "seems", "appear", "appears", "want", "wants", "let", "goal", "todo", "next",
			"please", "previously", "earlier", "originally", "initially", "says", "said", "states",
			"stated", "mentioned", "claims", "claimed", "supposedly", "reportedly", "require",
			"requires", "wait", "waiting", "make", "makes", "making", "get", "getting", "keep", "keeping", "missing", "keeps",
			"try", "trying", "verify", "confirm", "why", "how",
		},
		condition: {"if", "once", "unless", "until", "whether", "when", "whenever", "provided"},
		exception: {"except", "excluding", "apart", "aside", "besides", "before", "prior", "only"},
		all:       {"all", "full", "entire", "whole", "every", "complete"},
		number:    smallNumbers,
		article: {
			"the", "a", "an", "my", "our", "your", "its", "their", "this", "that", "these", "those",
			"it",
		},
		filler: {
			"is", "are", "was", "were", "has", "have", "had", "been", "now", "still", "both", "also",
			"again", "already", "run", "runs", "ran", "remain", "remains", "stay", "stays", "continue",
			"continues", "came", "comes", "back", "completed", "completes", "finished", "finishes",
			"reports", "reported", "shows", "showed", "found", "finds", "returns", "returned", "exits",
			"exited", "result", "results", "status", "fully", "locally", "itself", "currently", "finally",
			"gives", "produces", "yields", "too", "there", "does", "do",
			"did", ":", "-", "–", "—", "→", "=>", "|", "=", "/",
		},
		opening:     {"("},
		closing:     {")"},
		conjunction: {"and", "&", "+", "plus"},
		comma:       {","},
		contrast: {
			"but", "however", "though", "although", "while", "whereas", "so", "because", "since", "then",
			";",
		},
		preposition: {
			"in", "for", "under", "from", "on", "across", "with", "of", "at", "after", "via", "to",
			"against", "as", "including", "inside", "within", "using",
		},
	} {
		for _, text := range texts {
			classes[text] = class
		}
	}
	return classes
})

// token is a span of code, a word that may have marks inside it, or one sign.
var token = sync.OnceValue(func() *regexp.Regexp {
	const (
		codeSpan  = "`[^`]*`"
		longWord  = `[\pL\pN_.][\pL\pN_'./:+#-]*[\pL\pN_/+#]`
		character = `[\pL\pN]|[^\s*_~.!#\[\]\x{FE0F}]`
	)
	return regexp.MustCompile(codeSpan + `|=>|` + longWord + `|` + character)
})

// phrases turns each phrase into the single word, or the plainer phrase, that the grammar knows.
var phrases = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, entry := range []struct {
		plain  string
		others []string
	}{
		// These keep the phrases below from matching inside them.
		{"pytest", []string{"pytest"}},
		{"vitest", []string{"vitest"}},
		{"unittest", []string{"unittest"}},
		{"test runs", []string{"test runs"}},
		{"test runner", []string{"test runner"}},

		{"'", []string{"’"}},
		{"→ passed", []string{"→ build successful", "→ build success"}},
		{"(passed", []string{"(build successful", "(build success"}},
		{"tests passed", []string{"examples, 0 failures", "tests, 0 failures", "tests, 0 failed"}},
		{" pass", []string{", which pass", ", which now pass", " which currently pass"}},
		{" pass", []string{"; both pass", "; all pass", "; it pass", ", and it pass", " and it pass"}},
		{"pass", []string{"added and are pass", "written and are pass", "updated and are pass"}},
		{"new tests", []string{"tests i added", "tests i wrote"}},
		{" is ", []string{" and it's "}},
		{"all green", []string{"it's all green"}},
		{"everything is", []string{"everything's"}},
		{" is green", []string{"'s green"}},
		{" is passing", []string{"'s passing"}},
		{" is clean", []string{"'s clean"}},
		{"all ok", []string{"all good"}},
		{"upstream", []string{"upstream's"}},
		{"passed", []string{"found nothing", "reports nothing", "reported nothing"}},
		{"compile errors", []string{"compiler errors"}},
		{"compile warnings", []string{"compiler warnings"}},
		{"pass", []string{"compile and pass", "build and pass"}},
		{"affected test", []string{"previously failing test", "previously-failing test"}},
		{"no tests fail", []string{"none of the tests fail"}},
		{"tests pass", []string{"tests no longer fail"}},
		{"lints clean", []string{"linted successfully", "linted cleanly"}},
		{"says", []string{"reports that", "reported that"}},
		{"pass", []string{"updated and pass", "added and pass", "written and pass"}},
		{"pass", []string{"fixed and pass", "run and pass", "ran and pass"}},
		{"clean", []string{"verified clean", "confirmed clean"}},
		{"no ", []string{"free of ", "without any ", "with no "}},
		{"no errors", []string{"error-free", "warning-free"}},
		{"passed", []string{"exits 0", "exited 0", "exit 0", "exit code 0"}},
		{"passed", []string{"exit status 0", "exited with code 0", "exits with code 0"}},
		{"typecheck pass", []string{"type checks pass", "typechecks pass"}},
		{"typecheck are", []string{"type checks are"}},
		{"typechecks", []string{"types check out", "types check", "typescript compiles", "types compile", "ts compiles"}},
		{"typecheck pass", []string{"types valid", "types are valid"}},
		{"typecheck", []string{"typescript compilation", "typescript checks", "typescript check", "type check", "type-check"}},
		{"type errors", []string{"typescript errors", "ts errors", "typecheck errors"}},
		{"tests", []string{"test suites", "test suite", "test cases", "test run", "test files"}},
		{"lint", []string{"lint checks", "lint check", "linting checks"}},
		{"build", []string{"build step", "build checks", "build check"}},
		{"e2e", []string{"end to end", "end-to-end"}},
		{"and", []string{"as well as"}},
		{"not ", []string{"all but ", "no evidence that ", "no proof that ", "no sign that "}},
		{"except", []string{"other than"}},
		{"confirmed", []string{"i can confirm", "made sure"}},
		{"", []string{"as expected"}},
		{"/", []string{"out of"}},
	} {
		for _, other := range entry.others {
			pairs = append(pairs, other, entry.plain)
		}
	}
	return strings.NewReplacer(pairs...)
})
