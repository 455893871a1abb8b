package focus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// tmuxSlot is a pane and the client that will show it. Either may be missing.
type tmuxSlot struct {
	pane   tmuxPane
	client tmuxClient
}

type tmuxPane struct{ session, window, id, title string }

type tmuxClient struct {
	pid          int
	session, tty string
	activity     int64
	controlMode  bool
}

func (s hostSlot) tmuxCommand(args ...string) []string {
	// -u keeps titles whole under the Finder, which sets no locale.
	return append([]string{cmp.Or(s.host.Executable, "tmux"), "-u", "-S", s.socket}, args...)
}

func tmuxQuestions() []string {
	return []string{
		"list-panes", "-a", "-F", "pane #{pane_pid} #{session_id} #{window_id} #{pane_id} #{pane_title}", ";",
		"list-clients", "-F", "client #{client_pid} #{session_id} #{client_activity} #{client_control_mode} #{client_tty}",
	}
}

// parseTmux finds the pane that started a process. A window that several sessions share is listed once for each.
// The client is one that already shows such a session, or else the one that was used last.
func parseTmux(answer string, pid int) tmuxSlot {
	var (
		panes   []tmuxPane
		clients []tmuxClient
	)
	for line := range strings.Lines(answer) {
		var c tmuxClient
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 6)
		if len(fields) == 6 && fields[0] == "pane" && fields[1] == fmt.Sprint(pid) {
			panes = append(panes, tmuxPane{session: fields[2], window: fields[3], id: fields[4], title: fields[5]})
		} else if _, err := fmt.Sscanf(line, "client %d %s %d %t %s", &c.pid, &c.session, &c.activity, &c.controlMode, &c.tty); err == nil {
			clients = append(clients, c)
		}
	}
	if len(panes) == 0 {
		return tmuxSlot{}
	}
	slices.SortStableFunc(clients, func(a, b tmuxClient) int { return cmp.Compare(b.activity, a.activity) })
	for _, client := range clients {
		if i := slices.IndexFunc(panes, func(pane tmuxPane) bool { return pane.session == client.session }); i >= 0 {
			return tmuxSlot{panes[i], client}
		}
	}
	if len(clients) > 0 {
		return tmuxSlot{panes[0], clients[0]}
	}
	return tmuxSlot{pane: panes[0]}
}

// selection addresses everything by id, since tmux reads names as patterns.
func (t tmuxSlot) selection() []string {
	args := []string{"select-window", "-t", t.pane.session + ":" + t.pane.window, ";", "select-pane", "-t", t.pane.id}
	if t.client.tty != "" && t.client.session != t.pane.session {
		args = append(args, ";", "switch-client", "-c", t.client.tty, "-t", t.pane.session)
	}
	return args
}
