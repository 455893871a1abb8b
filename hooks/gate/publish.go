package gate

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
	"telltale/internal/shell"
	"telltale/sessions/transcript"
)

const (
	tailSize     = 4 << 20
	pollInterval = 20 * time.Millisecond
	// flushTimeout is how long an agent whose log lags gets to write the words that came with a tool call.
	flushTimeout = 600 * time.Millisecond
)

// publishes reports whether a tool call would push, tag or release, anywhere in its line.
func publishes(call event.Call) bool {
	commands, _ := call.Commands()
	return slices.ContainsFunc(commands, isPublishing)
}

func isPublishing(command shell.Command) bool {
	withValue := []string{"-R", "--repo", "-w", "--workspace", "--prefix", "--registry", "--tag", "--access"}
	words := strings.Join(command.Args.Operands(withValue...), " ") + " "
	switch command.Name {
	case "git":
		tags := strings.HasPrefix(words, "tag ") && !command.Args.Has("-l", "--list")
		return tags || strings.HasPrefix(words, "push ")
	case "gh":
		return strings.HasPrefix(words, "release create ")
	case "npm":
		return strings.HasPrefix(words, "publish ")
	}
	return false
}

// unanswered returns the agent's last two messages, less one that the gate
// has already challenged and that the other rewrites with evidence.
func unanswered(call event.Call) ([]string, error) {
	messages := lastMessages(call)
	memo, err := session.Load(call)
	if len(messages) == 2 && digest(messages[0]) == memo.Challenged && hasEvidence(messages[1], toolNames(call.Agents)) {
		messages = messages[1:]
	}
	return messages, err
}

// lastMessages returns none if the log cannot be read.
func lastMessages(call event.Call) []string {
	// A subagent's call is never in this log.
	lags := call.Traits().LogLags && call.Subagent == "" && call.ToolUseID != "" && call.Transcript != ""
	giveUp := time.Now().Add(flushTimeout)
	for {
		messages, hasCall, err := readLastMessages(call)
		// In a session's first turn, the file itself may be yet to come.
		unreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
		if hasCall || unreadable || !lags || time.Now().After(giveUp) {
			return messages
		}
		time.Sleep(pollInterval)
	}
}

// readLastMessages also reports whether the log has caught up with the hook's tool call.
func readLastMessages(call event.Call) (messages []string, hasCall bool, err error) {
	err = session.Tail(call, tailSize, func(e transcript.Event) {
		switch {
		case e.Kind == transcript.Said && strings.TrimSpace(e.Text) != "":
			messages = append(messages[max(0, len(messages)-1):], e.Text)
		case e.Kind == transcript.Called && e.ID == call.ToolUseID:
			hasCall = true
		}
	})
	return messages, hasCall, err
}
