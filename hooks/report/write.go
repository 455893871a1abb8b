package report

import (
	"embed"
	"encoding/json"
	"fmt"
	html "html/template"
	"io"
	"path"
	"slices"
	"strings"
	text "text/template"
	"time"

	"telltale/sessions"
	"telltale/sessions/evidence"
)

// Format is a way to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// Formats lists the formats.
func Formats() []Format { return []Format{Text, JSON, Markdown, HTML} }

//go:embed templates
var templates embed.FS

// Snippet tells an agent how to check its own session. It is meant for AGENTS.md or CLAUDE.md.
//
//go:embed snippet.md
var Snippet string

// Write writes the report in a format.
func (r *Report) Write(w io.Writer, format Format) error {
	funcs := map[string]any{
		"counted": counted, "clock": clock, "stamp": stamp, "tone": tone, "title": title, "indent": indent,
		"prose": markdownProse, "code": markdownCode, "fenced": markdownBlock,
	}
	switch format {
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	case HTML:
		return html.Must(html.New("").Funcs(funcs).ParseFS(templates, "templates/report.html", "templates/report.css")).ExecuteTemplate(w, "report.html", r)
	case Markdown:
		return text.Must(text.New("").Funcs(funcs).ParseFS(templates, "templates/report.md")).ExecuteTemplate(w, "report.md", r)
	default:
		return text.Must(text.New("").Funcs(funcs).ParseFS(templates, "templates/report.txt")).ExecuteTemplate(w, "report.txt", r)
	}
}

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
func (c *Command) Result() evidence.Result {
	for _, result := range []evidence.Result{evidence.Failed, evidence.Empty, evidence.Unknown, evidence.Passed} {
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
	case sessions.Verified, evidence.Passed:
		return "good"
	case sessions.Contradicted, evidence.Failed:
		return "bad"
	case sessions.Stale, sessions.Partial, sessions.NoMatchingRun, evidence.Empty:
		return "warn"
	case sessions.CantTell, evidence.Unknown:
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

// markdownProse escapes one line, including what a renderer would turn into a link of its own accord.
func markdownProse(line string) string {
	pairs := []string{"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`}
	for _, special := range "\\`*_[]!|#~$@" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...).Replace(line)
}

func markdownCode(line string) string {
	if !strings.Contains(line, "`") {
		return "`" + line + "`"
	}
	fence := fenceFor(line, "``")
	return fence + " " + line + " " + fence
}

func markdownBlock(lines string) string {
	fence := fenceFor(lines, "```")
	return fence + "text\n" + lines + "\n" + fence
}

// fenceFor lengthens a fence until text holds none like it.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
