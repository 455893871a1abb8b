package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/focus"
)

// focusDocument is what `focus --json` prints.
type focusDocument struct {
	ID sessions.ID `json:"id"`
	focus.Outcome
	Steps    []focus.Step `json:"steps,omitempty"`
	Fallback *focus.Step  `json:"fallback,omitempty"`
}

func focusCommand() *cobra.Command {
	var next, dryRun, asJSON bool
	cmd := &cobra.Command{
		Use:   "focus ID|--next",
		Short: "Go to a session's window, tab or pane, and mark it seen",
		Long: `Raise a session's window, tab or pane, and mark it seen.

ID is a session's id or name, or the start of either if only one session has it.
Exits 0 if the session or only its app was raised, 2 if nothing was, and 5 if there is no such session.`,
		Example:           "  telltale focus shop\n  telltale focus --next",
		ValidArgsFunction: completeSession,
		Args: func(_ *cobra.Command, args []string) error {
			if !isOneSessionOr(next, args) {
				return exitf(exitUsage, "give one session's id or name, or --next")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&next, "next", false, "take the next session that needs you: the most urgent first, and then each in turn")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the plan, and change nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		reader, err := openBoard(ctx)
		if err != nil {
			return err
		}
		board := reader.View().Board
		session, err := focusTarget(board, args)
		if err != nil {
			return err
		}
		result := focusDocument{ID: session.ID}
		switch {
		case dryRun:
			plan := focus.PlanOf(ctx, supported.Agents(), reader, session.ID)
			result.Outcome, result.Steps, result.Fallback = plan.Best, plan.Steps, plan.Fallback
		case next:
			result.Outcome = focus.Next(ctx, supported.Agents(), reader, session.ID)
		default:
			result.Outcome = focus.Session(ctx, supported.Agents(), reader, session.ID)
		}
		if board.Private {
			result.redact()
		}
		return result.print(cmd.OutOrStdout(), board.Title(session), dryRun, asJSON)
	}
	return cmd
}

// focusTarget is the session that is named or, with no name, the next that waits for the user.
func focusTarget(board sessions.Snapshot, args []string) (sessions.Session, error) {
	if len(args) > 0 {
		return pickSession(board, args[0])
	}
	if session, ok := sessions.Next(board.Sessions); ok {
		return session, nil
	}
	return sessions.Session{}, exitf(exitNotFound, "no session is waiting for you")
}

// redact leaves only Telltale's own words.
func (d *focusDocument) redact() {
	d.Detail, d.Command = "", ""
	for i, step := range d.Steps {
		d.Steps[i] = focus.Step{Does: step.Does}
	}
	if d.Fallback != nil {
		d.Fallback = &focus.Step{Does: d.Fallback.Does}
	}
}

func (d focusDocument) print(w io.Writer, title string, dryRun, asJSON bool) error {
	why := d.Reason
	if d.Detail != "" {
		why = strings.TrimSpace(why + " (" + d.Detail + ")")
	}
	if d.Command != "" {
		why += " To attach, run: " + d.Command
	}
	var err, failure error
	if d.Reach == focus.Failed && !dryRun {
		failure = fmt.Errorf("could not raise %s. %s", title, why)
	}
	switch {
	case asJSON:
		err = textutil.WriteJSON(w, d)
	case dryRun:
		_, err = fmt.Fprintf(w, "%s\n%s", strings.TrimSpace(fmt.Sprintf("Plan for %s: %s. %s", title, d.Reach, why)), d.stepLines())
	case d.Reach == focus.Exact:
		_, err = fmt.Fprintln(w, strings.TrimSpace("Raised "+title+". "+why))
	case d.Reach == focus.AppOnly:
		_, err = fmt.Fprintf(w, "Raised only the app of %s. %s\n", title, why)
	}
	return cmp.Or(failure, err)
}

func (d focusDocument) stepLines() string {
	var lines strings.Builder
	write := func(label string, step focus.Step) {
		fmt.Fprintf(&lines, "  %s %s\n", label, step.Does)
		if particulars := step.Particulars(); particulars != "" {
			fmt.Fprintf(&lines, "     %s\n", textutil.Flat(particulars))
		}
	}
	for i, step := range d.Steps {
		write(fmt.Sprint(i+1, "."), step)
	}
	if d.Fallback != nil {
		write("If a step fails:", *d.Fallback)
	}
	return lines.String()
}
