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
	"telltale/internal/textutil"
	"telltale/monitor/doctor"
	"telltale/sessions"
)

// hookEdit is one run of install or uninstall.
type hookEdit struct {
	install.Installer
	// named is the agent on the command line, if there is one.
	named         sessions.Agent
	local, dryRun bool
	out           io.Writer
	// hide takes the names of projects out of a text, in private mode.
	hide *strings.Replacer
}

// outcomes words what became of the hooks in a file.
type outcomes struct{ done, planned, unchanged string }

var (
	installed = outcomes{done: "installed in", planned: "would be installed in", unchanged: "already installed in"}
	removed   = outcomes{done: "removed from", planned: "would be removed from", unchanged: "not installed in"}
)

func installCommand() *cobra.Command {
	var edit hookEdit
	var notify bool
	usual := titles(agentsThat(func(a install.Agent) bool { return a.ByDefault }))
	cmd := edit.command("install", func(ctx context.Context) error {
		if notify {
			return edit.printNotify(ctx)
		}
		return edit.install(ctx)
	})
	cmd.Short = "Add the hooks to " + strings.Join(usual, " and ")
	cmd.Long = `Add Telltale's hooks to the agent that you name, or to ` + strings.Join(usual, " and ") + `.
Hooks are commands that an agent runs as it works. They let Telltale stop
destructive commands, check claims, and change colour at once.

A file that changes is backed up first, and everything else in it stays as it is.`
	cmd.Flags().BoolVar(&notify, "notify", false, "only print the agent's notify setting, which gives reports without hooks")
	exclusive(cmd, "notify", "local")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var edit hookEdit
	var all bool
	cmd := edit.command("uninstall", func(ctx context.Context) error {
		if all {
			return edit.removeEverything(ctx)
		}
		return edit.uninstall(ctx)
	})
	cmd.Short = "Remove the hooks"
	cmd.Long = `Remove the hooks from the agent that you name, or from all. A file that
nobody has edited since the install becomes exactly what it was.`
	cmd.Flags().BoolVar(&all, "all", false,
		"remove the hooks everywhere, their backups, the login item and Telltale's settings")
	exclusive(cmd, "all", "user", "local")
	return cmd
}

