// Package doctor finds out what works, for the command line and the panel alike.
package doctor

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/sessions"
)

// Report is what doctor finds, and its JSON document. It may name folders: see Concealed.
type Report struct {
	Schema   string        `json:"schema"`
	Findings []Finding     `json:"findings"`
	Agents   []AgentHealth `json:"agents"`
	Monitor  api.Health    `json:"monitor"`

	// folders are those that the findings may name.
	folders []string
}

// AgentHealth is the state of one agent and its hooks.
type AgentHealth struct {
	install.Status
	LastSignal time.Time `json:"last_signal,omitzero"`
	// Drift says how the agent's version lies outside those tested, if it does.
	Drift string `json:"drift,omitempty"`
}

// Finding is one line of the report.
type Finding struct {
	Level Level  `json:"level"`
	Topic string `json:"topic"`
	Text  string `json:"text"`
	Cure  string `json:"cure,omitempty"`

	// concealed stands in for a finding whose names cannot be picked out of its text.
	concealed *Finding
}

// Level is how bad a finding is.
type Level string

// The levels. A Note is about something optional or unproven.
const (
	OK    Level = "ok"
	Note  Level = "note"
	Fault Level = "fault"
)

// Faulty reports whether anything is wrong.
func (r Report) Faulty() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == Fault })
}

// Text is the findings as a table that is safe for a terminal.
func (r Report) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, f := range r.Findings {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Level, f.Topic, textutil.Flat(f.Text))
		if f.Cure != "" {
			fmt.Fprintf(table, "\t\t→ %s\n", textutil.Flat(f.Cure))
		}
	}
	_ = table.Flush() // Writing to a Builder cannot fail.
	return text.String()
}

// Diagnostics is the report's text with no names in it, to paste into a bug report.
func (r Report) Diagnostics() string { return r.Concealed().Text() }

// Concealed is a copy of the report that names no folder, project or profile, as private mode needs.
func (r Report) Concealed() Report {
	hide := home.Concealer(r.folders...)
	r.Findings = slices.Clone(r.Findings)
	for n, f := range r.Findings {
		if f.concealed != nil {
			f = *f.concealed
		}
		r.Findings[n] = Finding{Level: f.Level, Topic: f.Topic, Text: hide.Replace(f.Text), Cure: hide.Replace(f.Cure)}
	}
	r.Agents = slices.Clone(r.Agents)
	for n := range r.Agents {
		r.Agents[n].Path = ""
		r.Agents[n].Files = concealedFiles(r.Agents[n].Files)
	}
	r.Monitor.Machines = ConcealedMachines(r.Monitor.Machines)
	r.Monitor.Troubles = slices.Clone(r.Monitor.Troubles)
	for n, trouble := range r.Monitor.Troubles {
		r.Monitor.Troubles[n] = concealedTrouble(trouble)
	}
	return r
}

func concealedFiles(files []install.FileStatus) []install.FileStatus {
	files = slices.Clone(files)
	for n := range files {
		files[n].File, files[n].Fault = "", nil
		files[n].Hooks = slices.Clone(files[n].Hooks)
		for h := range files[n].Hooks {
			files[n].Hooks[h].Profiles = nil
		}
	}
	return files
}

func concealedTrouble(trouble sessions.Trouble) sessions.Trouble {
	trouble.Topic = cutAtPath(trouble.Topic)
	if trouble.Topic == "…" {
		trouble.Topic = "a file"
	}
	trouble.Cause = "the cause is hidden in private mode"
	trouble.Cure = cutAtPath(trouble.Cure)
	return trouble
}

// cutAtPath drops a text from its first path on, since a path may have spaces and nothing marks its end.
// A lone slash command, such as /hooks, is no path.
func cutAtPath(text string) string {
	at := strings.Index(text, "/")
	if at < 0 || strings.Count(text, "/") == 1 && !strings.Contains(text, "~/") {
		return text
	}
	return text[:strings.LastIndex(text[:at], " ")+1] + "…"
}
