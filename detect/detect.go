// Package detect finds live sessions and follows their logs. Each agent supplies a Finder,
// and this package decides when it looks, reads the logs that it names, and reports what has changed.
//
// One goroutine does the work, and it waits for events: a file changes, or a process exits.
// A rare full scan looks at everything, in case an event was missed.
package detect

import (
	"context"
	"log/slog"
	"time"

	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Agent is what detection needs to know of an agent.
type Agent struct {
	ID        sessions.Agent
	NewFinder func(Env) Finder
	// Logs reads the files that the finder names. It may be nil if it names none.
	Logs transcript.Format
}

// Config is what to look for, and where.
type Config struct {
	// Homes lists each agent's folders. They need not exist yet.
	Homes    map[sessions.Agent][]string
	Settings home.Settings
}

// A Finder finds one agent's sessions. Its methods, and the functions in its Findings, run on one goroutine.
type Finder interface {
	// Scan returns the present, whole. It is called after each event that concerns the finder, so unless
	// Look says otherwise it should touch only what its watches have reported. What it cannot look at stays as it was.
	Scan(look Look) Findings
}

// Look says why a finder is asked to scan.
type Look struct {
	Now      time.Time
	Homes    []string
	Settings home.Settings
	// Full asks it to look at everything afresh.
	Full bool
	// Exits says that some of its Processes may have ended.
	Exits bool
}

// Findings is all that a finder knows.
type Findings struct {
	Sessions []Live
	// Editors are the windows in which a hook's signal alone proves a session.
	Editors []sessions.EditorWindow
	// Watches are the paths whose changes the finder wants to hear of. A scan follows each change.
	Watches watch.Set
	// Processes are those whose exit it wants to hear of.
	Processes []proc.Process
	// Next is when to scan again for something that raises no event, or zero.
	Next time.Time
	// Incomplete asks the very first look to wait a moment for a Post.
	Incomplete bool
}

// Live is one session as its finder sees it.
type Live struct {
	Place sessions.Place
	// Own is passed to the agent's tracker: see sessions.Observation.
	Own any
	// LogPath is the log to follow, which need not exist yet. With none, Log stands in for it;
	// with one, only the Limits, Context.Window and ResumesAt of Log count, in place of the file's.
	LogPath string
	Log     sessions.Log
	// Subagents maps the ids of its subagents to their logs.
	Subagents map[string]string
	// Rested is when the agent last said that nothing runs, so that no earlier call or subagent is still at work.
	Rested time.Time
	// Busy is set if the agent says that it is at work, whatever its log shows.
	Busy bool
	// Replaces and Unattended are as in sessions.Found. Replaces counts only when the session comes onto the board.
	Replaces   sessions.ID
	Unattended bool
	// Offboard keeps the session off the board, while its log is still followed.
	Offboard bool
}

// Env is what a finder works with.
type Env struct {
	// Context ends when detection does.
	Context  context.Context
	Problems *Problems
	// Log reads a session's logs to their end, if the last scan listed it. A scan follows each change of its turn.
	Log func(sessions.ID) (sessions.Log, bool)
	// Go starts a goroutine that detection waits for before it ends.
	Go func(func())
	// Post runs a function on the finder's goroutine, and then a scan. It is for the finder's other goroutines.
	Post func(func())
}

// Scan looks once, and returns all that it found.
func Scan(ctx context.Context, agents []Agent, config Config, logger *slog.Logger) []sessions.Fact {
	d := newDetector(ctx, agents, logger)
	defer d.close()
	d.begin(config)
	return d.flush(time.Now())
}

// Watch sends batches of facts until ctx ends. It waits for the first Config and follows each later one.
// The first batch is all that is there at the start, and is sent even if it is empty.
func Watch(ctx context.Context, agents []Agent, configs <-chan Config, batches chan<- []sessions.Fact, logger *slog.Logger) {
	d := newDetector(ctx, agents, logger)
	defer d.close()
	d.run(configs, batches)
}
