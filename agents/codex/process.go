package codex

import (
	"cmp"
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
	commandLineFacts
	surface sessions.Surface
	host    string
	tty     string
	// files are those open for writing, as of the last look that worked.
	files []string
	// home is the listed home in which it holds a file, or empty.
	home string
	// newborn is set if it may have been seen between fork and exec, under its parent's command line.
	newborn bool
}

// commandLineFacts is what a process's arguments say of it.
type commandLineFacts struct {
	role role
	// folder is where it began to work. Codex changes a thread's folder, and never its own.
	folder string
	// resumes is the thread that `codex resume` was given, and forks is set for `codex fork`.
	resumes string
	forks   bool
	// avoidsDaemon is set if its threads are its own, or another server's.
	avoidsDaemon bool
	ephemeral    bool
}

func (p *process) id() sessions.ProcessID { return sessions.ProcessID{PID: p.PID, Ticks: p.Ticks} }

func inspectProcess(running proc.Process, all []proc.Process) (*process, error) {
	executable, _ := running.Executable() // macOS loses the path once an upgrade has removed the file.
	args, err := running.Args()
	if err != nil {
		return nil, err
	}
	p := &process{
		Process:          running,
		commandLineFacts: parseArgs(args),
		surface:          surfaceOfExecutable(executable),
		tty:              running.TTY(),
		newborn:          time.Since(running.Started).Abs() < time.Second,
	}
	// A sandbox helper is the same program, and may have a terminal too.
	helper := slices.ContainsFunc(all, func(other proc.Process) bool { return other.PID == running.Parent })
	if p.role == terminalRole && (helper || p.tty == "") {
		p.role = otherRole
	}
	// An app's own copy of Codex can be run in a terminal too.
	if p.role == terminalRole {
		p.surface = CLI
	}
	if p.role == terminalRole || p.ephemeral {
		if err := p.findFolder(); err != nil {
			return nil, err
		}
	}
	if p.role != daemonRole {
		hosting, _ := running.Host()
		p.host = hosting.Name
	}
	return p, nil
}

func (p *process) findFolder() error {
	dir, err := p.Dir()
	switch {
	case err != nil:
		return err
	case p.folder == "":
		p.folder = dir
	case filepath.IsAbs(p.folder):
		p.folder = home.Resolve(p.folder)
	default:
		p.folder = home.Resolve(filepath.Join(dir, p.folder))
	}
	return nil
}

// splitArgs parts a command line into its flags, with their values, and its other words.
func splitArgs(args []string) (flags map[string]string, words []string) {
	flags = map[string]string{}
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
			continue
		}
		name, value, joined := strings.Cut(args[i], "=")
		if !joined && takesValue(name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		flags[name] = value
	}
	return flags, words
}

func parseArgs(args []string) commandLineFacts {
	flags, words := splitArgs(args)
	has := func(flag string) bool {
		_, given := flags[flag]
		return given
	}
	words = append(words, "", "")
	command, operand := words[0], words[1]
	onUsualSocket := command == "app-server" && flags["--listen"] == "unix://"
	if onUsualSocket || has("--managed-daemon") {
		return commandLineFacts{role: daemonRole}
	}
	onAnotherServer := has("--remote") && !strings.HasPrefix(flags["--remote"], "unix://")
	facts := commandLineFacts{
		role:         roleOfCommand(command),
		folder:       cmp.Or(flags["-C"], flags["--cd"]),
		forks:        command == "fork",
		avoidsDaemon: has("--no-daemon") || has("--cloud") || onAnotherServer,
		ephemeral:    has("--ephemeral"),
	}
	if command == "resume" {
		facts.resumes = operand
	}
	return facts
}

func takesValue(flag string) bool {
	switch flag {
	case "-c", "--config", "-m", "--model", "-p", "--profile", "-s", "--sandbox", "-a", "--ask-for-approval",
		"-C", "--cd", "-i", "--image", "--enable", "--disable", "--add-dir", "--local-provider", "--listen",
		"--remote", "--remote-auth-token-env", "--env":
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
	case "app-server", "exec-server", "mcp", "mcp-server", "remote-control", "login", "logout", "sandbox", "cloud",
		"debug", "plugin", "completion", "update", "doctor", "queue", "archive", "unarchive", "delete", "features", "help",
		"migrate-rollouts", "migrate-nfs-db":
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

// usesDaemon reports whether the process is a terminal UI whose threads run on the shared daemon.
// Many flags make one run its own threads instead, and it then holds their files.
func (p *process) usesDaemon() bool {
	hostsThreads := slices.ContainsFunc(p.files, func(path string) bool { return isRollout(path) || isLock(path) })
	return p.role == terminalRole && !p.avoidsDaemon && !hostsThreads
}

// typedInSince reports whether its terminal may have had input at a time or later.
func (p *process) typedInSince(at time.Time) bool {
	last := proc.LastInput(p.tty)
	return last.IsZero() || !last.Before(at)
}

func isRollout(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "rollout-") && strings.HasSuffix(path, ".jsonl")
}

// isLock recognises the file that a process holds for as long as it has a thread loaded.
func isLock(path string) bool {
	return filepath.Base(filepath.Dir(path)) == threadLocks && !strings.HasPrefix(filepath.Base(path), ".")
}
