package tail

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// maxOpenCalls bounds a log whose calls never return.
const maxOpenCalls = 64

// digest folds a log's events into the little that the board needs.
// It clones each string that it keeps, since an event's strings pin its whole line.
type digest struct {
	traits transcript.Traits
	// log holds all but Calls, Question and the counts, which depend on the process too.
	log   sessions.Log
	calls []openCall
	tasks map[string]task
	// approvals are the dialogs that wait, oldest first.
	approvals []approval
	// asked is when the model left a question open.
	asked time.Time
	// sawStart is set once the start of any turn has been read.
	sawStart bool
	// spoke is set while the model's last act is text, which may turn out to be the answer.
	spoke bool
	// worked is set once the model has done anything in this turn but compact it.
	worked bool
	// replyDue is set while the last thing in the turn is a prompt or a result, which the model is always asked about.
	replyDue bool
	// emptyHanded is set if the helper that ran this turn brought nothing back.
	emptyHanded bool
	// foreground is set for the log of a side chat or a reviewer, and silentFailures is as in transcript.Meta.
	foreground, silentFailures bool
	// latest stands in for the time of a record that has none.
	latest time.Time
}

type openCall struct {
	sessions.Call
	// detail is the filter, not yet run: most calls return before anybody looks.
	detail func() sessions.Detail
}

type approval struct {
	id   string
	call sessions.Call
}

type task struct {
	began    time.Time
	subagent bool
}

func newDigest(format transcript.Format) digest {
	return digest{traits: format.Traits(), tasks: map[string]task{}}
}

func (d *digest) add(e transcript.Event) {
	if e.At.IsZero() {
		e.At = d.latest
	}
	d.latest = e.At
	switch e.Kind {
	case transcript.Began:
		d.begin(e)
	case transcript.Rejoined:
		d.log.Turn.ID, d.emptyHanded = strings.Clone(e.Turn), e.Ending == sessions.Unanswered
	case transcript.Proposed:
		d.work(e.At)
		d.log.Plan = true
	case transcript.Said:
		d.work(e.At)
		d.spoke = e.Text != ""
	case transcript.Resumed:
		d.work(e.At)
	case transcript.Called:
		if !e.Subagent {
			d.work(e.At)
		}
		d.call(e)
	case transcript.Returned:
		d.log.Moved, d.log.Turn.Began = e.At, cmp.Or(d.log.Turn.Began, e.At)
		d.calls = slices.DeleteFunc(d.calls, func(c openCall) bool { return c.ID == e.ID })
		d.replyDue, d.log.Aborting = true, e.Ending == sessions.Interrupted
	case transcript.Ended:
		if e.Ending == sessions.Unanswered {
			e.Ending = d.wordlessEnding()
		}
		d.end(e)
	case transcript.Rested:
		d.Rest(e.At)
		d.log.Closed = true
	case transcript.StopHooksMoved:
		d.log.StopHooks = sessions.StopHooks{Stage: e.Stage, Since: e.At}
	default:
		d.note(e)
	}
}

func (d *digest) begin(e transcript.Event) {
	writtenLate := !d.sawStart && transcript.StartsLate(e, d.log.Turn.Began)
	d.sawStart = true
	if writtenLate {
		d.log.Turn.ID, d.log.Turn.Began = strings.Clone(e.Turn), e.At
		return
	}
	d.log.Turn = sessions.Turn{ID: strings.Clone(e.Turn), Began: e.At}
	d.log.Plan, d.log.Goal, d.approvals = false, e.Goal, nil
	d.log.Closed, d.log.Queued, d.log.Aborting, d.log.ResumesAt = false, false, false, time.Time{}
	d.calls, d.spoke, d.worked, d.replyDue, d.emptyHanded = nil, false, false, false, false
}

