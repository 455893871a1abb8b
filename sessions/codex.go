package sessions

import (
	"cmp"
	"slices"
	"time"
)

func (f Flagged) apply(b *Board, now time.Time) {
	if t, ok := b.byID[f.ID]; !ok || t.flag == f {
		return
	}
	t, _ := b.touch(f.ID)
	if t.flag.Known && t.flag.Approval && f.Known && !f.Approval {
		t.news.asks = nil
	}
	if t.flag.Known && !t.flag.Approval && f.Approval {
		t.askedAgain = stamp(now)
	}
	t.flag, t.askingUntil = f, now.Add(settling)
}

func (t *tracked) readCodex(now time.Time) reading {
	if r, ok := t.codexAsking(); ok {
		return r
	}
	switch {
	case t.leads(Working, now):
		return t.working(byHook)
	case !t.ownTurn():
		return reading{state: Present, proof: byOpenRollout, since: t.Started}
	case !t.log.Turn.open():
		return t.restWith(t.log.Subagents, t.log.Shells)
	case t.reading.state == Asking && t.before(t.askingUntil, now):
		return t.reading
	default:
		return t.working(byRollout)
	}
}

func (t *tracked) codexAsking() (reading, bool) {
	switch {
	case t.flag.Known && t.flag.Approval:
		return asking(byDaemon, t.askedCall()), true
	case t.flag.Known && t.flag.Question:
		return asking(byDaemon, Call{Kind: QuestionCall}), true
	case !t.flag.Known && len(t.news.asks) > 0 && !t.log.AutoReview:
		return asking(byPermissionHook, t.askedCall()), true
	case t.log.Question && t.ownTurn():
		return asking(byRollout, Call{Kind: QuestionCall, Began: t.log.Moved}), true
	default:
		return reading{}, false
	}
}

// askPermission records a PermissionRequest. It carries no call id, so it is matched to its call by text.
func (t *tracked) askPermission(s Signal, now time.Time) {
	if s.Subagent == "" && s.Turn != "" && s.Turn == t.log.Turn.ID && !t.log.Turn.open() {
		return
	}
	ask := hookCall{s.Call, s.Subagent}
	ask.Began = now
	for _, call := range slices.Backward(t.news.calls) {
		if call.sameText(ask) && !slices.ContainsFunc(t.news.asks, call.is) {
			ask.ID = cmp.Or(ask.ID, call.ID)
			break
		}
	}
	t.news.asks = appendCapped(t.news.asks, ask)
}
