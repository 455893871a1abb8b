package runner

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"telltale/sessions"
)

// Summary is what a command's output says about one of its runs.
type Summary struct {
	// Counted is set if the output gives the numbers of tests.
	Counted                 bool
	Passed, Failed, Skipped int
	// FailedTests and FailedPlaces name what failed, and PassedPlaces the packages that passed. Each is cut at maxNames.
	FailedTests, FailedPlaces, PassedPlaces []string
	// Subtotals are the numbers of passes on each line that gives one.
	Subtotals []int
	// Suites are the separate suites, such as "integration", that the output speaks of.
	Suites []string

	seen        [meanings]int
	total       int
	languages   []Language
	failedTasks []string
	// tasksRun is nil unless the task runner listed all that it ran.
	tasksRun []string
	// genericFailures counts the failing lines that do not say what failed.
	genericFailures int
	// passing is the last line that spoke of a pass.
	passing *pattern
	// distinctive is set if some line can only be from this kind of check.
	distinctive bool
	// interleaved is set if a passing line came from one of several packages that ran side by side.
	interleaved bool
}

const maxNames = 40

// ShowsFailure reports whether the output itself shows that the check failed.
func (s Summary) ShowsFailure() bool { return s.seen[runFailed] > 0 }

// showsWhatFailed reports whether the output has more to show than a line such as "BUILD FAILED".
func (s Summary) showsWhatFailed() bool { return s.seen[runFailed] > s.genericFailures }

func (s Summary) showsNoStart() bool { return s.seen[notStarted] > 0 && !s.Counted && s.passes() == 0 }

// ShowsPass reports whether the output has a line that a tool prints when it passes.
func (s Summary) ShowsPass() bool { return s.passes() > 0 }

func (s Summary) passes() int { return s.seen[runPassed] + s.seen[partPassed] }

// Counts gives the numbers in words, as in "3 failed, 41 passed".
func (s Summary) Counts() string {
	var parts []string
	add := func(n int, word string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", word))
		}
	}
	if !s.Counted {
		add(len(s.FailedTests), "failed")
		return strings.Join(parts, "")
	}
	add(s.Failed, "failed")
	add(s.Passed, "passed")
	add(s.Skipped, "skipped")
	return strings.Join(parts, ", ")
}

// summarise reads output for the lines that tools of one kind print. With no language, any tool's may be there.
func summarise(output string, kind sessions.Check, language Language) Summary {
	var summary Summary
	wanted := setOf(kind)
	for _, chain := range toolchains() {
		if language != "" && chain.language != "" && chain.language != language {
			continue
		}
		for _, p := range chain.output {
			isOfTasks := p.meaning == taskPassed || p.meaning == taskFailed
			switch {
			case p.kinds&wanted == 0, isOfTasks && language != "":
			case p.meaning == notStarted:
				// A tool that does not start says little else.
				const searched = 2 << 10
				summary.scan(output[:min(len(output), searched)], p, chain.language)
			case p.retried != nil:
				summary.scan(p.retried.textAfter(output), p, chain.language)
			default:
				summary.scan(output, p, chain.language)
			}
		}
	}
	if kind == sessions.Tests {
		summary.finishTests(output)
	}
	return summary
}

// packagePrefix is what a tool that runs several tasks puts before each line of one.
var packagePrefix = sync.OnceValue(func() *regexp.Regexp {
	const (
		bracketed = `\[[\w:./@ -]+\]`       // [lint:go]
		labelled  = `[\w@/.-]+[: ][\w:-]+:` // web:test: or packages/web test:
		container = `[\w.-]+ +\||#\d+ [\d.]+`
	)
	return regexp.MustCompile(`^(?:` + bracketed + `|` + labelled + `|` + container + `)\s+`)
})

func (s *Summary) scan(output string, p *pattern, language Language) {
	const longestLine, enough = 1000, 200
	matches := 0
	for text := range linesWith(output, p.needle) {
		text = text[:min(len(text), longestLine)]
		match := p.expression().FindStringSubmatch(text)
		if match == nil {
			prefix := packagePrefix().FindString(text)
			if prefix == "" {
				continue
			}
			text = text[len(prefix):]
			if match = p.expression().FindStringSubmatch(text); match == nil {
				continue
			}
			s.interleaved = s.interleaved || prefix[0] != '[' && p.meaning == runPassed
		}
		s.note(p, text, match)
		if language != "" && !p.isAmbiguous && !slices.Contains(s.languages, language) {
			s.languages = append(s.languages, language)
		}
		matches++
		if matches == enough && p.tally == ignoreNumbers {
			return
		}
	}
}

func (s *Summary) note(p *pattern, text string, match []string) {
	s.seen[p.meaning]++
	if p.isGeneric {
		s.genericFailures++
	}
	if p.meaning == runPassed || p.meaning == partPassed && s.passing == nil {
		s.passing = p
	}
	if !p.isAmbiguous && p.meaning <= runFailed && len(p.kinds.list()) == 1 {
		s.distinctive = true
	}
	if p.tally == replaceNumbers {
		s.Passed, s.Failed, s.Skipped, s.total = 0, 0, 0, 0
	}
	if p.tally != ignoreNumbers {
		s.addNumbers(text)
	}
	for i, group := range p.expression().SubexpNames() {
		s.noteCapture(p, group, match[i])
	}
}