// wordlessEnding judges a turn whose ending has neither an answer nor an error.
func (d *digest) wordlessEnding() sessions.Ending {
	switch {
	case d.silentFailures && (d.replyDue || d.emptyHanded):
		return sessions.Errored
	case d.emptyHanded || !d.worked:
		return sessions.Unanswered
	case d.silentFailures && !d.spoke && !d.log.Plan:
		// The model may have been cut off while it thought, or have had nothing to say.
		return sessions.Unanswered
	default:
		// Work can be finished with no closing words, as when a plan is the result.
		return sessions.Answered
	}
}

// note takes the events that neither open nor close anything in the turn.
func (d *digest) note(e transcript.Event) {
	switch e.Kind {
	case transcript.Prompted:
		d.asked, d.replyDue = time.Time{}, true
	case transcript.Asked:
		d.asked = e.At
	case transcript.ApprovalAsked, transcript.ApprovalAnswered:
		d.noteApproval(e)
	case transcript.Detached:
		d.tasks[strings.Clone(e.Task)] = task{e.At, e.Subagent}
	case transcript.Reported:
		delete(d.tasks, e.Task)
	case transcript.Opened, transcript.Configured:
		d.configure(e)
	case transcript.Metered:
		if e.Context.Tokens > 0 {
			d.log.Context = e.Context
		}
		if e.Limits != nil {
			d.log.Limits = e.Limits
		}
	case transcript.Enqueued, transcript.Withdrawn:
		d.log.Queued = e.Kind == transcript.Enqueued
	case transcript.ResumeScheduled:
		for _, limit := range d.log.Limits {
			d.log.ResumesAt = limit.ResetsAt
		}
	case transcript.ResumeCancelled:
		d.log.ResumesAt = time.Time{}
	case transcript.Compacted:
		d.log.Context, d.worked, d.replyDue = sessions.Context{}, false, false
	}
}

func (d *digest) configure(e transcript.Event) {
	keep(&d.log.Model, e.Model)
	keep(&d.log.Branch, e.Branch)
	keep(&d.log.Folder, e.Cwd)
	if e.Reviewer != "" {
		d.log.AutoReview = e.Reviewer == transcript.ByModel
	}
	if e.Mode == transcript.Acting {
		d.log.Plan = false
	}
	if e.Meta != nil {
		d.foreground, d.silentFailures = e.Meta.SideChat || e.Meta.Reviewer, e.Meta.SilentFailures
	}
}

func keep(field *string, value string) {
	if value != "" && value != *field {
		*field = strings.Clone(value)
	}
}

// work notes that the model is at work. That opens a turn whose start lies before what was read,
// and reopens one whose ending was only the last thing written so far.
func (d *digest) work(at time.Time) {
	d.log.Moved, d.log.Closed = at, false
	d.spoke, d.worked, d.replyDue = false, true, false
	if turn := d.log.Turn; d.traits.ProvisionalEndings || turn.Began.IsZero() {
		d.log.Turn = sessions.Turn{ID: turn.ID, Began: cmp.Or(turn.Began, at)}
	}
}

func (d *digest) call(e transcript.Event) {
	if len(d.calls) == maxOpenCalls {
		d.calls = slices.Delete(d.calls, 0, 1)
	}
	call := sessions.Call{ID: strings.Clone(e.ID), Kind: e.Call.Kind, Began: e.At, Several: e.Several}
	d.calls = append(d.calls, openCall{call, e.Call.Detail})
}

func (d *digest) noteApproval(e transcript.Event) {
	d.approvals = slices.DeleteFunc(d.approvals, func(a approval) bool { return a.id == e.Task })
	if e.Kind == transcript.ApprovalAnswered {
		return
	}
	if len(d.approvals) == maxOpenCalls {
		d.approvals = slices.Delete(d.approvals, 0, 1)
	}
	call := sessions.Call{ID: strings.Clone(e.ID), Kind: e.Call.Kind, Detail: e.Call.Detail(), Began: e.At}
	d.approvals = append(d.approvals, approval{strings.Clone(e.Task), call})
}

