package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os/exec"
	"slices"
	"strings"
	"time"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/hooks/brief"
	"telltale/hooks/guard"
	"telltale/hooks/install"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/internal/login"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/sessions"
)

const programTimeout = 5 * time.Second

// Input is what Examine starts from.
type Input struct {
	Installer install.Installer
	Agents    agents.List
	View      api.View
	Health    api.Health
	// Version is this Telltale's.
	Version string
	// Folder is where doctor was run. The panel has none.
	Folder string
}

// examination is a report in the making.
type examination struct {
	Input
	report Report
}

// Examine changes nothing. It runs the agents for their versions, so it can take a moment.
func Examine(ctx context.Context, input Input) Report {
	dir := input.Installer.Home
	e := &examination{Input: input}
	e.report = Report{Schema: "telltale.doctor/v1", Monitor: input.Health, folders: []string{string(dir)}}

	e.add(OK, "Telltale", input.Version+", home "+home.Display(string(dir)), "")
	e.checkHome()
	e.checkMonitor()
	e.checkMachines()
	e.checkOpenFiles()
	e.checkAgents(ctx)
	if slices.ContainsFunc(e.report.Agents, AgentHealth.hooked) {
		e.checkHookProgram(ctx)
	}
	e.checkSettings()
	return e.report
}

func (e *examination) add(level Level, topic, text, cure string) {
	e.report.Findings = append(e.report.Findings, Finding{Level: level, Topic: topic, Text: text, Cure: cure})
}

// addPrivate adds a finding, and what stands in for it where names must not be shown.
func (e *examination) addPrivate(finding, concealed Finding) {
	finding.concealed = &concealed
	e.report.Findings = append(e.report.Findings, finding)
}

func (e *examination) checkHome() {
	dir := e.Installer.Home
	if err := dir.Probe(); err != nil {
		e.add(Fault, "Home", err.Error(),
			"Free some space or make it writable. Until then the panel and the guard work, and nothing is stored.")
	}
	if _, err := dir.Token(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.add(Fault, "Home", err.Error(), "Delete it, then quit the panel and open it again.")
	}
	log, _, err := fsutil.Open(dir.LogPath())
	if err == nil {
		log.Close()
	} else if errors.Is(err, fsutil.ErrNotRegular) {
		e.add(Note, "Home", err.Error(), "Delete it. Until then nothing is logged.")
	}
}

func (e *examination) checkMonitor() {
	switch {
	case e.Health.Running:
		e.add(OK, "Monitor", fmt.Sprintf("answers (pid %d)", e.Health.PID), "")
	case Listens(e.Installer.Home):
		e.add(Fault, "Monitor", "holds the socket but does not answer",
			"Quit the panel, 'telltale serve' or 'telltale watch', and start it again.")
	default:
		e.add(Note, "Monitor", "not running", "Open the panel, or run 'telltale serve'. The checks work without it.")
	}
	for _, trouble := range e.Health.Troubles {
		e.addPrivate(troubleFinding(trouble), troubleFinding(concealedTrouble(trouble)))
	}
}

func troubleFinding(trouble sessions.Trouble) Finding {
	return Finding{Level: Fault, Topic: "Monitor", Text: trouble.Topic + ": " + trouble.Cause, Cure: trouble.Cure}
}

// Listens reports whether something holds the monitor's socket.
func Listens(dir home.Dir) bool {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: dir.Socket()})
	if err != nil {
		return false
	}
	conn.Close()
	return true
}

func (e *examination) checkOpenFiles() {
	method, err := proc.Probe()
	if err != nil {
		e.add(Fault, "Open files", "cannot be listed, so some sessions are invisible: "+err.Error(),
			"Run Telltale outside any sandbox, as the user who runs the agents.")
		return
	}
	e.add(OK, "Open files", "listed through "+method, "")
}

// checkHookProgram runs the copy, since its entries hide every failure to start it.
func (e *examination) checkHookProgram(ctx context.Context) {
	const topic, cure = "Hook program", "Run 'telltale install'."
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	program := e.Installer.Home.Program()
	output, err := exec.CommandContext(ctx, program, "--version").Output()
	version := strings.TrimPrefix(textutil.OneLine(string(output)), "telltale version ")
	switch {
	case err != nil:
		e.add(Fault, topic, "does not run: "+err.Error(), cure)
	case sessions.ParseVersion(e.Version).Before(sessions.ParseVersion(version)):
		e.add(Note, topic, "is version "+version+", newer than this one", "Upgrade this Telltale.")
	case version != e.Version:
		e.add(Note, topic, "is version "+version, cure)
	default:
		e.add(OK, topic, "runs from "+home.Display(program), "")
	}
}

// checkSettings looks at what the settings turn on.
func (e *examination) checkSettings() {
	settings := e.View.Settings
	if err := guard.CheckIDs(settings.GuardAllow); err != nil {
		e.add(Note, "Guard", err.Error(), "Set the list again: telltale config set guard_allow ID,ID")
	}
	if _, err := brief.Rules(e.Installer.Home); err != nil {
		level := Note
		if settings.Brief {
			level = Fault
		}
		e.add(level, "Rules", err.Error(), "Until then, agents are given none of your rules, and no new one is stored.")
	}
	if settings.StartAtLogin && login.DisabledByDesktop() {
		e.add(Note, "Start at login", "is on here, and switched off in your desktop's settings",
			"Switch Telltale on among the desktop's startup applications.")
	}
}
