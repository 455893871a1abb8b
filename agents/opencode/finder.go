package opencode

import (
	"path/filepath"
	"slices"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/sessionfile"
	"telltale/internal/home"
	"telltale/sessions"
)

// finder ties the sessions of version 2 to terminals. They run in a service that outlives its terminals and
// does not say which shows what, so a folder's latest sessions are taken for those of its terminals.
type finder struct {
	files     detect.Finder
	terminals []terminal
	// turns holds each served session's turn at the last scan. A new one may come from a new terminal.
	turns map[sessions.ID]sessions.Turn
}

type terminal struct {
	proc.Process
	folder, host string
}

func newFinder(env detect.Env) detect.Finder {
	logs := filepath.Join(home.Expand(xdgFolder("XDG_DATA_HOME", "~/.local/share")), "log")
	plugin := sessionfile.Plugin{Agent: ID, Surface: Surface, File: pluginFile, Running: running, Activity: logs}
	return &finder{files: plugin.NewFinder(env)}
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	findings := f.files.Scan(look)
	turns := map[sessions.ID]sessions.Turn{}
	stale := look.Exits
	for _, live := range findings.Sessions {
		if live.Place.Daemon {
			turns[live.Place.ID] = live.Log.Turn
			stale = stale || live.Log.Turn != f.turns[live.Place.ID]
		}
	}
	f.turns = turns
	if len(turns) == 0 {
		return findings
	}
	if stale {
		f.terminals = listTerminals()
	}
	for _, t := range f.terminals {
		findings.Processes = append(findings.Processes, t.Process)
	}
	attend(findings.Sessions, f.terminals)
	return findings
}

// attend marks the served sessions that no terminal can be showing. They come latest first.
func attend(found []detect.Live, terminals []terminal) {
	taken := map[string]int{}
	for i := range found {
		place := &found[i].Place
		if !place.Daemon {
			continue
		}
		there := slices.DeleteFunc(slices.Clone(terminals), func(t terminal) bool { return t.folder != place.Folder })
		taken[place.Folder]++
		found[i].Unattended = taken[place.Folder] > len(there)
		place.Host = ""
		if len(there) == 1 {
			place.Terminal, place.Host = sessions.ProcessID{PID: there[0].PID, Ticks: there[0].Ticks}, there[0].host
		}
	}
}

func listTerminals() []terminal {
	var terminals []terminal
	for _, process := range running() {
		folder, _ := process.Dir() // One that cannot be looked at matches no session.
		hosting, _ := process.Host()
		terminals = append(terminals, terminal{process, folder, hosting.Name})
	}
	return terminals
}

func running() []proc.Process {
	all, _ := proc.Named(program) // What cannot be listed has no terminal that could be shown.
	return slices.DeleteFunc(all, func(process proc.Process) bool {
		args, _ := process.Args()
		return process.TTY() == "" || slices.Contains(args, "serve")
	})
}
