package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"telltale/cmd/internal/supported"
	"telltale/hooks"
	"telltale/hooks/event"
	"telltale/sessions"
)

// hookCommand supplies the help. The calls themselves go to runHook.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook --agent claude|codex [JSON]",
		Short: "Handle one event from an agent (the installed hooks run this)",
		Long: `Handle one event from an agent: tell the panel, run the checks, and print at most one reply.

The payload comes on standard input, or as the argument from Codex's notify.
The exit code is 0 whatever happens, so that no agent is ever disturbed.`,
		Args: cobra.MaximumNArgs(1),
		Run:  func(*cobra.Command, []string) {},
	}
	cmd.Flags().String("agent", "", "the agent that calls: claude or codex")
	return cmd
}

// runHook takes the arguments after "hook".
func runHook(args []string) {
	all := supported.Agents().ForHooks()
	caller, input, err := hookArguments(args, all)
	if errors.Is(err, pflag.ErrHelp) {
		run()
		return
	}
	if err != nil {
		emit(os.Stderr, fmt.Appendf(nil, "telltale: %v\nRun 'telltale hook --help' for usage.\n", err))
		return
	}
	emit(os.Stdout, hooks.Handle(caller, all, input))
}

func hookArguments(args []string, all []event.Agent) (event.Agent, io.Reader, error) {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	name := flags.String("agent", "", "")
	if err := flags.Parse(args); err != nil {
		return event.Agent{}, nil, err
	}
	agent, known := event.Find(all, sessions.Agent(*name))
	switch {
	case !known:
		return event.Agent{}, nil, errors.New("--agent must be " + event.Choices(all, ""))
	case flags.NArg() > 1:
		return event.Agent{}, nil, errors.New("give at most one argument, the JSON payload")
	case flags.NArg() == 1:
		return agent, strings.NewReader(flags.Arg(0)), nil
	}
	return agent, os.Stdin, nil
}

// emit survives an agent that has stopped listening.
func emit(w io.Writer, text []byte) {
	if len(text) > 0 {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = w.Write(text)
	}
}
