package install

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/home"
	"telltale/sessions"
)

// State is how far hooks are from running, in words for a person.
type State string

// The states. Working means that nothing in the files stands in the way; only a signal proves it.
const (
	NotFound         State = "not found"
	NotInstalled     State = "not installed"
	Broken           State = "needs repair"
	AwaitingApproval State = "waiting for approval in Codex"
	Working          State = "working"
)

// Status is what is known of one agent and its hooks.
type Status struct {
	Agent sessions.Agent `json:"agent"`
	Program
	// State is that of the installed file that is worst off.
	State State `json:"state"`
	// Obstacle says why the hooks cannot be installed.
	Obstacle string `json:"obstacle,omitempty"`
	// Files starts with the one that an install would change.
	Files []FileStatus `json:"files"`
}

// FileStatus is the state of the hooks in one file.
type FileStatus struct {
	Target
	State State  `json:"state"`
	Hooks []Hook `json:"hooks,omitempty"`
	// Fault is set when the state is Broken or AwaitingApproval.
	Fault *Fault `json:"fault,omitempty"`
}

// Hook is one installed entry.
type Hook struct {
	Event event.Name `json:"event"`
	Trust Trust      `json:"trust,omitempty"`
}

// Fault is something that keeps hooks from running.
type Fault struct {
	Cause string `json:"cause"`
	Cure  string `json:"cure"`
}

// Status looks at an agent and all its files. It runs the agent for its version, so it can take a moment.
// With an error, the files that only the record of installs knows are missing.
func (i Installer) Status(ctx context.Context, agent sessions.Agent) (Status, error) {
	installs, err := i.records().Load()
	status := Status{Agent: agent, Program: findProgram(ctx, agent), State: NotFound}
	if i.Present(agent) {
		status.State = NotInstalled
	}
	if old := status.tooOld(agent); old != nil {
		status.Obstacle = old.Error()
	}
	byConcern := []State{NotFound, NotInstalled, Working, AwaitingApproval, Broken}
	for _, target := range i.targets(agent, installs) {
		file := i.inspect(target)
		status.Files = append(status.Files, file)
		if file.State != NotInstalled && slices.Index(byConcern, file.State) > slices.Index(byConcern, status.State) {
			status.State = file.State
		}
	}
	return status, err
}

func (i Installer) inspect(target Target) FileStatus {
	status := FileStatus{Target: target, State: Broken}
	c, d, err := i.open(target)
	if err == nil {
		err = d.validate(target.Agent)
	}
	switch {
	case err != nil:
		status.Fault = &Fault{err.Error(), "Mend the file."}
		return status
	case c.pristine:
		status.State = NotInstalled
		return status
	}
	var unreadable error
	status.Hooks, unreadable = target.installed(d)
	if status.Fault = i.damage(c, d); status.Fault != nil {
		return status
	}
	if unreadable != nil {
		cause := fmt.Sprintf("Codex's approvals are unknown: %s: %v", home.Abbreviate(target.configPath()), unreadable)
		status.Fault = &Fault{cause, "Mend the file."}
		return status
	}
	status.State = Working
	if status.Fault = unapproved(status.Hooks); status.Fault != nil {
		status.State = AwaitingApproval
	}
	return status
}

func (t Target) installed(d *document) (hooks []Hook, unreadable error) {
	var config codexConfig
	if t.Agent == sessions.Codex {
		config, unreadable = t.codexConfig()
	}
	for e := range d.entries() {
		switch {
		case !e.ours(t.Agent):
		case t.Agent != sessions.Codex:
			hooks = append(hooks, Hook{Event: e.event})
		case unreadable != nil:
			hooks = append(hooks, Hook{e.event, UnknownTrust})
		default:
			hooks = append(hooks, Hook{e.event, config.trust(t, e)})
		}
	}
	return hooks, unreadable
}

// damage finds what keeps installed hooks from running, trust apart. It edits the document.
func (i Installer) damage(c *Change, d *document) *Fault {
	reinstall := "Install again: " + c.InstallCommand()
	d.install(i.Home, c.Agent)
	switch {
	case !bytes.Equal(d.root.Pack(), d.text):
		return &Fault{"some entries are missing, doubled, or run another copy of Telltale", reinstall}
	case c.Agent == sessions.Codex && !bytes.Equal(d.text, c.before.raw):
		return &Fault{"Codex cannot read a file that starts with a byte order mark", reinstall}
	case !executable(i.Home.Program()):
		return &Fault{"the program that the hooks run is missing: " + home.Abbreviate(i.Home.Program()), reinstall}
	}
	return i.switchedOff(c.Target)
}

// InstallCommand is what a person types to install into this file.
func (t Target) InstallCommand() string {
	command := "telltale install " + string(t.Agent)
	variable := map[sessions.Agent]string{sessions.Claude: "CLAUDE_CONFIG_DIR", sessions.Codex: "CODEX_HOME"}[t.Agent]
	switch {
	case t.Local:
		return command + " --local, in that project"
	case t.folder() != home.AgentHomes{Variable: variable, Usual: "~/." + string(t.Agent)}.Dirs(home.Settings{})[0]:
		return command + ", with " + variable + " set to that folder"
	}
	return command
}

func unapproved(hooks []Hook) *Fault {
	var skipped []string
	for _, hook := range hooks {
		if hook.Trust != "" && hook.Trust != Trusted {
			skipped = append(skipped, fmt.Sprintf("%s (%s)", hook.Event, hook.Trust))
		}
	}
	switch {
	case len(skipped) == 0:
		return nil
	case !slices.ContainsFunc(hooks, func(h Hook) bool { return h.Trust != hooks[0].Trust }):
		return &Fault{fmt.Sprintf("Codex skips all %d hooks (%s)", len(hooks), hooks[0].Trust), approvalCure}
	}
	return &Fault{"Codex skips " + strings.Join(skipped, ", "), approvalCure}
}
