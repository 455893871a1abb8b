package claude

import (
	"telltale/hooks/event"
	"telltale/sessions"
)

// Signal says what a hook event means to the board.
func (hookProtocol) Signal(e event.Event) sessions.Signal {
	signal := sessions.Signal{Kind: signalKind(e)}
	switch e.Name {
	case event.StopFailure:
		signal.Fault = faultNamed(e.Failure)
	case event.Stop:
		signal.Subagents, signal.Shells = runningTasks(e.Tasks)
	}
	return signal
}

func signalKind(e event.Event) sessions.SignalKind {
	switch {
	case e.Name == event.Notification:
		return notificationKind(e.Notification)
	case e.Automatic && e.Name == event.UserPromptSubmit:
		return sessions.Woken
	case e.Automatic && (e.Name == event.SessionStart || e.Name == event.SubagentStop):
		return sessions.Noise
	}
	return e.Name.UsualKind()
}

// isAutomatic recognises the events of a compaction, and the messages that Claude sends itself as prompts.
func isAutomatic(e event.Event, fields event.Fields) bool {
	// A compaction ends with a SubagentStop that names no type.
	return event.FromHarness(e.Prompt) || e.Source == "compact" || fields["agent_type"].Raw == `""`
}

func notificationKind(notification string) sessions.SignalKind {
	switch notification {
	case "permission_prompt", "worker_permission_prompt":
		return sessions.PermissionAsked
	case "elicitation_dialog", "elicitation_url_dialog":
		return sessions.QuestionAsked
	case "agent_needs_input":
		return sessions.InputWanted
	}
	return sessions.Noise
}

// runningTasks leaves out monitors, dreams and cloud sessions, which a turn does not wait for,
// and teammates, which are listed as running while they idle.
func runningTasks(tasks []event.Task) (subagents []string, shells int) {
	for _, task := range tasks {
		if task.Status != "running" && task.Status != "pending" {
			continue
		}
		switch task.Type {
		case "subagent", "workflow":
			subagents = append(subagents, task.ID)
		case "shell":
			shells++
		}
	}
	return subagents, shells
}
