package focus

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"strings"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions"
)

// maxSlots ends a walk through tmux servers that are attached inside each other.
const maxSlots = 4

// hostInfo is all that a plan is made from.
type hostInfo struct {
	// system is a value of runtime.GOOS.
	system   string
	userHome string
	place    sessions.Place
	// slots holds the agent's slot and then, while the host is a multiplexer, its client's.
	slots      []hostSlot
	workspaces []workspace
	// app is set if a desktop app shows the session.
	app agents.App
}

// A hostSlot is where one process sits in its host.
type hostSlot struct {
	host proc.Hosting
	tty  string
	// owners are the processes that may own its window, and child is its ancestor just below the host.
	owners []int
	child  int
	// socket is where the host takes orders.
	socket  string
	tmux    tmuxSlot
	wezterm wezTermSlot
	zellij  zellijSlot
	// alone is set if its terminal program has no other tab or window.
	alone bool
}

func look(ctx context.Context, system string, agent agents.Agent, place sessions.Place) (hostInfo, error) {
	s := thisSystem()
	s.system, s.place = system, place
	if system == macOS && agent.Focus != nil {
		if app, ok := agent.Focus.MacApp(place); ok {
			s.app = app
			return s, nil
		}
	}
	s.place.Folder = home.Resolve(place.Folder)
	process, err := s.process(ctx, agent)
	if err != nil {
		return s, err
	}
	return s.around(ctx, process), nil
}

func thisSystem() hostInfo {
	userHome, _ := os.UserHomeDir() // With none, titles are searched for no ~ form.
	return hostInfo{system: runtime.GOOS, userHome: userHome}
}

// around adds the hosts that a process sits in.
func (s hostInfo) around(ctx context.Context, process proc.Process) hostInfo {
	s.slots = slotsOf(ctx, process)
	if outer := s.slots[len(s.slots)-1]; outer.host.Kind == proc.Editor {
		s.workspaces = openWorkspaces(outer.host)
	}
	return s
}

// process finds the process whose ancestry leads to the session's window.
func (s hostInfo) process(ctx context.Context, agent agents.Agent) (process proc.Process, err error) {
	switch terminal := s.place.Terminal; {
	case terminal.PID != 0:
		process, err = proc.Find(terminal.PID, terminal.Ticks)
	case s.place.Daemon && agent.Focus != nil:
		process, err = agent.Focus.Terminal(s.place, func(p proc.Process) string { return s.terminalTitle(ctx, p) })
	default:
		process, err = proc.Find(s.place.PID, s.place.Ticks)
	}
	if errors.Is(err, proc.ErrGone) {
		err = errEnded
	}
	return process, err
}

func slotsOf(ctx context.Context, process proc.Process) []hostSlot {
	var slots []hostSlot
	for {
		s := slotOf(ctx, process)
		slots = append(slots, s)
		client, err := proc.Lookup(cmp.Or(s.tmux.client.pid, s.zellij.client))
		if err != nil || len(slots) == maxSlots {
			return slots
		}
		process = client
	}
}

// slotOf leaves out what a host will not tell, and the plan says what that costs.
func slotOf(ctx context.Context, process proc.Process) hostSlot {
	s := findHost(process)
	switch s.host.Name {
	case proc.Tmux:
		s.socket = socketOf(ctx, s.host.Process, func(string) bool { return true })
		s.tmux = parseTmux(s.ask(ctx, Step{Command: s.tmuxCommand(tmuxQuestions()...)}), s.child)
	case zellijHost:
		s.socket = socketOf(ctx, s.host.Process, func(string) bool { return true })
		s.zellij = findZellijSlot(s)
	case proc.WezTerm:
		s.socket = socketOf(ctx, s.host.Process, func(path string) bool { return strings.Contains(path, "gui-sock-") })
		s.wezterm = parseWezTerm(s.ask(ctx, s.wezTermStep("list", "--format", "json")), s.tty)
	case proc.Kitty:
		// The other socket is the one behind --single-instance.
		s.socket = socketOf(ctx, s.host.Process, func(path string) bool { return !strings.Contains(path, "kitty-ipc-") })
		s.alone = terminalsBelow(s.host.Process.PID) == 1
	}
	return s
}

// findHost walks from a process up to its host.
func findHost(process proc.Process) hostSlot {
	s := hostSlot{tty: process.TTY(), child: process.PID}
	s.host, _ = process.Host()
	line := process.Ancestry()
	// A session that only an editor's lock proves has the editor for its process.
	// Any other process is not its own host, though a tmux client looks like one.
	if s.host.Kind != proc.Editor && len(line) > 1 {
		line = line[1:]
		s.host, _ = line[0].Host()
	}
	for _, ancestor := range line {
		s.owners = append(s.owners, ancestor.PID)
		// A terminal that Telltale does not know is the first ancestor that is not on the same tty.
		if ancestor.PID == s.host.Process.PID || s.host.Name == "" && s.tty != "" && ancestor.TTY() != s.tty {
			break
		}
		s.child = ancestor.PID
		if s.tty == "" && s.host.Kind == proc.Terminal {
			s.tty = ancestor.TTY() // A run that another agent started has none of its own.
		}
	}
	return s
}

func (s hostSlot) ask(ctx context.Context, question Step) string {
	if s.socket == "" {
		return ""
	}
	answer, _ := question.output(ctx)
	return answer
}

// paneTitle is the title of the slot's terminal, where its host has told it.
func (s hostSlot) paneTitle() string {
	if s.wezterm.pane != nil {
		return s.wezterm.pane.Title
	}
	return s.tmux.pane.title
}

// terminalTitle is empty where the host will not tell.
func (s hostInfo) terminalTitle(ctx context.Context, process proc.Process) string {
	slot := slotOf(ctx, process)
	if title := slot.paneTitle(); title != "" || slot.host.Kind != proc.Terminal {
		return title
	}
	target := s.target(slot)
	if target.Via == viaAccessibility {
		return ""
	}
	all, _ := target.windowLister().list(ctx)
	w, _ := target.choose(all)
	return w.title
}
