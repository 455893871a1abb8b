package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions/transcript"
)

// What is kept of a session, so that memory does not grow with its log.
const (
	maxKept   = 4000
	maxLine   = 2000
	maxOutput = 1200
)

// recorder folds the events of one log into commands and edits.
type recorder struct {
	format   transcript.Format
	subagent string
	turn     turn

	folder, cwd string
	first, now  moment
	commands    []*Command
	edits       []*Edit
	// calls have no end yet, and background are those that Claude left running, by task.
	calls      []*call
	background map[string]*call
	// delegated holds when each subagent was last known to be at work.
	delegated map[string]moment
	// scripts are the files that the session wrote outside the project.
	scripts map[string]bool

	legacy, recordsCommands bool
	damaged                 int
	lastDamage, forgotten   moment
}

type call struct {
	id, tool, line, path, cwd string
	began, returned           moment
}

func newRecorder(format transcript.Format, subagent string) *recorder {
	return &recorder{format: format, subagent: subagent, background: map[string]*call{}, delegated: map[string]moment{}, scripts: map[string]bool{}}
}

func (r *recorder) add(e transcript.Event) {
	r.tick(e)
	r.turn.add(e)
	switch e.Kind {
	case transcript.Opened:
		r.legacy = e.Meta.Legacy
	case transcript.Called:
		r.called(e)
	case transcript.Returned:
		r.returned(e)
	case transcript.Ran:
		r.ran(e)
	case transcript.Patched:
		r.calls = slices.DeleteFunc(r.calls, func(c *call) bool { return strings.HasPrefix(c.line, "apply_patch") })
		r.edited("apply_patch", r.cwd, e.Outcome())
	case transcript.Delegated:
		r.delegated[strings.Clone(e.Task)] = r.now
	case transcript.Detached:
		r.detached(e)
	case transcript.Reported:
		r.reported(e)
	case transcript.Damaged:
		r.damaged, r.lastDamage = r.damaged+1, r.now
	}
}

// tick moves the clock, which never runs backwards within a log.
func (r *recorder) tick(e transcript.Event) {
	if r.now.row++; e.At.After(r.now.at) {
		r.now.at = e.At
	}
	if r.first.at.IsZero() {
		r.first = r.now
	}
	if (e.Kind == transcript.Opened || e.Kind == transcript.Configured) && e.Cwd != "" && e.Cwd != r.cwd {
		r.cwd = strings.Clone(e.Cwd)
		r.folder = cmp.Or(r.folder, r.cwd)
	}
}

func (r *recorder) called(e transcript.Event) {
	tool := e.Call
	next := call{id: strings.Clone(e.ID), tool: strings.Clone(tool.Name), cwd: r.cwd, began: r.now}
	if tool.Dir != "" {
		next.cwd = strings.Clone(shell.Command{Dir: r.cwd}.Path(tool.Dir))
	}
	for _, line := range tool.Lines {
		command := next
		command.line = strings.Clone(line)
		r.calls = append(r.calls, &command)
	}
	switch {
	case len(tool.Writes) > 0 && tool.Writes[0].Path != "" && !r.format.Traits().SeparateOutcomes:
		next.path = strings.Clone(tool.Writes[0].Path)
		r.calls = append(r.calls, &next)
	case tool.MayEdit:
		r.keep(&Edit{By: next.tool, Possible: true, ended: r.now})
	}
	const maxOpen = 256
	if len(r.calls) > maxOpen {
		r.abandon(r.take(0))
	}
}

func (r *recorder) take(i int) *call {
	c := r.calls[i]
	r.calls = slices.Delete(r.calls, i, i+1)
	return c
}

