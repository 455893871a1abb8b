package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor"
	"telltale/monitor/api"
	"telltale/ui/term"
)

const allUsage = "with --json, include the other agents' rows and other machines' sessions"

func statusCommand() *cobra.Command {
	var asJSON, short, all bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show every session once",
		Long: `Show every session once. It asks the panel, or 'telltale serve' or 'watch'; with none running, it looks for itself.

--short counts them for a status bar: ? asking, ✗ failed, ! stopped or to check,
✓ done, ● working, ◎ in the background, ◌ out of reach, · idle, ○ open with nothing done.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := homeForDisplay()
			if err != nil {
				return err
			}
			reader, err := monitor.Open(cmd.Context(), dir, supported.Agents())
			if err != nil {
				return err
			}
			defer warnOfGaps(cmd.Context(), reader, all || !asJSON)
			switch view := reader.View(); {
			case asJSON:
				return textutil.WriteJSON(os.Stdout, api.StatusOf(view.Board, all))
			case short:
				_, err := fmt.Println(term.Short(view.Board))
				return err
			default:
				return term.Print(os.Stdout, view)
			}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status document")
	cmd.Flags().BoolVar(&short, "short", false, "print one line of counts, for a status bar")
	cmd.Flags().BoolVar(&all, "all", false, allUsage)
	exclusive(cmd, "json", "short")
	return cmd
}

func watchCommand() *cobra.Command {
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Show every session, live, and go to one by keyboard",
		Long: `Show every session, live. The arrows choose one; Enter goes there, s marks it seen or
unseen, and m mutes or unmutes it. n goes to the next that needs you, and q quits.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := homeForDisplay()
			if err != nil {
				return err
			}
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			node, err := join(ctx, dir, monitor.Options{})
			if err != nil {
				return err
			}
			if asJSON {
				err = api.WriteStatuses(os.Stdout, node.Watch(ctx), all)
			} else {
				err = term.Watch(ctx, os.Stdin, os.Stdout, supported.Agents(), node)
			}
			stop()
			node.Wait()
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a status document a line, at the start and on each change")
	cmd.Flags().BoolVar(&all, "all", false, allUsage)
	return cmd
}

// homeForDisplay finds the home, and warns of faulty settings: the board is shown regardless.
func homeForDisplay() (home.Dir, error) {
	dir, err := home.Find()
	if err != nil {
		return "", err
	}
	if _, err := dir.Settings(supported.Agents().Keys()...); err != nil {
		printError(fmt.Errorf("warning: %w", err))
	}
	return dir, nil
}

// warnOfGaps keeps "could not look" from passing for "found nothing".
func warnOfGaps(ctx context.Context, reader *monitor.Reader, withMachines bool) {
	if reader.Unknown > 0 {
		printError(errors.New("no monitor is running, so an answer that you have not read may show as idle; " +
			"keep the panel or 'telltale serve' running to see it as done"))
	}
	health, _ := reader.Health(ctx) // The board is worth showing without it.
	if withMachines && len(health.Machines) > 0 && !health.Running {
		printError(errors.New("no monitor is running, so other machines' sessions are missing; " +
			"keep the panel or 'telltale serve' running to see them"))
	}
	for _, trouble := range health.Troubles {
		switch {
		case trouble.Topic == monitor.SettingsTopic:
		case reader.View().Board.Private:
			printError(errors.New("warning: something is not working; run 'telltale doctor'"))
			return
		default:
			printError(fmt.Errorf("warning: %s; %s", textutil.Flat(trouble.Cause), textutil.Flat(trouble.Cure)))
		}
	}
}
