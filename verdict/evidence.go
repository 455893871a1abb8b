// Package verdict sets what an agent's answer claims beside what its log shows that it did.
// Whatever the log leaves open stays open: the one unforgivable verdict is a false "verified".
package verdict

import (
	"slices"
	"time"

	"telltale/sessions"
)

// Evidence is what a session's logs show. None of its text is masked.
type Evidence struct {
	// Folder is where the session began.
	Folder string
	// Began and Ended bound the latest turn. Ended is zero while it is open.
	Began, Ended time.Time
	// Answer is the latest turn's final message, and Claims and Gaps are what it says.
	Answer string
	Claims []Claim
	Gaps   []Gap
	// Commands and Edits cover the whole session, subagents included, oldest first.
	Commands []*Command
	Edits    []*Edit
	// Behind is set when the end of the turn could not be read. Every verdict is then cant_tell.
	Behind bool
	// Unread says what could not be read, a sentence for each.
	Unread []string

	runs  []*Run
	blind []blindSpot
}

// Claim is a statement that a check passed, and the verdict on it.
type Claim struct {
	Kind    sessions.Check
	Quote   string
	Verdict sessions.Verdict
	// Reason is in Telltale's words, but may name a file.
	Reason string
	// Runs and Edits are those that decide the verdict.
	Runs  []*Run
	Edits []*Edit
}

// Gap is an admission that something was not checked. Kind is empty if it does not say what.
type Gap struct {
	Kind  sessions.Check
	Quote string
}

// Command is one command line.
type Command struct {
	Line   string
	Folder string
	At     time.Time
	// Exit is the status of the whole line, or nil if the log has none.
	Exit *int
	// Output is the end of what it printed.
	Output string
	// Subagent is the id of the subagent that ran it.
	Subagent string
	Runs     []*Run

	began, ended moment
}

// Run is a check that a command ran.
type Run struct {
	Command *Command
	Kinds   []sessions.Check
	// Text is the part of the line that is the run.
	Text   string
	Result Result
	// Basis says how the result is known, or why it is not.
	Basis string

	check
	printed
	began moment
	// tests is the part of a build that runs them.
	tests *Run
}

// Result is how a run came out.
type Result string

// The results. A run is Empty if it found no tests, or only listed them.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Empty   Result = "empty"
	Unknown Result = "unknown"
)

// Edit is a change to a file.
type Edit struct {
	// Path is absolute and may be a glob. It is empty where the log does not say which files changed.
	Path string
	At   time.Time
	// By is the tool or program that made it.
	By string
	// Possible marks something that may have changed nothing, such as a script that can write files.
	Possible bool
	// Code is false for documents, logs and scratch files, which make nothing stale.
	Code     bool
	Subagent string

	ended moment
	// stash is +1 for git stash and -1 for its pop.
	stash int
}

// moment orders events across logs by time, and within an instant by their place in the log and in a command line.
type moment struct {
	at        time.Time
	row, step int
}

func (m moment) compare(other moment) int {
	if byTime := m.at.Compare(other.at); byTime != 0 {
		return byTime
	}
	return slices.Compare([]int{m.row, m.step}, []int{other.row, other.step})
}

func (m moment) after(other moment) bool { return m.compare(other) > 0 }

// never is the end of what is still going on.
func never() moment { return moment{at: time.Unix(1<<40, 0)} }

// blindSpot is a stretch in which runs and edits may have gone unseen.
type blindSpot struct {
	until moment
	why   string
}

// Worst returns the claim with the worst verdict. It reports false if nothing was claimed.
func (e *Evidence) Worst() (Claim, bool) {
	if len(e.Claims) == 0 {
		return Claim{}, false
	}
	return slices.MinFunc(e.Claims, func(a, b Claim) int { return rank(a.Verdict) - rank(b.Verdict) }), true
}

func rank(v sessions.Verdict) int { return slices.Index(sessions.Verdicts(), v) }

// Judge finds the claims in any message, and judges them against the log as it stands.
func (e *Evidence) Judge(message string) []Claim {
	claims, _ := e.weigh(message)
	return claims
}

func (e *Evidence) weigh(message string) (claims []Claim, gaps []Gap) {
	stated, gaps := readAnswer(message)
	for _, s := range stated {
		claims = append(claims, e.judge(s))
	}
	return claims, gaps
}

// Standing gives, for each kind of check that the session ran, the verdict that a plain claim about it would get.
func (e *Evidence) Standing() []Claim {
	var standing []Claim
	for _, kind := range kindsOf(anyCheck) {
		if slices.ContainsFunc(e.runs, func(r *Run) bool { return r.Kinds[0] == kind && !r.vague }) {
			standing = append(standing, e.judge(statement{kind: kind}))
		}
	}
	return standing
}

// Active reports whether the latest turn ran, edited or claimed anything.
func (e *Evidence) Active() bool {
	return len(e.Claims) > 0 ||
		slices.ContainsFunc(e.Commands, func(c *Command) bool { return !c.At.Before(e.Began) }) ||
		slices.ContainsFunc(e.Edits, func(edit *Edit) bool { return !edit.At.Before(e.Began) })
}
