package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/release"
	"telltale/cmd/internal/supported"
	"telltale/internal/textutil"
	"telltale/monitor"
	"telltale/monitor/doctor"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what works, what does not, and the cure",
		Long: `Check the agents, their hooks and Telltale itself. Nothing is changed.
A fault gives exit code 10. Having no hooks, or no panel open, is not a fault.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := examine(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				err = textutil.WriteJSON(cmd.OutOrStdout(), report)
			} else {
				_, err = fmt.Fprint(cmd.OutOrStdout(), report.Text())
			}
			if err == nil && report.Faulty() {
				return exitError{exitMatched, errAlreadyTold}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	return cmd
}

func examine(ctx context.Context) (doctor.Report, error) {
	installer, err := newInstaller()
	if err != nil {
		return doctor.Report{}, err
	}
	input := doctor.Input{Installer: installer, Agents: supported.Agents(), Version: release.Version}
	input.Folder, _ = os.Getwd() // With none, no project is looked at.
	reader, err := monitor.Open(ctx, installer.Home, input.Agents)
	if err != nil {
		return doctor.Report{}, err
	}
	input.View = reader.View()
	input.Health, err = reader.Health(ctx)
	if err != nil {
		return doctor.Report{}, err
	}
	report := doctor.Examine(ctx, input)
	if input.View.Settings.Private {
		return report.Concealed(), nil
	}
	return report, nil
}
