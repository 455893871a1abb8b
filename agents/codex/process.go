package codex

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions"
)

// role is what a Codex process is for.
type role int

const (
	otherRole role = iota
	terminalRole
	headlessRole
	daemonRole
)

// process is a process whose executable's name starts with "codex".
type process struct {
	proc.Process
	role    role
	surface sessions.Surface
	host    string
	// folder is where a terminal UI works.
	folder string
	// files are those open for writing, as of the last look that worked.
	files []string
	// newborn is set if it may have been seen between fork and exec, under its parent's command line.
	newborn bool
}

// terminals lists the user's terminal interfaces.
func terminals() ([]*process, error) {
	all, err := proc.Named("codex")
	var found []*process
	for _, running := range all {
		if p, err := inspectProcess(running, all); err == nil && p.role == terminalRole {
			found = append(found, p)
		}
	}
	return found, err
}

func inspectProcess(running proc.Process, all []proc.Process) (*process, error) {
	executable, noExecutable := running.Executable()
	args, noArgs := running.Args()
	if err := errors.Join(noExecutable, noArgs); err != nil {
		return nil, err
	}
	p := &process{Process: running, surface: surfaceOfExecutable(executable), newborn: time.Since(running.Started).Abs() < time.Second}
	p.role, p.folder = parseArgs(args)
	// A sandbox helper is the same program, and may have a terminal too.
	helper := slices.ContainsFunc(all, func(other proc.Process) bool { return other.PID == running.Parent })
	if p.role == terminalRole && (helper || running.TTY() == "") {
		p.role = otherRole
	}
	if p.role == terminalRole && !filepath.IsAbs(p.folder) {
		dir, err := running.Dir()
		if err != nil {
			return nil, err
		}
		p.folder = filepath.Join(dir, p.folder)
	}
	p.folder = home.Resolve(p.folder)
	if p.role != daemonRole {
		hosting, _ := running.Host()
		p.host = hosting.Name
	}
	return p, nil
}

// parseArgs reads a command line for its role, and for the folder given to --cd.
func parseArgs(args []string) (_ role, folder string) {
	var command, listen string
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		name, value, joined := strings.Cut(args[i], "=")
		if !joined && takesValue(name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case name == "-C" || name == "--cd":
			folder = value
		case name == "--listen":
			listen = value
		case command == "" && !strings.HasPrefix(name, "-"):
			command = args[i]
		}
	}
	onUsualSocket := command == "app-server" && listen == "unix://"
	if onUsualSocket || slices.Contains(args, "--managed-daemon") {
		return daemonRole, ""
	}
	return roleOfCommand(command), folder
}

func takesValue(flag string) bool {
	switch flag {
	case "-c", "--config", "-m", "--model", "-p", "--profile", "-s", "--sandbox", "-a", "--ask-for-approval", "-C", "--cd",
		"-i", "--image", "--enable", "--disable", "--add-dir", "--local-provider", "--remote", "--listen":
		return true
	default:
		return false
	}
}

// roleOfCommand takes any word that is not a subcommand for a prompt, as Codex does.
func roleOfCommand(command string) role {
	switch command {
	case "exec", "e", "review":
		return headlessRole
	case "app-server", "exec-server", "mcp", "mcp-server", "remote-control", "login", "logout", "sandbox", "cloud", "debug":
		return otherRole
	default:
		return terminalRole
	}
}

func surfaceOfExecutable(path string) sessions.Surface {
	switch {
	case strings.Contains(path, "/ChatGPT.app/Contents/"), strings.Contains(path, "/Codex.app/Contents/"):
		return ChatGPTApp
	case strings.Contains(path, "/extensions/openai.chatgpt-"):
		return sessions.EditorExtension
	default:
		return CLI
	}
}

// surfaceOfOriginator is for threads on the daemon, which serves every surface.
func surfaceOfOriginator(originator string) sessions.Surface {
	switch originator = strings.ToLower(originator); {
	case strings.Contains(originator, "desktop"):
		return ChatGPTApp
	case strings.Contains(originator, "vscode"):
		return sessions.EditorExtension
	default:
		return CLI
	}
}

// hostsThreads reports whether the process runs its own threads, as a terminal UI does without the daemon.
func (p *process) hostsThreads() bool {
	return slices.ContainsFunc(p.files, func(path string) bool {
		return isRollout(path) || filepath.Base(filepath.Dir(path)) == threadLocks
	})
}

func isRollout(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "rollout-") && strings.HasSuffix(path, ".jsonl")
}
