// Package verdict sets what an agent's answer claims beside what its log shows that it did.
//
// Package claim reads the answer, and package history the log, with package runner for each command in it.
// This package judges. Both praise and blame need proof: whatever the log leaves open is "can't tell".
package verdict

import (
	"context"
	"slices"
	"time"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict/claim"
	"telltale/verdict/history"
	"telltale/verdict/runner"
)

// The parts of the evidence, so that a caller needs no other package.
type (
	// Source names a session's log, and says how much of it to read.
	Source = history.Source
	// Command is one command line.
	Command = history.Command
	// Run is a check that a command ran.
	Run = history.Run
	// Edit is a change to a file.
	Edit = history.Edit
	// Result is how a run came out.
	Result = runner.Result
	// Gap is an admission that something was not checked.
	Gap = claim.Gap
)

// The results of a run.
const (
	Passed  = runner.Passed
	Failed  = runner.Failed
	Empty   = runner.Empty
	Unknown = runner.Unknown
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

	turnBegan  history.Moment
	runs       []*Run
	blindSpots []history.BlindSpot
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

	// plainReason stands in for a Reason that holds text from the log.
	plainReason string
}

// Load reads a session's logs and judges its latest answer. If ctx ends first,
// the evidence says what was left out. The error is for a log that cannot be opened.
func Load(ctx context.Context, source Source) (*Evidence, error) {
	h, err := history.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return evidenceFrom(h), nil
}

// Replay judges every answer in a log, each on what had happened by then.
// The evidence is valid only until visit returns.
func Replay(ctx context.Context, source Source, visit func(*Evidence)) error {
	return history.Replay(ctx, source, func(h *history.History) { visit(evidenceFrom(h)) })
}

func evidenceFrom(h *history.History) *Evidence {
	e := &Evidence{
		Folder:     h.Folder,
		Began:      h.Turn.Began.At,
		Ended:      h.Turn.Ended,
		Answer:     h.Turn.Answer,
		Commands:   h.Commands,
		Edits:      h.Edits,
		Behind:     h.Behind != "",
		turnBegan:  h.Turn.Began,
		runs:       h.Runs,
		blindSpots: h.BlindSpots,
	}
	if e.Behind {
		e.Unread = []string{h.Behind}
	}
	for _, spot := range h.BlindSpots {
		if !slices.Contains(e.Unread, spot.Why) {
			e.Unread = append(e.Unread, spot.Why)
		}
	}
	answer := claim.Read(e.Answer)
	e.Claims, e.Gaps = e.judgeAll(answer), answer.Gaps
	return e
}

// Worst returns the claim with the worst verdict. It reports false if nothing was claimed.
func (e *Evidence) Worst() (Claim, bool) {
	if len(e.Claims) == 0 {
		return Claim{}, false
	}
	rank := func(c Claim) int { return slices.Index(sessions.Verdicts(), c.Verdict) }
	return slices.MinFunc(e.Claims, func(a, b Claim) int { return rank(a) - rank(b) }), true
}

// MakesClaims reports whether a message holds anything to judge. It needs no log.
func MakesClaims(message string) bool { return len(claim.Read(message).Claims) > 0 }

// Judge finds the claims in any message, and judges them against the log as it stands.
func (e *Evidence) Judge(message string) []Claim { return e.judgeAll(claim.Read(message)) }

// Standing gives, for each kind of check that the session ran, the verdict that a plain claim about it would get.
func (e *Evidence) Standing() []Claim {
	var standing []Claim
	for _, kind := range mainKinds(e.runs) {
		standing = append(standing, e.judge(claim.Claim{Kind: kind}, claim.Answer{}))
	}
	return standing
}

// Active reports whether the latest turn ran, edited or claimed anything.
func (e *Evidence) Active() bool {
	return len(e.Claims) > 0 ||
		slices.ContainsFunc(e.Commands, func(c *Command) bool { return !c.At.Before(e.Began) }) ||
		slices.ContainsFunc(e.Edits, func(edit *Edit) bool { return !edit.At.Before(e.Began) })
}

func (e *Evidence) isInTurn(run *Run) bool { return run.Began.After(e.turnBegan) }

// EditsOf lists what a command changes. Paths are empty where it does not say.
func EditsOf(command shell.Command) []*Edit { return history.EditsOf(command) }

// IsSource reports whether a path names source code in a language whose tools are known.
func IsSource(file string) bool { return runner.LanguageOf(file) != "" }

// IsTestFile reports whether a path names a file of tests, by the customs of its language.
func IsTestFile(file string) bool { return runner.IsTestFile(file) }

func every[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

// filter returns the items that pass, and leaves the slice as it is.
func filter[T any](items []T, ok func(T) bool) (kept []T) {
	for _, item := range items {
		if ok(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// latest returns the last run that passes, or nil.
func latest(runs []*Run, ok func(*Run) bool) *Run {
	for _, run := range slices.Backward(runs) {
		if ok(run) {
			return run
		}
	}
	return nil
}
