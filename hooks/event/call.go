package event

import (
	"cmp"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/verdict"
)

// Call is what every check is given.
type Call struct {
	Event
	// Caller is the agent that made the call, and Agents are all that have hooks.
	Caller   Agent
	Agents   []Agent
	Home     home.Dir
	Settings home.Settings
	Log      *slog.Logger
	// Deadline is when the hook replies and exits, whether or not the checks have finished.
	Deadline time.Time
	// Earlier merges the answers of the checks that ran before this one.
	Earlier Answer

	// once is nil until Share, and then common to all copies of the call.
	once *sharedWork
}

// sharedWork is what several checks need and none should do twice.
type sharedWork struct {
	env      func() shell.Env
	commands func() ([]shell.Command, error)
	evidence func() (*verdict.Evidence, error)
}

// Share returns the call with its slow methods working at most once among all its copies.
// The event must not change afterwards.
func (c Call) Share() Call {
	c.once = &sharedWork{}
	c.once.env = sync.OnceValue(c.findEnv)
	c.once.commands = sync.OnceValues(c.parse)
	c.once.evidence = sync.OnceValues(c.loadEvidence)
	return c
}

// Reply encodes the answers so far for the agent.
func (c Call) Reply() []byte {
	answer := c.Earlier
	// With no person there, the text of a question goes to the model.
	if answer.Decision == Ask && answer.Question != "" && c.CanAsk && !c.Caller.Hooks.Headless(c) {
		answer.Reason = answer.Question
	}
	return c.Caller.Reply(c.Event, answer)
}

// Traits are those of the agent that made the call.
func (c Call) Traits() Traits { return c.Caller.Hooks.Traits() }

// Env is where the session's commands start.
func (c Call) Env() shell.Env {
	if c.once != nil {
		return c.once.env()
	}
	return c.findEnv()
}

func (c Call) findEnv() shell.Env { return ShellEnv(c.Cwd, c.Agents) }

// Commands lists what the tool call runs. With an error it still returns the commands that could be read.
// The list is shared, so leave it as it is.
func (c Call) Commands() ([]shell.Command, error) {
	if c.once != nil {
		return c.once.commands()
	}
	return c.parse()
}

func (c Call) parse() (all []shell.Command, firstErr error) {
	if len(c.Tool.Lines) == 0 {
		return nil, nil
	}
	env := c.Env()
	env.Dir = c.toolDir()
	// A slow line must leave time to judge the commands that were read.
	if !c.Deadline.IsZero() {
		env.Deadline = time.Now().Add(time.Until(c.Deadline) / 2)
	}
	for _, line := range c.Tool.Lines {
		commands, err := shell.Parse(line, env)
		all = append(all, commands...)
		firstErr = cmp.Or(firstErr, err)
	}
	return all, firstErr
}

// Writes lists the changes that an editing tool is asked to make, with absolute paths.
func (c Call) Writes() []sessions.Write {
	writes := slices.Clone(c.Tool.Writes)
	for i, write := range writes {
		if !filepath.IsAbs(write.Path) {
			writes[i].Path = filepath.Join(c.toolDir(), write.Path)
		}
	}
	return writes
}

func (c Call) toolDir() string {
	switch {
	case c.Tool.Dir == "":
		return c.Cwd
	case filepath.IsAbs(c.Tool.Dir):
		return c.Tool.Dir
	}
	return filepath.Join(c.Cwd, c.Tool.Dir)
}

// EditsSilently reports whether the call is about to edit files, and no event will say so afterwards.
func (c Call) EditsSilently() bool {
	silent := c.Traits().SilentPrograms
	if c.Name != PreToolUse || len(silent) == 0 {
		return false
	}
	commands, _ := c.Commands()
	return slices.ContainsFunc(commands, func(command shell.Command) bool { return slices.Contains(silent, command.Name) })
}
