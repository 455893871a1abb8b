package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"telltale/hooks/gate"
)

func claimsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "claims",
		Short: "Make agents back their claims with evidence in this repository",
		Long: `The claim gate is a check on what an agent says. While it is on, an agent that says
"tests pass" or "deployed" with no evidence is asked once to rewrite its answer, and
cannot push, tag or publish until it has. With no argument, this says whether it is on.`,
		Args: cobra.NoArgs,
		RunE: withMarker(showClaims),
	}
	cmd.AddCommand(claimsOnCommand(), &cobra.Command{
		Use:   "off",
		Short: "Turn the claim gate off",
		Args:  cobra.NoArgs,
		RunE: withMarker(func(cmd *cobra.Command, file gate.MarkerFile) error {
			if err := file.Remove(cmd.Context()); err != nil {
				return err
			}
			return showClaims(cmd, file)
		}),
	})
	return cmd
}

func claimsOnCommand() *cobra.Command {
	const maxHours = 365 * 24
	var marker gate.Marker
	var hours float64
	cmd := &cobra.Command{
		Use:   "on",
		Short: "Turn the claim gate on, for this repository and its work trees",
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
			if hours > 0 && hours <= maxHours {
				return nil
			}
			return fmt.Errorf("--ttl-hours must be above 0 and at most %d", maxHours)
		}),
		RunE: withMarker(func(cmd *cobra.Command, file gate.MarkerFile) error {
			now := time.Now().UTC().Truncate(time.Second)
			marker.Started, marker.Expires = now, now.Add(time.Duration(hours*float64(time.Hour)))
			cleared, err := file.Save(cmd.Context(), marker)
			if err != nil {
				return err
			}
			if cleared {
				fmt.Fprintln(cmd.OutOrStdout(), "Cleared a marker that was over 24 hours old.")
			}
			return showClaims(cmd, file)
		}),
	}
	cmd.Flags().StringVar(&marker.Skill, "skill", "telltale", "`NAME` of the workflow that turns it on")
	cmd.Flags().StringVar(&marker.Spec, "spec", "", "`PATH` of the specification being worked on")
	cmd.Flags().Float64Var(&hours, "ttl-hours", 8, "turn it off again after `N` hours")
	return cmd
}

func withMarker(run func(*cobra.Command, gate.MarkerFile) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		file, ok := gate.FindMarker(".")
		if !ok {
			return exitf(exitNotFound, "this folder is not in a git repository; run it from one")
		}
		return concealError(projectConcealer(), run(cmd, file))
	}
}

func showClaims(cmd *cobra.Command, file gate.MarkerFile) error {
	marker, err := file.Load(cmd.Context())
	if err != nil {
		return err
	}
	state := "off"
	if marker.Expires.After(time.Now()) {
		state = "on until " + marker.Expires.Local().Format("2006-01-02 15:04 MST")
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "The claim gate is %s.\n", state)
	return err
}
