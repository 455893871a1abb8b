package sessions

import (
	"slices"
	"time"
)

const (
	// leadLife is how long a prompt's hook counts as work when no file bears it out.
	leadLife = time.Minute
	// stopPatience is how long a Stop must go unchallenged to end a turn that only hooks can see.
	stopPatience = time.Second
)

// news is what hooks have said that the files have not yet.
type news struct {
	lead lead
	// turn is the whole turn for a session known by a lock. For others it is only ever Claude's StopFailure.
	turn     Turn
	stopping time.Time
	calls    []hookCall
	// asks are Codex's permission requests that may be unanswered, oldest first.
	asks      []hookCall
	subagents []string
	shells    int
}

// lead is a state that a signal started.
type lead struct {
	state    State
	at       time.Time
	question bool
}

func (t *tracked) leads(state State, now time.Time) bool {
	lead := t.news.lead
	return lead.state == state && (state == Asking || t.before(lead.at.Add(leadLife), now))
}

// hear applies a verified signal.
func (t *tracked) hear(s Signal, now time.Time) {
	switch s.Kind {
	case Prompted, Woken:
		t.hearPrompt(s, now)
	case CallStarted, CallEnded, CallRefused:
		t.hearCall(s, now)
	case PermissionAsked, QuestionAsked:
		t.hearAsk(s, now)
	case Stopping:
		t.news.stopping, t.news.subagents, t.news.shells = now, s.Subagents, s.Shells
		t.endAsks(s.Subagent)
	case StopBlocked:
		t.news.stopping = time.Time{}
	case TurnFailed:
		t.hearFailure(s, now)
	case TurnInterrupted:
		t.endAsks(s.Subagent)
		t.askingUntil = now.Add(logLag)
	case SubagentStarted, SubagentStopped:
		t.hearSubagent(s)
	case SessionEnded:
		if t.byLock {
			t.left = now
		}
	}
}

func (t *tracked) hearPrompt(s Signal, now time.Time) {
	known := s.Turn != "" && s.Turn == t.log.Turn.ID
	overtaken := known && (t.ID.Agent() == Codex || t.file.resting() && !t.log.Turn.open())
	if s.Subagent != "" || overtaken || s.Kind == Woken && t.reading.state == Asking {
		return
	}
	if !known {
		t.moveOn()
	}
	subagents := t.news.subagents
	t.news = news{lead: lead{state: Working, at: now}}
	if s.Kind == Woken {
		t.news.subagents = subagents
	}
	if t.byLock {
		t.news.turn = Turn{ID: s.Turn, Began: now}
	}
}

// moveOn puts the last ending and its verdict behind the session.
func (t *tracked) moveOn() {
	t.markSeen()
	t.judged, t.news.turn = Judged{}, Turn{}
}

func (t *tracked) hearAsk(s Signal, now time.Time) {
	switch {
	case t.ID.Agent() == Codex:
		// Codex refuses most questions before anyone sees them, so only its log can say that one is open.
		if s.Kind == PermissionAsked {
			t.askPermission(s, now)
		}
	case t.file.status == fileWaiting || now.Sub(t.file.answered) < logLag:
		// The notification comes seconds after the dialog, and can cross the answer.
	default:
		t.news.lead = lead{Asking, now, s.Kind == QuestionAsked}
	}
}

// endAsks notes that the main agent, or one subagent, is no longer waiting for anyone.
func (t *tracked) endAsks(subagent string) {
	t.news.asks = slices.DeleteFunc(t.news.asks, func(ask hookCall) bool { return ask.subagent == subagent })
	t.news.calls = slices.DeleteFunc(t.news.calls, func(call hookCall) bool { return call.subagent == subagent })
	if subagent == "" {
		t.endAskingLead()
	}
}

func (t *tracked) endAskingLead() {
	if t.news.lead.state == Asking {
		t.news.lead = lead{}
	}
}

func (t *tracked) hearFailure(s Signal, now time.Time) {
	if t.ID.Agent() != Claude || s.Subagent != "" {
		return
	}
	turn := Turn{ID: s.Turn, Began: t.turn().Began, Ended: now, Ending: Errored, Fault: s.Fault}
	if logged := t.log.Turn; logged.Ending == Errored && !logged.Ended.Equal(t.mark.SeenTurn) && now.Sub(logged.Ended) < stopLag {
		turn = logged
	}
	t.news = news{turn: turn}
}

func (t *tracked) hearSubagent(s Signal) {
	// Ids, not counts: a killed subagent sends no stop, and compaction sends one with no start.
	t.news.subagents = slices.DeleteFunc(slices.Clone(t.news.subagents), func(id string) bool { return id == s.Subagent })
	switch {
	case s.Subagent == "":
	case s.Kind == SubagentStarted:
		t.news.subagents = appendCapped(t.news.subagents, s.Subagent)
		t.endAskingLead()
	default:
		t.endAsks(s.Subagent)
	}
}

// reconcileNews drops what the log has just overtaken.
func (t *tracked) reconcileNews(before Log) {
	turn := t.log.Turn
	if turn != before.Turn {
		t.reconcileTurn(turn)
	}
	if t.log.Moved.After(t.news.lead.at) && !t.log.Moved.Equal(before.Moved) {
		t.endAskingLead()
	}
	t.news.calls = slices.DeleteFunc(t.news.calls, t.overtaken)
	t.news.asks = slices.DeleteFunc(t.news.asks, t.overtaken)
}

func (t *tracked) reconcileTurn(turn Turn) {
	// Claude's transcript is ahead of its session file, so there an open turn bears the lead out and does not end it.
	if t.ID.Agent() == Codex || turn.Ended.After(t.news.lead.at) && t.file.status != fileBusy {
		t.news.lead = lead{}
	}
	switch failure := t.news.turn; {
	case failure.Ending == NotEnded:
	case turn.Began.After(failure.Ended):
		t.news.turn = Turn{}
	case turn.Ending == Errored:
		// One failure, told twice. The log's name for it outlasts a restart.
		if t.mark.SeenTurn.Equal(failure.Ended) {
			t.mark.SeenTurn = turn.Ended
		}
		t.news.turn = turn
	}
}

// readHooks reads a session that has no file of its own.
func (t *tracked) readHooks(now time.Time) reading {
	news := &t.news
	if !news.stopping.IsZero() && !t.before(news.stopping.Add(stopPatience), now) {
		news.turn = Turn{ID: news.turn.ID, Began: news.turn.Began, Ended: news.stopping, Ending: Answered}
		news.stopping = time.Time{}
	}
	switch {
	case news.lead.state == Asking:
		return t.claudeAsking(byPermissionHook, news.lead.question)
	case news.turn.open():
		return t.working(byHook)
	default:
		return t.restWith(len(news.subagents), news.shells)
	}
}

// rumouredBy is the colour that a signal with no token may give.
func rumouredBy(s Signal) State {
	switch {
	case s.Kind == PermissionAsked || s.Kind == QuestionAsked:
		return Asking
	case s.Subagent != "":
		return ""
	case s.Kind == Prompted || s.Kind == Woken:
		return Working
	case s.Kind == TurnFailed && s.ID.Agent() == Claude:
		return Failed
	default:
		return ""
	}
}