func (d *digest) end(e transcript.Event) {
	turn := &d.log.Turn
	if e.Turn != "" && turn.ID != "" && e.Turn != turn.ID {
		return
	}
	keep(&turn.ID, e.Turn)
	turn.Began, turn.Ended, turn.Ending, turn.Fault = cmp.Or(turn.Began, e.At), e.At, e.Ending, e.Fault
	if e.Fault == sessions.OutputLimited {
		turn.Ending = sessions.Answered
	}
	if e.Ending == sessions.Interrupted {
		d.asked, d.approvals = time.Time{}, nil
	}
	d.calls, d.log.StopHooks = nil, sessions.StopHooks{}
}

// Rest ends a turn that recorded no ending of its own.
func (d *digest) Rest(at time.Time) {
	switch {
	case !d.log.Turn.Open():
	case d.spoke:
		d.end(transcript.Event{At: d.log.Moved, Ending: sessions.Answered})
	default:
		d.end(transcript.Event{At: at, Ending: sessions.Unanswered})
	}
}

// stateKey is the part of a digest that can change a lamp or a name. The rest is routine: calls, tokens and times.
type stateKey struct {
	turn                       sessions.Turn
	stopHooks                  sessions.HookStage
	asked                      time.Time
	folder                     string
	tasks, approvals           int
	question, plan, autoReview bool
}

func (d *digest) stateKey() stateKey {
	question := slices.ContainsFunc(d.calls, func(c openCall) bool { return c.Kind == sessions.QuestionCall })
	return stateKey{
		turn:       d.log.Turn,
		stopHooks:  d.log.StopHooks.Stage,
		asked:      d.asked,
		folder:     d.log.Folder,
		tasks:      len(d.tasks),
		approvals:  len(d.approvals),
		question:   question,
		plan:       d.log.Plan,
		autoReview: d.log.AutoReview,
	}
}

// Summary is the log without its counts of background work, and without the calls that were left behind before since.
func (d *digest) Summary(since time.Time) sessions.Log {
	log := d.log
	log.Calls = d.callsSince(since)
	if len(d.approvals) > 0 {
		log.Approval, log.ApprovalOf = true, d.approvals[0].call
	}
	return log
}

// Asked is when the model left a question open, or zero.
func (d *digest) Asked() time.Time { return d.asked }

// IsBackground reports whether a session's answer waits for this log's work, as it does for all but a side chat's or a reviewer's.
func (d *digest) IsBackground() bool { return !d.foreground }

// WorksSince reports whether a turn is open that has been written to since a time.
func (d *digest) WorksSince(since time.Time) bool {
	return d.log.Turn.Open() && !d.latest.Before(since)
}

// SpokeLastBefore reports whether a turn is open whose last act was text, written before a time.
func (d *digest) SpokeLastBefore(at time.Time) bool {
	return d.log.Turn.Open() && d.spoke && at.After(d.log.Moved)
}

// Tasks names the subagents and counts the shells that have not reported back.
// It forgets shells from before the process started, and subagents from before since.
func (d *digest) Tasks(started, since time.Time) (subagents []string, shells int) {
	for id, task := range d.tasks {
		switch {
		case !task.subagent && !task.began.Before(started):
			shells++
		case task.subagent && !task.began.Before(since) && !d.traits.UnreportedSubagents:
			subagents = append(subagents, id)
		default:
			delete(d.tasks, id)
		}
	}
	return subagents, shells
}

// callsSince lists the open calls, less those that were left behind before since.
func (d *digest) callsSince(since time.Time) []sessions.Call {
	var calls []sessions.Call
	for i := range d.calls {
		call := &d.calls[i]
		if call.Began.Before(since) {
			continue
		}
		if call.detail != nil {
			call.Detail, call.detail = call.detail(), nil
		}
		calls = append(calls, call.Call)
	}
	return calls
}
