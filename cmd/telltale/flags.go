package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

// exclusive lets a command take only one of some flags. Cobra's own check words its error for programmers.
func exclusive(cmd *cobra.Command, flags ...string) {
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		given := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !cmd.Flags().Changed(flag) })
		if len(given) > 1 {
			return fmt.Errorf("--%s and --%s do not go together; leave one out", given[0], given[1])
		}
		return nil
	})
}
