package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"telltale/cmd/internal/release"
	"telltale/cmd/internal/supported"
	"telltale/detect/proc"
	"telltale/hooks/guard"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/monitor"
	"telltale/sessions"
)

func diagnose(ctx context.Context, installer install.Installer) (*diagnosis, error) {
	reader, err := monitor.Open(ctx, installer.Home, supported.Agents())
	if err != nil {
		return nil, err
	}
	d := &diagnosis{Schema: "telltale.doctor/v1"}
	if d.Monitor, err = reader.Health(ctx); err != nil {
		return nil, err
	}
	settings := reader.View().Settings

	d.add(levelOK, "Telltale", release.Version+", home "+home.Abbreviate(string(installer.Home)), "")
	if err := installer.Home.Probe(); err != nil {
		d.add(levelFault, "Home", err.Error(), "Free some space or make it writable. Until then the board and the guard work, and nothing is stored.")
	}
	d.checkMonitor(installer.Home, settings.Private)
	d.checkOpenFiles()
	var recordsErr error
	for _, agent := range sessions.Agents() {
		var status install.Status
		status, recordsErr = installer.Status(ctx, agent)
		d.checkAgent(status)
	}
	if recordsErr != nil {
		d.add(levelFault, "Installs", recordsErr.Error(), "Until then, install and uninstall refuse to run.")
	}
	d.checkChatGPTApp(reader.View().Board)
	if slices.ContainsFunc(d.Agents, agentHealth.hooked) {
		d.checkHookProgram(ctx, installer.Home)
		d.checkProject()
	}
	if err := guard.CheckIDs(settings.GuardAllow); err != nil {
		d.add(levelNote, "Guard", err.Error(), "Set the list again: telltale config set guard_allow ID,ID")
	}
	if settings.Private {
		d.conceal(installer.Home)
	}
	return d, nil
}

func (d *diagnosis) checkMonitor(dir home.Dir, private bool) {
	switch {
	case d.Monitor.Running:
		d.add(levelOK, "Monitor", fmt.Sprintf("answers (pid %d)", d.Monitor.PID), "")
	case listens(dir):
		d.add(levelFault, "Monitor", "holds the socket but does not answer", "Quit the panel, 'telltale serve' or 'telltale watch', and start it again.")
	default:
		d.add(levelNote, "Monitor", "not running", "Open the panel, or run 'telltale serve'. The checks work without it.")
	}
	for n := range d.Monitor.Troubles {
		trouble := &d.Monitor.Troubles[n]
		if private {
			trouble.Cause = "the cause is hidden in private mode"
		}
		d.add(levelFault, "Monitor", trouble.Topic+": "+trouble.Cause, trouble.Cure)
	}
}

func listens(dir home.Dir) bool {
	conn, err := net.Dial("unix", dir.Socket())
	return err == nil && conn.Close() == nil
}

func (d *diagnosis) checkOpenFiles() {
	if method, err := proc.Probe(); err != nil {
		d.add(levelFault, "Open files", "cannot be listed, so Codex sessions are invisible: "+err.Error(),
			"Run Telltale outside any sandbox, as the user who runs Codex.")
	} else {
		d.add(levelOK, "Open files", "listed through "+method, "")
	}
}

func (a agentHealth) hooked() bool {
	return a.State == install.Working || a.State == install.AwaitingApproval
}

func (d *diagnosis) checkAgent(status install.Status) {
	agent := agentHealth{Status: status}
	for _, byAgent := range d.Monitor.Signalled {
		if at := byAgent[status.Agent]; at.After(agent.LastSignal) {
			agent.LastSignal = at
		}
	}
	d.Agents = append(d.Agents, agent)

	topic := status.Agent.Title()
	switch {
	case status.State == install.NotFound:
		d.add(levelNote, topic, "not found", "")
		return
	case status.Obstacle != "" && status.State == install.NotInstalled:
		d.add(levelNote, topic, status.Obstacle, "Upgrade "+topic+".")
		return
	case status.Obstacle != "":
		d.add(levelFault, topic, status.Obstacle, "Upgrade "+topic+".")
	case status.Path == "":
		d.add(levelOK, topic, "has a home, and no program on the PATH", "")
	default:
		d.add(levelOK, topic, cmp.Or(status.Version, "unknown version")+" at "+home.Abbreviate(status.Path), "")
	}
	for _, file := range status.Files {
		d.checkFile(file)
	}
	switch {
	case !agent.LastSignal.IsZero():
		d.add(levelOK, topic, "last signal "+agent.LastSignal.Local().Format(time.DateTime), "")
	case status.State == install.Working:
		d.add(levelNote, topic, "no signal yet", "With the panel open, send a prompt in a new session.")
	}
}

func (d *diagnosis) checkFile(file install.FileStatus) {
	topic := file.Agent.Title()
	switch {
	case file.Fault != nil:
		d.add(levelFault, topic, fmt.Sprintf("%s: %s", file.Target, file.Fault.Cause), file.Fault.Cure)
	case file.State == install.NotInstalled:
		d.add(levelNote, topic, "hooks not installed in "+file.String(), "For faster colours and the checks: "+file.InstallCommand())
	case file.Agent == sessions.Codex:
		d.add(levelOK, topic, fmt.Sprintf("%d hooks installed and trusted in %s", len(file.Hooks), file.Target), "")
	default:
		d.add(levelOK, topic, fmt.Sprintf("%d hooks installed in %s", len(file.Hooks), file.Target), "")
	}
}

func (d *diagnosis) checkChatGPTApp(board sessions.Snapshot) {
	open := slices.ContainsFunc(board.Sessions, func(s sessions.Session) bool { return s.Surface == sessions.ChatGPTApp })
	if open && len(d.Monitor.Signalled[sessions.ChatGPTApp]) == 0 {
		d.add(levelNote, sessions.ChatGPTApp.Title(),
			"has sent no signal, so its approvals are invisible and the guard, the secret scan and the gates do not run there",
			"It has been seen to trust hooks and send none. Where you need those, use the Codex CLI.")
	}
}

// checkProject looks at the working directory, whose settings can silence the user's hooks.
func (d *diagnosis) checkProject() {
	folder, err := os.Getwd()
	if err != nil {
		return
	}
	if name := install.SilencedBy(folder); name != "" {
		d.add(levelNote, sessions.Claude.Title(), "runs no hooks in this project", `Remove "disableAllHooks" from its `+name+".")
	}
}

// checkHookProgram runs the copy, since its entries hide every failure to start it.
func (d *diagnosis) checkHookProgram(ctx context.Context, dir home.Dir) {
	const topic, cure = "Hook program", "Run 'telltale install'."
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, dir.Program(), "--version").Output()
	version := strings.TrimPrefix(strings.TrimSpace(string(output)), "telltale version ")
	switch {
	case err != nil:
		d.add(levelFault, topic, "does not run: "+err.Error(), cure)
	case version != release.Version:
		d.add(levelNote, topic, "is version "+version, cure)
	default:
		d.add(levelOK, topic, "runs from "+home.Abbreviate(dir.Program()), "")
	}
}
