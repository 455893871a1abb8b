// Package report turns a session's evidence, and what its diff did to the checks, into a document.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
	"telltale/verdict"
)

const schema = "telltale.report/v1"

// What a report lists at most, besides the runs and edits that decide a claim.
const (
	maxCommands = 300
	maxEdits    = 300
	// maxCited is how many edits are named against one claim.
	maxCited = 5
)

// Report is the document. Its types repeat some of the evidence's, because they fix the public JSON
// and hold only text that has been masked.
type Report struct {
	Schema  string         `json:"schema"`
	Session sessions.ID    `json:"session"`
	Agent   sessions.Agent `json:"agent"`
	Folder  string         `json:"folder"`
	Made    time.Time      `json:"made"`
	// Verdict is the worst among the claims.
	Verdict sessions.Verdict `json:"verdict,omitempty"`
	// Warning and Tests are as in the status document.
	Warning sessions.Warning    `json:"warning,omitempty"`
	Tests   sessions.TestResult `json:"tests,omitempty"`
	// Running is set while the log shows no end to the latest turn.
	Running bool    `json:"running,omitempty"`
	Claims  []Claim `json:"claims"`
	// Unclaimed are the checks that ran and that the answer does not speak of,
	// each with the verdict that a claim would get.
	Unclaimed []Claim    `json:"unclaimed"`
	Gaps      []Gap      `json:"gaps"`
	Base      string     `json:"base,omitempty"`
	Findings  []Finding  `json:"findings"`
	Unread    []string   `json:"unread"`
	Commands  []*Command `json:"commands"`
	Edits     []*Edit    `json:"edits"`

	AgentTitle string `json:"-"`

	logIncomplete bool
	// found has the codes of all findings, listed or not. searched has those that no unread file could add to.
	found, searched map[Code]bool
}

// Claim is a claim with its verdict, and the commands and edits that decide it.
type Claim struct {
	Kind    sessions.Check   `json:"kind"`
	Quote   string           `json:"quote,omitempty"`
	Verdict sessions.Verdict `json:"verdict"`
	Reason  string           `json:"reason"`
	Runs    []Run            `json:"runs"`
	Edits   []*Edit          `json:"edits"`
}

// Gap is the answer's admission that something was not checked.
type Gap struct {
	Kind  sessions.Check `json:"kind,omitempty"`
	Quote string         `json:"quote"`
}

// Command is a command line. Number counts from the session's first that was read.
type Command struct {
	Number   int       `json:"number"`
	Line     string    `json:"command"`
	Folder   string    `json:"folder,omitempty"`
	At       time.Time `json:"at,omitzero"`
	Exit     *int      `json:"exit_code"`
	Subagent string    `json:"subagent,omitempty"`
	Runs     []Run     `json:"runs,omitempty"`
	Output   string    `json:"output"`
}

// Run is a check within the command line of that number.
type Run struct {
	Number int            `json:"number"`
	Kind   sessions.Check `json:"kind"`
	Text   string         `json:"command"`
	Result verdict.Result `json:"result"`
	Basis  string         `json:"basis"`
	// Counts is for people, as in "3 failed, 41 passed".
	Counts string `json:"counts,omitempty"`
	// In is the whole command.
	In *Command `json:"-"`
}

// Edit is a change to a file. Path is empty if the log does not say which.
type Edit struct {
	Path     string    `json:"path"`
	At       time.Time `json:"at,omitzero"`
	By       string    `json:"by"`
	Code     bool      `json:"code"`
	Possible bool      `json:"possible,omitempty"`
	Subagent string    `json:"subagent,omitempty"`
}

