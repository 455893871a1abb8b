package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
	"telltale/verdict"
)

// Headline is the worst verdict in the words of the panel.
func (r *Report) Headline() string {
	if claim := r.Worst(); claim != nil {
		return claim.Verdict.Sentence(claim.Kind)
	}
	return "Nothing claimed"
}

// Worst is the first claim with the report's verdict, or nil.
func (r *Report) Worst() *Claim {
	if i := slices.IndexFunc(r.Claims, func(c Claim) bool { return c.Verdict == r.Verdict }); i >= 0 {
		return &r.Claims[i]
	}
	return nil
}

// Project is the name of the session's folder.
func (r *Report) Project() string { return path.Base(r.Folder) }

// Outcome says how a command line ended.
func (c *Command) Outcome() string {
	if c.Exit == nil {
		return "no exit status"
	}
	return fmt.Sprint("exit ", *c.Exit)
}

// Result sums a command up by its worst run. One with no run has none.
func (c *Command) Result() verdict.Result {
	for _, result := range []verdict.Result{verdict.Failed, verdict.Empty, verdict.Unknown, verdict.Passed} {
		if slices.ContainsFunc(c.Runs, func(run Run) bool { return run.Result == result }) {
			return result
		}
	}
	return ""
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

func title(word any) string {
	s := fmt.Sprint(word)
	return strings.ToUpper(s[:1]) + s[1:]
}

// tone names the colour of a verdict or a result.
func tone(v any) string {
	switch v {
	case sessions.Verified, verdict.Passed:
		return "good"
	case sessions.Contradicted, verdict.Failed:
		return "bad"
	case sessions.Stale, sessions.Partial, sessions.NoMatchingRun, verdict.Empty:
		return "warn"
	case sessions.CantTell, verdict.Unknown:
		return "open"
	default:
		return "none"
	}
}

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
