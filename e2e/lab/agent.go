package lab

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
)

// Agents lists the real agents that the lab can run.
func Agents() []sessions.Agent { return []sessions.Agent{claude.ID, codex.ID} }

// Agent is a real agent, set up in the lab's home, and the scripted model that it talks to.
type Agent struct {
	// Dir is where its next session starts: Project, unless the test changes it.
	Dir string
	// Program is the path of its native binary.
	Program string
	// Version is the release that Program is of.
	Version Version

	lab    *Lab
	vendor vendor
	model  *model
}

// vendor is what differs between the agents.
type vendor interface {
	protocol
	// npmPackage and program are relative to node_modules. The latter is a pattern for the native binary.
	npmPackage() string
	program() string
	// at returns the vendor as it was at a release.
	at(Version) vendor
	setUp(l *Lab, modelURL string)
	configure(l *Lab, settings string)
	trustFolder(l *Lab, dir string)
	headlessArgs(prompt string, flags []string) []string
	// adaptArgs rewrites arguments for the release that is run.
	adaptArgs(args []string) []string
	screens() screens
}

// screens says how to read and answer a terminal UI.
type screens struct {
	ready, dialog string // regular expressions
	approveKey    string
	interruptKey  string
}

// Claude sets up Claude Code, in manual permission mode, with a model that plays the steps. Call it once.
func (l *Lab) Claude(steps ...Step) *Agent {
	l.t.Helper()
	return l.Agent(claude.ID, steps...)
}

// Codex sets up Codex, free to write in its workspace, with a model that plays the steps. Call it once.
func (l *Lab) Codex(steps ...Step) *Agent {
	l.t.Helper()
	return l.Agent(codex.ID, steps...)
}

// Agent is Claude or Codex, for tests that cover both.
func (l *Lab) Agent(which sessions.Agent, steps ...Step) *Agent {
	l.t.Helper()
	vendor := map[sessions.Agent]vendor{claude.ID: claudeVendor{}, codex.ID: codexVendor{}}[which]
	modules := l.installation(which)
	pattern := filepath.Join(modules, vendor.program())
	programs, _ := filepath.Glob(pattern)
	if len(programs) == 0 {
		l.t.Fatalf("nothing matches %s; `make lab` installs the agents", pattern)
	}
	version := l.packageVersion(filepath.Join(modules, vendor.npmPackage()))
	vendor = vendor.at(version)
	a := &Agent{
		Dir: Project, Program: programs[0], Version: version,
		lab: l, vendor: vendor, model: &model{protocol: vendor, release: make(chan struct{})},
	}
	a.Script(steps...)
	vendor.setUp(l, httptest.NewServer(a.model).URL)
	l.exhibit(fmt.Sprint(which, " ", version), func() string {
		return fmt.Sprintf("%d requests to the model", len(a.Requests()))
	})
	return a
}

// Script adds steps to the model's script.
func (a *Agent) Script(steps ...Step) { a.model.script(mainConversation, steps) }

// Configure merges settings into the agent's own file: JSON for Claude Code, TOML for Codex.
func (a *Agent) Configure(settings string) {
	a.lab.t.Helper()
	a.vendor.configure(a.lab, settings)
}

// PutOnPath lets the programs that start from now on find the agent by name, as Telltale does to ask its version.
func (a *Agent) PutOnPath() {
	a.lab.t.Helper()
	const folder = Home + "/bin"
	a.lab.Check(os.MkdirAll(folder, 0o755))
	a.lab.Check(os.Symlink(a.Program, filepath.Join(folder, filepath.Base(a.Program))))
	a.lab.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

// Requests returns what the model has received, without requests for titles.
func (a *Agent) Requests() []Request { return a.model.requests.all() }

// Received reports whether text has reached the model.
func (a *Agent) Received(text string) bool {
	return slices.ContainsFunc(a.Requests(), func(r Request) bool { return r.Contains(text) })
}

// WaitHeld waits until the model is in the middle of a Held step.
func (a *Agent) WaitHeld() {
	a.lab.t.Helper()
	a.lab.Eventually("the model to reach a held step", func() bool { return a.model.holding.Load() > 0 })
}

// Release waits for a Held step and lets it finish.
func (a *Agent) Release() {
	a.lab.t.Helper()
	select {
	case a.model.release <- struct{}{}:
		a.model.holding.Add(-1)
	case <-time.After(waitTimeout):
		a.lab.t.Fatal("the model reached no held step")
	}
}

// Argv is the command that starts the agent in Dir with no questions asked, for a terminal of the test's own.
func (a *Agent) Argv(args ...string) []string {
	a.lab.t.Helper()
	a.vendor.trustFolder(a.lab, a.Dir)
	return append([]string{"env", "--chdir", a.Dir, a.Program}, a.vendor.adaptArgs(args)...)
}

// Headless starts `claude -p` or `codex exec`.
func (a *Agent) Headless(prompt string, flags ...string) *Process {
	a.lab.t.Helper()
	argv := a.Argv(a.vendor.headlessArgs(prompt, flags)...)
	return a.lab.Start(argv[0], argv[1:]...)
}

// Turn runs one headless turn that has to succeed, and returns the answer.
func (a *Agent) Turn(prompt string, flags ...string) string {
	a.lab.t.Helper()
	result := a.Headless(prompt, flags...).Wait()
	if result.Code != 0 {
		a.lab.t.Fatalf("the agent exited with code %d", result.Code)
	}
	return strings.TrimSpace(result.Stdout)
}

// TUI is an agent's terminal UI.
type TUI struct {
	*Terminal
	screens screens
}

// TUI starts the terminal UI under tmux and waits for its prompt.
// Codex uses its shared daemon unless the flags include --no-daemon.
func (a *Agent) TUI(flags ...string) *TUI {
	a.lab.t.Helper()
	tui := &TUI{a.lab.Terminal(a.Argv(flags...)...), a.vendor.screens()}
	tui.WaitFor(tui.screens.ready)
	return tui
}

// Interrupt stops an answer while it streams.
func (t *TUI) Interrupt() {
	t.lab.t.Helper()
	t.Press(t.screens.interruptKey)
}

// WaitDialog waits for a permission dialog.
func (t *TUI) WaitDialog() {
	t.lab.t.Helper()
	t.WaitFor(t.screens.dialog)
}

// Approve waits for a permission dialog and says yes.
func (t *TUI) Approve() {
	t.lab.t.Helper()
	t.Choose(t.screens.dialog, t.screens.approveKey)
}

// Dismiss waits for a permission dialog and presses Esc.
func (t *TUI) Dismiss() {
	t.lab.t.Helper()
	t.Choose(t.screens.dialog, "Escape")
}

// mergeInto lays settings over those in a file, which need not exist.
func (l *Lab) mergeInto(path, settings string, decode func([]byte, any) error, encode func(any) ([]byte, error)) {
	l.t.Helper()
	var merged object
	if l.Exists(path) {
		l.Check(decode([]byte(l.ReadFile(path)), &merged))
	}
	l.Check(decode([]byte(settings), &merged))
	text, err := encode(merged)
	l.Check(err)
	l.WriteFile(path, string(text))
}
