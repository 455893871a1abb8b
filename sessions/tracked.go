package sessions

import (
	"cmp"
	"reflect"
	"time"
)

const (
	// settling is how long a state that may be passing is kept off the board.
	settling = 150 * time.Millisecond
	// logLag is how far an agent's log may trail its other signs.
	logLag = time.Second
	// rumourLife is how long an unverified signal's colour lasts.
	rumourLife = 30 * time.Second
	// Sessions whose process exits with the turn keep an unseen ending this long.
	headlessLinger  = time.Minute
	claudeAppLinger = 10 * time.Minute
)

// The proofs that a state can name.
const (
	bySessionFile    = "session file"
	byTranscript     = "transcript"
	byRollout        = "rollout"
	byOpenRollout    = "open rollout"
	byDaemon         = "Codex daemon"
	byHook           = "hook"
	byPermissionHook = "permission hook"
	byRumour         = "unverified signal"
)

// tracked is all that is known of one session.
type tracked struct {
	Place
	rank rank
	mark Mark
	// byLock is set when hooks and an editor's lock are the only signs of the session.
	byLock     bool
	unattended bool
	left       time.Time

	log Log
	// turnAppeared is when the log's turn came into view, and witnessed that it began under our eyes.
	turnAppeared time.Time
	witnessed    bool
	file         sessionFile
	flag         Flagged
	news         news
	rumour       lead
	refusal      Refusal
	// askingUntil keeps amber up between a dismissed dialog and the log's word that the turn was aborted.
	askingUntil time.Time
	// askedAgain is when the daemon's flag last rose. It dates a question that comes before the last one's amber has gone.
	askedAgain time.Time

	judged Judged
	// sentToJudge is the last ending that was handed out for a verdict.
	sentToJudge time.Time

	adopted bool
	touched bool
	// due is when time alone may next change the reading.
	due     time.Time
	reading reading
	shown   Session
	hidden  bool
}

// reading is a state with its evidence.
type reading struct {
	state  State
	proof  string
	reason string
	detail Detail
	// since is when the evidence says that the state began, if it says.
	since time.Time
}

// before reports whether a deadline is still ahead, and books a refresh for when it passes.
func (t *tracked) before(deadline, now time.Time) bool {
	if !now.Before(deadline) {
		return false
	}
	t.due = earliest(t.due, deadline)
	return true
}

// refresh derives what the session shows from what is known of it.
func (b *Board) refresh(t *tracked, now time.Time) {
	t.touched, t.due = false, time.Time{}
	if !t.adopted {
		b.adopt(t, now)
	}
	t.reading = t.read(now)
	if !t.left.IsZero() && !t.lingers(now) {
		t.due = time.Time{}
		b.remember(t, now)
		b.remove(t, now)
		return
	}
	if t.mark.Hidden != t.signature() {
		t.mark.Hidden = ""
	}
	b.remember(t, now)

	shown := b.present(t, now)
	hidden := t.mark.Hidden != "" || t.unattended && !t.reading.active()
	if hidden != t.hidden || !reflect.DeepEqual(shown, t.shown) {
		t.shown, t.hidden, b.changed = shown, hidden, true
	}
}

func (t *tracked) read(now time.Time) reading {
	switch {
	case !t.left.IsZero():
		return t.rest(t.turn())
	case t.byLock:
		return t.readHooks(now)
	case t.ID.Agent() == Claude:
		return t.readClaude(now)
	default:
		return t.readCodex(now)
	}
}

func (r reading) active() bool {
	return r.state == Asking || r.state == Working || r.state == Background
}

func (t *tracked) lingers(now time.Time) bool {
	switch {
	case !t.reading.state.Unseen():
		return false
	case t.ClaudeApp:
		return t.before(t.left.Add(claudeAppLinger), now)
	default:
		return t.Headless && t.before(t.left.Add(headlessLinger), now)
	}
}

// turn is the latest turn, by hooks where they are ahead of the log.
func (t *tracked) turn() Turn {
	if t.byLock || t.news.turn.Ending != NotEnded {
		return t.news.turn
	}
	return t.log.Turn
}

// ownTurn reports whether the log's turn began during the life of the process that holds it.
func (t *tracked) ownTurn() bool {
	began := t.log.Turn.Began
	return t.witnessed || !began.IsZero() && !began.Before(t.Started)
}

func (t *tracked) logProof() string {
	switch {
	case t.byLock || t.news.turn.Ending != NotEnded:
		return byHook
	case t.ID.Agent() == Claude:
		return byTranscript
	default:
		return byRollout
	}
}

// rest reads a session in which nothing runs.
func (t *tracked) rest(turn Turn) reading {
	r := reading{state: Idle, proof: t.logProof(), since: cmp.Or(turn.Ended, turn.Began, t.Started)}
	switch {
	case turn.Ending == Interrupted:
		r.reason = "Interrupted"
	case !turn.leftSomething() || turn.Ended.Equal(t.mark.SeenTurn):
	case turn.Ending == Answered:
		r.state, r.reason = Done, "Finished"
	case turn.Fault == OutputLimited:
		r.state, r.reason = Done, "Answer cut short"
	case t.ID.Agent() == Claude:
		r.state, r.reason = Failed, turn.Fault.words()
	default:
		r.state, r.reason = Stopped, turn.Fault.words()
	}
	return r
}

// restWith reads a session whose turn is over and whose background work may not be.
// Subagents hold back green, since the answer is not final. A dev server does not.
func (t *tracked) restWith(subagents, shells int) reading {
	r := t.rest(t.turn())
	switch {
	case subagents > 0 && !r.state.NeedsUser():
		r.state, r.reason = Background, stillRunning(subagents, "subagent")
	case shells > 0 && r.state == Idle:
		r.state, r.reason = Background, stillRunning(shells, "shell")
	}
	return r
}

func (t *tracked) working(proof string) reading {
	r := reading{state: Working, proof: proof, reason: "Working"}
	if turn := t.turn(); turn.open() {
		r.since = turn.Began
	}
	if call, ok := t.latestCall(); ok {
		r.reason, r.detail = call.Kind.doing(), call.Detail
	}
	return r
}

func asking(proof string, call Call) reading {
	r := reading{state: Asking, proof: proof, reason: call.Kind.wanting(), since: call.Began}
	if call.Kind != QuestionCall && call.Kind != PlanCall {
		r.detail = call.Detail
	}
	return r
}