func (e *hookEdit) command(name string, run func(context.Context) error) *cobra.Command {
	var ids []string
	for _, agent := range supported.Agents().ForInstall() {
		ids = append(ids, string(agent.ID))
	}
	cmd := &cobra.Command{
		Use:       name + " [" + strings.Join(ids, "|") + "]",
		ValidArgs: ids,
		Args: func(_ *cobra.Command, args []string) error {
			e.named = sessions.Agent(strings.Join(args, " "))
			if len(args) > 0 && !slices.Contains(ids, string(e.named)) {
				return fmt.Errorf("%q is not an agent; name %s, or none", e.named, strings.Join(ids, " or "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			e.Installer, err = newInstaller()
			if err != nil {
				return err
			}
			e.out = cmd.OutOrStdout()
			e.hide = projectConcealer(e.Projects()...)
			return concealError(e.hide, run(cmd.Context()))
		},
	}
	cmd.Flags().Bool("user", false, "for all your projects (the default)")
	cmd.Flags().BoolVar(&e.local, "local", false, "for this project only, in a file that git ignores")
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "show the change and write nothing")
	exclusive(cmd, "user", "local")
	return cmd
}

func newInstaller() (install.Installer, error) {
	dir, homeErr := home.Find()
	program, err := os.Executable()
	return install.Installer{Home: dir, Program: program, Agents: supported.Agents().ForInstall()}, errors.Join(homeErr, err)
}

func agentsThat(fits func(install.Agent) bool) []install.Agent {
	return slices.DeleteFunc(supported.Agents().ForInstall(), func(a install.Agent) bool { return !fits(a) })
}

func titles(agents []install.Agent) (titles []string) {
	for _, agent := range agents {
		titles = append(titles, agent.Title)
	}
	return titles
}

// chosen lists the agents that the command line means. If it names none, those are the ones that fit.
func (e *hookEdit) chosen(fits func(install.Agent) bool) ([]install.Agent, error) {
	hasLocal := func(a install.Agent) bool { return a.LocalFile != "" }
	agent, named := e.Agent(e.named)
	switch {
	case named && e.local && !hasLocal(agent):
		return nil, exitf(exitUsage, "--local is for %s only; leave it out for %s",
			strings.Join(titles(agentsThat(hasLocal)), " and "), agent.Title)
	case named:
		return []install.Agent{agent}, nil
	case e.local:
		return agentsThat(func(a install.Agent) bool { return a.ByDefault && hasLocal(a) }), nil
	}
	return agentsThat(fits), nil
}

func (e *hookEdit) targetOf(agent install.Agent) (install.Target, error) {
	if e.local {
		folder, err := os.Getwd()
		return agent.LocalTarget(folder), err
	}
	targets := e.UserTargets(agent)
	if len(targets) == 0 {
		return install.Target{}, fmt.Errorf("cannot find the home of %s; set HOME", agent.Title)
	}
	return targets[0], nil
}

func (e *hookEdit) install(ctx context.Context) error {
	agents, err := e.chosen(func(a install.Agent) bool { return a.ByDefault && e.Present(a) })
	if err != nil {
		return err
	}
	if len(agents) == 0 {
		usual := agentsThat(func(a install.Agent) bool { return a.ByDefault })
		return exitf(exitNotFound, "found neither %s; to install anyway, name one: telltale install %s",
			strings.Join(titles(usual), " nor "), usual[0].ID)
	}
	plan := func(t install.Target) (*install.Change, error) { return e.PlanInstall(ctx, t) }
	return e.each(ctx, agents, plan, installed)
}

func (e *hookEdit) uninstall(ctx context.Context) error {
	agents, err := e.chosen(func(a install.Agent) bool { return a.ByDefault || e.Present(a) })
	if err != nil {
		return err
	}
	if err := e.each(ctx, agents, e.PlanRemove, removed); err != nil {
		return err
	}
	for _, agent := range agents {
		if err := e.removeAddon(agent); err != nil {
			return err
		}
		target, _ := e.targetOf(agent) // It was found above.
		others, err := e.Installed(agent)
		if err != nil {
			return err
		}
		for _, other := range others {
			if other != target {
				e.printf("%s: hooks remain in %s; --all removes them too\n", agent.Title, other)
			}
		}
	}
	return nil
}

func (e *hookEdit) removeAddon(agent install.Agent) error {
	if e.local || !e.HasAddon(agent) {
		return nil
	}
	if e.dryRun {
		e.printf("%s: the %s would be removed\n", agent.Title, agent.Addon.Title)
		return nil
	}
	if err := e.RemoveAddon(agent); err != nil {
		return err
	}
	e.printf("%s: the %s was removed, and %s is off\n", agent.Title, agent.Addon.Title, agent.Addon.Switch.Name)
	return nil
}

// planner works out the change to one file.
type planner func(install.Target) (*install.Change, error)

// each goes on after a failure, since one agent's damaged file is no reason to skip another.
func (e *hookEdit) each(ctx context.Context, agents []install.Agent, plan planner, words outcomes) error {
	var faults []error
	for _, agent := range agents {
		faults = append(faults, e.change(ctx, agent, plan, words))
	}
	return errors.Join(faults...)
}

func (e *hookEdit) change(ctx context.Context, agent install.Agent, plan planner, words outcomes) error {
	target, err := e.targetOf(agent)
	if err != nil {
		return err
	}
	change, err := plan(target)
	if err != nil {
		return err
	}
	if !e.dryRun {
		if err := change.Apply(ctx); err != nil {
			return err
		}
	}
	e.print(change, words)
	return nil
}

func (e *hookEdit) printf(format string, args ...any) {
	fmt.Fprint(e.out, textutil.Printable(e.hide.Replace(fmt.Sprintf(format, args...))))
}

func (e *hookEdit) print(change *install.Change, words outcomes) {
	outcome := words.done
	switch {
	case change.Empty():
		outcome = words.unchanged
	case e.dryRun:
		outcome = words.planned
	}
	e.printf("%s: %s %s %s\n", change.Title(), change.Noun(), outcome, change.Target)
	if e.dryRun {
		e.printf("%s", change.Diff())
	}
	if change.Backup != "" {
		e.printf("  Backup: %s\n", home.Display(change.Backup))
	}
	for _, note := range change.Notes {
		e.printf("  %s\n", note)
	}
}

func (e *hookEdit) removeEverything(ctx context.Context) error {
	if e.named != "" {
		return exitf(exitUsage, "--all covers every agent; leave out %q", e.named)
	}
	removal, err := e.PlanRemoveEverything()
	if err != nil {
		return err
	}
	running := doctor.Listens(e.Home)
	outcome := "Would remove"
	if !e.dryRun {
		if err := removal.Apply(ctx); err != nil {
			return err
		}
		outcome = "Removed"
	}
	for _, change := range removal.Changes {
		e.print(change, removed)
	}
	e.printf("%s the backups, the login item and Telltale's files in %s\n", outcome, home.Display(string(e.Home)))
	if running {
		e.printf("  Telltale is still running, and may store its state again. Quit it, then run this once more.\n")
	}
	return nil
}

func (e *hookEdit) printNotify(ctx context.Context) error {
	agent, _ := e.Agent(e.named)
	if agent.NotifyLine == nil {
		able := agentsThat(func(a install.Agent) bool { return a.NotifyLine != nil })[0]
		return exitf(exitUsage, "--notify is for %s: run 'telltale install %s --notify'", able.Title, able.ID)
	}
	// The line would name a program that is not there.
	if !e.dryRun {
		note := e.ProgramNote(ctx)
		if err := e.CopyProgram(); err != nil {
			return err
		}
		if note != "" {
			fmt.Fprintln(os.Stderr, note)
		}
	}
	_, err := fmt.Fprintln(e.out, agent.NotifyLine(e.Command(agent.ID)))
	return err
}
