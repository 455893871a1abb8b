package guard

import (
	"slices"
	"time"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// sessionStart divides the user's work from the agent's own.
type sessionStart struct {
	at time.Time
	// assumed is set when no session is known, and an hour ago stands in.
	assumed bool
}

// findSessionStart takes the time at which a hook saw the session start, or else its log's first.
func findSessionStart(call event.Call) sessionStart {
	const headSize = 256 << 10
	var began time.Time
	if call.Session != "" {
		// Either source may be missing, and the next then serves.
		memo, _ := session.Load(call)
		began = memo.Began
	}
	if began.IsZero() {
		_ = session.Head(call, headSize, func(e transcript.Event) {
			if began.IsZero() {
				began = e.At
			}
		})
	}
	if began.IsZero() {
		return sessionStart{at: time.Now().Add(-time.Hour), assumed: true}
	}
	return sessionStart{at: began}
}

// loggedDir looks in the session's log for the folder that a call was told to run in, since an agent
// may leave that out of a hook's payload. It is empty if the log names none.
func loggedDir(call event.Call) (dir string, known bool) {
	if call.Tool.Dir != "" || len(call.Tool.Lines) == 0 {
		return "", true
	}
	const tailSize = 256 << 10
	line := call.Tool.Lines[0]
	open := map[string]sessions.ToolCall{}
	ranElsewhere := false
	// With no log there is nothing to say that the folder differs.
	_ = session.Tail(call, tailSize, func(e transcript.Event) {
		switch e.Kind {
		case transcript.Called:
			open[e.ID] = e.Call
		case transcript.Returned:
			ranElsewhere = ranElsewhere || open[e.ID].Dir != "" && slices.Contains(open[e.ID].Lines, line)
			delete(open, e.ID)
		case transcript.Began, transcript.Ended:
			clear(open)
			ranElsewhere = false
		}
	})
	if logged, ok := open[call.ToolUseID]; ok {
		open = map[string]sessions.ToolCall{"": logged}
	}
	return dirOfLine(open, line, ranElsewhere)
}

// dirOfLine gives the folder of the open calls that run a line, if they agree on one.
// RanElsewhere says that a call which has returned in this turn gave the line a folder.
func dirOfLine(open map[string]sessions.ToolCall, line string, ranElsewhere bool) (dir string, known bool) {
	var dirs []string
	namesAny := false
	for _, logged := range open {
		namesAny = namesAny || logged.Dir != ""
		if slices.Contains(logged.Lines, line) && !slices.Contains(dirs, logged.Dir) {
			dirs = append(dirs, logged.Dir)
		}
	}
	if len(dirs) == 1 && shell.Known(dirs[0]) {
		return dirs[0], true
	}
	// A slow script returns early, and goes on while the agent waits for it in another call.
	if len(dirs) == 0 && len(open) > 0 && ranElsewhere {
		return "", false
	}
	// A script may have put the line together, so any folder that it names could be the one.
	return "", !namesAny
}
