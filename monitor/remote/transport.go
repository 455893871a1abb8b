package remote

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"telltale/internal/shell"
)

const (
	configTimeout = 5 * time.Second
	// exitTimeout is how long a command may take to end once its input is closed.
	exitTimeout = 500 * time.Millisecond
	// Of a command's standard error, keptStderr bytes are kept, and no more than maxStderr are read.
	keptStderr = 4 << 10
	maxStderr  = 1 << 20
)

// sshOptions keep ssh from prompting, and from doing what the user's configuration does for a login.
// Host keys are checked as the user has it. docs/dev/remote.md gives the reason for each.
func sshOptions() []string {
	args := []string{"-T"}
	for _, option := range []string{
		"BatchMode=yes", "ControlMaster=no", "ClearAllForwardings=yes", "RemoteCommand=none",
		"ForwardAgent=no", "ForwardX11=no", "PermitLocalCommand=no",
		"ConnectTimeout=10", "ServerAliveInterval=15", "ServerAliveCountMax=2",
	} {
		args = append(args, "-o", option)
	}
	return args
}

// sshConfig holds the keys and values that `ssh -G` prints.
type sshConfig map[string]string

func readSSHConfig(ctx context.Context, program string, args ...string) sshConfig {
	ctx, cancel := context.WithTimeout(ctx, configTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, append([]string{"-G"}, args...)...)
	detach(command)
	text, _ := command.Output() // The connection meets the same fault, and reports it.
	config := sshConfig{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if value != "none" {
			config[key] = value
		}
	}
	return config
}

// masterIsALogin reports whether a shared connection would be one of the user's own logins,
// which could not exit while the link was using it.
func (c sshConfig) masterIsALogin() bool {
	return c["controlpath"] != "" && slices.Contains([]string{"", "no", "false"}, c["controlpersist"])
}

// commandFor is the command line that runs a script there. A script has no single quote, backslash,
// exclamation mark or line break, so that every login shell passes it on as it is.
func (m Machine) commandFor(ctx context.Context, script string) (argv []string, proxied bool) {
	program, destination := "ssh", []string{"--", m.Name}
	if len(m.Command) > 0 {
		program, destination = m.Command[0], m.Command[1:]
	}
	if filepath.Base(program) != "ssh" {
		return slices.Concat(m.Command, []string{"sh", "-c", script}), false
	}
	config := readSSHConfig(ctx, program, destination...)
	argv = append([]string{program}, sshOptions()...)
	if config.masterIsALogin() {
		argv = append(argv, "-o", "ControlPath=none")
	}
	if jump := config["proxyjump"]; jump != "" && len(m.Command) == 0 {
		argv = append(argv, jumpOptions(ctx, config, jump)...)
	}
	// ssh joins its arguments, and the login shell there splits them again.
	return slices.Concat(argv, destination, []string{"sh -c '" + script + "'"}), config["proxycommand"] != ""
}

// jumpOptions keep the link off a login to the jump host too. Options given to ssh do not reach the ssh that it starts.
func jumpOptions(ctx context.Context, config sshConfig, jump string) []string {
	hops := strings.Split(jump, ",")
	last := hops[len(hops)-1]
	if strings.Contains(last, ":") && !strings.HasPrefix(last, "ssh://") {
		last = "ssh://" + last
	}
	if !readSSHConfig(ctx, "ssh", "--", last).masterIsALogin() {
		return nil
	}
	proxy := slices.Concat([]string{"ssh"}, sshOptions(), []string{"-o", "ControlPath=none"})
	if len(hops) > 1 {
		proxy = append(proxy, "-J", strings.Join(hops[:len(hops)-1], ","))
	}
	options := []string{"-o", "ProxyCommand=" + shell.Quote(append(proxy, "-W", "[%h]:%p", "--", last)...)}
	if config["controlpath"] != "" && !config.masterIsALogin() {
		// A newer ssh makes the path from the jump host too, which is no longer named as one.
		options = append(options, "-S", config["controlpath"])
	}
	return options
}

// detach leaves a command no terminal and no dialog to prompt on. BatchMode alone does not reach a jump host.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.WaitDelay = exitTimeout
	// A command that passes its environment on must not give the far side this machine's home.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TELLTALE_HOME=") })
	command.Env = append(command.Env, "SSH_ASKPASS_REQUIRE=never")
}

// transport is a script that runs there. Its pipes take deadlines.
type transport struct {
	input, output *os.File
	command       *exec.Cmd
	stderr        stderrTail
	proxied       bool
	stopWatching  func() bool
}

// start runs a script there. When ctx ends, reads and writes fail. Call end in any case.
func (m Machine) start(ctx context.Context, script string) (*transport, error) {
	argv, proxied := m.commandFor(ctx, script)
	theirInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	output, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer theirOutput.Close()

	t := &transport{input: input, output: output, command: exec.Command(argv[0], argv[1:]...), proxied: proxied}
	detach(t.command)
	t.command.Stdin, t.command.Stdout, t.command.Stderr = theirInput, theirOutput, &t.stderr
	if err := t.command.Start(); err != nil {
		t.closePipes()
		return nil, &Fault{
			Cause:     "its command cannot be run here: " + quoted(err.Error()),
			Cure:      "Install that program, or add the machine again with its whole path. " + m.thenConnect(),
			needsUser: true,
		}
	}
	t.stopWatching = context.AfterFunc(ctx, t.closePipes)
	return t, nil
}

func (t *transport) closePipes() {
	t.input.Close()
	t.output.Close()
}

// end closes the script's input, which ends the far side, and kills whatever the command leaves here.
func (t *transport) end(timeout time.Duration) ending {
	t.stopWatching()
	t.closePipes()
	kill := func() { _ = syscall.Kill(-t.command.Process.Pid, syscall.SIGKILL) } // Usually nothing is left.
	overdue := time.AfterFunc(timeout, kill)
	_ = t.command.Wait() // The ending carries the exit code.
	overdue.Stop()
	kill()
	return ending{code: t.command.ProcessState.ExitCode(), stderr: string(t.stderr.tail), proxied: t.proxied}
}

// stderrTail keeps the end of what is written to it.
type stderrTail struct {
	tail  []byte
	total int
}

func (s *stderrTail) Write(text []byte) (int, error) {
	s.total += len(text)
	if s.total > maxStderr {
		return 0, errors.New("too much output")
	}
	s.tail = append(s.tail, text...)
	s.tail = s.tail[max(len(s.tail)-keptStderr, 0):]
	return len(text), nil
}

// programWord is the program's path as a word of a script.
func (m Machine) programWord() string {
	if m.Program != "" {
		return m.Program
	}
	return `"$HOME"/` + usualProgram
}
