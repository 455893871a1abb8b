package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// What is kept of a session, so that memory does not grow with its log.
const (
	// MaxKept bounds the commands, and the edits, of each log.
	MaxKept   = 4000
	maxOpen   = 256
	maxLine   = 2000
	maxOutput = 1200
	// maxPolled bounds the output gathered from a command that is asked for it piece by piece.
	maxPolled = 256 << 10
)

// recorder folds the events of one log into commands and edits. A call goes through these states:
//
//	state    event                          next
//	(none)   Called                         open
//	open     Returned with a result         recorded
//	open     Ran or Patched                 recorded
//	open     Returned, but it runs on       running
//	running  Reported, or a poll's result   recorded
//	any      the log ends                   recorded, with no result
type recorder struct {
	traits   transcript.Traits
	subagent string
	turn     turnTracker

	folder, cwd string
	first, now  Moment
	commands    []*Command
	edits       []*Edit

	open []*call
	// running is by task, or by the id of the call until its task is known.
	running map[string]*call
	// polls maps the id of a call that asks after a running command to that command's task.
	polls map[string]string
	// unheard are the tasks whose end was reported without their output, which may yet be asked for.
	unheard map[string]*call
	// lastReturned is the last command recorded from its Returned. A Ran may still follow, with more of its output.
	lastReturned *call
	// delegated holds when each subagent was last known to be at work.
	delegated map[string]Moment
	// scripts are the files that the session wrote outside the project.
	scripts map[string]bool
	// emptyTSConfigs are the files seen to list only references. tsconfigReads maps a reading tool's call to its file.
	emptyTSConfigs map[string]bool
	tsconfigReads  map[string]string

	damaged               int
	lastDamage, forgotten Moment
}

// call is a command line, or a use of an editing tool, whose end has not been recorded.
type call struct {
	id, tool, cwd   string
	line            string
	edits           []*Edit
	began, returned Moment
	// output is what it has printed so far.
	output string
	cut    bool
	// hasSiblings is set if the call ran several lines, so that its result is not this one's.
	hasSiblings bool
	recorded    *Command
}

func newRecorder(traits transcript.Traits, subagent string) *recorder {
	return &recorder{
		traits:    traits,
		subagent:  subagent,
		running:   map[string]*call{},
		polls:     map[string]string{},
		unheard:   map[string]*call{},
		delegated: map[string]Moment{},
		scripts:   map[string]bool{},

		emptyTSConfigs: map[string]bool{},
		tsconfigReads:  map[string]string{},
	}
}

func (r *recorder) add(e transcript.Event) {
	r.advance(e)
	r.turn.add(e, r.now)
	switch e.Kind {
	case transcript.Called:
		r.called(e)
	case transcript.Returned:
		r.returned(e)
	case transcript.Ran:
		r.ran(e)
	case transcript.Patched:
		r.patched(e)
	case transcript.Delegated:
		r.delegated[strings.Clone(e.Task)] = r.now
	case transcript.Detached:
		r.detached(e)
	case transcript.Reported:
		r.reported(e)
	case transcript.Damaged:
		r.damaged++
		r.lastDamage = r.now
	}
}

// advance moves the clock, which never runs backwards within a log, and follows the working folder.
func (r *recorder) advance(e transcript.Event) {
	r.now.row++
	if e.At.After(r.now.At) {
		r.now.At = e.At
	}
	if r.first.At.IsZero() {
		r.first = r.now
	}
	if (e.Kind == transcript.Opened || e.Kind == transcript.Configured) && e.Cwd != "" && e.Cwd != r.cwd {
		r.cwd = strings.Clone(e.Cwd)
		r.folder = cmp.Or(r.folder, r.cwd)
	}
}

func (r *recorder) called(e transcript.Event) {
	tool := e.Call
	base := call{id: strings.Clone(e.ID), tool: strings.Clone(tool.Name), cwd: r.cwd, began: r.now}
	if tool.Dir != "" && shell.Known(tool.Dir) {
		base.cwd = strings.Clone(shell.Command{Dir: r.cwd}.Path(tool.Dir))
	}
	if r.running[e.Task] != nil {
		r.polls[base.id] = strings.Clone(e.Task)
	}
	r.noteTSConfigRead(e)
	base.hasSiblings = len(tool.Lines) > 1 || len(tool.Lines) > 0 && len(tool.Writes) > 0
	for _, line := range tool.Lines {
		command := base
		command.line = strings.Clone(line)
		r.open = append(r.open, &command)
	}
	if edits := editsByTool(tool, base.cwd); len(edits) > 0 {
		base.edits = edits
		r.open = append(r.open, &base)
	} else if tool.MayEdit {
		r.keep(&Edit{By: base.tool, Possible: true, Ended: r.now})
	}
	for len(r.open) > maxOpen {
		r.abandon(r.take(0))
	}
}