func (s *Summary) noteCapture(p *pattern, group, text string) {
	switch {
	case group == "test":
		s.FailedTests = addName(s.FailedTests, text)
	case group == "task":
		s.failedTasks = addName(s.failedTasks, text)
	case group == "tasks":
		for name := range strings.SplitSeq(text, ", ") {
			s.tasksRun = addName(s.tasksRun, name)
		}
	case group == "place" && p.meaning == runFailed, group == "faulty":
		s.FailedPlaces = addName(s.FailedPlaces, text)
	case group == "place":
		s.PassedPlaces = addName(s.PassedPlaces, text)
	case group == "oneSkipped":
		s.Skipped++
	case group != "":
		s.addCount(group, text)
	}
}

func (s *Summary) addCount(group, number string) {
	n, err := strconv.Atoi(number)
	if err != nil {
		return
	}
	s.Counted = true
	switch group {
	case "passed":
		s.Passed += n
	case "skipped":
		s.Skipped += n
	case "unlisted":
		s.total += n
	}
}

func addName(names []string, name string) []string {
	if name == "" || len(names) == maxNames || slices.Contains(names, name) {
		return names
	}
	return append(names, strings.Clone(name))
}

// addNumbers reads "3 passed, 1 failed", "Failures: 1, Skipped: 0" and "failures=1" alike.
func (s *Summary) addNumbers(text string) {
	s.Counted = true
	for part := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(",;|()", r) }) {
		words := strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(" \t:=", r) })
		for i, word := range words {
			n, err := strconv.Atoi(strings.TrimSuffix(word, "."))
			if err != nil {
				continue
			}
			counter := s.counterBeside(words, i)
			if counter != nil {
				*counter += n
			}
			if counter == &s.Passed && len(s.Subtotals) < maxNames {
				s.Subtotals = append(s.Subtotals, n)
			}
		}
	}
}

// counterBeside finds the count that a number belongs to, by the word after it or else the word before.
func (s *Summary) counterBeside(words []string, number int) *int {
	if rest := words[number+1:]; len(rest) > 1 && isOneOf(rest[0], "test", "tests") && rest[1] == "skipped" {
		return &s.Skipped
	}
	for _, i := range []int{number + 1, number - 1} {
		if i < 0 || i == len(words) {
			continue
		}
		switch strings.TrimSuffix(words[i], ".") {
		case "passed", "pass", "passing", "succeeded":
			return &s.Passed
		case "failed", "fail", "failing", "failure", "failures", "error", "errors", "invalid":
			return &s.Failed
		case "skipped", "skip", "skips", "pending", "ignored", "todo", "xfailed", "deselected", "excluded":
			return &s.Skipped
		case "total", "test", "tests", "example", "examples", "run", "runs", "spec", "specs",
			"doctest", "doctests", "property", "properties":
			return &s.total
		}
	}
	return nil
}

func (s *Summary) finishTests(output string) {
	if s.Passed == 0 {
		s.Passed = max(0, s.total-s.Failed-s.Skipped)
	}
	// Go counts nothing, but shows when every test that it was given was skipped.
	if !s.Counted && strings.Contains(output, "--- SKIP: ") {
		s.Passed, s.Skipped = strings.Count(output, "--- PASS: "), strings.Count(output, "--- SKIP: ")
		s.Counted = s.Passed == 0 && !s.ShowsFailure()
	}
	if !s.Counted && strings.Contains(output, "--- PASS: ") {
		// With -v it lists its tests, and an answer may count them with their subtests or without.
		s.Subtotals = []int{
			strings.Count("\n"+output, "\n--- PASS: "),
			strings.Count(output, " --- PASS: "),
			strings.Count(output, "--- PASS: "),
		}
	}
	for _, suite := range []string{"integration", "e2e", "smoke", "acceptance", "functional"} {
		for text := range linesWith(output, suite[1:]) {
			text = strings.ToLower(text)
			if strings.Contains(text, suite) && !containsAny(text, "no test", "skip", "ignore", "exclude", "not ") && !marksOnlySkips(text) {
				s.Suites = append(s.Suites, suite)
				break
			}
		}
	}
}

// marksOnlySkips finds a line of pytest's progress with nothing but skips, as in "tests/test_e2e.py sss [ 50%]".
func marksOnlySkips(line string) bool {
	words := strings.Fields(line)
	return len(words) > 1 && strings.HasSuffix(words[0], ".py") && strings.Trim(words[1], "s") == ""
}

// linesWith yields each line that holds needle, trimmed.
func linesWith(text, needle string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; ; {
			before, _, found := strings.Cut(rest, needle)
			if !found {
				return
			}
			var current string
			current, rest, _ = strings.Cut(rest[strings.LastIndexByte(before, '\n')+1:], "\n")
			if !yield(strings.TrimSpace(current)) {
				return
			}
		}
	}
}

var complaint = sync.OnceValue(func() *regexp.Regexp {
	const (
		words = `(?i:\b(?:error|fatal|panic|traceback|cannot|can't|could not|` +
			`not found|no such|denied|killed|terminated|timed out|usage:))`
		shouted  = `\bFAIL|\bERR`
		location = `\.\w+[:(]\d+[:,]\d+|^\s*\d+:\d+\s|^(?:go|vet): [^d]|^# \S+$|^package \S+`
	)
	return regexp.MustCompile(`(?m)` + words + `\b|` + shouted + `|` + location)
})

var harmlessMention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)\b(?:0|no) errors?|[\w/-]errors?|errors?[\w/.-]|^\s*(?:=== \w+|--- PASS:|\(pass\)|✓) .*`)
})

// hasComplaints reports whether output holds anything like an error, in no tool's format in particular.
func hasComplaints(output string) bool {
	const longest = 16 << 10
	return len(output) > longest || complaint().MatchString(harmlessMention().ReplaceAllString(output, ""))
}

var escapeCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

// WithoutColour removes a terminal's escape codes.
func WithoutColour(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return escapeCode().ReplaceAllLiteralString(output, "")
}
