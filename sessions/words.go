package sessions

import "fmt"

// doing labels a call that is running.
func (k CallKind) doing() string {
	switch k {
	case CommandCall:
		return "Running a command"
	case EditCall:
		return "Editing files"
	case ReadCall:
		return "Reading files"
	case WebCall:
		return "Reading the web"
	case SubagentCall:
		return "Running a subagent"
	default:
		return "Using a tool"
	}
}

// wanting labels a call that waits for the user.
func (k CallKind) wanting() string {
	switch k {
	case QuestionCall:
		return "Has a question"
	case PlanCall:
		return "Plan to approve"
	case CommandCall:
		return "Wants to run a command"
	case EditCall:
		return "Wants to edit files"
	default:
		return "Needs permission"
	}
}

// StillRunning words a count of background work, as "2 subagents still running".
func StillRunning(count int, noun string) string { return counted(count, noun) + " still running" }

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