func editsByTool(tool sessions.ToolCall, cwd string) (edits []*Edit) {
	for _, write := range tool.Writes {
		if write.Path == "" {
			continue
		}
		edit := editFrom(write.Write, write.Replaced)
		edit.Path, edit.By = shell.Command{Dir: cwd}.Path(write.Path), tool.Name
		edits = append(edits, edit)
	}
	return edits
}

func (r *recorder) take(i int) *call {
	c := r.open[i]
	r.open = slices.Delete(r.open, i, i+1)
	return c
}

func (r *recorder) returned(e transcript.Event) {
	if file, isRead := r.tsconfigReads[e.ID]; isRead {
		delete(r.tsconfigReads, e.ID)
		r.sawTSConfig(file, e.Outcome().Output)
	}
	if task, isPoll := r.polls[e.ID]; isPoll {
		delete(r.polls, e.ID)
		r.polled(task, e.Outcome())
		return
	}
	at := slices.IndexFunc(r.open, func(c *call) bool { return c.id == e.ID })
	if at < 0 {
		return
	}
	if r.traits.SeparateOutcomes {
		r.returnedWithoutRecord(at, e)
		return
	}
	// The calls of one message are run in turn, so the later ones start only now.
	for _, later := range r.open[at+1:] {
		later.began, later.cwd = r.now, strings.Clone(cmp.Or(e.Cwd, later.cwd))
	}
	c, outcome := r.take(at), e.Outcome()
	c.returned = r.now
	if c.edits == nil && outcome.Status == transcript.Unknown && outcome.Output == "" {
		r.running[c.id] = c // If it runs on, the next event says as which task.
		return
	}
	r.record(c, r.now, outcome)
}

// returnedWithoutRecord is for a call that has had no Ran or Patched. In older logs, what the model was told is all there is.
func (r *recorder) returnedWithoutRecord(at int, e transcript.Event) {
	for _, c := range r.open[at:] {
		c.returned = r.now
	}
	c := r.open[at]
	if c.hasSiblings {
		return
	}
	switch outcome := e.Outcome(); {
	case outcome.Task != "":
		c.output, c.cut = strings.Clone(outcome.Output), outcome.Cut
		r.running[strings.Clone(outcome.Task)] = r.take(at)
	case outcome.Status != transcript.Unknown:
		r.lastReturned = c
		r.record(r.take(at), r.now, outcome)
	}
}

func (r *recorder) polled(task string, outcome transcript.Outcome) {
	c := r.running[task]
	if c == nil {
		return
	}
	c.output += outcome.Output
	c.cut = c.cut || outcome.Cut || len(c.output) > maxPolled
	c.output = c.output[max(0, len(c.output)-maxPolled):]
	c.returned = r.now
	if outcome.Status == transcript.Succeeded || outcome.Status == transcript.Failed {
		delete(r.running, task)
		outcome.Output, outcome.Cut = c.output, c.cut
		r.lastReturned = c
		r.record(c, r.now, outcome)
	}
}

func (r *recorder) ran(e transcript.Event) {
	if len(e.Call.Lines) == 0 {
		return
	}
	isOpen := slices.ContainsFunc(r.open, func(c *call) bool { return c.line == e.Call.Lines[0] })
	if last := r.lastReturned; last != nil && last.recorded != nil && last.line == e.Call.Lines[0] && !isOpen {
		r.lastReturned = nil
		describe(last.recorded, lineOf(last, e.Outcome()))
		r.doubtEmptyTypeChecks(last.recorded)
		return
	}
	c := &call{line: e.Call.Lines[0], cwd: strings.Clone(cmp.Or(e.Call.Dir, r.cwd)), began: r.now}
	if e.Started.Before(r.now.At) {
		c.began.At = e.Started
	}
	maps.DeleteFunc(r.running, func(_ string, other *call) bool { return other.line == c.line })
	// An earlier call with the same text may have been refused, so the latest is the one that ran.
	for i, open := range slices.Backward(r.open) {
		isComputed := strings.Contains(open.line, "${") && open.returned == Moment{}
		if open.edits == nil && (open.line == c.line || open.id == e.ID || isComputed) {
			r.take(i)
			if open.began.At.After(c.began.At) {
				c.began.At = open.began.At
			}
			break
		}
	}
	r.record(c, r.now, e.Outcome())
}

