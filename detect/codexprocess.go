package detect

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

// codexRole is what a Codex process is for.
type codexRole int

const (
	otherRole codexRole = iota
	terminalRole
	headlessRole
	daemonRole
)

// codexProcess is a process whose executable's name starts with "codex".
type codexProcess struct {
	proc.Process
	role    codexRole
	surface sessions.Surface
	host    string
	// folder is where a terminal UI works.
	folder string
	// files are those open for writing, as of the last look that worked.
	files []string
	// newborn is set if it may have been seen between fork and exec, under its parent's command line.
	newborn bool
}

// CodexUI is one of Codex's terminal interfaces.
type CodexUI struct {
	proc.Process
	// Folder is where it works, with links resolved.
	Folder string
}

// CodexUIs lists the user's Codex terminal interfaces. Nothing links one to a thread on the daemon but its folder.
func CodexUIs() ([]CodexUI, error) {
	processes, err := proc.Named("codex")
	var uis []CodexUI
	for _, process := range processes {
		if p, err := inspectCodex(process, processes); err == nil && p.role == terminalRole {
			uis = append(uis, CodexUI{process, p.folder})
		}
	}
	return uis, err
}

func inspectCodex(process proc.Process, all []proc.Process) (*codexProcess, error) {
	executable, noExecutable := process.Executable()
	args, noArgs := process.Args()
	if err := errors.Join(noExecutable, noArgs); err != nil {
		return nil, err
	}
	p := &codexProcess{Process: process, surface: surfaceOfExecutable(executable), newborn: within(time.Second, process.Started, time.Now())}
	p.role, p.folder = parseCodexArgs(args)
	// A sandbox helper is the same program, and may have a terminal too.
	helper := slices.ContainsFunc(all, func(other proc.Process) bool { return other.PID == process.Parent })
	if p.role == terminalRole && (helper || process.TTY() == "") {
		p.role = otherRole
	}
	if p.role == terminalRole && !filepath.IsAbs(p.folder) {
		dir, err := process.Dir()
		if err != nil {
			return nil, err
		}
		p.folder = filepath.Join(dir, p.folder)
	}
	p.folder = home.Resolve(p.folder)
	if p.role != daemonRole {
		hosting, _ := process.Host()
		p.host = hosting.Name
	}
	return p, nil
}

// parseCodexArgs reads a command line for its role, and for the folder given to --cd.
func parseCodexArgs(args []string) (role codexRole, folder string) {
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
	if command == "app-server" && listen == "unix://" || slices.Contains(args, "--managed-daemon") {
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
func roleOfCommand(command string) codexRole {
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
		return sessions.ChatGPTApp
	case strings.Contains(path, "/extensions/openai.chatgpt-"):
		return sessions.EditorExtension
	default:
		return sessions.CodexCLI
	}
}

// surfaceOfOriginator is for threads on the daemon, which serves every surface.
func surfaceOfOriginator(originator string) sessions.Surface {
	switch originator = strings.ToLower(originator); {
	case strings.Contains(originator, "desktop"):
		return sessions.ChatGPTApp
	case strings.Contains(originator, "vscode"):
		return sessions.EditorExtension
	default:
		return sessions.CodexCLI
	}
}

// hostsThreads reports whether the process runs its own threads, as a terminal UI does without the daemon.
func (p *codexProcess) hostsThreads() bool {
	return slices.ContainsFunc(p.files, func(path string) bool {
		return isRollout(path) || filepath.Base(filepath.Dir(path)) == threadLocks
	})
}

func isRollout(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "rollout-") && strings.HasSuffix(path, ".jsonl")
}
