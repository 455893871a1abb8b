package main

import (
	"context"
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

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the board once",
		Long:  "Show the board once: from the running monitor, or else from a scan that stores nothing.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := homeForDisplay()
			if err != nil {
				return err
			}
			reader, err := monitor.Open(cmd.Context(), dir, supported.Agents())
			if err != nil {
				return err
			}
			warnOfTroubles(cmd.Context(), reader)
			if asJSON {
				return textutil.WriteJSON(os.Stdout, reader.View().Board.Status())
			}
			return term.Print(os.Stdout, reader.View().Board)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status document")
	return cmd
}

func watchCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Show the board, live",
		Long:  "Show the board, live, until q or Ctrl-C. It runs the monitor if no other process does.",
		Args:  cobra.NoArgs,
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
				err = api.WriteStatuses(os.Stdout, node.Watch(ctx))
			} else {
				err = term.Watch(os.Stdin, os.Stdout, node.Watch(ctx))
			}
			stop()
			node.Wait()
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a status document a line, at the start and on each change")
	return cmd
}

// homeForDisplay finds the home, and warns of faulty settings: the board is shown regardless.
func homeForDisplay() (home.Dir, error) {
	dir, err := home.Find()
	if err != nil {
		return "", err
	}
	if _, err := dir.Settings(supported.Agents().Keys()...); err != nil {
		fmt.Fprintln(os.Stderr, "telltale: warning:", err)
	}
	return dir, nil
}

// warnOfTroubles keeps "could not look" from passing for "found nothing".
func warnOfTroubles(ctx context.Context, reader *monitor.Reader) {
	health, _ := reader.Health(ctx) // The board is worth showing without it.
	for _, trouble := range health.Troubles {
		switch {
		case trouble.Topic == monitor.SettingsTopic:
		case reader.View().Board.Private:
			fmt.Fprintln(os.Stderr, "telltale: warning: something is not working; run 'telltale doctor'")
			return
		default:
			fmt.Fprintf(os.Stderr, "telltale: warning: %s; %s\n", textutil.OneLine(trouble.Cause), textutil.OneLine(trouble.Cure))
		}
	}
}
