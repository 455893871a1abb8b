package panel

import (
	"log/slog"

	"telltale/hooks/brief"
	"telltale/hooks/install"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/focus"
	"telltale/ui/look"
)

// findings is what the sheet shows beyond the view: the state of files and of the system.
type findings struct {
	agents     map[sessions.Agent]install.Status
	health     api.Health
	rules      []brief.Rule
	rulesFault error
	granted    map[focus.Permission]bool
}

// survey looks again. It runs the agents for their versions, so it is done
// only when the sheet opens, acts or regains the keyboard, and never on a clock.
func (p *Panel) survey() {
	if p.sheet.window == nil {
		return
	}
	p.sheet.surveys++
	number := p.sheet.surveys
	go func() {
		found := p.find()
		p.do(func() {
			if number == p.sheet.surveys {
				p.sheet.found = found
				p.refresh()
			}
		})
	}()
}

// surveyAfresh is for when the user comes back from elsewhere, having perhaps done what a result asked for.
func (p *Panel) surveyAfresh() {
	clear(p.sheet.results)
	p.survey()
}

func (p *Panel) find() findings {
	found := findings{agents: map[sessions.Agent]install.Status{}, granted: map[focus.Permission]bool{}}
	found.rules, found.rulesFault = brief.Rules(p.home)
	if p.demo {
		return found
	}
	var err error
	if found.health, err = p.monitor.Health(p.ctx); err != nil {
		slog.Warn("the monitor did not report its health", "cause", err)
	}
	for _, each := range p.agents {
		agent := each.ID
		if found.agents[agent], err = p.installer.Status(p.ctx, agent); err != nil {
			slog.Warn("some installs may be missing from the settings sheet", "cause", err)
		}
	}
	for _, permission := range focus.Permissions() {
		found.granted[permission] = permission.Granted()
	}
	return found
}

// thenSurvey is an entry's action that changes something which the sheet shows.
func (p *Panel) thenSurvey(failure string, change func() error) func() {
	return func() {
		p.background(failure, func() error {
			defer p.do(p.survey)
			return change()
		})
	}
}

// discreet returns a remark that may name a folder, or nothing in private mode.
func (p *Panel) discreet(text string, in look.Color) remark {
	if p.view.Board.Private {
		return remark{}
	}
	return remark{text, in}
}
