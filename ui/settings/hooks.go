package settings

import (
	"errors"
	"slices"
	"strings"
	"time"

	"telltale/agents"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

// hooksOf is the place for the outcome of installing or removing an agent's hooks.
func hooksOf(agent sessions.Agent) string { return "hooks of " + string(agent) }

// hooksSection has a row for each agent that is on this computer and takes hooks.
func (w *Window) hooksSection() section {
	var rows []row
	for _, agent := range w.options.Agents {
		if status, known := w.facts.hooks[agent.ID]; known && status.State != install.NotFound {
			rows = append(rows, w.hooksRow(agent, status))
		}
	}
	switch {
	case w.options.Demo:
		rows = []row{placeholder("The demo installs nothing.")}
	case w.facts.hooks == nil:
		rows = []row{placeholder("Looking for agents…")}
	case len(rows) == 0:
		rows = []row{placeholder("No agent that takes hooks was found on this computer.")}
	}
	return section{
		heading: "Hooks",
		note: "A hook is a line in an agent's settings that calls Telltale as the agent works. " +
			"The panel works without hooks. They make it quicker, and run the checks.",
		rows: rows,
	}
}

func (w *Window) hooksRow(agent agents.Agent, status install.Status) row {
	r := row{title: textutil.OneLine(agent.Title + " " + status.Version)}
	add := func(label string) button {
		return button{label: label, primary: true, do: func() { w.planInstall(agent, status) }}
	}
	noun := agent.Setup.Noun()
	remove := button{label: "Remove " + noun, do: func() { w.removeHooks(noun, status) }}
	var state line
	switch status.State {
	case install.Working:
		r.icon, state = w.signalState(agent)
		r.controls = []control{remove}
	case install.AwaitingApproval:
		r.icon, state = string(sessions.Asking), amber("Waiting for your approval in "+agent.Title)
		r.controls = []control{remove}
	case install.Broken:
		r.icon, state = "warning", amber("Needs repair")
		r.controls = []control{remove, add("Repair…")}
	default:
		r.icon, state = "unlit", soft("Hooks not installed")
		if agent.Setup.Plugin {
			state = soft("Its sessions show their state only with Telltale's plugin.")
		}
		r.controls = []control{add("Install " + noun + "…")}
	}
	r.lines = []line{state, w.unlessPrivate(amber(textutil.Sentence(textutil.Flat(status.Obstacle))))}
	r.lines = append(r.lines, w.adviceLines(agent, status)...)
	return r
}

// adviceLines give the outcome of the last action on an agent's hooks, or else what stands in their way.
func (w *Window) adviceLines(agent agents.Agent, status install.Status) []line {
	result := w.outcomes[hooksOf(agent.ID)]
	if result.headline != "" || result.detail != "" && !w.private() {
		return w.outcomeLines(hooksOf(agent.ID))
	}
	if status.State == install.AwaitingApproval {
		return []line{soft(agent.Setup.Approval.Cure)}
	}
	var lines []line
	for _, file := range status.Files {
		if file.Fault != nil {
			words := textutil.Sentence(file.Fault.Cause) + " " + textutil.Sentence(file.Fault.Cure)
			lines = append(lines, w.unlessPrivate(soft(textutil.Flat(words))))
		}
	}
	return lines
}

// signalState describes installed hooks. Sound files prove nothing, so they are working only once one has called.
func (w *Window) signalState(agent agents.Agent) (icon string, state line) {
	var last time.Time
	for _, byAgent := range w.facts.health.Signalled {
		if byAgent[agent.ID].After(last) {
			last = byAgent[agent.ID]
		}
	}
	if last.IsZero() && agent.Setup.Plugin {
		return string(sessions.Present), soft("Installed. Have a new session run a command to see the plugin work.")
	}
	if last.IsZero() {
		return string(sessions.Present), soft("Installed. Start a new session to see the hooks work.")
	}
	return string(sessions.Done), line{text: "Working · last heard from " + w.when(last), color: look.Good}
}

// when gives a time of day rather than an age, which would go stale on the screen.
func (w *Window) when(t time.Time) string {
	now := w.now()
	t = t.In(now.Location())
	if t.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return t.Format("at 15:04")
	}
	return t.Format("on 2 January")
}

