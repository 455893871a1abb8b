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
	// Turn is Codex's turn id or Claude's prompt id.
	Turn string
	// Subagent is the id of the subagent that the event is from or about.
	Subagent string
	// Folder and Transcript matter only to a session known by an editor lock.
	Folder     string
	Transcript string

	Call  Call
	Fault Fault
	// Subagents and Shells are the background work that Claude's Stop lists as running.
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
	// PermissionAsked is Codex's PermissionRequest or Claude's permission notification.
	PermissionAsked
	QuestionAsked
	// Stopping is a Stop event, which any Stop hook may yet block. StopBlocked says that ours did.
	Stopping
	StopBlocked
	TurnFailed
	TurnInterrupted
	SubagentStarted
	SubagentStopped
)
