package sessions

import "time"

// A Fact is something observed. Sources send facts in batches, and no snapshot
// is taken inside a batch. A source that could not look sends Trouble, never Left.
type Fact interface {
	apply(b *Board, now time.Time)
}

// Place is where detection found a session. No signal can change it.
type Place struct {
	ID      ID      `json:"id"`
	Surface Surface `json:"surface"`
	Folder  string  `json:"folder"`
	// Name is one that the user is known to have typed for the session. It is never a generated title.
	Name string `json:"name,omitempty"`
	// Version is the agent's release, where it says.
	Version Version `json:"version,omitzero"`
	// Project and Worktree are set when Folder is in a worktree that the agent made: the project's own folder, and the worktree's name.
	Project    string `json:"project,omitempty"`
	Worktree   string `json:"worktree,omitempty"`
	AgentHome  string `json:"agent_home,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// PID and Ticks identify the process that hosts the session. Ticks is its
	// start as the kernel keeps it, which unlike Started no change of the clock moves.
	PID     int       `json:"pid"`
	Ticks   uint64    `json:"ticks"`
	Started time.Time `json:"started"`
	// Began is when the conversation was created, where the agent records that.
	Began time.Time `json:"began,omitzero"`
	// Terminal is the process that shows the session to the user, if that is known to be another than its host.
	Terminal ProcessID `json:"terminal,omitzero"`
	// Host names the terminal, multiplexer, editor or app that the session is shown in.
	Host string `json:"host,omitempty"`
	// Daemon is set when the process is shared by many sessions, so that its ancestry says nothing of this one.
	Daemon bool `json:"daemon,omitempty"`
	// InApp is set in a desktop app that may end the process after each turn.
	InApp    bool `json:"in_app,omitempty"`
	Headless bool `json:"headless,omitempty"`
}

// ProcessID identifies one life of a pid.
type ProcessID struct {
	PID   int    `json:"pid"`
	Ticks uint64 `json:"ticks"`
}

// Found says that a session is alive, and is all that its files say of it now.
// It is sent when the session is first seen, and again whenever any of that changes.
type Found struct {
	Observation
	// Replaces is the session whose position this one takes, as after /clear.
	Replaces ID
	// Unattended marks a session whose terminal has gone. It shows only while it is at work.
	Unattended bool
	// Suspended is set while its process is stopped, as by Ctrl-Z.
	Suspended bool
}

// Left says that a session's process or open log is gone. It follows a last Found.
type Left struct{ ID ID }

// Editors lists the editor windows in which an agent may run sessions that have no file of their own.
type Editors struct {
	Agent   Agent
	Windows []EditorWindow
}

// EditorWindow is one live editor window.
type EditorWindow struct {
	PID     int
	Ticks   uint64
	Started time.Time
	Host    string
	// Folders holds each workspace folder as the editor spells it, and with links resolved.
	Folders []string
}

// Judged carries the judgement of the turn that ended at Turn.
type Judged struct {
	ID   ID
	Turn time.Time
	Judgement
}

// Trouble reports that something could not be done. An empty Cause means that it works again.
type Trouble struct {
	Topic string `json:"topic"`
	Cause string `json:"cause"`
	Cure  string `json:"cure"`
}
