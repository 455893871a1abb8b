package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/release"
	"telltale/cmd/internal/supported"
	"telltale/internal/home"
	"telltale/monitor"
	"telltale/monitor/api"
	"telltale/monitor/remote"
	"telltale/sessions"
	"telltale/ui/focus"
)

// linkCommand is what another machine's Telltale runs here, to show this one's sessions.
func linkCommand() *cobra.Command {
	return &cobra.Command{
		Use:    remote.Subcommand,
		Short:  "Serve this machine's sessions on standard input and output",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return serveLink(cmd.Context()) },
	}
}

func serveLink(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	joined := make(chan *monitor.Node, 1)
	side := remote.FarSide{Version: release.Version, Answer: answerLink}
	side.Join = func(ctx context.Context, unwatched time.Time) (api.Monitor, error) {
		node, err := join(ctx, dir, monitor.Options{ServesLink: true, Unwatched: unwatched})
		if err != nil {
			return nil, err
		}
		joined <- node
		return node, nil
	}
	err = side.Serve(ctx, os.Stdin, os.Stdout)
	select {
	case node := <-joined:
		node.Wait()
	default:
	}
	return err
}

func answerLink(ctx context.Context, place sessions.Place, request api.Request) (api.Answer, error) {
	if request.Kind == api.Report {
		return remote.AnswerReport(ctx, supported.Agents(), place)
	}
	return focus.Answer(ctx, supported.Agents(), place, request)
}
