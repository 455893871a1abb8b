package transcript

import "telltale/sessions"

// Outcome decodes what came of a call.
func (e Event) Outcome() Outcome {
	if e.ReadOutcome == nil {
		return Outcome{}
	}
	return e.ReadOutcome()
}

// Outcome is what a log says came of a call.
type Outcome struct {
	Status Status
	// Exit is the exit status of a command that Failed.
	Exit   int
	Output string
	// Cut is set when the log holds only part of the output.
	Cut bool
	// Changed lists the files that the agent saw the call change.
	Changed []string
	// Writes are the changes that a patch made, with their text.
	Writes []sessions.Write
	// Task names a command that is still running. A later Called with that Task asks for more of its output.
	Task string
}

// Status is how a call ended.
type Status int

// The statuses.
const (
	// Unknown covers whatever started and has no recorded end: it was interrupted, or runs on.
	Unknown Status = iota
	Succeeded
	Failed
	// Refused calls never ran.
	Refused
)
