package focus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"telltale/detect/proc"
	"telltale/internal/fsutil"
)

const (
	zellijHost = "zellij"
	// maxZellijMetadata is far above the description of any session.
	maxZellijMetadata = 4 << 20
	// zellijStartup is how long before its server the client that made a session starts.
	zellijStartup = 5 * time.Second
)

// zellijSlot is a pane and the client that will show it. Either may be missing.
type zellijSlot struct {
	pane   *zellijPane
	client int
}

// zellijPane is a terminal pane, as a session's metadata describes it.
type zellijPane struct {
	id, tab int
	// command is set if the pane was opened to run one in place of a shell.
	command  string
	floating bool
	// floatersShown is set if the floating panes of its tab cover the others, and neighbours counts that tab's panes.
	floatersShown bool
	neighbours    int
}

func findZellijSlot(slot hostSlot) zellijSlot {
	session, release := filepath.Base(slot.socket), filepath.Base(filepath.Dir(slot.socket))
	cache, _ := os.UserCacheDir() // With none, the pane is not found.
	product := "zellij"
	if runtime.GOOS == macOS {
		product = "org.Zellij-Contributors.Zellij"
	}
	metadata, _ := fsutil.Read(filepath.Join(cache, product, release, "session_info", session, "session-metadata.kdl"), maxZellijMetadata)
	var started []commandOf
	for _, child := range childrenOf(slot.host.Process.PID) {
		if child.TTY() != "" {
			started = append(started, describeCommand(child))
		}
	}
	var clients []commandOf
	all, _ := proc.Named("zellij")
	for _, process := range all {
		if process.TTY() != "" {
			clients = append(clients, describeCommand(process))
		}
	}
	return zellijSlot{
		pane:   zellijPaneOf(slot.child, started, parseZellijPanes(string(metadata))),
		client: zellijClientOf(session, slot.host.Process.Started, clients),
	}
}

// commandOf is a process with its command line.
type commandOf struct {
	proc.Process
	args []string
}

func describeCommand(process proc.Process) commandOf {
	args, _ := process.Args()
	return commandOf{process, args}
}

// zellijPaneOf pairs the server's children, oldest first, with its panes. Zellij does not say which process a
// pane runs, but a new pane's id is above all others. A command's pane keeps its id when it is run again, so those are paired by text.
func zellijPaneOf(pid int, children []commandOf, panes []zellijPane) *zellijPane {
	if len(children) != len(panes) {
		return nil
	}
	slices.SortFunc(panes, func(a, b zellijPane) int { return cmp.Compare(a.id, b.id) })
	var shells []int
	for _, child := range children {
		at := slices.IndexFunc(panes, func(p zellijPane) bool { return p.command != "" && p.command == strings.Join(child.args, " ") })
		switch {
		case at < 0:
			shells = append(shells, child.PID)
		case child.PID == pid:
			return &panes[at]
		default:
			panes = slices.Delete(panes, at, at+1)
		}
	}
	if at := slices.Index(shells, pid); at >= 0 {
		return &panes[at]
	}
	return nil
}

// zellijClientOf finds the one client that names the session, or else made it, or else is the only one. It is 0 if there is none.
func zellijClientOf(session string, serverStarted time.Time, clients []commandOf) int {
	for _, fits := range []func(commandOf) bool{
		func(c commandOf) bool { return slices.Contains(c.args, session) },
		func(c commandOf) bool { return serverStarted.Sub(c.Started).Abs() < zellijStartup },
		func(commandOf) bool { return true },
	} {
		left := slices.DeleteFunc(slices.Clone(clients), func(c commandOf) bool { return !fits(c) })
		if len(left) == 1 {
			return left[0].PID
		}
	}
	return 0
}

// parseZellijPanes lists the panes that run a process. The metadata is KDL with one property on each line.
func parseZellijPanes(metadata string) []zellijPane {
	floatersShown, perTab := map[int]bool{}, map[int]int{}
	var panes []zellijPane
	block := map[string]string{}
	number := func(key string) int {
		n, _ := strconv.Atoi(block[key])
		return n
	}
	for line := range strings.Lines(metadata) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if key != "}" {
			block[key] = value
			continue
		}
		if block["are_floating_panes_visible"] == "true" {
			floatersShown[number("position")] = true
		}
		if block["is_plugin"] == "false" {
			perTab[number("tab_position")]++
		}
		if block["is_plugin"] == "false" && block["exited"] != "true" && block["is_held"] != "true" {
			command, _ := strconv.Unquote(block["terminal_command"])
			panes = append(panes, zellijPane{id: number("id"), tab: number("tab_position"), command: command, floating: block["is_floating"] == "true"})
		}
		clear(block)
	}
	for i, pane := range panes {
		panes[i].floatersShown, panes[i].neighbours = floatersShown[pane.tab], perTab[pane.tab]
	}
	return panes
}

// selectZellijPane goes to the pane's tab and then from pane to pane, since zellij takes no order to go to one.
func (s hostSlot) selectZellijPane(ctx context.Context) error {
	pane := s.zellij.pane
	act := func(args ...string) (string, error) {
		return Step{
			Env:     []string{"ZELLIJ_SOCKET_DIR=" + filepath.Dir(filepath.Dir(s.socket))},
			Command: append([]string{cmp.Or(s.host.Executable, zellijHost), "--session", filepath.Base(s.socket), "action"}, args...),
		}.output(ctx)
	}
	_, err := act("go-to-tab", strconv.Itoa(pane.tab+1))
	if err == nil && pane.floating != pane.floatersShown {
		_, err = act("toggle-floating-panes")
	}
	for tried := 0; err == nil && tried <= pane.neighbours; tried++ {
		var clients string
		clients, err = act("list-clients")
		if slices.Contains(strings.Fields(clients), fmt.Sprint("terminal_", pane.id)) {
			return nil
		}
		if err == nil {
			_, err = act("focus-next-pane")
		}
	}
	return errors.Join(errNoZellijPane, err)
}
