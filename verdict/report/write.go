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
	switch format {
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	case HTML:
		page := html.New("report.html").Funcs(templateFuncs())
		return html.Must(page.ParseFS(templates, "templates/report.html", "templates/report.css")).Execute(w, r)
	case Markdown:
		return r.writeText(w, "report.md")
	default:
		return r.writeText(w, "report.txt")
	}
}

func (r *Report) writeText(w io.Writer, name string) error {
	document := text.New(name).Funcs(templateFuncs())
	return text.Must(document.ParseFS(templates, "templates/"+name)).Execute(w, r)
}

func templateFuncs() text.FuncMap {
	return text.FuncMap{
		"counted": counted, "clock": clock, "stamp": stamp, "title": title, "indent": indent,
		"verdictTone": verdictTone, "resultTone": resultTone,
		"prose": markdownProse, "code": markdownCode, "fenced": markdownBlock,
	}
}
