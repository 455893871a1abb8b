package install

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

// Codex trusts a hash of each entry, so any change to what this file writes
// would switch every user's hooks off until they approve them again.

const silencer = " 2>/dev/null || true"

func events(agent sessions.Agent) []event.Name {
	shared := []event.Name{
		event.SessionStart, event.UserPromptSubmit, event.PreToolUse, event.PostToolUse,
		event.Stop, event.SubagentStart, event.SubagentStop, event.SessionEnd,
	}
	if agent == sessions.Claude {
		return append(shared, event.PostToolUseFailure, event.Notification, event.StopFailure)
	}
	return append(shared, event.PermissionRequest, event.Interrupt)
}

// hurried reports whether Codex caps the event's timeout at three seconds.
func hurried(name event.Name) bool { return name == event.SessionEnd || name == event.Interrupt }

func arguments(agent sessions.Agent) []string { return []string{"hook", "--agent", string(agent)} }

func command(dir home.Dir, agent sessions.Agent) string {
	quoted := "'" + strings.ReplaceAll(dir.Program(), "'", `'\''`) + "'"
	return quoted + " " + strings.Join(arguments(agent), " ") + silencer
}

// group is one item in an event's list.
type group struct {
	Hooks []handler `json:"hooks"`
}

type handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout"`
}

func newHandler(dir home.Dir, agent sessions.Agent, name event.Name) handler {
	h := handler{Type: "command", Command: command(dir, agent), Timeout: 5}
	if hurried(name) {
		h.Timeout = 3
	}
	return h
}

// literalWord matches one shell word in which nothing expands.
var literalWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:'[^']*'|"[^"$\x60]*"|\\.|[^\s'"\\$\x60;&|<>()])+$`)
})

// ours reports whether the handler runs some copy of Telltale with exactly the hook's arguments.
func (h handler) ours(agent sessions.Agent) bool {
	program, ok := h.Command, slices.Equal(h.Args, arguments(agent))
	if len(h.Args) == 0 {
		program, ok = strings.CutSuffix(strings.TrimSuffix(h.Command, silencer), " "+strings.Join(arguments(agent), " "))
		ok = ok && literalWord().MatchString(program)
		program = strings.Trim(program, `'"`)
	}
	return ok && strings.HasPrefix(program, "/") && strings.HasSuffix(program, "/telltale")
}

// NotifyLine is the line for Codex's config.toml that gives reports without hooks.
func NotifyLine(dir home.Dir) string {
	var words []string
	for _, word := range append([]string{dir.Program()}, arguments(sessions.Codex)...) {
		// A JSON string is a TOML string, but for a raw DEL.
		words = append(words, strings.ReplaceAll(string(compact(word)), "\x7f", `\u007f`))
	}
	return "notify = [" + strings.Join(words, ", ") + "]"
}
