package report

import (
	"embed"
	"encoding/json"
	html "html/template"
	"io"
	text "text/template"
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
