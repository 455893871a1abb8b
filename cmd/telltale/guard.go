package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/hooks/event"
	"telltale/hooks/guard"
	"telltale/internal/home"
	"telltale/internal/shell"
	"telltale/internal/textutil"
	"telltale/sessions"
)

// guardTimeout is the time that a hook has for the same work.
const guardTimeout = 4 * time.Second

// judgement is the guard's answer as the command prints it.
type judgement struct {
	Decision string `json:"decision"`
	Rule     string `json:"rule"`
	// Reason is for the model, and Question for a person.
	Reason   string `json:"reason"`
	Question string `json:"question,omitempty"`
}

func guardCommand() *cobra.Command {
	var (
		cwd            string
		asJSON, listed bool
	)
	cmd := &cobra.Command{
		Use:   "guard [--cwd DIR] [--json] -- 'COMMAND'",
		Short: "Show the guard's decision on a command, without running it",
		Example: `  telltale guard -- 'git reset --hard'
  telltale guard --rules`,
		Args: func(_ *cobra.Command, args []string) error {
			if listed == (len(args) > 0) {
				return errors.New("give either a command, as in: telltale guard -- 'git reset --hard', or --rules")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if listed {
				return printRules(cmd.OutOrStdout())
			}
			verdict, err := judgeCommand(args, cwd, cmd.ErrOrStderr())
			switch {
			case err != nil:
				return err
			case asJSON:
				return textutil.WriteJSON(cmd.OutOrStdout(), verdict)
			case verdict.Reason == "":
				_, err = fmt.Fprintln(cmd.OutOrStdout(), verdict.Decision)
			default:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n", verdict.Decision, verdict.Reason)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&cwd, "cwd", ".", "judge the command as if run in `DIR`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&listed, "rules", false, "list the rules, whose ids guard_allow takes")
	cmd.Flags().SetInterspersed(false)
	exclusive(cmd, "rules", "json")
	return cmd
}

// judgeCommand takes one argument for a command line, and several for a command and its arguments.
func judgeCommand(args []string, cwd string, warnings io.Writer) (judgement, error) {
	cwd, err := filepath.Abs(home.Expand(cwd))
	if err != nil {
		return judgement{}, fmt.Errorf("%w; name a folder with --cwd", err)
	}
	dir, err := home.Find()
	if err != nil {
		return judgement{}, err
	}
	settings, err := dir.Settings()
	if err != nil {
		fmt.Fprintln(warnings, "telltale:", textutil.Printable(err.Error()))
	}
	warnAboutGuardSettings(settings, warnings)
	line := args[0]
	if len(args) > 1 {
		line = shell.Join(args)
	}
	answer := guard.Preview(event.Call{
		Event:    event.Event{Cwd: cwd, Tool: sessions.ToolCall{Lines: []string{line}}},
		Agents:   supported.Agents().ForHooks(),
		Home:     dir,
		Settings: settings,
		Deadline: time.Now().Add(guardTimeout),
	})
	return judgement{decisionName(answer.Decision), answer.Rule, answer.Reason, answer.Question}, nil
}

func warnAboutGuardSettings(settings home.Settings, warnings io.Writer) {
	if !settings.Guard {
		fmt.Fprintln(warnings,
			"telltale: the guard is off, so agents are not stopped; turn it on with: telltale config set guard true")
	}
	if err := guard.CheckIDs(settings.GuardAllow); err != nil {
		fmt.Fprintln(warnings, "telltale:", textutil.Printable(err.Error()))
	}
}

func printRules(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tDECISION\tTHE COMMAND WOULD")
	for _, rule := range guard.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, decisionName(rule.Decision), rule.Loses)
	}
	return table.Flush()
}

func decisionName(decision event.Decision) string {
	return [...]string{event.Pass: "allow", event.Ask: "ask", event.Deny: "deny"}[decision]
}
