package alert

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"telltale/internal/home"
)

const (
	commandTimeout = 30 * time.Second
	// maxCommands keeps a command that hangs from piling up.
	maxCommands = 32
)

// commandRunner runs the user's alert_command, without holding up the notifications.
type commandRunner struct {
	onFailure func(error)
	running   sync.WaitGroup
	slots     chan struct{}

	mu sync.Mutex // guards failing
	// failing is the command whose failure has been reported.
	failing string
}

func newCommandRunner(onFailure func(error)) *commandRunner {
	return &commandRunner{onFailure: onFailure, slots: make(chan struct{}, maxCommands)}
}

func (r *commandRunner) start(ctx context.Context, command string, a alert) {
	if command == "" {
		return
	}
	select {
	case r.slots <- struct{}{}:
	default:
		slog.Warn("alert_command was left out for one alert, since too many are still running")
		return
	}
	r.running.Go(func() {
		err := runCommand(ctx, command, a)
		<-r.slots
		if ctx.Err() == nil {
			r.report(command, err)
		}
	})
}

func (r *commandRunner) wait() { r.running.Wait() }

func (r *commandRunner) report(command string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.failing = ""
		return
	}
	slog.Warn("alert_command failed", "cause", err)
	if r.failing != command {
		r.failing = command
		r.onFailure(err)
	}
}

// runCommand gives the alert's text to the command in its environment only, so none of it is ever read as shell.
// Its errors quote neither the command nor its output, which may hold a token.
func runCommand(ctx context.Context, command string, a alert) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", shellArguments(command)...)
	cmd.Env = append(os.Environ(),
		"TELLTALE_TITLE="+a.title,
		"TELLTALE_BODY="+a.body,
		"TELLTALE_STATE="+string(a.state),
		"TELLTALE_WARNING="+string(a.warning),
		"TELLTALE_SESSION="+string(a.session),
	)
	// A group of its own lets a timeout end its children too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	const notExecutable, notFound = 126, 127
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("it was stopped after %v", commandTimeout)
	case cmd.ProcessState.ExitCode() == notFound:
		return errors.New("its program was not found")
	case cmd.ProcessState.ExitCode() == notExecutable:
		return errors.New("its program is not executable")
	default:
		return fmt.Errorf("it ended with %w", err)
	}
}

// shellArguments takes the setting for a command line, unless all of it is a file's path, which may hold spaces.
func shellArguments(command string) []string {
	path := home.Expand(command)
	if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
		return []string{"-c", `"$0"`, path}
	}
	return []string{"-c", command}
}
