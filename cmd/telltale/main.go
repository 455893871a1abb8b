// Telltale shows which coding agents need you, and checks what they run and claim.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/release"
)

func main() {
	// The hook runs before every tool call, so it does not pay for the command tree.
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		runHook(os.Args[2:])
		return
	}
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	root := rootCommand()
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	printError(err)
	if !parsed {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return exitFailure
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "telltale",
		Short:         "See which coding agents need you, which are done, and whether \"done\" is true",
		Version:       release.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Long = root.Short + ".\n\nThe menu-bar panel is a program of its own: telltale-panel."
	cobra.EnableCommandSorting = false
	addGroup(root, "Every day:", statusCommand(), watchCommand(), focusCommand(), sessionCommand(), reportCommand())
	addGroup(root, "Setting up:", installCommand(), uninstallCommand(), configCommand(), machinesCommand(), doctorCommand())
	addGroup(root, "Checks on agents:", guardCommand(), claimsCommand(), rulesCommand(), snippetCommand())
	addGroup(root, "For other programs:", serveCommand(), hookCommand(), linkCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
