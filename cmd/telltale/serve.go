package main

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor"
	"telltale/ui/focus"
)

// join is for the commands that run all day. On one processor, an event wakes no second thread to look for work.
func join(ctx context.Context, dir home.Dir, options monitor.Options) (*monitor.Node, error) {
	runtime.GOMAXPROCS(1)
	options.Agents = supported.Agents()
	node, err := monitor.Join(ctx, dir, options)
	if err == nil {
		go focus.NoticeLooking(ctx, node)
	}
	return node, err
}

func serveCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Keep track of sessions with no display, for status and scripts",
		Long:  "Run the monitor with no display, until interrupted. If another process runs it, stand by to take over.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			address, err := home.ParseListen(listen)
			if err != nil {
				return exitf(exitUsage, "--listen cannot be %q: %w", listen, err)
			}
			dir, err := homeForDisplay()
			if err != nil {
				return err
			}
			node, err := join(cmd.Context(), dir, monitor.Options{Listen: address, MustServe: true})
			if err != nil {
				return err
			}
			switch health, _ := node.Health(cmd.Context()); { // Only the greeting depends on it.
			case cmd.Context().Err() != nil:
			case health.PID != os.Getpid():
				fmt.Fprintln(os.Stderr, "Another process runs the monitor. This one will serve when that one ends.")
			case health.Listening != "":
				fmt.Fprintf(os.Stderr, "Serving on %s and http://%s\n", textutil.Flat(dir.Socket()), health.Listening)
			default:
				fmt.Fprintln(os.Stderr, "Serving on", textutil.Flat(dir.Socket()))
			}
			node.Wait()
			return nil
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "", "also answer HTTP requests on this loopback `address`, such as 127.0.0.1:7411")
	return cmd
}
