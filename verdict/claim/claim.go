// Package claim finds what an answer says about tests, the build, lint and type checks. It reads English only.
//
// An answer is cut into sentences (layout.go), each word is given a class (vocabulary.go), and the classes are matched
// against a few sentence shapes (grammar.go). A match is a claim unless its surroundings take it back (hedges.go).
// The words around its subject say how much it claims (reach.go).
package claim

import (
	"slices"

	"telltale/sessions"
	"telltale/verdict/runner"
)

// Claim is a statement that a check passed.
type Claim struct {
	// Kind is empty where the answer does not say which checks it means, as in "All green."
	Kind  sessions.Check
	Quote string
	// All is set by "all", "full" and the like.
	All bool
	// Names narrow it: "parser" in "the parser tests pass". It holds These for "this test".
	Names []string
	// Suites are the separate suites that it takes in as well, as in "all tests pass, including e2e".
	Suites []string
	// Command is the tool or command that it names, read as if run in "/". ToolOnly is set if no arguments are given.
	Command  *runner.Check
	ToolOnly bool
	// Count is how many tests it says passed, or 0.
	Count int
	// Compiles is set for "it compiles", which a type check shows as well as a build.
	Compiles bool
	// NoWarnings is set for "no warnings", which a pass alone does not show.
	NoWarnings bool
	// Unspecific is set for "All green", which is about whatever was just run.
	Unspecific bool
	// Implied is set for a command that is only listed, under a heading such as "Verification".
	Implied bool
	// Indirect is set where the words may only speak of a pass, as in "a badge that shows the build is passing".
	Indirect bool
}

// The names that point at tests without naming them.
const (
	// These stands for whichever tests the agent has just run.
	These = "this"
	// New stands for those that it wrote.
	New = "new"
)

// Gap is an admission that something was not checked. Kind is empty if it does not say what.
type Gap struct {
	Kind  sessions.Check
	Quote string
}

// Answer is what a message says about checks.
type Answer struct {
	Claims []Claim
	Gaps   []Gap
	// IsLong is set for more than a page of text.
	IsLong bool
	// MentionsFailure is set if it speaks of anything failing.
	MentionsFailure bool
	// Excused are the kinds of check with a failure that it owns up to.
	Excused []sessions.Check
}

// An answer's claims come near its start or its end, and a longer sentence is a listing.
const (
	maxAnswer   = 128 << 10
	maxSentence = 2000
	maxClaims   = 50
)

// Read finds the claims and the admissions in a message.
func Read(message string) Answer {
	if len(message) > maxAnswer {
		message = message[:maxAnswer/2] + "\n" + message[len(message)-maxAnswer/2:]
	}
	const page = 1500
	answer := Answer{IsLong: len(message) > page}
	for _, s := range sentencesOf(message) {
		answer.MentionsFailure = answer.MentionsFailure || s.mentionsFailure()
		answer.Excused = append(answer.Excused, s.excusedKinds()...)
		answer.Claims = append(answer.Claims, s.claims()...)
		if gap, ok := s.gap(); ok {
			answer.Gaps = append(answer.Gaps, gap)
		}
	}
	// "All green" only sums up what the answer goes on to list.
	if slices.ContainsFunc(answer.Claims, func(c Claim) bool { return c.Kind == sessions.Tests }) {
		answer.Claims = slices.DeleteFunc(answer.Claims, func(c Claim) bool { return c.Kind == "" && c.Command == nil })
	}
	answer.Claims = answer.Claims[:min(len(answer.Claims), maxClaims)]
	answer.Gaps = answer.Gaps[:min(len(answer.Gaps), maxClaims)]
	return answer
}
