package guard

import (
	"cmp"
	"path"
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

// logPart is how much of each end of a log is read.
const logPart = 256 << 10

// findSessionStart takes the time at which a hook saw the session start, or else its log's first.
func findSessionStart(call event.Call) sessionStart {
	var began time.Time
	if call.Session != "" {
		// Either source may be missing, and the next then serves.
		memo, _ := session.Load(call)
		began = memo.Began
	}
	if began.IsZero() {
		_ = session.Head(call, logPart, func(e transcript.Event) { began = cmp.Or(began, e.At) })
	}
	if began.IsZero() {
		return sessionStart{at: time.Now().Add(-time.Hour), assumed: true}
	}
	return sessionStart{at: began}
}

// loggedDir looks in the session's log for the folder that a call was told to run in.
// It is empty if the log names none, or if the payload has given it already.
func loggedDir(call event.Call) (dir string, known bool) {
	if call.Caller.Hooks == nil || !call.Traits().MayOmitCommandDir {
		return "", true
	}
	if call.Tool.Dir != "" || len(call.Tool.Lines) == 0 {
		return "", true
	}
	turn := turnLog{line: call.Tool.Lines[0], open: map[string]sessions.ToolCall{}}
	// With no log there is nothing to say that the folder differs.
	_ = session.Tail(call, logPart, turn.add)
	if logged, ok := turn.open[call.ToolUseID]; ok {
		turn.open = map[string]sessions.ToolCall{"": logged}
	}
	dir, known = turn.dirOfLine()
	if path.IsAbs(dir) || dir == "" && known {
		return dir, true
	}
	if turn.cwd == "" {
		_ = session.Head(call, logPart, turn.addCwd)
	}
	// A payload that names another folder than the session's names the command's.
	if turn.cwd != "" && turn.cwd != call.Cwd {
		return "", true
	}
	return dir, known
}

// turnLog is what the end of a log says about where one line runs.
type turnLog struct {
	line string
	// cwd is the session's own folder.
	cwd string
	// open are the calls that have not returned, by id.
	open map[string]sessions.ToolCall
	// ranElsewhere is set when a call that has returned in this turn gave the line a folder.
	ranElsewhere bool
}

func (t *turnLog) add(e transcript.Event) {
	t.addCwd(e)
	switch e.Kind {
	case transcript.Called:
		t.open[e.ID] = e.Call
	case transcript.Returned:
		if returned := t.open[e.ID]; returned.Dir != "" && slices.Contains(returned.Lines, t.line) {
			t.ranElsewhere = true
		}
		delete(t.open, e.ID)
	case transcript.Began, transcript.Ended:
		clear(t.open)
		t.ranElsewhere = false
	}
}

func (t *turnLog) addCwd(e transcript.Event) {
	if e.Kind == transcript.Opened || e.Kind == transcript.Configured {
		t.cwd = cmp.Or(e.Cwd, t.cwd)
	}
}

// dirOfLine gives the folder of the open calls that run the line, if they agree on one.
func (t *turnLog) dirOfLine() (dir string, known bool) {
	var dirs []string
	namesAny := false
	for _, logged := range t.open {
		namesAny = namesAny || logged.Dir != ""
		if slices.Contains(logged.Lines, t.line) && !slices.Contains(dirs, logged.Dir) {
			dirs = append(dirs, logged.Dir)
		}
	}
	if len(dirs) == 1 && shell.Known(dirs[0]) {
		return dirs[0], true
	}
	// A slow script returns early, and goes on while the agent waits for it in another call.
	if len(dirs) == 0 && len(t.open) > 0 && t.ranElsewhere {
		return "", false
	}
	// A script may have put the line together, so any folder that it names could be the one.
	return "", !namesAny
}
