package event

import (
	"errors"
	"path/filepath"
	"strings"

	"telltale/sessions"
)

const (
	maxID   = 200
	maxPath = 4096
)

// ToSignal says what a raw or stripped payload means to the board. The caller sets Verified.
func ToSignal(agent sessions.Agent, body []byte) (sessions.Signal, error) {
	e, err := Decode(agent, body)
	if err != nil {
		return sessions.Signal{}, err
	}
	if identifier(e.Session) == "" {
		return sessions.Signal{}, errors.New("the payload's session_id is missing or is not an id")
	}
	signal := sessions.Signal{
		ID:         e.ID(),
		Kind:       e.kind(),
		Turn:       identifier(e.Turn),
		Subagent:   identifier(e.Subagent),
		Folder:     absolute(e.Cwd),
		Transcript: absolute(e.Transcript),
		Rule:       identifier(e.rule),
	}
	if e.Tool != "" {
		signal.Call = sessions.Call{ID: identifier(e.ToolUseID), Kind: sessions.KindOfTool(e.Tool), Detail: e.detail()}
	}
	switch e.Name {
	case StopFailure:
		signal.Fault = ClaudeFault(e.failure)
	case Stop:
		signal.Subagents, signal.Shells = running(e.tasks)
	}
	return signal, nil
}

func (e Event) kind() sessions.SignalKind {
	switch {
	case e.Name == Notification:
		return notificationKind(e.notification)
	case e.Name == UserPromptSubmit && e.Automatic:
		return sessions.Woken
	case e.Automatic && (e.Name == SessionStart || e.Name == SubagentStop):
		return sessions.Noise
	case e.denied && e.Name == PreToolUse:
		return sessions.CallRefused
	case e.denied && e.Name == Stop:
		return sessions.StopBlocked
	}
	return e.Name.kind()
}

func (n Name) kind() sessions.SignalKind {
	switch n {
	case SessionStart:
		return sessions.SessionStarted
	case SessionEnd:
		return sessions.SessionEnded
	case UserPromptSubmit:
		return sessions.Prompted
	case PreToolUse:
		return sessions.CallStarted
	case PostToolUse, PostToolUseFailure:
		return sessions.CallEnded
	case PermissionRequest:
		return sessions.PermissionAsked
	case Stop:
		return sessions.Stopping
	case StopFailure:
		return sessions.TurnFailed
	case Interrupt:
		return sessions.TurnInterrupted
	case SubagentStart:
		return sessions.SubagentStarted
	case SubagentStop:
		return sessions.SubagentStopped
	}
	return sessions.Noise
}

func notificationKind(notification string) sessions.SignalKind {
	switch notification {
	case "permission_prompt", "worker_permission_prompt":
		return sessions.PermissionAsked
	case "elicitation_dialog", "elicitation_url_dialog", "agent_needs_input":
		return sessions.QuestionAsked
	}
	return sessions.Noise
}

// running leaves out monitors, dreams and cloud sessions, which a turn does not wait for.
func running(tasks []task) (subagents []string, shells int) {
	for _, t := range tasks {
		switch {
		case t.Status != "running" && t.Status != "pending":
		case t.Type == "subagent":
			subagents = append(subagents, identifier(t.ID))
		case t.Type == "shell":
			shells++
		}
	}
	return subagents, shells
}

// identifier returns id, or nothing if it could carry text to a display or leave a folder as part of a path.
func identifier(id string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:@"
	if len(id) > maxID || strings.Trim(id, allowed) != "" || strings.HasPrefix(id, ".") {
		return ""
	}
	return id
}

func absolute(path string) string {
	if len(path) > maxPath || !filepath.IsAbs(path) {
		return ""
	}
	return path
}

// ClaudeFault classes the error that Claude names in its transcript and in StopFailure.
func ClaudeFault(name string) sessions.Fault {
	switch name {
	case "server_error", "overloaded":
		return sessions.ServerFault
	case "rate_limit":
		return sessions.RateLimited
	case "authentication_failed", "oauth_org_not_allowed", "cloud_credential_error":
		return sessions.SignedOut
	case "billing_error":
		return sessions.BillingFault
	case "max_output_tokens":
		return sessions.OutputLimited
	default:
		return sessions.OtherFault
	}
}
