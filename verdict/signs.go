package verdict

import (
	"strings"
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
	// taskFails is how npm, make and their kin say that a task exited with an error.
	taskFails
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

// saysAllAtOnce reports whether a second such line adds nothing. A large project prints one for each package.
func (s sign) saysAllAtOnce() bool {
	return s.meaning != passes && s.meaning != names && !strings.Contains(s.pattern, "(?P<")
}

var signs = [...]sign{
	{"", anyCheck, neverStarts, "not found", `^(\S*sh|env|timeout): .*not found`},
	{"", anyCheck, neverStarts, "issing script", `Missing script`},
	{"", anyCheck, neverStarts, "No rule to make target", `No rule to make target .[^']*'\. +Stop`},
	{"", anyCheck, neverStarts, "no test specified", `^Error: no test specified`},
	{python, anyCheck, neverStarts, "No module named", `^\S*python[\d.]*: No module named`},
	{"", anyCheck, taskFails, "npm ", `^npm (ERR!|error) (code \d|Lifecycle|Test failed)`},
	{"", anyCheck, taskFails, "ELIFECYCLE", `^\PL?ELIFECYCLE`},
	{"", anyCheck, taskFails, "ERR_PNPM_RECURSIVE", `^\PL?ERR_PNPM_RECURSIVE_(RUN_FIRST_|EXEC_FIRST_)?FAIL`},
	{"", anyCheck, taskFails, "error Command failed", `^error`},
	{"", anyCheck, taskFails, "run failed", `^ ?ERROR +run failed: `},
	{"", anyCheck, taskFails, "] Error ", `^g?make(\[\d+\])?: (\*\*\* )?\[.*\] Error \d`},
	{"", anyCheck, taskFails, "error: Recipe ", `^error: Recipe .* failed`},
	{"", anyCheck, taskFails, "rake aborted!", `^rake`},
	{"", anyCheck, taskFails, "evaluation failed :(", `^ *evaluation`},
	{"", "tests lint", findsNothing, "make", `^g?make: (Nothing to be done for|.* is up to date)`},

	{golang, "tests", names, "FAIL", `^FAIL(\t| +\S+\s+([\d.]+s$|\[))`},
	{golang, "tests", fails, "FAIL", `^(FAIL$|\s*--- FAIL: )`},
	{golang, "tests", fails, `"Action":"fail"`, `^\{`},
	{golang, "tests", fails, "DONE ", `^DONE \d+ tests.*(failure|error)`},
	{golang, "tests", passes, "DONE ", `^DONE (?P<total>\d+) tests(, (?P<skipped>\d+) skipped)? in `},
	{golang, "tests", passesSoFar, "ok ", `^ok +\s*\S+\s+(\(cached\)|[\d.]+s)[^\[]*$`},
	{golang, "tests", findsNothing, "[no test", `\[no test(s to run| files)\]`},
	{golang, "tests", findsNothing, "coverage: 0.0%", `^\s+\S+\s+coverage: 0\.0%`},
	{golang, anyCheck, findsNothing, "matched no packages", `^go: warning`},
	{golang, "build lint typecheck", fails, ".go:", `^(vet: )?\S+\.go:\d+:\d+: `},
	{golang, "lint", passes, "0 issues.", `^0 issues\.$`},

	{python, "tests", names, "FAIL", `^(FAILED \S+\.py|FAIL: \w+ \()`},
	{python, "tests", names, "ERROR", `^(ERROR \S+\.py|ERROR: \w+ \()`},
	{python, "tests", fails, " in ", `^=* ?(\d+ \w+, )*[1-9]\d* (failed|errors?)\b.* in [\d.]+ ?s`},
	{python, "tests", passes, " passed", `^=* ?(?P<passed>\d+) passed(, (?P<skipped>\d+) skipped)?(, \d+ (deselected|xfailed|xpassed|warnings?|subtests passed))* in [\d.]+ ?s`},
	{python, "tests", findsNothing, " in ", `^=* ?(no tests ran|(\d+ (skipped|deselected|xfailed|warnings?)(, )?)+) in [\d.]+ ?s`},
	{python, "tests", counts, " deselected", `^=* ?\d+ passed, .*?\b(?P<skipped>\d+) deselected`},
	{python, "tests", fails, "Interrupt", `^!+ (Keyboard)?Interrupt`},
	{python, "tests", counts, "Ran ", `^Ran (?P<total>\d+) tests? in `},
	{python, "tests", passes, "OK", `^OK( \((skipped=(?P<skipped>\d+))?[^)]*\))?$`},
	{python, "tests", fails, "FAILED (", `^FAILED \((failures|errors|unexpected)`},
	{python, "lint", fails, "Found ", `^Found [1-9]\d* errors?(\.$| \(\d+ fixed, [1-9])`},
	{python, "lint", fails, ".py:", `^\S+\.py:\d+:\d+: [A-Z]+\d+`},
	{python, "lint", passes, "All checks passed!", `^All`},
	{python, "typecheck", fails, "error", `^(Found [1-9]\d* errors? in |[1-9]\d* errors?, \d+ warning|\S+\.pyi?:\d+: error: )`},
	{python, "typecheck", passes, "Success: no issues", `^Success`},
	{python, "typecheck", passes, "0 errors, ", `^0 errors, \d+ warning`},

	{javascript, "tests", names, "FAIL ", `^ ?FAIL +\S+\.[cm]?[jt]sx?\b`},
	{javascript, "tests", fails, " failed", `(Tests|Test Suites|Test Files):? +[1-9]\d* failed|^ +[1-9]\d* failed$|^FAILED \| `},
	{javascript, "tests", fails, "Errors ", `^ +Errors +[1-9]\d* error`},
	{javascript, "tests", passes, " passed", `(Test Suites:|Test Files) +(\d+ skipped, )?\d+ passed`},
	{javascript, "tests", counts, "Tests:", `Tests: +((?P<skipped>\d+) skipped, )?(\d+ todo, )?((?P<passed>\d+) passed, )?\d+ total`},
	{javascript, "tests", counts, "Tests ", ` Tests +((?P<passed>\d+) passed)?( \| )?((?P<skipped>\d+) skipped)?.*\(\d+\)$`},
	{javascript, "tests", findsNothing, "No test", `^No test(s| files) found`},
	{javascript, "tests", fails, " fail", `^((#|ℹ) fail [1-9]\d*| +[1-9]\d* fail(ing)?)$`},
	{javascript, "tests", fails, "cancelled ", `^(#|ℹ) cancelled [1-9]`},
	{javascript, "tests", fails, "not ok ", `^not ok \d+[^#]*$`},
	{javascript, "tests", passes, " fail", `^((#|ℹ) fail 0| 0 fail)$`},
	{javascript, "tests", counts, " pass", `^(#|ℹ) pass (?P<passed>\d+)$`},
	{javascript, "tests", counts, " pass", `^ +(?P<passed>\d+) pass(ed \(.*\))?$`},
	{javascript, "tests", passes, " passing", `^ +(?P<passed>\d+) passing( \(|$)`},
	{javascript, "tests", counts, " pending", `^ +(?P<skipped>\d+) pending$`},
	{javascript, "tests", counts, " skipped ", `^(#|ℹ) skipped (?P<skipped>\d+)$`},
	{javascript, "tests", passes, "ok | ", `^ok \| (?P<passed>\d+) passed`},
	{javascript, "build typecheck", fails, "error TS", `\berror TS\d+: `},
	{javascript, "build", fails, "uild", `^(error during build|.{0,4}Build failed)`},
	{javascript, "build", fails, "Failed to compile", `^Failed`},
	{javascript, "build", passes, "built in ", `^✓ built in `},
	{javascript, "lint", fails, " problem", `\d+ problems? \([1-9]\d* errors?`},

	{rust, "tests", fails, "test result: FAILED", `^test`},
	{rust, "tests", names, "... FAILED", `^test `},
	{rust, "tests", fails, " tests run: ", `Summary .* [1-9]\d* failed`},
	{rust, anyCheck, fails, "error: ", `^error: (could not compile|(doc)?test failed|\d+ targets? failed)`},
	{rust, "tests", passes, " run: ", `^ +Summary .* \d+ tests? run: (?P<passed>\d+) passed( \([^)]*\))?, (?P<skipped>\d+) skipped$`},
	{rust, "tests", passesSoFar, "test result: ok", `^test result: ok\. (?P<passed>\d+) passed(; 0 failed; (?P<skipped>\d+) ignored)?`},
	{rust, "build lint typecheck", passes, "Finished ", `^ +Finished .* target\(s\) in `},

	{swift, "tests", fails, "failed", `^(Test (Suite|Case) '.*' failed|.{0,4}Test run with .* failed)`},
	{swift, "tests", passes, "Test Suite 'All tests' passed", `^Test`},
	{swift, "tests", fails, "Executed ", `Executed \d+ tests?, with (\d+ tests? skipped and )?[1-9]\d* failure`},
	{swift, "tests", counts, "Executed ", `Executed (?P<total>\d+) tests?, with ((?P<skipped>\d+) tests? skipped and )?0 failures`},
	{swift, "tests", counts, "Test run with ", `Test run with (?P<passed>\d+) tests? .*passed`},
	{swift, "tests", findsNothing, "No matching test cases", `^warning`},
	{swift, "tests build typecheck", fails, " FAILED **", `^\*\* (TEST|BUILD) FAILED`},
	{swift, "tests build typecheck", passes, " SUCCEEDED **", `^\*\* (TEST|BUILD) SUCCEEDED`},
	{swift, "tests build typecheck", fails, "error: ", `^error: (fatalError|Exited with unexpected signal|Process .* exited with)`},
	{swift, "tests build typecheck", fails, ": error: ", `^\S+\.swift:\d+:\d+: error: `},
	{swift, "build typecheck", passes, "Build complete!", `^Build`},

	{java, anyCheck, fails, "BUILD FAIL", `^(\[\w+\] )?BUILD FAIL`},
	{java, "tests", fails, "Tests run: ", `Tests run: \d+, (Failures: [1-9]|Failures: 0, Errors: [1-9])`},
	{java, "tests", fails, " failed", `^\d+ tests? completed, [1-9]\d* failed`},
	{java, "tests", counts, "Tests run: ", `Tests run: (?P<total>\d+), Failures: 0, Errors: 0, Skipped: (?P<skipped>\d+)(, Flakes: \d+)?$`},
	{java, "tests", findsNothing, "[INFO] ", `^\[INFO\] (No tests to run|Tests are skipped)`},
	{java, "tests", findsNothing, ":test", `^> Task \S*:test(\w+Test)? (NO-SOURCE|SKIPPED)$`},
	{java, "tests", counts, ":test", `^> Task \S*:test(\w+Test)?( UP-TO-DATE| FROM-CACHE)?$`},
	{java, anyCheck, passes, "BUILD SUCCESS", `^(\[\w+\] )?BUILD SUCCESS`},

	{ruby, "tests", names, "rspec ./", `^rspec \./`},
	{ruby, "tests", fails, " failure", `^\d+ (examples?|runs?|tests?), .*\b[1-9]\d* (failure|error)`},
	{ruby, "tests", passes, " 0 failures", `^(?P<total>\d+) examples?, 0 failures(, (?P<skipped>\d+) pending)?$`},
	{ruby, "tests", passes, " 0 failures", `^(?P<total>\d+) runs?, \d+ assertions?, 0 failures, 0 errors, (?P<skipped>\d+) skips?`},
	{ruby, "lint", fails, " offense", `inspected, [1-9]\d* offenses? detected(, \d+ offenses? autocorrectable)?$`},
	{ruby, "lint", passes, "no offenses detected", `inspected`},

	{php, "tests", fails, "S!", `^(FAILURES|ERRORS)!$`},
	{php, "tests", fails, "Tests:", `^ +Tests: +[1-9]\d* failed`},
	{php, "tests", passes, "OK (", `^OK \((?P<passed>\d+) tests?, `},
	{php, "tests", counts, "Tests: ", `^Tests: (?P<total>\d+), Assertions: \d+, Skipped: (?P<skipped>\d+)\.`},
	{php, "tests", passes, "Tests:", `^ +Tests: +(?P<passed>\d+) passed \(`},
	{php, "tests", findsNothing, "No tests ", `No tests (executed|found)`},
	{php, "lint typecheck", fails, "[ERROR] Found", `Found \d+ error`},
	{php, "lint typecheck", passes, "[OK] No errors", `No errors`},

	{dotnet, "tests", fails, "Failed", `^(Failed! +- Failed:|Test run summary: Failed!|Test Run Failed\.)`},
	{dotnet, "tests", fails, "Test summary: ", `^Test summary: total: \d+, failed: [1-9]`},
	{dotnet, "tests", fails, "Test Run Aborted", `^Test`},
	{dotnet, "tests", passesSoFar, "Passed!", `^Passed! +- Failed: +0, Passed: +(?P<passed>\d+), Skipped: +(?P<skipped>\d+)`},
	{dotnet, "tests", passesSoFar, "Test ", `^(Test run summary: Passed!|Test Run Successful\.)`},
	{dotnet, "tests", passesSoFar, "Test summary: ", `^Test summary: total: \d+, failed: 0, succeeded: (?P<passed>\d+), skipped: (?P<skipped>\d+)`},
	{dotnet, "tests", findsNothing, "No test ", `^No test (is available|matches)`},
	// With no test project it restores, says no more, and exits 0.
	{dotnet, "tests", findsNothing, "Determining projects to restore", `^ +Determining`},
	{dotnet, "tests build typecheck", fails, "error ", `\berror (CS|MSB|NU|NETSDK)\d+: `},
	{dotnet, "build typecheck", fails, "Build ", `^Build (FAILED\.|failed with )`},
	{dotnet, "build typecheck", passes, "Build succeeded", `^Build succeeded(\.| in | with )`},

	{clang, "tests", fails, " tests failed out of", `[1-9]\d* tests failed`},
	{clang, "tests", findsNothing, "No tests were found", `^No tests`},
}
