package event

import (
	"strings"

	"github.com/tidwall/gjson"

	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Agent is what a hook call needs to know of an agent.
type Agent struct {
	ID    sessions.Agent
	Title string
	Homes home.AgentHomes
	// Logs is nil if its logs cannot be read.
	Logs  transcript.Format
	Hooks Protocol
}

// Protocol is how one agent talks to its hooks.
type Protocol interface {
	Traits() Traits
	// Decode reads a payload as the agent wrote it. Named is the event that the hook's entry names,
	// if it names one, for agents whose payloads do not. Errors never quote the payload.
	Decode(payload []byte, named Name) (Event, error)
	// ToolCall gives the normal form of a call of one of the agent's tools.
	ToolCall(name string, input gjson.Result) sessions.ToolCall
	// Signal says what an event means to the board: its kind, its fault and its background work.
	Signal(Event) sessions.Signal
	// Reply encodes an answer that already fits the event. Silence is usually no bytes at all.
	Reply(Event, Answer) []byte
	// Headless reports whether the prompts may come from a program, such as another agent, and not from a person.
	Headless(Call) bool
}

// Traits are the ways in which agents differ that the checks must allow for.
type Traits struct {
	// ProjectVariable is the environment variable that tells a hook the folder that the agent started in.
	ProjectVariable string
	// ChildVariable is an environment variable that the agent sets for every command that it runs.
	ChildVariable string

	// ProjectFolder is the name of the folder in which a project keeps its settings for the agent.
	ProjectFolder string
	// HookFiles are the files, in a home or in a ProjectFolder, that turn hooks on and off.
	HookFiles []string
	// DisablingKeys are the settings in those files that turn all hooks off.
	DisablingKeys []string
	// NoteFolders are the folders of a home in which the agent writes its own plans and memories.
	NoteFolders []string

	// ToolNames are the names by which the model cites its tools.
	ToolNames []string
	// SilentPrograms edit files from a shell call, and no event follows that call.
	SilentPrograms []string
	// NoFailureEvent is set if only the log tells that a command failed.
	NoFailureEvent bool
	// LogLags is set if a hook may run before the log has its call, and the call then appears under the hook's id for it.
	LogLags bool
	// MayOmitCommandDir is set if some releases give a hook the session's folder for a command that runs in another.
	MayOmitCommandDir bool
	// QuietNotices is set if a Notice is shown as a plain line, and not as a warning.
	QuietNotices bool
}

// Find looks an agent up by its id.
func Find(agents []Agent, id sessions.Agent) (Agent, bool) {
	for _, agent := range agents {
		if agent.ID == id {
			return agent, true
		}
	}
	return Agent{}, false
}

// Choices lists the agents' ids for a message, as in "a, b or c", each after a prefix.
func Choices(agents []Agent, prefix string) string {
	var ids []string
	for _, agent := range agents {
		ids = append(ids, prefix+string(agent.ID))
	}
	if len(ids) < 2 {
		return strings.Join(ids, "")
	}
	last := len(ids) - 1
	return strings.Join(ids[:last], ", ") + " or " + ids[last]
}

// Decode reads a payload as the agent wrote it. Named is as for Protocol.Decode.
func (a Agent) Decode(payload []byte, named Name) (Event, error) {
	e, err := a.Hooks.Decode(payload, named)
	e.Agent = a.ID
	return e, err
}

// Reply encodes as much of an answer as the agent can take at an event.
func (a Agent) Reply(e Event, answer Answer) []byte { return a.Hooks.Reply(e, e.fit(answer)) }

// Complaint is the reply to a call that could not be understood. It is nothing unless the agent can show it quietly.
func (a Agent) Complaint(cause error) []byte {
	if !a.Hooks.Traits().QuietNotices {
		return nil
	}
	notice := "Telltale skipped a hook call: " + cause.Error() + ". Run 'telltale doctor' if this goes on."
	return a.Hooks.Reply(Event{Agent: a.ID}, Answer{Notice: notice})
}
