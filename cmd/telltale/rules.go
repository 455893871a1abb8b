package main

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"telltale/hooks/brief"
	"telltale/internal/home"
	"telltale/internal/textutil"
)

func rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List, accept and forget the rules that agents are given",
		Long: `Telltale can give agents your standing rules at the start of each session.
That is called the brief; turn it on with: telltale config set brief true

A prompt that starts "remember:" then stores a rule, and what you tell agents
in two sessions is proposed as one.`,
		Args: cobra.NoArgs,
		RunE: listRules,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List rules and proposals", Args: cobra.NoArgs, RunE: listRules},
		changeRuleCommand("accept ID", "Make a proposal a rule", "Accepted", brief.Accept),
		changeRuleCommand("forget ID", "Drop a rule or a proposal, and never propose it again", "Forgot", brief.Forget),
		&cobra.Command{Use: "reflect", Hidden: true, Args: cobra.NoArgs, RunE: reflectOnSignals},
	)
	return cmd
}

func listRules(cmd *cobra.Command, _ []string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	rules, err := brief.Rules(dir)
	if err != nil {
		return err
	}
	if len(rules) == 0 {
		_, err := fmt.Fprintln(cmd.OutOrStdout(),
			`No rules yet. After 'telltale config set brief true', start a prompt with "remember:" to store one.`)
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSTATUS\tFOR\tRULE")
	private := isPrivate()
	for _, rule := range rules {
		scope := cmp.Or(textutil.OneLine(home.Abbreviate(rule.Project)), "all projects")
		if private && rule.Project != "" {
			scope = "one project"
		}
		id, status := textutil.OneLine(rule.ID), textutil.OneLine(string(rule.Status))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", id, status, scope, rule.Text)
	}
	return table.Flush()
}

func changeRuleCommand(use, short, done string, change func(home.Dir, string) error) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := home.Find()
			if err != nil {
				return err
			}
			err = change(dir, args[0])
			if errors.Is(err, brief.ErrNoRule) {
				return exitError{exitNotFound, err}
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s. Sessions that start from now on will know.\n",
				done, textutil.OneLine(args[0]))
			return err
		},
	}
}

// reflectOnSignals is started by the hook, with no terminal, so its failure goes to the log too.
func reflectOnSignals(*cobra.Command, []string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	err = brief.Reflect(dir)
	if err != nil {
		dir.Logger().Error("reflection failed", "cause", err)
	}
	return err
}
