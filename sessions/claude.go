package sessions

import (
	"cmp"
	"time"
)

// stopLag replaces logLag once a Stop hook has shown that an answer is on its way to the transcript.
const stopLag = 3 * time.Second

// The statuses of Claude's session file.
const (
	fileBusy    = "busy"
	fileWaiting = "waiting"
	fileIdle    = "idle"
	fileShell   = "shell"
)

// sessionFile is the last word of Claude's session file that could be understood.
type sessionFile struct {
	last     Registered
	status   string
	question bool
	// changed is when the status came into view, and answered when it last stopped being waiting.
	changed  time.Time
	answered time.Time
	// restedOn is the ending that stood when the session was last at rest, and ran is set if it has stirred since.
	restedOn time.Time
	ran      bool
}

func (f sessionFile) resting() bool { return f.status == fileIdle || f.status == fileShell }

func (f Registered) apply(b *Board, now time.Time) {
	if t, ok := b.byID[f.ID]; !ok || t.file.last == f {
		return
	}
	t, _ := b.touch(f.ID)
	t.file.last = f
	status, known := t.statusIn(f)
	if !known {
		return
	}
	if t.file.resting() && status == fileBusy {
		t.resume(cmp.Or(f.At, now))
	}
	if t.file.status == fileWaiting && status != fileWaiting {
		t.file.answered = now
	}
	t.file.status, t.file.question, t.file.changed = status, f.WaitingFor == "input needed", now
	t.file.ran = t.file.ran || !t.file.resting() || t.news.lead.state != ""
	t.news.lead = lead{}
}

func (t *tracked) statusIn(f Registered) (status string, known bool) {
	switch f.Status {
	case fileWaiting:
		if f.WaitingFor != "dialog open" {
			return fileWaiting, true
		}
		// The user's own dialog, such as /status, hides whether a turn runs behind it.
		if t.log.Turn.open() && !t.file.resting() && t.ownTurn() {
			return fileBusy, true
		}
		if t.file.status == fileShell {
			return fileShell, true
		}
		return fileIdle, true
	case fileBusy, fileIdle, fileShell:
		return f.Status, true
	default:
		return "", false
	}
}

// resume notes that a resting session became busy, which puts its last ending behind it.
// A turn so short that it ended before the file said busy is this turn, and stays unseen.
func (t *tracked) resume(at time.Time) {
	if turn := t.turn(); turn.Ended.Equal(t.file.restedOn) && at.Sub(turn.Ended) > logLag {
		t.moveOn()
	}
}

func (t *tracked) readClaude(now time.Time) reading {
	switch {
	case t.leads(Asking, now):
		return t.claudeAsking(byPermissionHook, t.news.lead.question)
	case t.leads(Working, now):
		return t.working(byHook)
	case t.file.status == fileWaiting:
		return t.claudeAsking(bySessionFile, t.file.question)
	case t.file.status == fileBusy && t.news.turn.Ending == NotEnded:
		return t.claudeBusy()
	case t.file.status == "" && t.turn().open() && t.ownTurn():
		return t.working(byTranscript)
	case t.news.turn.Ending == NotEnded && t.unsettled(now):
		return t.reading
	}
	t.file.restedOn, t.file.ran = t.turn().Ended, false
	r := t.restWith(0, t.claudeShells())
	if !r.state.Unseen() {
		r.proof = bySessionFile
	}
	return r
}

func (t *tracked) claudeAsking(proof string, question bool) reading {
	call := t.askedCall()
	if question {
		call = Call{Kind: QuestionCall}
	}
	r := asking(proof, call)
	if t.file.status == fileWaiting {
		r.since = t.file.last.At
	}
	return r
}

// claudeBusy tells a running turn from subagents that outlive one: the file says busy for both.
func (t *tracked) claudeBusy() reading {
	turn := t.log.Turn
	ended := turn.Ending != NotEnded && !turn.Ended.Equal(t.file.restedOn)
	subagents := max(t.log.Subagents, len(t.news.subagents))
	switch {
	case ended && subagents > 0:
		return reading{state: Background, proof: bySessionFile, reason: stillRunning(subagents, "subagent"), since: turn.Ended}
	case ended && t.reading.state == Background:
		return t.reading
	}
	r := t.working(bySessionFile)
	r.since = cmp.Or(r.since, t.file.last.At)
	return r
}

// unsettled reports whether the session file and the transcript may still be catching up with each other.
func (t *tracked) unsettled(now time.Time) bool {
	if t.reading.state == "" {
		return false
	}
	turn := t.log.Turn
	if !t.file.ran {
		// The transcript is ahead: it shows a turn that the file has yet to call busy.
		if turn.open() {
			return t.before(t.turnAppeared.Add(logLag), now)
		}
		return t.before(t.turnAppeared.Add(settling), now)
	}
	switch {
	case turn.Ending != NotEnded && !turn.Ended.Equal(t.file.restedOn):
		return t.before(t.file.changed.Add(settling), now)
	case t.file.changed.Sub(t.news.stopping) < stopLag:
		return t.before(t.file.changed.Add(stopLag), now)
	default:
		return t.before(t.file.changed.Add(logLag), now)
	}
}

// claudeShells counts background shells. Only the terminal UI reports them in the session file.
func (t *tracked) claudeShells() int {
	switch {
	case t.file.status == fileShell:
		return max(t.log.Shells, 1)
	case t.ClaudeApp || t.Surface == EditorExtension:
		return t.log.Shells
	default:
		return 0
	}
}
