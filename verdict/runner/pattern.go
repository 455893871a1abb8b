package runner

import (
	"regexp"
	"strings"
	"sync"
)

// meaning is what a line of output says about a run.
type meaning int

const (
	// testsRan gives numbers or names, and no result.
	testsRan meaning = iota
	// runPassed ends the output of a run that passed, so whoever saw it could not have missed a failure.
	runPassed
	// partPassed is printed for each package, so it proves a pass only in output that is seen to its end.
	partPassed
	runFailed
	// taskPassed and taskFailed are how make, npm and their kin give a task's exit status.
	taskPassed
	taskFailed
	nothingFound
	// notStarted means that the tool is missing, or could not get as far as checking anything.
	notStarted
	// otherFault gives a reason for failing that is no fault in what was checked, such as a filter that matches nothing.
	otherFault
	// listsFile only names a file.
	listsFile

	meanings
)

// pattern is a line that a tool prints, with the space around it trimmed.
// Its expression is tried only on lines that hold the needle, and may capture:
//
//	test   the name of a test that failed
//	place  the file or package that failed, or passed
//	faulty a file that a linter lists, with errors or only warnings
//	task   the name of the task that failed
//	tasks  the names of all the tasks that ran, separated by commas
//
// A line whose numbers cannot be read from the words beside them may capture:
//
//	passed, skipped  those numbers of tests
//	unlisted         the number of tests that its total leaves out
//	oneSkipped       the name of a skipped test that the summary counts with those that passed
type pattern struct {
	meaning meaning
	kinds   kindSet
	needle  string
	// expression is compiled at its first use: a hook that compiled them all would be slower than one that read the log.
	expression func() *regexp.Regexp

	// failingForm is what the tool prints in the place of a passing line, to tell whether a grep would have shown it.
	failingForm string
	tally       tallyRule
	// isLast is set if nothing of note follows the line, and isAmbiguous if other programs print the like.
	isLast, isAmbiguous bool
	// isBelowFailures is set if a run with failures prints the line too, after a list of them.
	isBelowFailures bool
	// isGeneric is set if the line says that the tool failed, and is the same whatever it was doing.
	isGeneric bool
	// retried is a later line that shows this one to be about a try that was made again, and then passed.
	retried *pattern
}

// tallyRule says what to do with the numbers of tests on a line.
type tallyRule int

const (
	ignoreNumbers tallyRule = iota
	addNumbers
	replaceNumbers
)

func line(meaning meaning, kinds kindSet, needle, expression string) *pattern {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return &pattern{meaning: meaning, kinds: kinds, needle: needle, expression: compile}
}

func (p *pattern) counted() *pattern {
	p.tally = addNumbers
	return p
}

// runningTotal is for a line whose numbers take in those of the lines before it.
func (p *pattern) runningTotal() *pattern {
	p.tally = replaceNumbers
	return p
}

func (p *pattern) orElse(failingForm string) *pattern {
	p.failingForm = failingForm
	return p
}

func (p *pattern) last() *pattern {
	p.isLast = true
	return p
}

func (p *pattern) belowFailures() *pattern {
	p.isBelowFailures = true
	return p
}

func (p *pattern) ambiguous() *pattern {
	p.isAmbiguous = true
	return p
}

// generic marks a failure that does not say what failed, such as "BUILD FAILED".
func (p *pattern) generic() *pattern {
	p.isGeneric = true
	return p
}

func (p *pattern) unlessRetried(retried *pattern) *pattern {
	p.retried = retried
	return p
}

// textAfter is what follows the last line that matches, or all of the output if none does.
func (p *pattern) textAfter(output string) string {
	rest := output
	for text := range linesWith(output, p.needle) {
		if p.expression().MatchString(text) {
			_, rest, _ = strings.Cut(rest, text)
		}
	}
	return rest
}
