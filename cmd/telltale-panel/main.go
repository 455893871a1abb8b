// Telltale-panel is the menu-bar app.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"telltale/cmd/internal/release"
	"telltale/cmd/internal/supported"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/monitor"
	"telltale/ui/app"
	"telltale/ui/focus"
)

const usage = `Telltale's menu-bar item and floating panel. If it is running, this shows it.

Usage:
  telltale-panel [flag]

Flags:
  --demo        play invented sessions, in a temporary home
  --self-test   start the app, check what the system made of it, and exit
  --version     print the version
`

const (
	exitUsage   = 1
	exitFailure = 2
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	flags := flag.NewFlagSet("telltale-panel", flag.ContinueOnError)
	flags.Usage = func() {}
	demo := flags.Bool("demo", false, "")
	test := flags.Bool("self-test", false, "")
	version := flags.Bool("version", false, "")
	err := flags.Parse(args)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		return 0
	case err != nil || flags.NArg() > 0:
		fmt.Fprint(os.Stderr, usage)
		return exitUsage
	case *version:
		fmt.Println("telltale-panel version", release.Version)
	case *test:
		err = selfTest(ctx)
	case *demo:
		err = runDemo(ctx, func(*app.App, app.Options) {})
	default:
		err = runLive(ctx)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "telltale-panel:", err)
		return exitFailure
	}
	return 0
}

func runLive(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if err := dir.Create(); err != nil {
		return err
	}
	lock, err := lockInstance(dir)
	if errors.Is(err, errShown) {
		fmt.Println("Telltale is already running; showing its panel.")
		return nil
	}
	if err != nil {
		return err
	}
	defer lock.release()
	if err := os.Setenv("PATH", searchPath(os.Getenv("PATH"))); err != nil {
		return err
	}
	slog.SetDefault(dir.Logger())
	program, err := programBeside()
	installer := install.Installer{Home: dir, Program: program, Agents: supported.Agents().ForInstall()}
	if err := errors.Join(err, installer.RefreshProgram()); err != nil {
		slog.Warn("the hooks' copy of telltale may be out of date", "cause", err)
	}
	options := app.Options{Home: dir, Program: program}
	err = show(ctx, options, monitor.Options{}, func(running *app.App, _ app.Options) { lock.serve(running.Reveal) })
	if err != nil {
		// An app that was opened from the desktop has no terminal to say this in.
		slog.Error("the panel failed", "cause", err)
	}
	return err
}

// A companion runs beside the app, on a goroutine of its own.
type companion func(*app.App, app.Options)

// runDemo logs to the terminal, since its home does not outlive it.
func runDemo(ctx context.Context, alongside companion) error {
	script, err := demoScript()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "telltale-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return show(ctx, app.Options{Home: home.Dir(dir), Demo: true}, monitor.Options{Source: script.play}, alongside)
}

// show runs the monitor and the app until the user quits.
func show(ctx context.Context, options app.Options, source monitor.Options, alongside companion) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	options.Agents, source.Agents = supported.Agents(), supported.Agents()
	if options.Demo {
		source.Agents = demoAgents()
	}
	member, err := monitor.Join(running, options.Home, source)
	if err != nil {
		return err
	}
	if !options.Demo {
		go focus.NoticeLooking(running, member)
	}
	options.Monitor, options.Version = member, release.Version
	var removal *install.Removal
	opened, err := app.Open(running, options)
	if err == nil {
		if opened.WindowsError() != nil {
			fmt.Fprintln(os.Stderr, "telltale-panel: there is no OpenGL, so only the menu-bar item and alerts will show.")
		}
		go alongside(opened, options)
		removal = opened.Run()
	}
	stop()
	member.Wait()
	if removal != nil {
		return removal.Apply(ctx)
	}
	return err
}

// programBeside is the command-line program that came with this one.
func programBeside() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Join(filepath.Dir(self), "telltale"), err
}