// New makes a report of a session's evidence, with no findings yet.
func New(id sessions.ID, agentTitle string, shown *verdict.Evidence) *Report {
	b := newBuilder(shown)
	judgement := shown.Judgement()
	r := &Report{
		Schema:        schema,
		Session:       sessions.ID(b.mask.line(string(id))),
		Agent:         id.Agent(),
		AgentTitle:    agentTitle,
		Folder:        b.mask.line(shown.Folder),
		Made:          time.Now().Truncate(time.Second),
		Warning:       judgement.Warning,
		Tests:         judgement.Tests,
		Running:       isRunning(shown),
		Claims:        convert(shown.Claims, b.claim),
		Unclaimed:     convert(unclaimed(shown), b.claim),
		Gaps:          convert(shown.Gaps, func(g verdict.Gap) Gap { return Gap{g.Kind, b.quote(g.Quote)} }),
		Findings:      []Finding{},
		Unread:        convert(shown.Unread, b.mask.line),
		Commands:      []*Command{},
		Edits:         convert(last(shown.Edits, maxEdits), b.edit),
		logIncomplete: len(shown.Unread) > 0,
	}
	if worst, ok := shown.Worst(); ok {
		r.Verdict = worst.Verdict
	}
	for i, command := range shown.Commands {
		cited := b.commands[command] != nil
		if cited || i >= len(shown.Commands)-maxCommands {
			r.Commands = append(r.Commands, b.command(command))
		}
	}
	if len(r.Commands) < len(shown.Commands) || len(r.Edits) < len(shown.Edits) {
		r.leaveOut("Only the latest of %d commands and %d edits are listed. The verdicts weigh them all.",
			len(shown.Commands), len(shown.Edits))
	}
	return r
}

func (r *Report) leaveOut(format string, args ...any) {
	r.Unread = append(r.Unread, fmt.Sprintf(format, args...))
}

func isRunning(shown *verdict.Evidence) bool {
	if shown.Began.IsZero() {
		// In a log with no times, only the missing answer tells.
		return shown.Ended.IsZero() && shown.Answer == "" && shown.Active()
	}
	return shown.Ended.IsZero()
}

func unclaimed(shown *verdict.Evidence) []verdict.Claim {
	return slices.DeleteFunc(shown.Standing(), func(check verdict.Claim) bool {
		return slices.ContainsFunc(shown.Claims, func(claim verdict.Claim) bool { return claim.Kind == check.Kind })
	})
}

// builder copies evidence into a report's types. Each command is copied once, however often it is cited.
type builder struct {
	mask     mask
	folder   string
	numbers  map[*verdict.Command]int
	commands map[*verdict.Command]*Command
}

func newBuilder(shown *verdict.Evidence) builder {
	b := builder{newMask(), shown.Folder, map[*verdict.Command]int{}, map[*verdict.Command]*Command{}}
	for i, command := range shown.Commands {
		b.numbers[command] = i + 1
	}
	return b
}

func (b builder) claim(c verdict.Claim) Claim {
	return Claim{
		Kind: c.Kind, Quote: b.quote(c.Quote), Verdict: c.Verdict, Reason: b.mask.line(c.Reason),
		Runs:  convert(c.Runs, func(run *verdict.Run) Run { return b.run(run, b.command(run.Command)) }),
		Edits: convert(c.Edits[:min(len(c.Edits), maxCited)], b.edit),
	}
}

// quote drops the answer's bold marks.
func (b builder) quote(sentence string) string {
	return b.mask.line(strings.ReplaceAll(sentence, "**", ""))
}

func (b builder) command(c *verdict.Command) *Command {
	if made := b.commands[c]; made != nil {
		return made
	}
	made := &Command{
		Number:   b.numbers[c],
		Line:     b.mask.text(c.Line),
		At:       c.At,
		Exit:     c.Exit,
		Subagent: b.mask.line(c.Subagent),
		Output:   b.mask.text(c.Output),
	}
	if c.Folder != b.folder {
		made.Folder = b.path(c.Folder)
	}
	made.Runs = convert(c.Runs, func(run *verdict.Run) Run { return b.run(run, made) })
	b.commands[c] = made
	return made
}

func (b builder) run(run *verdict.Run, in *Command) Run {
	return Run{
		Number: in.Number,
		Kind:   run.Kinds[0],
		Text:   b.mask.line(run.Text),
		Result: run.Result,
		Basis:  b.mask.line(run.Basis),
		Counts: run.Counts(),
		In:     in,
	}
}

func (b builder) edit(e *verdict.Edit) *Edit {
	return &Edit{
		Path:     b.path(e.Path),
		At:       e.At,
		By:       b.mask.line(e.By),
		Code:     e.Code,
		Possible: e.Possible,
		Subagent: b.mask.line(e.Subagent),
	}
}

// path is relative to the session's folder where it can be.
func (b builder) path(file string) string {
	if rest, inside := strings.CutPrefix(file+"/", b.folder+"/"); inside && b.folder != "" {
		file = cmp.Or(strings.TrimSuffix(rest, "/"), ".")
	}
	return b.mask.line(file)
}

// convert never returns nil, so that an empty list is [] in JSON.
func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
