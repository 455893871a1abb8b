package sessions

import "time"

// A Fact is something observed. Sources send facts in batches, and no snapshot
// is taken inside a batch. Facts from files describe the present whole, so
// repeating one changes nothing. A source that could not look sends Trouble, never Left.
type Fact interface {
	apply(b *Board, now time.Time)
}

// Place is where detection found a session. No signal can change it.
type Place struct {
	ID         ID      `json:"id"`
	Surface    Surface `json:"surface"`
	Folder     string  `json:"folder"`
	AgentHome  string  `json:"agent_home,omitempty"`
	Transcript string  `json:"transcript,omitempty"`
	// PID and Ticks identify the process that hosts the session. Ticks is its
	// start as the kernel keeps it, which unlike Started no change of the clock moves.
	PID     int       `json:"pid"`
	Ticks   uint64    `json:"ticks"`
	Started time.Time `json:"started"`
	// Began is when the conversation was created, where the agent records that.
	Began time.Time `json:"began,omitzero"`
	// Host names the terminal, multiplexer, editor or app that the process runs in.
	Host string `json:"host,omitempty"`
	// Daemon is set when the process is Codex's shared daemon, whose ancestry says nothing of the session.
	Daemon bool `json:"daemon,omitempty"`
	// ClaudeApp is set in the Claude desktop app, whose process may exit after each turn.
	ClaudeApp bool `json:"claude_app,omitempty"`
	Headless  bool `json:"headless,omitempty"`
}

// Found says that a session is alive. It comes before any other fact about
// the session, in one batch with its first Registered and Logged.
type Found struct {
	Place
	// Replaces is the session whose position this one takes, after /clear.
	Replaces ID
	// Unattended marks a terminal thread on Codex's daemon with no terminal UI left in its folder.
	Unattended bool
}

// Left says that a session's process or open rollout is gone. It follows a last Logged.
type Left struct{ ID ID }

// Registered is what Claude's session file says.
type Registered struct {
	ID ID
	// Status and WaitingFor are the file's own words. They are compared and never shown.
	Status     string
	WaitingFor string
	// At is the file's statusUpdatedAt.
	At time.Time
}

// Logged is the state of a session's log, as far as it has been read.
type Logged struct {
	ID  ID
	Log Log
}

// Flagged is what Codex's daemon says of a thread and its subagents.
type Flagged struct {
	ID ID
	// Known turns false when the daemon stops answering.
	Known    bool
	Approval bool
	Question bool
}

// Editors lists all of Claude's live editor locks.
type Editors struct{ Windows []EditorWindow }

// EditorWindow is one live editor lock.
type EditorWindow struct {
	PID     int
	Ticks   uint64
	Started time.Time
	Host    string
	// Folders holds each workspace folder as the editor spells it, and with links resolved.
	Folders []string
}

// Judged carries the worst verdict on the turn that ended at Turn. It is empty if nothing was claimed.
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
