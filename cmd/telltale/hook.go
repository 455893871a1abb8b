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
	"telltale/internal/textutil"
	"telltale/sessions"
)

// hookCommand supplies the help. The calls themselves go to runHook.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook --agent AGENT [JSON]",
		Short: "Handle one event from an agent (the installed hooks run this)",
		Long: `Handle one event from an agent: run the checks, tell the panel, and print at most one reply.

The event comes as JSON on standard input, or as the argument.
The exit code is 0 whatever happens, so that no agent is ever disturbed.`,
		Args: cobra.MaximumNArgs(1),
		Run:  func(*cobra.Command, []string) {},
	}
	addHookFlags(cmd.Flags(), supported.Agents().ForHooks())
	return cmd
}

func addHookFlags(flags *pflag.FlagSet, all []event.Agent) (agent, name *string) {
	agent = flags.String("agent", "", "the agent that calls: "+event.Choices(all, ""))
	name = flags.String("event", "", "the event's `NAME`, for an agent whose JSON leaves it out")
	return agent, name
}

// runHook takes the arguments after "hook".
func runHook(args []string) {
	request, err := hookRequest(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		run()
	case err != nil:
		emit(os.Stderr, fmt.Appendf(nil, "telltale: %s\nRun 'telltale hook --help' for usage.\n", textutil.Flat(err.Error())))
	default:
		emit(os.Stdout, hooks.Handle(request))
	}
}

func hookRequest(args []string) (hooks.Request, error) {
	all := supported.Agents().ForHooks()
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	agent, name := addHookFlags(flags, all)
	if err := flags.Parse(args); err != nil {
		return hooks.Request{}, err
	}
	caller, known := event.Find(all, sessions.Agent(*agent))
	request := hooks.Request{Caller: caller, Agents: all, Named: event.Name(*name), Payload: os.Stdin}
	switch {
	case !known:
		return request, errors.New("--agent must be " + event.Choices(all, ""))
	case flags.NArg() > 1:
		return request, errors.New("give at most one argument, the JSON payload")
	case flags.NArg() == 1:
		request.Payload = strings.NewReader(flags.Arg(0))
	}
	return request, nil
}

// emit survives an agent that has stopped listening.
func emit(w io.Writer, text []byte) {
	if len(text) > 0 {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = w.Write(text)
	}
}
