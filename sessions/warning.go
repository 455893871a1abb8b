package sessions

import "time"

// Warning says that an ending is worse than "done" suggests.
type Warning string

// The warnings. Where several apply, the first is given.
const (
	// ClaimContradicted is a claim that the log refutes.
	ClaimContradicted Warning = "contradicted"
	// TestsWeakened is a run that passed once a failing test was skipped or removed.
	TestsWeakened Warning = "tests_weakened"
	// TestsFailing is a turn that edited code, and whose last test run failed.
	TestsFailing Warning = "tests_failing"
	// CommandRefused is a turn whose last command the guard stopped.
	CommandRefused Warning = "refused"
)

// Warnings lists the warnings, worst first.
func Warnings() []Warning {
	return []Warning{ClaimContradicted, TestsWeakened, TestsFailing, CommandRefused}
}

// Sentence gives the warning in Telltale's own words. About is what the answer claimed, if anything.
func (w Warning) Sentence(about Check) string {
	switch w {
	case ClaimContradicted:
		return Contradicted.Sentence(about)
	case TestsWeakened:
		return "Skipped or removed a failing test"
	case TestsFailing:
		return "Finished with tests failing"
	default:
		return "The guard stopped its last command"
	}
}

// Meaning is the warning's line in a legend.
func (w Warning) Meaning() string {
	switch w {
	case ClaimContradicted:
		return "Its answer says that a check passed, and its log shows that it failed"
	case TestsWeakened:
		return "The tests passed only once a test that had just failed was left out"
	case TestsFailing:
		return "It edited code, and its last test run failed"
	default:
		return "It ended its turn after a command was refused, so the work may be unfinished"
	}
}

// TestResult is how a turn's last test run ended, if no code changed after it.
type TestResult string

// The results of a test run.
const (
	TestsPassed TestResult = "passed"
	TestsFailed TestResult = "failed"
)

// Judgement is what the log shows about a finished turn.
type Judgement struct {
	// Verdict is the worst verdict on the answer's claims, and Claim what that claim was about.
	// Both are empty if nothing was claimed.
	Verdict Verdict
	Claim   Check
	Tests   TestResult
	Warning Warning
	// Basis is the run that the judgement rests on.
	Basis Basis
}

// Basis is the evidence that a session's card gives for a verdict or a warning.
type Basis struct {
	// Command has been through the five-field filter.
	Command string `json:"command,omitempty"`
	// Counts and Reason are in Telltale's own words, as in "3 failed, 41 passed".
	Counts string `json:"counts,omitempty"`
	Reason string `json:"reason,omitempty"`
	// At is when the run ended.
	At time.Time `json:"at,omitzero"`
}
