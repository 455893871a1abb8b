package install

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/sessions"
)

// An agent may approve a hash of each entry, so any change to what this file writes
// would switch its users' hooks off until they approve them again.

// silencer keeps a program that has been deleted from disturbing the agent.
const silencer = " 2>/dev/null || true"

// Command is what an agent's hooks run.
type Command struct {
	Program string
	Agent   sessions.Agent
}

// Argv is the program and its arguments.
func (c Command) Argv() []string { return append([]string{c.Program}, c.arguments()...) }

func (c Command) arguments() []string { return []string{"hook", "--agent", string(c.Agent)} }

// Line is the command for a shell, with any more plain words as arguments. It succeeds even if the program is gone.
func (c Command) Line(more ...string) string {
	quoted := "'" + strings.ReplaceAll(c.Program, "'", `'\''`) + "'"
	return quoted + " " + strings.Join(append(c.arguments(), more...), " ") + silencer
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

// literalWord matches one shell word in which nothing expands.
var literalWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:'[^']*'|"[^"$\x60]*"|\\.|[^\s'"\\$\x60;&|<>()])+$`)
})

// runs reports whether the handler runs some copy of Telltale with exactly the hook's arguments.
func (h handler) runs(hook Command) bool {
	if len(h.Args) > 0 {
		return slices.Equal(h.Args, hook.arguments()) && isTelltale(h.Command)
	}
	line := strings.TrimSuffix(h.Command, silencer)
	word, ok := strings.CutSuffix(line, " "+strings.Join(hook.arguments(), " "))
	return ok && literalWord().MatchString(word) && isTelltale(strings.Trim(word, `'"`))
}

func isTelltale(program string) bool {
	return strings.HasPrefix(program, "/") && strings.HasSuffix(program, "/telltale")
}
