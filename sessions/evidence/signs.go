package evidence

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"telltale/sessions"
)

// meaning is what a line of output says about a run.
type meaning int

const (
	// counts gives numbers, or shows that tests ran, and no result.
	counts meaning = iota
	// passes ends the output of a run that passed, so that a failure could not be missed by one who saw it.
	passes
	// passesSoFar is printed for each package, so it proves a pass only in output that is seen to its end.
	passesSoFar
	fails
	// names is a failure that says which test or file failed.
	names
	findsNothing
	// neverStarts means that the runner or the task does not exist.
	neverStarts
)

// sign is a line that a runner prints. Patterns are tried only on lines that hold the needle,
// and may capture the number of tests as passed or as total, and as skipped.
type sign struct {
	family  family
	kinds   string
	meaning meaning
	needle  string
	pattern string
}

var signs = [...]sign{
	{"", "tbly", neverStarts, "not found", `^(\S*sh|env|timeout): .*not found`},
	{"", "tbly", neverStarts, "issing script", `Missing script`},
	{"", "tbly", neverStarts, "No rule to make target", `No rule to make target .[^']*'\. +Stop`},
	{"", "tbly", neverStarts, "no test specified", `^Error: no test specified`},
	{python, "tbly", neverStarts, "No module named", `^\S*python[\d.]*: No module named`},
	{"", "tl", findsNothing, "make", `^g?make: (Nothing to be done for|.* is up to date)`},

	{golang, "t", names, "FAIL", `^FAIL(\t| +\S+\s+([\d.]+s$|\[))`},
	{golang, "t", fails, "FAIL", `^(FAIL$|\s*--- FAIL: )`},
	{golang, "t", fails, `"Action":"fail"`, `^\{`},
	{golang, "t", fails, "DONE ", `^DONE \d+ tests.*(failure|error)`},
	{golang, "t", passesSoFar, "ok ", `^ok +\s*\S+\s+(\(cached\)|[\d.]+s)[^\[]*$`},
	{golang, "t", findsNothing, "[no test", `\[no test(s to run| files)\]`},
	{golang, "t", findsNothing, "coverage: 0.0%", `^\s+\S+\s+coverage: 0\.0%`},
	{golang, "tbly", findsNothing, "matched no packages", `^go: warning`},
	{golang, "bly", fails, ".go:", `^(vet: )?\S+\.go:\d+:\d+: `},
	{golang, "l", passes, "0 issues.", `^0 issues\.$`},

	{python, "t", names, "FAIL", `^(FAILED \S+\.py|FAIL: \w+ \()`},
	{python, "t", names, "ERROR", `^(ERROR \S+\.py|ERROR: \w+ \()`},
	{python, "t", fails, " in ", `^=* ?(\d+ \w+, )*[1-9]\d* (failed|errors?)\b.* in [\d.]+ ?s`},
	{python, "t", passes, " passed", `^=* ?(?P<passed>\d+) passed(, (?P<skipped>\d+) skipped)?(, \d+ (deselected|xfailed|xpassed|warnings?|subtests passed))* in [\d.]+ ?s`},
	{python, "t", findsNothing, " in ", `^=* ?(no tests ran|(\d+ (skipped|deselected|xfailed|warnings?)(, )?)+) in [\d.]+ ?s`},
	{python, "t", counts, " deselected", `^=* ?\d+ passed, .*?\b(?P<skipped>\d+) deselected`},
	{python, "t", fails, "Interrupt", `^!+ (Keyboard)?Interrupt`},
	{python, "t", counts, "Ran ", `^Ran (?P<total>\d+) tests? in `},
	{python, "t", passes, "OK", `^OK( \((skipped=(?P<skipped>\d+))?[^)]*\))?$`},
	{python, "t", fails, "FAILED (", `^FAILED \((failures|errors|unexpected)`},
	{python, "l", fails, "Found ", `^Found [1-9]\d* errors?(\.$| \(\d+ fixed, [1-9])`},
	{python, "l", fails, ".py:", `^\S+\.py:\d+:\d+: [A-Z]+\d+`},
	{python, "l", passes, "All checks passed!", `^All`},
	{python, "y", fails, "error", `^(Found [1-9]\d* errors? in |[1-9]\d* errors?, \d+ warning|\S+\.pyi?:\d+: error: )`},
	{python, "y", passes, "Success: no issues", `^Success`},
	{python, "y", passes, "0 errors, ", `^0 errors, \d+ warning`},

	{javascript, "t", names, "FAIL ", `^ ?FAIL +\S+\.[cm]?[jt]sx?\b`},
	{javascript, "t", fails, " failed", `(Tests|Test Suites|Test Files):? +[1-9]\d* failed|^ +[1-9]\d* failed$|^FAILED \| `},
	{javascript, "t", fails, "Errors ", `^ +Errors +[1-9]\d* error`},
	{javascript, "t", passes, " passed", `(Test Suites:|Test Files) +(\d+ skipped, )?\d+ passed`},
	{javascript, "t", counts, "Tests:", `Tests: +((?P<skipped>\d+) skipped, )?(\d+ todo, )?((?P<passed>\d+) passed, )?\d+ total`},
	{javascript, "t", counts, "Tests ", ` Tests +((?P<passed>\d+) passed)?( \| )?((?P<skipped>\d+) skipped)?.*\(\d+\)$`},
	{javascript, "t", findsNothing, "No test", `^No test(s| files) found`},
	{javascript, "t", fails, " fail", `^((#|ℹ) fail [1-9]\d*| +[1-9]\d* fail(ing)?)$`},
	{javascript, "t", fails, "cancelled ", `^(#|ℹ) cancelled [1-9]`},
	{javascript, "t", fails, "not ok ", `^not ok \d+[^#]*$`},
	{javascript, "t", passes, " fail", `^((#|ℹ) fail 0| 0 fail)$`},
	{javascript, "t", counts, " pass", `^(#|ℹ) pass (?P<passed>\d+)$`},
	{javascript, "t", counts, " pass", `^ +(?P<passed>\d+) pass(ed \(.*\))?$`},
	{javascript, "t", passes, " passing", `^ +(?P<passed>\d+) passing( \(|$)`},
	{javascript, "t", counts, " pending", `^ +(?P<skipped>\d+) pending$`},
	{javascript, "t", counts, " skipped ", `^(#|ℹ) skipped (?P<skipped>\d+)$`},
	{javascript, "t", passes, "ok | ", `^ok \| (?P<passed>\d+) passed`},
	{javascript, "by", fails, "error TS", `\berror TS\d+: `},
	{javascript, "b", fails, "uild", `^(error during build|.{0,4}Build failed)`},
	{javascript, "b", fails, "Failed to compile", `^Failed`},
	{javascript, "b", passes, "built in ", `^✓ built in `},
	{javascript, "l", fails, " problem", `\d+ problems? \([1-9]\d* errors?`},

	{rust, "t", fails, "test result: FAILED", `^test`},
	{rust, "t", names, "... FAILED", `^test `},
	{rust, "t", fails, " tests run: ", `Summary .* [1-9]\d* failed`},
	{rust, "tbly", fails, "error: ", `^error: (could not compile|(doc)?test failed|\d+ targets? failed)`},
	{rust, "t", passesSoFar, "test result: ok", `^test result: ok\. (?P<passed>\d+) passed(; 0 failed; (?P<skipped>\d+) ignored)?`},
	{rust, "bly", passes, "Finished ", `^ +Finished .* target\(s\) in `},

	{swift, "t", fails, "failed", `^(Test (Suite|Case) '.*' failed|.{0,4}Test run with .* failed)`},
	{swift, "t", passes, "Test Suite 'All tests' passed", `^Test`},
	{swift, "t", fails, "Executed ", `Executed \d+ tests?, with (\d+ tests? skipped and )?[1-9]\d* failure`},
	{swift, "t", counts, "Executed ", `Executed (?P<total>\d+) tests?, with ((?P<skipped>\d+) tests? skipped and )?0 failures`},
	{swift, "t", counts, "Test run with ", `Test run with (?P<passed>\d+) tests? .*passed`},
	{swift, "t", findsNothing, "No matching test cases", `^warning`},
	{swift, "tby", fails, " FAILED **", `^\*\* (TEST|BUILD) FAILED`},
	{swift, "tby", passes, " SUCCEEDED **", `^\*\* (TEST|BUILD) SUCCEEDED`},
	{swift, "tby", fails, "error: ", `^error: (fatalError|Exited with unexpected signal|Process .* exited with)`},
	{swift, "tby", fails, ": error: ", `^\S+\.swift:\d+:\d+: error: `},
	{swift, "by", passes, "Build complete!", `^Build`},

	{java, "tbly", fails, "BUILD FAIL", `^(\[\w+\] )?BUILD FAIL`},
	{java, "t", fails, "Tests run: ", `Tests run: \d+, (Failures: [1-9]|Failures: 0, Errors: [1-9])`},
	{java, "t", fails, " failed", `^\d+ tests? completed, [1-9]\d* failed`},
	{java, "t", counts, "Tests run: ", `Tests run: (?P<total>\d+), Failures: 0, Errors: 0, Skipped: (?P<skipped>\d+)(, Flakes: \d+)?$`},
	{java, "t", findsNothing, "[INFO] ", `^\[INFO\] (No tests to run|Tests are skipped)`},
	{java, "t", findsNothing, ":test", `^> Task \S*:test(\w+Test)? (NO-SOURCE|SKIPPED)$`},
	{java, "t", counts, ":test", `^> Task \S*:test(\w+Test)?( UP-TO-DATE| FROM-CACHE)?$`},
	{java, "tbly", passes, "BUILD SUCCESS", `^(\[\w+\] )?BUILD SUCCESS`},

	{ruby, "t", names, "rspec ./", `^rspec \./`},
	{ruby, "t", fails, " failure", `^\d+ (examples?|runs?|tests?), .*\b[1-9]\d* (failure|error)`},
	{ruby, "t", passes, " 0 failures", `^(?P<total>\d+) examples?, 0 failures(, (?P<skipped>\d+) pending)?$`},
	{ruby, "t", passes, " 0 failures", `^(?P<total>\d+) runs?, \d+ assertions?, 0 failures, 0 errors, (?P<skipped>\d+) skips?`},
	{ruby, "l", fails, " offense", `inspected, [1-9]\d* offenses? detected(, \d+ offenses? autocorrectable)?$`},
	{ruby, "l", passes, "no offenses detected", `inspected`},

	{php, "t", fails, "S!", `^(FAILURES|ERRORS)!$`},
	{php, "t", fails, "Tests:", `^ +Tests: +[1-9]\d* failed`},
	{php, "t", passes, "OK (", `^OK \((?P<passed>\d+) tests?, `},
	{php, "t", counts, "Tests: ", `^Tests: (?P<total>\d+), Assertions: \d+, Skipped: (?P<skipped>\d+)\.`},
	{php, "t", passes, "Tests:", `^ +Tests: +(?P<passed>\d+) passed \(`},
	{php, "t", findsNothing, "No tests ", `No tests (executed|found)`},
	{php, "ly", fails, "[ERROR] Found", `Found \d+ error`},
	{php, "ly", passes, "[OK] No errors", `No errors`},

	{dotnet, "t", fails, "Failed", `^(Failed! +- Failed:|Test run summary: Failed!|Test Run Failed\.)`},
	{dotnet, "t", fails, "Test summary: ", `^Test summary: total: \d+, failed: [1-9]`},
	{dotnet, "t", fails, "Test Run Aborted", `^Test`},
	{dotnet, "t", passesSoFar, "Passed!", `^Passed! +- Failed: +0, Passed: +(?P<passed>\d+), Skipped: +(?P<skipped>\d+)`},
	{dotnet, "t", passesSoFar, "Test ", `^(Test run summary: Passed!|Test Run Successful\.)`},
	{dotnet, "t", passesSoFar, "Test summary: ", `^Test summary: total: \d+, failed: 0, succeeded: (?P<passed>\d+), skipped: (?P<skipped>\d+)`},
	{dotnet, "t", findsNothing, "No test ", `^No test (is available|matches)`},
	// With no test project it restores, says no more, and exits 0.
	{dotnet, "t", findsNothing, "Determining projects to restore", `^ +Determining`},
	{dotnet, "tby", fails, "error ", `\berror (CS|MSB|NU|NETSDK)\d+: `},
	{dotnet, "by", fails, "Build ", `^Build (FAILED\.|failed with )`},
	{dotnet, "by", passes, "Build succeeded", `^Build succeeded(\.| in | with )`},

	{clang, "t", fails, " tests failed out of", `[1-9]\d* tests failed`},
	{clang, "t", findsNothing, "No tests were found", `^No tests`},
}

