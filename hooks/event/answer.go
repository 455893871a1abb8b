package event

// Answer is what a check has to say. The zero Answer is silence; there is no way to approve.
type Answer struct {
	Decision Decision
	// Reason tells the model why, with a Decision.
	Reason string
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
