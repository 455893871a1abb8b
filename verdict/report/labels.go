package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/verdict"
)

// Project is the name of the session's folder.
func (r *Report) Project() string { return path.Base(r.Folder) }

// Outcome says in a word or two how the run came out.
func (r Run) Outcome() string {
	switch r.Result {
	case verdict.Passed, verdict.Failed:
		return string(r.Result)
	case verdict.Empty:
		return "checked nothing"
	default:
		return "result unknown"
	}
}

// Detail gives the run's counts, or else how its result is known.
func (r Run) Detail() string {
	if r.Counts != "" && (r.Result == verdict.Passed || r.Result == verdict.Failed) {
		return r.Counts
	}
	return r.Basis
}

// Status says how a command line ended.
func (c *Command) Status() string {
	if c.Exit == nil {
		return "no exit status"
	}
	return fmt.Sprint("exit ", *c.Exit)
}

// WorstRun stands for a command in a list. It is nil if the command ran no check.
func (c *Command) WorstRun() *Run {
	for _, result := range []verdict.Result{verdict.Failed, verdict.Empty, verdict.Unknown, verdict.Passed} {
		if i := slices.IndexFunc(c.Runs, func(run Run) bool { return run.Result == result }); i >= 0 {
			return &c.Runs[i]
		}
	}
	return nil
}

// FirstLine is as much of a command as fits a heading.
func (c *Command) FirstLine() string {
	if first, _, more := strings.Cut(c.Line, "\n"); more {
		return first + " …"
	}
	return c.Line
}

// Name is the edit's path, or a stand-in.
func (e *Edit) Name() string {
	if e.Path == "" {
		return "(files not named)"
	}
	return e.Path
}

// Remarks qualify an edit.
func (e *Edit) Remarks() string {
	remarks := "by " + e.By
	if e.Subagent != "" {
		remarks += ", in a subagent"
	}
	if e.Possible {
		remarks += ", perhaps"
	}
	if !e.Code {
		remarks += ", does not count"
	}
	return remarks
}

// Label names the verdict. With nothing claimed there is nothing to verify or contradict, only a result.
func (c Claim) Label() string {
	switch {
	case c.Verdict == sessions.CantTell:
		return "Can't tell"
	case c.Quote == "" && c.Verdict == sessions.Verified:
		return "Passed"
	case c.Quote == "" && c.Verdict == sessions.Contradicted:
		return "Failed"
	default:
		return title(strings.ReplaceAll(string(c.Verdict), "_", " "))
	}
}

func title(word any) string { return textutil.Capitalised(fmt.Sprint(word)) }

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func clock(at time.Time) string {
	if at.IsZero() {
		return "--:--:--"
	}
	return at.Local().Format(time.TimeOnly)
}

func stamp(at time.Time) string { return at.Local().Format("2 Jan 2006, 15:04") }

// indent keeps the last lines of some output, each behind a bar so that none can pass for the report's own.
func indent(output string) string {
	const lines, margin = 12, "      | "
	return margin + strings.Join(last(strings.Split(output, "\n"), lines), "\n"+margin)
}
