package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor/api"
)

// diagnosis is what doctor finds, and its JSON document.
type diagnosis struct {
	Schema   string        `json:"schema"`
	Findings []finding     `json:"findings"`
	Agents   []agentHealth `json:"agents"`
	Monitor  api.Health    `json:"monitor"`
}

type agentHealth struct {
	install.Status
	LastSignal time.Time `json:"last_signal,omitzero"`
}

type finding struct {
	Level level  `json:"level"`
	Topic string `json:"topic"`
	Text  string `json:"text"`
	Cure  string `json:"cure,omitempty"`
}

// level is how bad a finding is. A note is about something optional or unproven.
type level string

const (
	levelOK    level = "ok"
	levelNote  level = "note"
	levelFault level = "fault"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what works, what does not, and the cure",
		Long: `Check the agents, their hooks, Codex's approvals and the monitor. Nothing is changed.
A fault gives exit code 10. Having no hooks, or no panel open, is not a fault.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			installer, err := newInstaller()
			if err != nil {
				return err
			}
			d, err := diagnose(cmd.Context(), installer)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), d)
			} else {
				err = d.print(cmd.OutOrStdout())
			}
			if err == nil && slices.ContainsFunc(d.Findings, func(f finding) bool { return f.Level == levelFault }) {
				return exitf(exitMatched, "something is wrong; each fault comes with its cure")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	return cmd
}

func (d *diagnosis) add(l level, topic, text, cure string) {
	d.Findings = append(d.Findings, finding{l, topic, text, cure})
}

func (d *diagnosis) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, f := range d.Findings {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Level, f.Topic, textutil.Flat(f.Text))
		if f.Cure != "" {
			fmt.Fprintf(table, "\t\t→ %s\n", textutil.Flat(f.Cure))
		}
	}
	return table.Flush()
}

// conceal takes out the names of folders, for private mode.
func (d *diagnosis) conceal(dir home.Dir) {
	folders := []string{string(dir)}
	for a := range d.Agents {
		agent := &d.Agents[a]
		folders = append(folders, filepath.Dir(agent.Path))
		agent.Path = ""
		for f := range agent.Files {
			folders = append(folders, filepath.Dir(agent.Files[f].File))
			agent.Files[f].File, agent.Files[f].Fault = "", nil
		}
	}
	// The longest goes first, since one folder may hold another.
	slices.SortFunc(folders, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return len(folder) < 2 }) {
		pairs = append(pairs, folder, "…", home.Abbreviate(folder), "…")
	}
	hide := strings.NewReplacer(pairs...)
	for n, f := range d.Findings {
		d.Findings[n].Text, d.Findings[n].Cure = hide.Replace(f.Text), hide.Replace(f.Cure)
	}
}
