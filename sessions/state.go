// Package sessions is the model: facts go in, and snapshots of what to show come out.
// It touches no files, and the clock is an argument.
package sessions

import (
	"slices"
	"strings"
)

// Agent is the program that runs a session.
type Agent string

// ID names a session across agents, as "AGENT:ID". On another machine it is "MACHINE/AGENT:ID".
type ID string

// NewID joins an agent and its own id for a session.
func NewID(agent Agent, native string) ID { return ID(string(agent) + ":" + native) }

// Agent is the agent that runs the session.
func (id ID) Agent() Agent {
	agent, _, _ := strings.Cut(string(id.Local()), ":")
	return Agent(agent)
}

// Machine is the machine that the session runs on, or empty for this one. In private mode it is an alias.
func (id ID) Machine() string {
	head, _, _ := strings.Cut(string(id), ":")
	if machine, _, found := strings.Cut(head, "/"); found {
		return machine
	}
	return ""
}

// Local is the id that the session has on its own machine.
func (id ID) Local() ID {
	if machine := id.Machine(); machine != "" {
		return id[len(machine)+1:]
	}
	return id
}

// On is the id that the session has elsewhere, when its own machine is called machine.
func (id ID) On(machine string) ID { return ID(machine+"/") + id.Local() }

// Native is the id that the agent itself uses.
func (id ID) Native() string {
	_, native, _ := strings.Cut(string(id), ":")
	return native
}

// Surface is where the user meets a session. Each has one row in the panel.
type Surface string

// EditorExtension is the one surface that agents share.
const EditorExtension Surface = "editor-extension"

// State is what a lamp shows. The zero State is an unlit lamp: no sessions.
type State string

// The eight states.
const (
	Asking     State = "asking"
	Failed     State = "failed"
	Stopped    State = "stopped"
	Done       State = "done"
	Working    State = "working"
	Background State = "background"
	Idle       State = "idle"
	Present    State = "present"
)

var byUrgency = []State{Asking, Failed, Stopped, Done, Working, Background, Idle, Present, ""}

// States lists the states, most urgent first.
func States() []State { return slices.Clone(byUrgency[:len(byUrgency)-1]) }

// Outranks reports whether s is more urgent than other.
func (s State) Outranks(other State) bool {
	return slices.Index(byUrgency, s) < slices.Index(byUrgency, other)
}

// NeedsUser reports whether the session cannot go on without a person.
func (s State) NeedsUser() bool { return s == Asking || s == Failed || s == Stopped }

// Unseen reports whether the state is the ending of a turn, which looking at the session clears.
func (s State) Unseen() bool { return s == Done || s == Failed || s == Stopped }
