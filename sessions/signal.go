package sessions

import "time"

// Signal is a hook event, reduced to what the board needs. Every signal is untrusted.
type Signal struct {
	ID   ID
	Kind SignalKind
	// Verified is set when the signal came with the right token.
	Verified bool
	// Delay is how long the signal waited to be read, as it does while the monitor is stopped.
	Delay time.Duration
	// Late is set by the board if the files may have said more since the signal was sent.
	Late bool
	// Turn is the agent's id for the turn or its prompt.
	Turn string
	// Subagent is the id of the subagent that the event is from or about.
	Subagent string
	// Folder and Transcript matter only to a session that only an editor's window proves.
	Folder     string
	Transcript string

	Call  Call
	Fault Fault
	// Subagents and Shells are the background work that a Stop lists as running.
	Subagents []string
	Shells    int
	// Rule is the guard's rule, on CallRefused.
	Rule string
}

// SignalKind is what a hook event means to the board.
type SignalKind int

// The kinds of signal.
const (
	// Noise only proves that hooks arrive.
	Noise SignalKind = iota
	SessionStarted
	SessionEnded
	// Prompted is a person's prompt; Woken is one that the agent's harness sent.
	Prompted
	Woken
	CallStarted
	CallEnded
	CallRefused
	// PermissionAsked is a request for approval, or a notice that one is waiting.
	PermissionAsked
	QuestionAsked
	// Stopping is a Stop event, which any Stop hook may yet block. StopBlocked says that ours did.
	Stopping
	StopBlocked
	TurnFailed
	TurnInterrupted
	SubagentStarted
	SubagentStopped
	// InputWanted is a notice that may be about another session. It does not count for one at rest.
	InputWanted
)

// IsPrompt reports whether the signal starts a turn of the main agent.
func (s Signal) IsPrompt() bool {
	return s.Subagent == "" && (s.Kind == Prompted || s.Kind == Woken)
}

// EndsDialog reports whether the signal shows that the main agent waits for nobody.
func (s Signal) EndsDialog() bool {
	switch s.Kind {
	case CallEnded, Stopping, TurnInterrupted:
		return s.Subagent == ""
	case SubagentStarted:
		return s.Subagent != ""
	default:
		return false
	}
}

// ResumesWork reports whether the signal shows that a Stop hook has sent the main agent back to work.
func (s Signal) ResumesWork() bool {
	switch s.Kind {
	case CallStarted, CallEnded, CallRefused:
		return s.Subagent == ""
	default:
		return s.Kind == StopBlocked
	}
}
