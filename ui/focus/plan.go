package focus

import (
	"context"
	"slices"
	"strconv"

	"telltale/agents"
	"telltale/detect/proc"
)

const (
	macOS   = "darwin"
	macOpen = "/usr/bin/open"
)

// Plan is how to reach one session.
type Plan struct {
	Steps []Step `json:"steps,omitempty"`
	// Fallback raises the app if a step fails.
	Fallback *Step `json:"fallback,omitempty"`
	// Best is the outcome if every step works.
	Best Outcome `json:"best"`
	// attach is the outcome's Command, should no terminal here hold the connection.
	attach string
}

// Step runs a program or raises a window.
type Step struct {
	// Does describes the step, with no name or folder in it.
	Does    string   `json:"does"`
	Env     []string `json:"env,omitempty"`
	Command []string `json:"command,omitempty"`
	Window  *Target  `json:"window,omitempty"`
	// call is for a step that takes several commands, each depending on the last.
	call func(context.Context) error
}

// Target describes a window or tab. Windows come and go, so it is chosen only when the step runs.
type Target struct {
	Via Via `json:"via"`
	// Owners are the processes that may own the window. The first that has any does.
	Owners []int `json:"owners,omitempty"`
	// TTY is the terminal that the window shows, and Title is that terminal's title where it is known.
	TTY   string `json:"tty,omitempty"`
	Title string `json:"-"`
	// Names are what the window's title may call its project, best first.
	// With neither TTY nor Names, the owner's front window will do.
	Names []string `json:"names,omitempty"`
}

// Via is a way to list and raise windows.
type Via string

const (
	viaEWMH          Via = "EWMH"
	viaAccessibility Via = "Accessibility"
	viaTerminal      Via = proc.AppleTerminal
	viaITerm         Via = proc.ITerm
	viaGhostty       Via = proc.Ghostty
)

func (s hostInfo) plan() Plan {
	if s.app.BundleID != "" {
		return planApp(s.app)
	}
	var p Plan
	for _, slot := range s.slots {
		p.Steps = append(p.Steps, slot.selectPane()...)
	}
	outer := s.slots[len(s.slots)-1]
	if why := s.unreachable(outer); why != "" {
		p.Best = failure(why)
		return p
	}
	app := s.raiseApp(outer)
	raise, limit := s.raiseWindow(outer)
	if slices.ContainsFunc(s.slots, func(slot hostSlot) bool { return slot.tmux.client.controlMode }) {
		raise, limit = nil, errControlMode
	}
	if slices.ContainsFunc(s.slots, func(slot hostSlot) bool { return slot.host.Name == zellijHost && slot.zellij.pane == nil }) {
		limit = errNoZellijPane
	}
	if raise == nil {
		raise = []Step{app}
	}
	p.Steps, p.Fallback, p.Best = append(p.Steps, raise...), &app, Outcome{Reach: Exact}
	if limit != "" {
		p.Best = Outcome{Reach: AppOnly, Reason: string(limit)}
	}
	return p
}

// planApp is for a session in a desktop app, which needs no process to be found.
func planApp(target agents.App) Plan {
	bundle, link := target.BundleID, target.Link
	app := Step{Does: "raise the app", Command: []string{macOpen, "-b", bundle}}
	if link == "" {
		return Plan{Steps: []Step{app}, Best: Outcome{Reach: AppOnly, Reason: string(errNoLink)}}
	}
	open := Step{Does: "open the conversation's link", Command: []string{macOpen, "-b", bundle, link}}
	return Plan{Steps: []Step{open}, Fallback: &app, Best: Outcome{Reach: Exact}}
}

// unreachable says why not even an app can be raised.
func (s hostInfo) unreachable(outer hostSlot) reason {
	switch {
	case outer.host.Name == proc.Tmux && outer.tmux.pane.id == "":
		return errNoPane
	case outer.host.Name == proc.Tmux:
		return errDetached
	case outer.host.Kind == proc.Multiplexer:
		return errMultiplexer
	case s.system == macOS && outer.host.BundleID == "" && proc.Bundle(outer.host.Executable) == "",
		len(outer.owners) == 0:
		return errNoHost
	default:
		return ""
	}
}

func (s hostInfo) raiseApp(outer hostSlot) Step {
	step := Step{Does: "raise the app"}
	switch bundle := proc.Bundle(outer.host.Executable); {
	case s.system != macOS:
		step.Window = &Target{Via: viaEWMH, Owners: outer.owners}
	case bundle != "": // The path picks the running copy, where two are installed.
		step.Command = []string{macOpen, "-a", bundle}
	default:
		step.Command = []string{macOpen, "-b", outer.host.BundleID}
	}
	return step
}

// raiseWindow returns no steps where only the app can be raised. The reason says why the result cannot be exact.
func (s hostInfo) raiseWindow(outer hostSlot) ([]Step, reason) {
	target := s.target(outer)
	raise := []Step{{Does: "raise the window or tab, through " + string(target.Via), Window: &target}}
	var limit reason
	switch name := outer.host.Name; {
	case name == proc.Kitty && outer.socket == "" && !outer.alone:
		limit = errKitty
	case name == proc.WezTerm && outer.wezterm.pane == nil:
		limit = errNoTab
	case name == proc.WezTerm && outer.wezterm.workspaces > 1:
		limit = errWorkspaces
	case s.system != macOS, outer.host.Kind == proc.Editor, target.Via != viaAccessibility, outer.wezterm.windows > 1:
		return raise, ""
	case name != proc.Kitty && name != proc.WezTerm:
		limit = errNoRoute
	}
	if s.system == macOS {
		return nil, limit
	}
	return raise, limit
}

func (s hostInfo) target(outer hostSlot) Target {
	target := Target{Via: viaEWMH, Owners: outer.owners}
	if s.system == macOS {
		target.Via = viaAccessibility
		if via := Via(outer.host.Name); via == viaTerminal || via == viaITerm || via == viaGhostty {
			target.Via = via
		}
	}
	if outer.host.Kind == proc.Editor || outer.tty == "" {
		target.Names = projectNames(s.place.Folder, s.userHome, s.workspaces)
	} else {
		target.TTY, target.Title = outer.tty, outer.paneTitle()
	}
	return target
}

// selectPane brings the slot forward inside a host that takes orders on a socket.
func (s hostSlot) selectPane() []Step {
	switch {
	case s.tmux.pane.id != "":
		return []Step{{Does: "select the tmux session, window and pane", Command: s.tmuxCommand(s.tmux.selection()...)}}
	case s.zellij.pane != nil:
		return []Step{{Does: "select the zellij tab and pane", call: s.selectZellijPane}}
	case s.wezterm.pane != nil:
		step := s.wezTermStep("activate-pane", "--pane-id", strconv.Itoa(s.wezterm.pane.ID))
		step.Does = "activate the WezTerm pane"
		return []Step{step}
	case s.host.Name == proc.Kitty && s.socket != "":
		return []Step{{Does: "focus the kitty window", Command: []string{
			s.host.Executable, "@", "--to", "unix:" + s.socket, "focus-window", "--match", "pid:" + strconv.Itoa(s.child),
		}}}
	default:
		return nil
	}
}
