package runner

import (
	"regexp"
	"sync"

	"telltale/sessions"
)

// This file reads output that is in no known tool's format. Such words only ever cast doubt on an exit status.

// looseWords are the ways in which programs in general speak of how a check went.
type looseWords struct {
	// obstacle is a reason to fail that is no fault in the code, and threshold a demand for more coverage.
	obstacle, threshold *regexp.Regexp
	// failure and nothingRun are what a project's own script may print, and still exit 0.
	failure, nothingRun *regexp.Regexp
	// testResult and cleanResult are how some runner of tests, and some linter or type checker, may end.
	testResult, cleanResult *regexp.Regexp
	warnings                *regexp.Regexp
}

var loose = sync.OnceValue(func() looseWords {
	const (
		sandbox = `operation not permitted|permission denied|read-only file system|no space left on device`
		network = `no such host|could not resolve host|failure in name resolution|network is unreachable|dns error|eai_again`
		setUp   = `command not found|(?:service|container) \S+ is not running|no such (?:service|container)|requires go >=`

		outcome = `(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|success(?:es)?)`
	)
	return looseWords{
		obstacle:    regexp.MustCompile(`(?i)` + sandbox + `|` + network + `|` + setUp),
		threshold:   regexp.MustCompile(`(?i)coverage.*(?:not met|not reached|does not meet|is below|less than fail-under)`),
		failure:     regexp.MustCompile(`(?m)(?i:\b[1-9]\d* (?:tests? )?fail(?:ed|ures?)\b|\bfail(?:ed|ures): *[1-9])|^\W*FAIL(?:ED)?\b`),
		nothingRun:  regexp.MustCompile(`(?i)\bno tests\b|\bskipping (?:all |the )?tests\b|\btests (?:are )?(?:skipped|disabled)\b|# skip\b`),
		testResult:  regexp.MustCompile(`(?i)\b(?:\d+ (?:\w+ )?|tests? )` + outcome + `\b|\b` + outcome + ` *:? +\d`),
		cleanResult: regexp.MustCompile(`(?i)\b(?:no|0) (?:errors|issues|warnings|problems|violations)\b`),
		warnings:    regexp.MustCompile(`(?i)\b[1-9]\d* warnings?\b`),
	}
})

// ending is the part of an output in which a program sums up.
func ending(output string) string {
	const searched = 2 << 10
	return output[max(0, len(output)-searched):]
}

// failedForOtherReason reports whether a run that failed, and printed no failure of a check, names some other cause.
func (l Line) failedForOtherReason(run *Run, exit exitStatus) bool {
	hasFailed := exit.known && exit.code != 0 || !exit.known && run.Summary.seen[taskFailed] > 0
	if !hasFailed {
		return false
	}
	output := ending(l.Outcome.Output)
	if run.Summary.ShowsPass() {
		return loose().threshold.MatchString(output)
	}
	return loose().obstacle.MatchString(output) && !loose().failure.MatchString(output)
}

// scriptDoubt says why a project's own test script may not have passed, whatever its exit status. It is else "".
func (l Line) scriptDoubt(run *Run) string {
	isScripted := !run.Check.Vague && (run.Check.IsTask() || run.Check.Language == Shell)
	if !isScripted || run.Check.Kinds[0] != sessions.Tests || run.Summary.ShowsPass() || run.Summary.Passed > 0 {
		return ""
	}
	output := ending(l.Outcome.Output)
	switch {
	case loose().failure.MatchString(output):
		return "its output speaks of a failure"
	case loose().nothingRun.MatchString(output) && !loose().testResult.MatchString(output):
		return "its output speaks of running no tests"
	default:
		return ""
	}
}

// ResemblesResult reports whether the output of a program that is not known ends as a check of some kind might.
func ResemblesResult(output string, kind sessions.Check) bool {
	if kind == sessions.Tests {
		return loose().testResult.MatchString(ending(output))
	}
	return loose().cleanResult.MatchString(ending(output))
}

// CountsWarnings reports whether an output ends with a count of warnings above zero.
func CountsWarnings(output string) bool { return loose().warnings.MatchString(ending(output)) }
