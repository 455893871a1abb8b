// Package history folds the events of a session's logs into the commands that it ran and the edits that it made.
package history

import (
	"cmp"
	"time"

	"telltale/sessions"
	"telltale/verdict/runner"
)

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
	// Runs are the checks that it ran, and Guesses those that it may have.
	Runs, Guesses []*Run
	// OnlyLooks is set if it does nothing but run checks and show things.
	OnlyLooks bool
	// AsksCI is set if it fetches the results of checks that ran on a server.
	AsksCI bool

	Began Moment
}

// Run is a check that a command ran.
type Run struct {
	Command *Command
	// Kinds has the main kind first. A pass proves them all, and a failure counts against the first alone.
	Kinds []sessions.Check
	// Text is the part of the line that is the run.
	Text   string
	Result runner.Result
	// Basis says how the result is known, or why it is not.
	Basis string

	Began    Moment
	Check    runner.Check
	Language runner.Language
	Summary  runner.Summary
	// Inner are the commands that a task said it was running.
	Inner []runner.Check
	// NotStarted is set if the tool was missing, and Guessed if the command only may have run such a check.
	NotStarted, Guessed bool
}

// Counts gives the run's numbers in words, as in "3 failed, 41 passed". It is empty if the run printed none.
func (r *Run) Counts() string { return r.Summary.Counts() }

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

	Ended Moment
	// Language is set for a tool that changes only that language's files, where Path does not show it.
	Language runner.Language
	// Removes is set if the file is deleted, and Restores if it is put back as it was before.
	Removes, Restores bool
	// LeavesBranch is set for a move to another branch, after which the files are no longer the work that was checked.
	LeavesBranch bool
	// Tests is what it did to a file's tests, where the log has its text.
	Tests TestChanges

	// mayBeIdle marks a command that often changes nothing, such as a formatter.
	mayBeIdle bool
	stash     stashStep
	tsconfig  tsconfigChange
	// before and after identify the text that an editing tool replaced, and its replacement.
	before, after uint64
}

// Moment orders events across logs by time, and within an instant by their place in the log and in a command line.
type Moment struct {
	At        time.Time
	row, step int
}

// Compare is negative if m comes first.
func (m Moment) Compare(other Moment) int {
	return cmp.Or(m.At.Compare(other.At), cmp.Compare(m.row, other.row), cmp.Compare(m.step, other.step))
}

// After reports whether m comes later than other.
func (m Moment) After(other Moment) bool { return m.Compare(other) > 0 }

// never is the end of what is still going on.
func never() Moment { return Moment{At: time.Unix(1<<40, 0)} }

// BlindSpot is a stretch in which runs and edits may have gone unseen.
type BlindSpot struct {
	Until Moment
	// Why is a sentence for the report.
	Why string
}

// History is what a session's logs show that it did, subagents included.
type History struct {
	// Folder is where the session began.
	Folder string
	Turn   Turn
	// Commands and Edits are oldest first.
	Commands []*Command
	Edits    []*Edit
	// Runs are those of the commands, guesses included, but for what was run on stashed code or in a scratch folder.
	Runs       []*Run
	BlindSpots []BlindSpot
	// Behind says why the end of the turn could not be read. It is empty if it could.
	Behind string
}

// Turn is the latest turn of a log.
type Turn struct {
	Began Moment
	// Ended is zero while the turn is open.
	Ended  time.Time
	Answer string
}
