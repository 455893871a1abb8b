package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"telltale/cmd/internal/release"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/monitor/doctor"
	"telltale/monitor/remote"
)

const noMonitorNote = "Its sessions show while the panel, 'telltale watch' or 'telltale serve' runs."

func machinesCommand() *cobra.Command {
	cmd := listMachinesCommand("machines", "Show sessions from other machines and containers")
	cmd.Example = "  telltale machines add devbox\n  telltale machines add sandbox -- docker exec -i sandbox"
	cmd.AddCommand(
		listMachinesCommand("list", "List the machines, and how each link stands"),
		addMachineCommand(), removeMachineCommand(), connectMachineCommand(),
	)
	return cmd
}

// machinesDocument is what `machines --json` prints.
type machinesDocument struct {
	Schema   string              `json:"schema"`
	Machines []api.MachineStatus `json:"machines"`
}

func listMachinesCommand(use, short string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := home.Find()
		if err != nil {
			return err
		}
		statuses, err := remote.StoredStatuses(dir)
		if err != nil {
			return err
		}
		if health, err := api.NewClient(dir).Health(cmd.Context()); err == nil {
			statuses = remote.Overlay(statuses, health.Machines)
		}
		if isPrivate() {
			statuses = doctor.ConcealedMachines(statuses)
		}
		if asJSON {
			document := machinesDocument{"telltale.machines/v1", append([]api.MachineStatus{}, statuses...)}
			return textutil.WriteJSON(cmd.OutOrStdout(), document)
		}
		return printMachines(cmd.OutOrStdout(), statuses)
	}
	return cmd
}

func printMachines(w io.Writer, statuses []api.MachineStatus) error {
	if len(statuses) == 0 {
		_, err := fmt.Fprintln(w, "No machines. Add one with: telltale machines add NAME")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, status := range statuses {
		fmt.Fprintf(table, "%s\t%s\n", status.Name, textutil.Flat(status.Summary()))
		if status.Cure != "" {
			fmt.Fprintf(table, "\t→ %s\n", textutil.Flat(status.Cure))
		}
	}
	return table.Flush()
}

func addMachineCommand() *cobra.Command {
	var machine remote.Machine
	var replace, dryRun bool
	cmd := &cobra.Command{
		Use:   "add NAME [-- COMMAND...]",
		Short: "Copy Telltale to a machine, and show its sessions here",
		Long: `Copy Telltale to a machine, and show its sessions here. Run it again to upgrade the copy.

Alone, NAME is what you give to ssh. COMMAND is any other way to run a program there with its
input attached, such as 'docker exec -i box'; Telltale appends 'sh -c SCRIPT' to it.`,
		Args: func(cmd *cobra.Command, args []string) error {
			hasCommand := cmd.ArgsLenAtDash() == 1 && len(args) > 1
			if !hasCommand && (len(args) != 1 || cmd.ArgsLenAtDash() >= 0) {
				return errors.New("give the machine's name, and after -- the command that reaches it, if that is not ssh")
			}
			machine.Name, machine.Command = args[0], args[1:]
			return machine.Validate()
		},
	}
	cmd.Flags().StringVar(&machine.Program, "program", "", "keep the program at this `path` there, as where the home is mounted noexec")
	cmd.Flags().BoolVar(&replace, "replace", false, "copy the program even over a newer one")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be done, and connect to nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		say := func(text string) { fmt.Fprintln(cmd.OutOrStdout(), textutil.Flat(text)) }
		installer, err := newInstaller()
		if err != nil {
			return err
		}
		machine = remote.Completed(installer.Home, machine)
		say(machine.Intent())
		if dryRun {
			return nil
		}
		setup := remote.Setup{Home: installer.Home, Program: installer.Program, Version: release.Version, Replace: replace, Say: say}
		found, err := setup.Add(cmd.Context(), machine)
		if err != nil {
			return fmt.Errorf("cannot add %s: %w", machine.Name, err)
		}
		say(fmt.Sprintf("Added %s. Sessions there now: %d.", machine.Name, found))
		say(fmt.Sprintf("For the guard and faster lamps, run there: %s install", machine.ProgramPath()))
		client := api.NewClient(installer.Home)
		if !client.Answers(cmd.Context()) {
			say(noMonitorNote)
			return nil
		}
		_, err = client.Relay(cmd.Context(), api.Request{Kind: api.Connect, Machine: machine.Name})
		return err
	}
	return cmd
}

func connectMachineCommand() *cobra.Command {
	return machineCommand("connect NAME", "Try a machine again now", func(cmd *cobra.Command, dir home.Dir, machine remote.Machine) error {
		var err error
		done := "Connected."
		if client := api.NewClient(dir); client.Answers(cmd.Context()) {
			_, err = client.Relay(cmd.Context(), api.Request{Kind: api.Connect, Machine: machine.Name})
		} else {
			err = remote.Connect(cmd.Context(), dir, machine)
			done = "It answers. " + noMonitorNote
		}
		if err != nil {
			return fmt.Errorf("cannot connect: %w", err)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), done)
		return err
	})
}

func removeMachineCommand() *cobra.Command {
	var uninstall bool
	remove := func(cmd *cobra.Command, dir home.Dir, machine remote.Machine) error {
		out := cmd.OutOrStdout()
		if !cmd.Flags().Changed("uninstall") {
			uninstall = confirms(out, "Also take Telltale off that machine, with its hooks and settings there?")
		}
		if err := remote.Forget(dir, machine.Name); err != nil {
			return err
		}
		_, _ = api.NewClient(dir).View(cmd.Context()) // A monitor, if one runs, drops the link before it answers.
		byHand := fmt.Sprintf("To take it away, run there: %s uninstall --all", machine.ProgramPath())
		if !uninstall {
			_, err := fmt.Fprintln(out, "Removed from the list. Telltale stays on that machine.", byHand)
			return err
		}
		if err := machine.Uninstall(cmd.Context()); err != nil {
			return fmt.Errorf("it is off the list, but Telltale is still on that machine: %w %s", err, byHand)
		}
		_, err := fmt.Fprintln(out, "Removed from the list, and Telltale is off that machine.")
		return err
	}
	cmd := machineCommand("remove NAME", "Stop showing a machine's sessions", remove)
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "also remove Telltale's program, hooks and settings there, without asking")
	return cmd
}

// confirms asks a person at a terminal. With nobody there, the answer is no.
func confirms(out io.Writer, question string) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return false
	}
	fmt.Fprint(out, question, " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// machineCommand is a subcommand about one listed machine.
func machineCommand(use, short string, run func(*cobra.Command, home.Dir, remote.Machine) error) *cobra.Command {
	return &cobra.Command{
		Use:               use,
		Short:             short,
		ValidArgsFunction: completeMachine,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one machine's name")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := home.Find()
			if err != nil {
				return err
			}
			machine, err := remote.Find(dir, args[0])
			if errors.Is(err, remote.ErrNoMachine) {
				return exitError{exitNotFound, err}
			}
			if err != nil {
				return err
			}
			return run(cmd, dir, machine)
		},
	}
}

func completeMachine(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if dir, err := home.Find(); err == nil && len(args) == 0 && !isPrivate() {
		machines, _ := remote.List(dir) // A damaged list offers nothing.
		for _, machine := range machines {
			names = append(names, machine.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
