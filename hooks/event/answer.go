package event

import "cmp"

// Answer is what a check has to say. The zero Answer is silence; there is no way to approve.
type Answer struct {
	Decision Decision
	// Reason tells the model why, with a Decision.
	Reason string
	// Question is the Reason as written for a person, if that differs.
	Question string
	// Rule is the guard rule behind the Decision, for the session's card.
	Rule string
	// Context is for the model, and stops nothing.
	Context string
	// Notice is for the user alone.
	Notice string
}

// Decision is how far a check stands in the agent's way, from least to most.
type Decision int

// The decisions. Deny refuses a tool call, or sends a stopping agent back to work.
const (
	Pass Decision = iota
	Ask
	Deny
)

// Merge joins two answers. The firmer decision wins, and equal ones give both reasons.
func (a Answer) Merge(later Answer) Answer {
	switch {
	case later.Decision > a.Decision:
		a.Decision, a.Rule = later.Decision, later.Rule
		a.Reason, a.Question = later.Reason, later.Question
	case later.Decision == a.Decision:
		a.Reason = join(a.Reason, "\n\n", later.Reason)
		a.Question = join(a.Question, "\n\n", later.Question)
		a.Rule = cmp.Or(a.Rule, later.Rule)
	}
	a.Context = join(a.Context, "\n\n", later.Context)
	a.Notice = join(a.Notice, "\n", later.Notice)
	return a
}

// fit reduces an answer to what the agent can take at this event.
func (e Event) fit(answer Answer) Answer {
	// Some agents run a command that is denied with no reason.
	reason := cmp.Or(answer.Reason, "Telltale stopped this.")
	switch e.Name {
	case PreToolUse:
		switch {
		case answer.Decision == Pass:
			return answer
		case answer.Decision == Ask && e.CanAsk:
			answer.Reason = reason
			return answer
		}
		return Answer{Decision: Deny, Reason: join(reason, "\n\n", answer.Context), Notice: answer.Notice}
	case Stop:
		// Context would start the model again, and a second block could hold it for ever.
		if answer.Decision == Deny && !e.StopHookActive {
			return Answer{Decision: Deny, Reason: reason, Notice: answer.Notice}
		}
		return Answer{Notice: answer.Notice}
	case SessionStart, UserPromptSubmit, PostToolUse, PostToolUseFailure, SubagentStart:
		return Answer{Context: join(answer.Reason, "\n\n", answer.Context), Notice: answer.Notice}
	}
	return Answer{}
}

func join(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
