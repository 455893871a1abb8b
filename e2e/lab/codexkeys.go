package lab

import (
	"regexp"
)

// Queue leaves Codex a prompt for when its turn has ended.
func (t *TUI) Queue(prompt string) {
	t.lab.t.Helper()
	t.lab.Must("tmux", "set-buffer", "--", prompt, ";", "paste-buffer", "-p", "-t", t.Pane)
	t.WaitFor(regexp.QuoteMeta(prompt))
	t.Press("Tab")
	t.WaitFor("(?i)queued")
}

// TUIAtDialog is TUI for a start that asks something first. It waits for nothing.
func (a *Agent) TUIAtDialog(flags ...string) *TUI {
	a.lab.t.Helper()
	return &TUI{a.lab.Terminal(a.Argv(flags...)...), a.vendor.screens()}
}

// WaitReady waits for the prompt.
func (t *TUI) WaitReady() {
	t.lab.t.Helper()
	t.WaitFor(t.screens.ready)
}