func (r *recorder) returned(e transcript.Event) {
	at := slices.IndexFunc(r.calls, func(c *call) bool { return c.id == e.ID })
	if at < 0 {
		return
	}
	if r.format.Traits().SeparateOutcomes {
		for _, c := range r.calls[at:] {
			c.returned = r.now
		}
		return
	}
	// Claude runs the commands and edits of one message in turn, so the later ones start only now.
	for _, later := range r.calls[at+1:] {
		later.began, later.cwd = r.now, strings.Clone(cmp.Or(e.Cwd, later.cwd))
	}
	c, outcome := r.take(at), e.Outcome()
	if c.path != "" {
		outcome.Changed = []string{c.path}
		r.edited(c.tool, c.cwd, outcome)
		return
	}
	c.returned = r.now
	// If it runs on, the next event says so.
	if outcome.Status == transcript.Unknown && outcome.Output == "" {
		r.background[c.id] = c
		return
	}
	r.finish(c, r.now, outcome)
}

func (r *recorder) ran(e transcript.Event) {
	r.recordsCommands = true
	c := &call{line: e.Call.Lines[0], cwd: strings.Clone(cmp.Or(e.Call.Dir, r.cwd)), began: r.now}
	if e.Started.Before(r.now.at) {
		c.began.at = e.Started
	}
	// An earlier call with the same text may have been refused, so the latest is the one that ran.
	for i, open := range slices.Backward(r.calls) {
		if open.line == c.line || open.id == e.ID || strings.Contains(open.line, "${") && open.returned.row == 0 {
			if r.take(i); open.began.at.After(c.began.at) {
				c.began.at = open.began.at
			}
			break
		}
	}
	r.finish(c, r.now, e.Outcome())
}

func (r *recorder) detached(e transcript.Event) {
	if e.Subagent {
		r.delegated[strings.Clone(e.Task)] = never()
	} else if c := r.background[e.ID]; c != nil {
		delete(r.background, e.ID)
		c.returned, r.background[strings.Clone(e.Task)] = never(), c
	}
}

func (r *recorder) reported(e transcript.Event) {
	if c := r.background[e.Task]; c != nil {
		delete(r.background, e.Task)
		r.finish(c, r.now, e.Outcome())
	} else if r.delegated[e.Task] == never() {
		r.delegated[strings.Clone(e.Task)] = r.now
	}
}

// close records the calls whose end the log does not hold.
func (r *recorder) close() {
	for _, c := range slices.Concat(r.calls, slices.Collect(maps.Values(r.background))) {
		r.abandon(c)
	}
	r.calls, r.background = nil, nil
}

func (r *recorder) abandon(c *call) {
	if c.path != "" {
		r.keep(&Edit{Path: c.path, By: c.tool, Possible: true, ended: c.began})
		return
	}
	r.finish(c, cmp.Or(c.returned, c.began), transcript.Outcome{})
}

func (r *recorder) edited(by, cwd string, outcome transcript.Outcome) {
	if outcome.Status == transcript.Refused {
		return
	}
	for _, file := range outcome.Changed {
		r.keep(&Edit{Path: shell.Command{Dir: cwd}.Path(file), By: by, Possible: outcome.Status != transcript.Succeeded, ended: r.now})
	}
}

func (r *recorder) keep(edit *Edit) {
	edit.Path, edit.By, edit.Subagent = strings.Clone(edit.Path), strings.Clone(cmp.Or(edit.By, "shell")), r.subagent
	if edit.At = edit.ended.at; edit.At.After(r.now.at) {
		edit.At = r.now.at
	}
	if isScratch(edit.Path, r.folder) && len(r.scripts) < maxKept {
		r.scripts[edit.Path] = true
	}
	r.edits = append(r.edits, edit)
	r.forget()
}

// forget drops the older half of the history when there is too much. Runs go with the edits that could make them stale.
func (r *recorder) forget() {
	switch {
	case len(r.commands) > maxKept:
		r.forgotten = r.commands[maxKept/2].began
	case len(r.edits) > maxKept:
		r.forgotten = r.edits[maxKept/2].ended
		r.edits = slices.Delete(r.edits, 0, maxKept/2)
	default:
		return
	}
	r.commands = slices.DeleteFunc(r.commands, func(c *Command) bool { return !c.began.after(r.forgotten) })
}