// planInstall previews an install into the first file that is broken, or else the agent's usual one.
func (w *Window) planInstall(agent agents.Agent, status install.Status) {
	headline := "Cannot install the " + agent.Setup.Noun() + "."
	later, depth := w.later(), len(w.dialogs)
	w.act(hooksOf(agent.ID), func() outcome {
		if len(status.Files) == 0 {
			return failure(headline, errors.New("the agent's home is unknown; set HOME"))
		}
		broken := slices.IndexFunc(status.Files, func(file install.FileStatus) bool { return file.State == install.Broken })
		change, err := w.installer.PlanInstall(w.ctx, status.Files[max(broken, 0)].Target)
		if err != nil {
			return failure(headline, err)
		}
		preview := &installPreview{Window: w, agent: agent, change: change, diff: change.Diff()}
		later(func() {
			if len(w.dialogs) == depth { // A double click plans twice.
				w.openDialog(preview.screen)
			}
		})
		return outcome{}
	})
}

// installPreview is the dialog that asks before an agent's file is changed.
type installPreview struct {
	*Window
	agent    agents.Agent
	change   *install.Change
	diff     string
	showDiff bool
}

func (p *installPreview) screen() screen {
	lead := "Choose what the hooks do. You can change your mind in Settings at any time."
	checks := []row{p.guardRow(), p.secretScanRow(), p.reportsRow(), p.receiptRow(), p.briefRow()}
	if p.agent.Setup.Plugin {
		lead = "The plugin tells Telltale the state of each session, and can have its commands checked."
		checks = []row{p.guardRow()}
	}
	return screen{
		title:    "Install " + p.change.Noun() + " in " + p.agent.Title,
		lead:     lead,
		sections: []section{{rows: checks}, {rows: p.changeRows()}},
		answers:  []button{{label: "Cancel", do: p.closeDialog}, {label: "Install", primary: true, do: p.install}},
		cancel:   p.closeDialog,
	}
}

func (p *installPreview) changeRows() []row {
	const promise = "The file is backed up first, and everything else in it stays."
	switch {
	case p.change.Empty():
		const repair = "Only the program that the hooks run is put back."
		return []row{{title: "The file is already right", lines: []line{soft(repair)}}}
	case p.private():
		return []row{{title: "Private mode hides the change", lines: []line{soft(promise)}}}
	}
	reveal := button{label: "Show the change", do: p.toggleDiff}
	var diff []row
	if p.showDiff {
		reveal.label = "Hide the change"
		diff = []row{{lines: diffLines(p.diff)}}
	}
	file := row{
		title:    "Changes " + home.Display(p.change.File),
		lines:    []line{soft(promise)},
		controls: []control{reveal},
	}
	return append([]row{file}, diff...)
}

func (p *installPreview) toggleDiff() {
	p.showDiff = !p.showDiff
	p.refresh()
	p.form.scrollToLastControl()
}

// diffLines colours a unified diff. Neighbours of one colour share a line, which keeps the widgets few.
func diffLines(diff string) []line {
	var lines []line
	for text := range strings.Lines(diff) {
		text = strings.TrimSuffix(text, "\n")
		color := look.Soft
		switch {
		case strings.HasPrefix(text, "+++ "), strings.HasPrefix(text, "--- "):
			continue
		case strings.HasPrefix(text, "+"):
			color = look.Good
		case strings.HasPrefix(text, "-"):
			color = look.Bad
		}
		if last := len(lines) - 1; last >= 0 && lines[last].color == color {
			lines[last].text += "\n" + text
		} else {
			lines = append(lines, line{text: text, color: color, code: true})
		}
	}
	return lines
}

func (p *installPreview) install() {
	p.closeDialog()
	p.act(hooksOf(p.agent.ID), func() outcome {
		if err := p.change.Apply(p.ctx); err != nil {
			return failure("Could not install the "+p.change.Noun()+".", err)
		}
		return notes(p.change.Notes)
	})
}

func (w *Window) removeHooks(noun string, status install.Status) {
	w.act(hooksOf(status.Agent), func() outcome {
		var said []string
		var faults error
		for _, file := range status.Files {
			change, err := w.installer.PlanRemove(file.Target)
			if err == nil {
				err = change.Apply(w.ctx)
				said = append(said, change.Notes...)
			}
			faults = errors.Join(faults, err)
		}
		if faults != nil {
			return failure("Could not remove the "+noun+".", faults)
		}
		return notes(said)
	})
}

func notes(sentences []string) outcome {
	return outcome{detail: textutil.Flat(strings.Join(sentences, " "))}
}
