package panel

import (
	"errors"
	"slices"
	"strings"
	"time"

	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

func (p *Panel) hooks(g *page) {
	g.title("Hooks", "The panel works without them. They add speed, detail and the checks.")
	p.agentRows(g)
	for _, trouble := range p.sheet.found.health.Troubles {
		g.row(row{lamp: string(sessions.Stopped), title: "Something is not working", remarks: []remark{
			p.discreet(textutil.Sentence(trouble.Cause), look.Amber), p.discreet(textutil.Sentence(trouble.Cure), look.Soft),
		}})
	}
	g.heading("Leaving")
	remove := entry{label: "Remove everything…"}
	if !p.demo {
		remove.do = p.planRemoveEverything
	}
	g.row(row{
		title:   "Take Telltale off this computer",
		remarks: append([]remark{{"Its hooks, backups, login item and files.", look.Soft}}, p.result("")...),
		buttons: []entry{remove},
	})
}

func (p *Panel) agentRows(g *page) {
	for _, each := range p.agents {
		agent := each.ID
		status, known := p.sheet.found.agents[agent]
		switch {
		case known:
			g.row(p.agentRow(agent, status))
		case p.demo:
			g.row(row{lamp: lampIcon("", false), title: p.agentTitle(agent), remarks: []remark{{"The demo installs nothing.", look.Soft}}})
		default:
			g.row(row{lamp: lampIcon("", false), title: p.agentTitle(agent), remarks: []remark{{"Looking…", look.Faint}}})
		}
	}
}

func (p *Panel) agentRow(agent sessions.Agent, status install.Status) row {
	r := row{lamp: string(sessions.Present), title: textutil.OneLine(p.agentTitle(agent) + " " + status.Version)}
	state := remark{textutil.Capitalised(status.StateText), look.Soft}
	add := entry{label: "Install…", checked: status.State == install.NotInstalled, do: func() { p.planInstall(agent, status) }}
	remove := entry{label: "Remove", do: func() { p.removeHooks(agent, status) }}
	switch status.State {
	case install.Working:
		r.lamp, r.buttons = string(sessions.Done), []entry{remove}
		state = remark{state.text + " · " + p.lastSignal(agent), look.Good}
	case install.AwaitingApproval:
		r.lamp, r.buttons, state.ink = string(sessions.Asking), []entry{remove}, look.Amber
	case install.Broken:
		add.label = "Repair…"
		r.lamp, r.buttons, state.ink = string(sessions.Stopped), []entry{remove, add}, look.Amber
	case install.NotInstalled:
		r.buttons, state.text = []entry{add}, "Hooks not installed" // Under an agent's name, the state alone would seem to be the agent's.
	default:
		r.buttons = []entry{add}
	}
	r.remarks = []remark{state, p.discreet(textutil.Sentence(status.Obstacle), look.Amber)}
	if result := p.result(agent); result != nil {
		r.remarks = append(r.remarks, result...)
		return r
	}
	for _, file := range status.Files {
		if file.Fault != nil {
			r.remarks = append(r.remarks, p.discreet(textutil.Sentence(file.Fault.Cause)+" "+textutil.Sentence(file.Fault.Cure), look.Soft))
		}
	}
	return r
}

func (p *Panel) lastSignal(agent sessions.Agent) string {
	var last time.Time
	for _, agents := range p.sheet.found.health.Signalled {
		if agents[agent].After(last) {
			last = agents[agent]
		}
	}
	if last.IsZero() {
		return "no signal yet"
	}
	return "last signal " + p.age(last) + " ago"
}

func (p *Panel) result(agent sessions.Agent) []remark {
	if n := p.sheet.results[agent]; n.headline != "" || n.detail != "" {
		return []remark{{n.headline, look.Amber}, p.discreet(n.detail, look.Soft)}
	}
	return nil
}

// edit does slow work on an agent's files, and leaves its notes or its failure under the agent's row.
func (p *Panel) edit(agent sessions.Agent, failure string, work func() (notes []string, err error)) {
	p.inOrder(func() {
		notes, err := work()
		result := notice{detail: strings.Join(notes, " ")}
		if err != nil {
			result = notice{headline: failure, detail: textutil.Sentence(err.Error())}
		}
		p.do(func() {
			p.sheet.results[agent] = result
			p.refresh()
			p.survey()
		})
	})
}

// planInstall previews an install into the first file that is broken, or else the agent's usual one.
func (p *Panel) planInstall(agent sessions.Agent, status install.Status) {
	p.edit(agent, "Cannot install the hooks.", func() ([]string, error) {
		if len(status.Files) == 0 {
			return nil, errors.New("the agent's home is unknown; set HOME")
		}
		first := max(0, slices.IndexFunc(status.Files, func(file install.FileStatus) bool { return file.State == install.Broken }))
		change, err := p.installer.PlanInstall(p.ctx, status.Files[first].Target)
		if err == nil {
			diff := change.Diff()
			p.do(func() { p.turnTo(p.sheet.page, func(g *page) { p.preview(g, change, diff) }) })
		}
		return nil, err
	})
}

func (p *Panel) preview(g *page, change *install.Change, diff string) {
	g.title("Install hooks in "+p.agentTitle(change.Agent), "The file is backed up first, and everything else in it stays. Choose what the hooks check:")
	g.switches(
		p.switchFor("guard", "Guard"), p.switchFor("secret_scan", "Secret scan"), p.switchFor("reports", "Evidence reports"),
		p.switchFor("receipt_gate", "Receipt gate"), p.switchFor("brief", "Session brief"),
	)
	switch {
	case p.view.Board.Private:
		g.heading("Private mode hides the change to the file")
	case change.Empty():
		g.heading("The file is already right; only the program that it runs is put back")
	default:
		g.heading("The change to " + smallFont.cutMiddle(textutil.OneLine(home.Abbreviate(change.File)), 400))
		g.diff(diff)
	}
	g.answers = []entry{{label: "Cancel", do: p.back}, {label: "Install", checked: true, do: func() {
		p.back()
		p.edit(change.Agent, "Could not install the hooks.", func() ([]string, error) {
			err := change.Apply(p.ctx)
			return change.Notes, err
		})
	}}}
}

func (p *Panel) removeHooks(agent sessions.Agent, status install.Status) {
	p.edit(agent, "Could not remove the hooks.", func() (notes []string, faults error) {
		for _, file := range status.Files {
			change, err := p.installer.PlanRemove(file.Target)
			if err == nil {
				err = change.Apply(p.ctx)
				notes = append(notes, change.Notes...)
			}
			faults = errors.Join(faults, err)
		}
		return notes, faults
	})
}

func (p *Panel) planRemoveEverything() {
	p.edit("", "Nothing was removed.", func() ([]string, error) {
		removal, err := p.installer.PlanRemoveEverything()
		if err == nil {
			p.do(func() { p.turnTo(hooksPage, func(g *page) { p.confirmRemoval(g, removal) }) })
		}
		return nil, err
	})
}

func (p *Panel) confirmRemoval(g *page, removal *install.Removal) {
	g.title("Remove everything?", "Telltale will quit and remove what is listed here. This cannot be undone. The app itself stays until you delete it.")
	for _, change := range removal.Changes {
		g.row(row{title: "Its hooks in " + p.agentTitle(change.Agent) + ", and their backups", remarks: []remark{
			p.discreet(textutil.OneLine(home.Abbreviate(change.File)), look.Soft), p.discreet(strings.Join(change.Notes, " "), look.Amber),
		}})
	}
	g.row(row{title: "Its login item, settings, rules and log", remarks: []remark{p.discreet(home.Abbreviate(string(p.home)), look.Soft)}})
	g.answers = []entry{{label: "Remove and quit", do: func() {
		p.sheet.removal = removal
		p.quit()
	}}, {label: "Cancel", checked: true, do: p.back}}
}