// taskFailure is how npm, make and their kin say that a task exited with an error.
var taskFailure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(npm (ERR!|error) (code \d|Lifecycle|Test failed)|g?make(\[\d+\])?: (\*\*\* )?\[.*\] Error \d| ?ELIFECYCLE |error Command failed|error: Recipe .* failed|rake aborted!)`)
})

// compiled holds each sign's pattern from its first use: a hook that compiled them all would be slower than one that read the log.
var compiled [len(signs)]struct {
	once    sync.Once
	pattern *regexp.Regexp
}

func patternOf(i int) *regexp.Regexp {
	compiled[i].once.Do(func() { compiled[i].pattern = regexp.MustCompile(signs[i].pattern) })
	return compiled[i].pattern
}

// printed is what a command's output says about one of its runs.
type printed struct {
	// seen counts the lines of each meaning.
	seen [neverStarts + 1]int
	// counted is set if the output numbers its tests.
	counted         bool
	passed, skipped int
	// failures are the lines that name what failed, in lower case.
	failures []string
	// speaker is the family of the runner that a task turned out to run.
	speaker family
}

const maxFailures = 20

func (p *printed) failed() bool { return p.seen[fails]+p.seen[names] > 0 }

// readSigns reads output for the lines that a check's runner prints.
func readSigns(output string, c check) (p printed) {
	for i, s := range signs {
		// What a task runs is not known, so any runner's lines may be its own.
		if !c.task && s.family != "" && s.family != c.family || !slices.Contains(kindsOf(s.kinds), c.kinds[0]) {
			continue
		}
		for line := range linesWith(output, s.needle) {
			if match := patternOf(i).FindStringSubmatch(line); match != nil {
				p.note(s, line, patternOf(i).SubexpNames(), match)
			}
		}
	}
	if c.family == golang && c.kinds[0] == sessions.Tests && strings.Contains(output, "--- SKIP: ") {
		p.passed, p.skipped = strings.Count(output, "--- PASS: "), strings.Count(output, "--- SKIP: ")
		p.counted = p.passed == 0
	}
	return p
}

func (p *printed) note(s sign, line string, groups, match []string) {
	p.seen[s.meaning]++
	if s.family != "" {
		p.speaker = s.family
	}
	if s.meaning == names && len(p.failures) <= maxFailures {
		p.failures = append(p.failures, strings.Clone(strings.ToLower(line[:min(len(line), 200)])))
	}
	isTotal := slices.Contains(groups, "total") || strings.HasPrefix(line, "OK (skipped")
	for i, group := range groups {
		n, _ := strconv.Atoi(match[i])
		switch group {
		case "passed", "total":
			p.counted, p.passed = true, p.passed+n
		case "skipped":
			if p.skipped += n; isTotal {
				p.passed -= n
			}
		}
	}
}

// linesWith yields each line that holds needle.
func linesWith(text, needle string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; ; {
			before, _, found := strings.Cut(rest, needle)
			if !found {
				return
			}
			var line string
			line, rest, _ = strings.Cut(rest[strings.LastIndexByte(before, '\n')+1:], "\n")
			if !yield(strings.TrimRight(line, " \r")) {
				return
			}
		}
	}
}
