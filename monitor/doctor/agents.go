package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/agents"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
)

func (a AgentHealth) hooked() bool {
	return a.State == install.Working || a.State == install.AwaitingApproval
}

func (e *examination) checkAgents(ctx context.Context) {
	var recordsErr error
	for _, agent := range e.Agents {
		status, err := e.Installer.Status(ctx, agent.ID)
		recordsErr = cmp.Or(recordsErr, err)
		health := AgentHealth{
			Status:     status,
			LastSignal: e.lastSignal(agent.ID),
			Drift:      agent.Tested.Drift(sessions.ParseVersion(status.Version)),
		}
		// An agent that must be asked for by name is listed only if it is on this machine.
		if agent.Setup != nil && (agent.Setup.ByDefault || status.State != install.NotFound) {
			e.report.Agents = append(e.report.Agents, health)
			e.checkAgent(agent.ForInstall(), health)
		}
		e.addOwnNotes(agent, health)
	}
	if recordsErr != nil {
		e.add(Fault, "Installs", recordsErr.Error(), "Until then, install and uninstall refuse to run.")
	}
}

func (e *examination) lastSignal(agent sessions.Agent) (last time.Time) {
	for _, byAgent := range e.Health.Signalled {
		if at := byAgent[agent]; at.After(last) {
			last = at
		}
	}
	return last
}

func (e *examination) checkAgent(agent install.Agent, health AgentHealth) {
	topic := agent.Title
	e.report.folders = append(e.report.folders, filepath.Dir(health.Path))
	switch {
	case health.State == install.NotFound:
		e.add(Note, topic, "not found", "")
		return
	case health.Obstacle != "" && health.State == install.NotInstalled:
		e.add(Note, topic, health.Obstacle, "Upgrade "+topic+".")
		return
	case health.Obstacle != "":
		e.add(Fault, topic, health.Obstacle, "Upgrade "+topic+".")
	case health.Path == "":
		e.add(OK, topic, "has a home, and no program on the PATH", "")
	default:
		e.add(OK, topic, cmp.Or(health.Version, "unknown version")+" at "+home.Display(health.Path), "")
		e.checkDrift(topic, health)
	}
	for _, file := range health.Files {
		e.report.folders = append(e.report.folders, filepath.Dir(file.File))
		e.checkFile(agent, file)
	}
	switch {
	case !health.LastSignal.IsZero():
		e.add(OK, topic, "last signal "+health.LastSignal.Local().Format(time.DateTime), "")
	case health.State == install.Working && agent.Plugin:
		e.add(Note, topic, "no signal yet", "With the panel open, have a new session run a command.")
	case health.State == install.Working:
		e.add(Note, topic, "no signal yet", "With the panel open, send a prompt in a new session.")
	}
}

func (e *examination) checkDrift(topic string, health AgentHealth) {
	if health.Drift != "" {
		e.add(Note, topic, health.Version+" is "+health.Drift, "If a state looks wrong, upgrade "+topic+" and Telltale.")
	}
}

func (e *examination) checkFile(agent install.Agent, file install.FileStatus) {
	topic, supported := agent.Title, file.Supported()
	switch {
	case file.Fault != nil:
		e.add(Fault, topic, fmt.Sprintf("%s: %s", file.Target, file.Fault.Cause), file.Fault.Cure)
		return
	case file.State == install.NotInstalled && agent.Plugin:
		e.add(Note, topic, "plugin not installed in "+file.String(),
			"To see the state of its sessions: "+agent.InstallCommand(file.Target))
		return
	case file.State == install.NotInstalled:
		e.add(Note, topic, "hooks not installed in "+file.String(),
			"For faster colours and the checks: "+agent.InstallCommand(file.Target))
		return
	case agent.Plugin:
		e.add(OK, topic, "plugin installed in "+file.String(), "")
	case agent.Approval != nil:
		e.add(OK, topic, fmt.Sprintf("%d hooks installed and trusted in %s", len(supported), file.Target), "")
	default:
		e.add(OK, topic, fmt.Sprintf("%d hooks installed in %s", len(supported), file.Target), "")
	}

	var lacking, profiles []string
	for _, hook := range file.Hooks {
		if hook.Unsupported {
			lacking = append(lacking, string(hook.Event))
		}
		profiles = append(profiles, hook.Profiles...)
	}
	if len(lacking) > 0 {
		e.add(Note, topic, "this version has no "+strings.Join(lacking, " or ")+" hook; the others work", "")
	}
	if len(profiles) > 0 {
		slices.Sort(profiles)
		named := "profile " + strings.Join(slices.Compact(profiles), ", ")
		e.addPrivate(profileFinding(agent, named), profileFinding(agent, "a profile"))
	}
}

func profileFinding(agent install.Agent, profile string) Finding {
	return Finding{
		Level: Note,
		Topic: agent.Title,
		Text:  "hooks approved in " + profile + " only",
		Cure:  "For other sessions, approve them with no profile too. " + agent.Approval.Cure,
	}
}

func (e *examination) addOwnNotes(agent agents.Agent, health AgentHealth) {
	if agent.Diagnose == nil {
		return
	}
	seen := agents.Checkup{Board: e.View.Board, Signalled: e.Health.Signalled, Hooked: health.hooked(), Folder: e.Folder}
	for _, note := range agent.Diagnose(seen) {
		e.add(Note, note.Topic, note.Text, note.Cure)
	}
}
