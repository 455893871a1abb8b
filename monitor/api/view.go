package api

import (
	"context"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

// View is all that a display draws from.
type View struct {
	Board    sessions.Snapshot `json:"board"`
	Settings home.Settings     `json:"settings"`
	// Troubled says that Health has troubles, so the board may be incomplete or out of date.
	Troubled bool `json:"troubled,omitempty"`
	// Own is this machine's sessions before they are named or redacted. It is for the far side of a link, never for a display.
	Own sessions.Listing `json:"-"`
}

// Health is what the monitor knows of its own workings.
type Health struct {
	// Running is false when no monitor answered, and the rest comes from a scan and stored state.
	Running bool `json:"running"`
	PID     int  `json:"pid,omitempty"`
	// Listening is the loopback address that the route is served on, if any.
	Listening string `json:"listening,omitempty"`
	// Signalled is when a hook last reached the monitor.
	Signalled map[sessions.Surface]map[sessions.Agent]time.Time `json:"signalled,omitempty"`
	Troubles  []sessions.Trouble                                `json:"troubles,omitempty"`
	Machines  []MachineStatus                                   `json:"machines,omitempty"`
}

// Monitor is the running monitor, in this process or in another. Its methods
// may wait on a socket, so keep them off the UI thread.
type Monitor interface {
	// Watch sends the current view and then each change, until ctx ends. A slow reader gets only the latest.
	Watch(ctx context.Context) <-chan View
	// Act changes the board.
	Act(ctx context.Context, action sessions.Action) error
	// Locate says where a session lives, in private mode too. Its result is for acting on, not for display.
	// It refuses a session on another machine.
	Locate(ctx context.Context, id sessions.ID) (sessions.Place, error)
	// Health reports what works. It may name folders, in private mode too.
	Health(ctx context.Context) (Health, error)
	Relayer
}

// Relayer is the monitor as the way to other machines.
type Relayer interface {
	// Relay passes a request to another machine, and waits for its answer.
	Relay(ctx context.Context, request Request) (Answer, error)
}
