package lab

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Process is a program that a test started.
type Process struct {
	lab            *Lab
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

type output struct{ journal[byte] }

func (o *output) Write(p []byte) (int, error) {
	o.add(p...)
	return len(p), nil
}

func (o *output) String() string { return string(o.all()) }

// lines returns the lines that are complete.
func (o *output) lines() [][]byte {
	lines := bytes.Split(o.all(), []byte("\n"))
	return lines[:len(lines)-1]
}

// Command prepares a program to run in Project. Telltale's programs are on the PATH.
func (l *Lab) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = Project, append(os.Environ(), l.env...)
	return cmd
}

// Start starts a program and leaves it running.
func (l *Lab) Start(name string, args ...string) *Process {
	l.t.Helper()
	return l.StartCommand(l.Command(name, args...))
}

// StartCommand is Start for a command that the test has adjusted.
func (l *Lab) StartCommand(cmd *exec.Cmd) *Process {
	l.t.Helper()
	p := l.spawn(cmd)
	title := filepath.Base(cmd.Path) + " " + strings.Join(cmd.Args[1:], " ")
	l.exhibit(title+" (stdout)", func() string { return ending(p.stdout.String()) })
	l.exhibit(title+" (stderr)", func() string { return ending(p.stderr.String()) })
	return p
}

func (l *Lab) spawn(cmd *exec.Cmd) *Process {
	l.t.Helper()
	p := &Process{lab: l, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.WaitDelay = time.Second // a daemon that it started may keep the pipes open
	l.Check(cmd.Start())
	go func() {
		_ = cmd.Wait() // Result carries the exit code
		close(p.exited)
	}()
	return p
}

// Exec runs a program to its end, whatever its exit code.
func (l *Lab) Exec(name string, args ...string) Result {
	l.t.Helper()
	return l.spawn(l.Command(name, args...)).Wait()
}

// Must runs a program that has to succeed, and returns its trimmed output.
func (l *Lab) Must(name string, args ...string) string {
	l.t.Helper()
	result := l.Exec(name, args...)
	if result.Code != 0 {
		l.t.Fatalf("%s %q: exit code %d\n%s%s", name, args, result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Telltale runs a telltale command that has to succeed, and returns its trimmed output.
func (l *Lab) Telltale(args ...string) string {
	l.t.Helper()
	return l.Must("telltale", args...)
}

// Kill ends a process of this lab as kill -9 does.
func (l *Lab) Kill(pid int) {
	l.t.Helper()
	l.Check(syscall.Kill(pid, syscall.SIGKILL))
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout is what the process has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Running reports whether the process has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Wait waits for the process to exit.
func (p *Process) Wait() Result {
	p.lab.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(2 * waitTimeout):
		p.lab.t.Fatalf("%s did not exit", p.cmd)
	}
	return Result{p.stdout.String(), p.stderr.String(), p.cmd.ProcessState.ExitCode()}
}

// Stop sends SIGTERM and waits for the process to exit.
func (p *Process) Stop() Result {
	p.lab.t.Helper()
	p.lab.Check(p.cmd.Process.Signal(syscall.SIGTERM))
	return p.Wait()
}

// ending shortens long output for a failure report.
func ending(text string) string {
	const most = 2000
	if len(text) <= most {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-most:], "")
}
