package focus

import (
	"encoding/json"
	"path/filepath"
	"slices"
)

// wezTermSlot is a pane, and how many windows and workspaces its WezTerm has.
type wezTermSlot struct {
	pane                *wezTermPane
	windows, workspaces int
}

type wezTermPane struct {
	ID        int    `json:"pane_id"`
	Window    int    `json:"window_id"`
	Workspace string `json:"workspace"`
	TTY       string `json:"tty_name"`
	Title     string `json:"title"`
}

func parseWezTerm(listing, tty string) wezTermSlot {
	var panes []wezTermPane
	if json.Unmarshal([]byte(listing), &panes) != nil || tty == "" {
		return wezTermSlot{}
	}
	i := slices.IndexFunc(panes, func(pane wezTermPane) bool { return pane.TTY == tty })
	if i < 0 {
		return wezTermSlot{}
	}
	windows, workspaces := map[int]bool{}, map[string]bool{}
	for _, pane := range panes {
		windows[pane.Window], workspaces[pane.Workspace] = true, true
	}
	return wezTermSlot{pane: &panes[i], windows: len(windows), workspaces: len(workspaces)}
}

// wezTermStep runs the command-line program that is installed beside the running one.
func (s hostSlot) wezTermStep(args ...string) Step {
	program := filepath.Join(filepath.Dir(s.host.Executable), "wezterm")
	return Step{
		Env:     []string{"WEZTERM_UNIX_SOCKET=" + s.socket},
		Command: append([]string{program, "cli", "--no-auto-start"}, args...),
	}
}
