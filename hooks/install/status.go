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

// State is how far hooks are from running.
type State string

// The states. Working means that nothing in the files stands in the way; only a signal proves it.
const (
	NotFound         State = "not found"
	NotInstalled     State = "not installed"
	Broken           State = "needs repair"
	AwaitingApproval State = "waiting for approval"
	Working          State = "working"
)

// Status is what is known of one agent and its hooks.
type Status struct {
	Agent sessions.Agent `json:"agent"`
	// Path and Version are those of the agent's program. Either is empty if it is unknown.
	Path    string `json:"program,omitempty"`
	Version string `json:"version,omitempty"`
	// State is that of the installed file that is worst off. StateText says it for a person.
	State     State  `json:"-"`
	StateText string `json:"state"`
	// Obstacle says why the hooks cannot be installed.
	Obstacle string `json:"obstacle,omitempty"`
	// Files starts with the one that an install would change.
	Files []FileStatus `json:"files"`
}

// FileStatus is the state of the hooks in one file.
type FileStatus struct {
	Target
	State     State  `json:"-"`
	StateText string `json:"state"`
	Hooks     []Hook `json:"hooks,omitempty"`
	// Fault is set when the state is Broken or AwaitingApproval.
	Fault *Fault `json:"fault,omitempty"`
}

// Hook is one installed entry.
type Hook struct {
	Event event.Name `json:"event"`
	// Trust is empty if the agent needs no approval.
	Trust Trust `json:"trust,omitempty"`
	// Profiles is set if the hook is trusted only under these of the agent's profiles.
	Profiles []string `json:"profiles,omitempty"`
	// Unsupported is set if this version of the agent lacks the event, and ignores the entry.
	Unsupported bool `json:"unsupported,omitempty"`
}

// Trust is whether an agent that needs approvals will run a hook.
type Trust string

// The kinds of trust.
const (
	Trusted      Trust = "trusted"
	Untrusted    Trust = "untrusted"
	Modified     Trust = "modified"
	Disabled     Trust = "disabled"
	UnknownTrust Trust = "unknown"
)

// Fault is something that keeps hooks from running.
type Fault struct {
	Cause string `json:"cause"`
	Cure  string `json:"cure"`
}

// Supported lists the hooks that this version of the agent can run.
func (f FileStatus) Supported() []Hook {
	return slices.DeleteFunc(slices.Clone(f.Hooks), func(h Hook) bool { return h.Unsupported })
}

// Status looks at an agent and all its files. It runs the agent for its version, so it can take a moment.
// With an error, the files that only the record of installs knows are missing.
func (i Installer) Status(ctx context.Context, id sessions.Agent) (Status, error) {
	status := Status{Agent: id, State: NotFound, StateText: string(NotFound)}
	agent, known := i.Agent(id)
	if !known {
		return status, nil
	}
	if i.Present(agent) {
		status.State = NotInstalled
	}
	path, version := agent.findProgram(ctx)
	status.Path, status.Version = path, version.String()
	if old := agent.tooOld(version); old != nil {
		status.Obstacle = old.Error()
	}
	installs, err := i.records().Load()
	byConcern := []State{NotFound, NotInstalled, Working, AwaitingApproval, Broken}
	for _, target := range i.targets(agent, installs) {
		file := i.inspect(target, version)
		file.StateText = agent.stateText(file.State)
		status.Files = append(status.Files, file)
		if file.State != NotInstalled && slices.Index(byConcern, file.State) > slices.Index(byConcern, status.State) {
			status.State = file.State
		}
	}
	status.StateText = agent.stateText(status.State)
	return status, err
}

func (a Agent) stateText(state State) string {
	if state == AwaitingApproval {
		return string(state) + " in " + a.Title
	}
	return string(state)
}

func (i Installer) inspect(target Target, version sessions.Version) FileStatus {
	status := FileStatus{Target: target, State: Broken}
	c, err := i.open(target)
	var repair Edit
	if err == nil {
		repair, err = c.agent.Format.Add(c.before.raw, c.hook())
	}
	if err != nil {
		status.Fault = &Fault{Cause: err.Error(), Cure: "Mend the file."}
		return status
	}
	if len(c.entries) == 0 {
		status.State = NotInstalled
		return status
	}
	status.Hooks, err = c.hooks(version)
	status.Fault = c.damage(repair)
	if status.Fault == nil && err != nil {
		status.Fault = &Fault{Cause: fmt.Sprintf("%s's approvals are unknown: %v", c.Title(), err), Cure: "Mend the file."}
	}
	if status.Fault != nil {
		return status
	}
	status.State = Working
	status.Fault = c.agent.unapproved(status.Supported())
	if status.Fault != nil {
		status.State = AwaitingApproval
	}
	return status
}

// hooks describes our entries. With an error, their trust is unknown.
func (c *Change) hooks(version sessions.Version) (hooks []Hook, err error) {
	if c.agent.Approval != nil {
		hooks, err = c.agent.Approval.Read(c.File, c.entries)
	}
	if c.agent.Approval == nil || err != nil {
		hooks = make([]Hook, len(c.entries))
	}
	for n, entry := range c.entries {
		hooks[n].Event = entry.Event
		hooks[n].Unsupported = version.Before(entry.Since)
		if err != nil {
			hooks[n].Trust = UnknownTrust
		}
	}
	return hooks, err
}

// damage finds what keeps installed hooks from running, approval apart.
func (c *Change) damage(repair Edit) *Fault {
	reinstall := "Install again: " + c.agent.InstallCommand(c.Target)
	program := c.installer.Home.Program()
	switch {
	case !bytes.Equal(repair.File, c.before.raw):
		return &Fault{Cause: repair.Defect, Cure: reinstall}
	case !executable(program):
		return &Fault{Cause: "the program that the hooks run is missing: " + home.Display(program), Cure: reinstall}
	}
	return c.switchedOff()
}

// InstallCommand is what a person types to install into one of the agent's files.
func (a Agent) InstallCommand(t Target) string {
	command := "telltale install " + string(a.ID)
	switch {
	case t.Local:
		return command + " --local, in that project"
	case !slices.Contains(a.Homes.Dirs(home.Settings{}), a.rootOf(t)):
		return command + ", with " + a.Homes.Variable + " set to that folder"
	}
	return command
}

func (a Agent) unapproved(hooks []Hook) *Fault {
	var skipped []string
	for _, hook := range hooks {
		if hook.Trust != "" && hook.Trust != Trusted {
			skipped = append(skipped, fmt.Sprintf("%s (%s)", hook.Event, hook.Trust))
		}
	}
	if len(skipped) == 0 {
		return nil
	}
	which := strings.Join(skipped, ", ")
	if !slices.ContainsFunc(hooks, func(h Hook) bool { return h.Trust != hooks[0].Trust }) {
		which = fmt.Sprintf("all %d hooks (%s)", len(hooks), hooks[0].Trust)
	}
	return &Fault{Cause: a.Title + " skips " + which, Cure: a.Approval.Cure}
}