func (r *recorder) patched(e transcript.Event) {
	r.open = slices.DeleteFunc(r.open, func(c *call) bool { return c.edits != nil || strings.HasPrefix(c.line, "apply_patch") })
	outcome := e.Outcome()
	patch := sessions.ToolCall{Name: "apply_patch", Writes: outcome.Writes}
	r.recordEdits(editsByTool(patch, r.cwd), r.now, outcome.Status)
}

func (r *recorder) detached(e transcript.Event) {
	if e.Subagent {
		r.delegated[strings.Clone(e.Task)] = never()
	} else if c := r.running[e.ID]; c != nil {
		delete(r.running, e.ID)
		c.returned = never()
		r.running[strings.Clone(e.Task)] = c
	}
}

func (r *recorder) reported(e transcript.Event) {
	if r.delegated[e.Task] == never() {
		r.delegated[strings.Clone(e.Task)] = r.now
		return
	}
	outcome := e.Outcome()
	if c := r.running[e.Task]; c != nil {
		delete(r.running, e.Task)
		r.record(c, r.now, outcome)
		if outcome.Output == "" && len(r.unheard) < maxOpen {
			r.unheard[strings.Clone(e.Task)] = c
		}
	} else if c := r.unheard[e.Task]; c != nil && c.recorded != nil && outcome.Output != "" {
		delete(r.unheard, e.Task)
		describe(c.recorded, lineOf(c, outcome))
		r.doubtEmptyTypeChecks(c.recorded)
	}
}

// closed gives a copy in which the calls that have not ended are recorded too. The recorder itself can read on.
func (r *recorder) closed() *recorder {
	ended := *r
	ended.commands, ended.edits = slices.Clone(r.commands), slices.Clone(r.edits)
	unfinished := slices.Concat(r.open, slices.Collect(maps.Values(r.running)))
	for _, c := range unfinished {
		ended.abandon(c)
	}
	return &ended
}

func (r *recorder) abandon(c *call) {
	// Where every patch has a record of its own, one that returned without it was never applied.
	if c.edits != nil && r.traits.SeparateOutcomes && c.returned != (Moment{}) {
		return
	}
	r.record(c, cmp.Or(c.returned, c.began), transcript.Outcome{Output: c.output})
}

func (r *recorder) record(c *call, ended Moment, outcome transcript.Outcome) {
	if c.edits != nil {
		r.recordEdits(c.edits, ended, outcome.Status)
	} else if outcome.Status != transcript.Refused {
		r.recordCommand(c, ended, outcome)
	}
}

func (r *recorder) recordEdits(edits []*Edit, ended Moment, status transcript.Status) {
	if status == transcript.Refused {
		return
	}
	for _, asked := range edits {
		edit := *asked
		edit.Ended, edit.Possible = ended, edit.Possible || status != transcript.Succeeded
		edit.Restores = r.undoesEarlier(&edit)
		r.keep(&edit)
	}
}

// undoesEarlier reports whether an edit is the reverse of one shortly before it.
func (r *recorder) undoesEarlier(edit *Edit) bool {
	const recent = 8
	return edit.before != edit.after && slices.ContainsFunc(r.edits[max(0, len(r.edits)-recent):], func(earlier *Edit) bool {
		return earlier.Path == edit.Path && earlier.before == edit.after && earlier.after == edit.before
	})
}

func (r *recorder) keep(edit *Edit) {
	edit.Path = strings.Clone(edit.Path)
	edit.By = strings.Clone(cmp.Or(edit.By, "shell"))
	edit.Subagent = r.subagent
	edit.At = edit.Ended.At
	if edit.At.After(r.now.At) {
		edit.At = r.now.At
	}
	if isScratch(edit.Path, r.folder) && len(r.scripts) < MaxKept {
		r.scripts[edit.Path] = true
	}
	r.noteTSConfigEdit(edit)
	r.edits = append(r.edits, edit)
	r.forgetOldest()
}

// forgetOldest drops the older half of the history when there is too much.
// Runs go with the edits that could make them stale.
func (r *recorder) forgetOldest() {
	switch {
	case len(r.commands) > MaxKept:
		r.forgotten = r.commands[MaxKept/2].Began
	case len(r.edits) > MaxKept:
		r.forgotten = r.edits[MaxKept/2].Ended
		r.edits = slices.Delete(r.edits, 0, MaxKept/2)
	default:
		return
	}
	r.commands = slices.DeleteFunc(r.commands, func(c *Command) bool { return !c.Began.After(r.forgotten) })
}
