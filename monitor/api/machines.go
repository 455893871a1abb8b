package api

import (
	"encoding/json"
	"fmt"
	"time"

	"telltale/sessions"
)

// MachineStatus is how the link to another machine stands.
type MachineStatus struct {
	Name  string    `json:"name"`
	State LinkState `json:"state"`
	// Version is that of the Telltale there, once it has answered.
	Version  string `json:"version,omitempty"`
	Sessions int    `json:"sessions"`
	// Cause and Cure say why the link is down, or what is amiss with one that is up.
	Cause string `json:"cause,omitempty"`
	Cure  string `json:"cure,omitempty"`
}

// Summary says in one line how the link stands.
func (s MachineStatus) Summary() string {
	summary := string(s.State)
	switch {
	case s.State == Connected && s.Sessions == 1:
		summary += ", 1 session"
	case s.State == Connected:
		summary += fmt.Sprintf(", %d sessions", s.Sessions)
	case s.State == Unwatched:
		summary = "not connected, since no monitor is running"
	}
	if s.Cause != "" {
		summary += "; " + s.Cause
	}
	return summary
}

// LinkState is the state of a link.
type LinkState string

// The states of a link. One that is Retrying comes back by itself, and one that is Stopped waits for the user.
const (
	Connecting LinkState = "connecting"
	Connected  LinkState = "connected"
	Retrying   LinkState = "retrying"
	Stopped    LinkState = "stopped"
	// Unwatched stands for a link that is not made, because no monitor runs.
	Unwatched LinkState = "unwatched"
)

// Request asks something of another machine.
type Request struct {
	Kind RequestKind `json:"kind"`
	// ID is the session that it is about, and names the machine. For Connect, Machine may stand in for it.
	ID      sessions.ID     `json:"id,omitempty"`
	Machine string          `json:"machine,omitempty"`
	Action  sessions.Action `json:"action,omitzero"`
	// Title is the mark, for MarkTitle and RenewMark.
	Title string `json:"title,omitempty"`
}

// RequestKind says what a Request asks for.
type RequestKind string

// The kinds of request.
const (
	// Connect brings up a link that is down, and waits for it.
	Connect RequestKind = "connect"
	// Act applies an Action there.
	Act RequestKind = "act"
	// Describe asks for the session's Spot. Select also brings its pane forward there.
	Describe RequestKind = "describe"
	Select   RequestKind = "select"
	// MarkTitle saves the title of the terminal that shows the session, and sets another.
	// RenewMark only sets it, and RestoreTitle brings the saved one back.
	MarkTitle    RequestKind = "mark-title"
	RenewMark    RequestKind = "renew-mark"
	RestoreTitle RequestKind = "restore-title"
	// Report asks for the session's report, as JSON.
	Report RequestKind = "report"
)

// Answer is what a machine says to a Request. Spot and Report are its own words, so treat them as hostile.
type Answer struct {
	Spot   Spot            `json:"spot,omitzero"`
	Report json.RawMessage `json:"report,omitempty"`

	// The rest is filled in here. Machine and Command are as the user gave them,
	// and Behind is what must be added to that machine's times to get this one's.
	Machine string        `json:"machine,omitempty"`
	Command []string      `json:"command,omitempty"`
	Behind  time.Duration `json:"behind,omitempty"`
}

// Spot is how a session is shown on its own machine. Its pane and socket mean nothing on any other.
type Spot struct {
	// InTerminal is set if a terminal shows the session, and LoginAge is how long ago that terminal connected.
	InTerminal bool          `json:"in_terminal,omitempty"`
	LoginAge   time.Duration `json:"login_age,omitempty"`
	// Editor names the editor whose server it runs under, and Folder is the session's.
	Editor string `json:"editor,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Multiplexer is the outermost one that it runs in. Pane and Socket are for tmux.
	Multiplexer string `json:"multiplexer,omitempty"`
	Pane        string `json:"pane,omitempty"`
	Socket      string `json:"socket,omitempty"`
}
