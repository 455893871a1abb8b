package focus

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/monitor/api"
	"telltale/sessions"
)

// This file is a click's part on the machine where the session runs, when the user sits at another.

// Answer serves another machine's request about one of this machine's sessions.
func Answer(ctx context.Context, all agents.List, place sessions.Place, request api.Request) (api.Answer, error) {
	agent, _ := all.Find(place.ID.Agent())
	s, err := look(ctx, runtime.GOOS, agent, place)
	if errors.Is(err, errEnded) {
		return api.Answer{}, sessions.ErrNoSession
	}
	if err != nil {
		return api.Answer{}, err
	}
	if len(s.slots) == 0 {
		return api.Answer{}, nil // A desktop app shows it, on that machine's own screen.
	}
	// A title that is written to a pane does not get out of its multiplexer.
	tty := s.slots[len(s.slots)-1].tty
	switch request.Kind {
	case api.Describe:
		return api.Answer{Spot: s.spot()}, nil
	case api.Select:
		return api.Answer{}, s.selectPanes(ctx)
	case api.MarkTitle:
		return api.Answer{}, writeToTerminal(tty, saveTitle+setTitle(request.Title))
	case api.RenewMark:
		return api.Answer{}, writeToTerminal(tty, setTitle(request.Title))
	case api.RestoreTitle:
		return api.Answer{}, writeToTerminal(tty, setTitle("")+restoreTitle)
	default:
		return api.Answer{}, fmt.Errorf("its Telltale does not know the request %q; upgrade it", request.Kind)
	}
}

func (s hostInfo) selectPanes(ctx context.Context) error {
	for _, slot := range s.slots {
		for _, step := range slot.selectPane() {
			if err := step.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s hostInfo) spot() api.Spot {
	spot := api.Spot{Folder: s.place.Folder}
	for _, slot := range s.slots {
		if slot.host.Kind == proc.Multiplexer {
			spot.Multiplexer, spot.Pane, spot.Socket = slot.host.Name, slot.tmux.pane.id, slot.socket
		}
	}
	if strings.HasSuffix(spot.Socket, fmt.Sprintf("/tmp/tmux-%d/default", os.Getuid())) {
		spot.Socket = ""
	}
	outer := s.slots[len(s.slots)-1]
	if outer.host.Kind == proc.Multiplexer {
		// These two would have named a client. Any other may have one.
		spot.InTerminal = outer.host.Name != proc.Tmux && outer.host.Name != zellijHost
		return spot
	}
	spot.Editor = editorServerAmong(outer.owners)
	spot.InTerminal = outer.tty != "" && spot.Editor == ""
	if login, err := proc.Lookup(outer.child); err == nil {
		spot.LoginAge = time.Since(login.Started)
	}
	return spot
}

// editorServerAmong names the editor whose server is one of the processes, by the folder that it is installed in.
func editorServerAmong(pids []int) string {
	servers := map[string]string{
		".vscode-server": proc.VSCode, "vscode-server": proc.VSCode, ".vscode-server-insiders": proc.VSCodeInsiders,
		".cursor-server": proc.Cursor, ".vscodium-server": "VSCodium", ".windsurf-server": "Windsurf",
	}
	for _, pid := range pids {
		process, err := proc.Lookup(pid)
		if err != nil {
			continue
		}
		path, _ := process.Executable() // Another user's process is no editor of ours.
		for folder := range strings.SplitSeq(path, "/") {
			if editor := servers[folder]; editor != "" {
				return editor
			}
		}
	}
	return ""
}
