package sessionfile

import (
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

// listingPause is the least time between two listings of the processes that a change of files has asked for.
const listingPause = 2 * time.Second

// Plugin describes an agent whose session files are written by a plugin of Telltale's.
type Plugin struct {
	Agent   sessions.Agent
	Surface sessions.Surface
	// File is the plugin, relative to the agent's home.
	File string
	// Running lists the agent's processes that have a terminal.
	Running func() []proc.Process
	// Activity is a folder besides its home in which something changes when it starts, or "".
	Activity string
}

// offer is the Own of a process that has no plugin: the sentence that says how to get one.
type offer string

// pluginFinder adds to an agent's session files its processes that lack the plugin.
// It lists processes only while the agent has a home with no plugin in it.
type pluginFinder struct {
	Plugin
	files detect.Finder

	// home is empty unless it exists and lacks the plugin.
	home    string
	running []proc.Process
	bare    []detect.Live
	listed  time.Time
	stale   bool
}

// NewFinder finds the agent's sessions, and offers the plugin to those that run without it.
func (p Plugin) NewFinder(env detect.Env) detect.Finder {
	takes := func(program string) bool { return program == string(p.Agent) }
	return &pluginFinder{Plugin: p, files: NewFinder(env, Selection{Agent: p.Agent, Surface: p.Surface, Takes: takes})}
}

func (f *pluginFinder) Scan(look detect.Look) detect.Findings {
	findings := f.files.Scan(look)
	due := f.listed.Add(listingPause)
	if look.Full || look.Exits && f.home != "" || f.stale && !look.Now.Before(due) {
		f.list(look)
	}
	if f.home == "" || findings.Watches == nil {
		return findings
	}
	if f.stale {
		findings.Next = sessions.Earliest(findings.Next, due)
	}
	for _, folder := range []string{f.home, filepath.Dir(filepath.Join(f.home, f.File)), f.Activity} {
		if fsutil.Exists(folder) {
			findings.Watches.Add(folder, watch.Interest{Changed: func(watch.Change) { f.stale = true }})
		}
	}
	for _, live := range f.bare {
		// A plugin that has been removed runs on until its process ends.
		if !slices.ContainsFunc(findings.Sessions, func(s detect.Live) bool { return s.Place.PID == live.Place.PID }) {
			findings.Sessions = append(findings.Sessions, live)
		}
	}
	findings.Processes = append(findings.Processes, f.running...)
	return findings
}

func (f *pluginFinder) list(look detect.Look) {
	f.home, f.running, f.bare = "", nil, nil
	f.listed, f.stale = look.Now, false
	if len(look.Homes) == 0 || !fsutil.Exists(look.Homes[0]) || fsutil.Exists(filepath.Join(look.Homes[0], f.File)) {
		return
	}
	f.home, f.running = look.Homes[0], f.Running()
	for _, process := range f.running {
		folder, _ := process.Dir() // A session can do without one.
		hosting, _ := process.Host()
		f.bare = append(f.bare, detect.Live{
			Own: offer("To see its state, run 'telltale install " + string(f.Agent) + "' and start it again."),
			Place: sessions.Place{
				ID: sessions.NewID(f.Agent, "pid-"+strconv.Itoa(process.PID)), Surface: f.Surface, Folder: folder,
				PID: process.PID, Ticks: process.Ticks, Started: process.Started, Host: hosting.Name,
			},
		})
	}
}
