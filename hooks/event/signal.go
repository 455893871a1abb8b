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

// Signal says what a raw or stripped payload means to the board. The caller sets Verified.
func (a Agent) Signal(payload []byte, named Name) (sessions.Signal, error) {
	e, err := a.decodeEither(payload, named)
	if err != nil {
		return sessions.Signal{}, err
	}
	if identifier(e.Session) == "" {
		return sessions.Signal{}, errors.New("the payload's session_id is missing or is not an id")
	}
	signal := a.Hooks.Signal(e)
	signal.ID = e.ID()
	signal.Turn = identifier(e.Turn)
	signal.Subagent = identifier(e.Subagent)
	signal.Folder = absolute(e.Cwd)
	signal.Transcript = absolute(e.Transcript)
	signal.Rule = identifier(e.rule)
	for i, id := range signal.Subagents {
		signal.Subagents[i] = identifier(id)
	}
	if e.Tool.Name != "" {
		signal.Call = sessions.Call{ID: identifier(e.ToolUseID), Kind: e.Tool.Kind, Detail: e.Tool.Detail()}
	}
	switch {
	case e.denied && e.Name == PreToolUse:
		signal.Kind = sessions.CallRefused
	case e.denied && e.Name == Stop:
		signal.Kind = sessions.StopBlocked
	}
	return signal, nil
}

func (a Agent) decodeEither(payload []byte, named Name) (Event, error) {
	fields, err := ParseFields(payload)
	if err != nil {
		return Event{}, err
	}
	if fields[strippedKey].IsObject() {
		return a.decodeStripped(fields)
	}
	return a.Decode(payload, named)
}

// UsualKind is what an event of this name means to the board, unless the agent knows better.
func (n Name) UsualKind() sessions.SignalKind {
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
