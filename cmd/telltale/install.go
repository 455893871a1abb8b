package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
)

// hookEdit is one run of install or uninstall.
type hookEdit struct {
	install.Installer
	local, dryRun bool
	out           io.Writer
}

func installCommand() *cobra.Command {
	var edit hookEdit
	var notify bool
	cmd := edit.command("install", "Add the hooks to Claude Code and Codex",
		`Add the hooks to an agent, or to every agent on this machine. A file that
changes is backed up first, and everything else in it stays as it is.`,
		func(ctx context.Context, args []string) error {
			if notify {
				return edit.printNotify(args)
			}
			return edit.install(ctx, args)
		})
	cmd.Flags().BoolVar(&notify, "notify", false, "only print Codex's notify line, for reports without hooks")
	exclusive(cmd, "notify", "local")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var edit hookEdit
	var all bool
	cmd := edit.command("uninstall", "Remove the hooks",
		`Remove the hooks from an agent, or from both. A file that nobody has edited
since the install gets its old bytes back.`,
		func(ctx context.Context, args []string) error {
			if all {
				return edit.removeEverything(ctx, args)
			}
			return edit.uninstall(ctx, args)
		})
	cmd.Flags().BoolVar(&all, "all", false, "remove every recorded install and its backups, the login item and Telltale's home")
	exclusive(cmd, "all", "user", "local")
	return cmd
}

func (e *hookEdit) command(name, short, long string, run func(context.Context, []string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:       name + " [claude|codex]",
		Short:     short,
		Long:      long,
		ValidArgs: []string{string(sessions.Claude), string(sessions.Codex)},
		Args:      atMostOneAgent,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if e.Installer, err = newInstaller(); err != nil {
				return err
			}
			e.out = cmd.OutOrStdout()
			return run(cmd.Context(), args)
		},
	}
	cmd.Flags().Bool("user", false, "for all your projects (the default)")
	cmd.Flags().BoolVar(&e.local, "local", false, "for this project only, in .claude/settings.local.json")
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "show the change and write nothing")
	exclusive(cmd, "user", "local")
	return cmd
}

func atMostOneAgent(_ *cobra.Command, args []string) error {
	if len(args) > 1 || len(args) == 1 && !slices.Contains(sessions.Agents(), sessions.Agent(args[0])) {
		return fmt.Errorf("%q is not an agent; name claude or codex, or neither for both", strings.Join(args, " "))
	}
	return nil
}

func newInstaller() (install.Installer, error) {
	dir, homeErr := home.Find()
	program, err := os.Executable()
	return install.Installer{Home: dir, Program: program, Agents: supported.Agents().ForHooks()}, errors.Join(homeErr, err)
}

func (e *hookEdit) targets(args []string) ([]install.Target, error) {
	if e.local {
		if slices.Contains(args, string(sessions.Codex)) {
			return nil, exitf(exitUsage, "--local is for Claude Code only; leave it out for Codex")
		}
		folder, err := os.Getwd()
		return []install.Target{install.LocalTarget(folder)}, err
	}
	var targets []install.Target
	for _, agent := range sessions.Agents() {
		if len(args) > 0 && args[0] != string(agent) {
			continue
		}
		homes := e.UserTargets(agent)
		if len(homes) == 0 {
			return nil, fmt.Errorf("cannot find the home of %s; set HOME", agent.Title())
		}
		targets = append(targets, homes[0])
	}
	return targets, nil
}

func (e *hookEdit) install(ctx context.Context, args []string) error {
	targets, err := e.targets(args)
	if err != nil {
		return err
	}
	if len(args) == 0 && !e.local {
		targets = slices.DeleteFunc(targets, func(t install.Target) bool { return !e.Present(t.Agent) })
	}
	if len(targets) == 0 {
		return exitf(exitNotFound, "found neither Claude Code nor Codex; to install anyway, name one: telltale install claude")
	}
	plan := func(t install.Target) (*install.Change, error) { return e.PlanInstall(ctx, t) }
	return e.each(ctx, targets, plan, outcomes{"installed in", "would be installed in", "already installed in"})
}

func (e *hookEdit) uninstall(ctx context.Context, args []string) error {
	targets, err := e.targets(args)
	if err != nil {
		return err
	}
	if err := e.each(ctx, targets, e.PlanRemove, removed()); err != nil {
		return err
	}
	for _, target := range targets {
		others, err := e.Installed(target.Agent)
		if err != nil {
			return err
		}
		for _, other := range others {
			if other != target {
				fmt.Fprintf(e.out, "%s: hooks remain in %s; --all removes them too\n", other.Agent.Title(), other)
			}
		}
	}
	return nil
}

// outcomes words what became of the hooks in a file.
type outcomes struct{ done, planned, unchanged string }

func removed() outcomes { return outcomes{"removed from", "would be removed from", "not installed in"} }

// each goes on after a failure, since one agent's damaged file is no reason to skip the other.
func (e *hookEdit) each(ctx context.Context, targets []install.Target, plan func(install.Target) (*install.Change, error), words outcomes) error {
	var faults []error
	for _, target := range targets {
		change, err := plan(target)
		if err == nil && !e.dryRun {
			err = change.Apply(ctx)
		}
		if err == nil {
			e.print(change, words)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func (e *hookEdit) print(change *install.Change, words outcomes) {
	outcome := words.done
	if change.Empty() {
		outcome = words.unchanged
	} else if e.dryRun {
		outcome = words.planned
	}
	fmt.Fprintf(e.out, "%s: hooks %s %s\n", change.Agent.Title(), outcome, change.Target)
	if e.dryRun {
		fmt.Fprint(e.out, change.Diff())
	}
	if change.Backup != "" {
		fmt.Fprintln(e.out, "  Backup:", home.Abbreviate(change.Backup))
	}
	for _, note := range change.Notes {
		fmt.Fprintln(e.out, " ", note)
	}
}

func (e *hookEdit) removeEverything(ctx context.Context, args []string) error {
	if len(args) > 0 {
		return exitf(exitUsage, "--all covers both agents; leave out %q", args[0])
	}
	removal, err := e.PlanRemoveEverything()
	if err != nil {
		return err
	}
	outcome, running := "Would remove", listens(e.Home)
	if !e.dryRun {
		if err := removal.Apply(ctx); err != nil {
			return err
		}
		outcome = "Removed"
	}
	for _, change := range removal.Changes {
		e.print(change, removed())
	}
	fmt.Fprintf(e.out, "%s the backups, the login item and Telltale's files in %s\n", outcome, home.Abbreviate(string(e.Home)))
	if running {
		fmt.Fprintln(e.out, "  Telltale is still running, and may store its state again. Quit it, then run this once more.")
	}
	return nil
}

func (e *hookEdit) printNotify(args []string) error {
	if !slices.Contains(args, string(sessions.Codex)) {
		return exitf(exitUsage, "--notify is for Codex: run 'telltale install codex --notify'")
	}
	// The line would name a program that is not there.
	if !e.dryRun {
		if err := e.CopyProgram(); err != nil {
			return err
		}
	}
	fmt.Fprintln(e.out, install.NotifyLine(e.Home))
	return nil
}
