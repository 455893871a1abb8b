package panel

import (
	"cmp"

	"telltale/hooks/brief"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/ui/look"
)

func (p *Panel) rules(g *page) {
	g.title("Rules", "With the session brief on, agents are given these at the start of each session. "+
		"Add one by starting a prompt with “remember:”. Telltale proposes one when two sessions call for it.")
	p.switchRow(g, "brief", "Session brief")
	found := p.sheet.found
	switch {
	case found.rulesFault != nil:
		g.row(row{title: "The rules cannot be read", remarks: []remark{p.discreet(found.rulesFault.Error(), look.Amber)}})
	case len(found.rules) == 0:
		g.heading("No rules yet")
	case p.view.Board.Private:
		g.heading("Private mode hides the rules")
	default:
		for _, rule := range found.rules {
			g.row(p.ruleRow(rule))
		}
	}
}

func (p *Panel) ruleRow(rule brief.Rule) row {
	scope := "for " + cmp.Or(textutil.OneLine(home.Abbreviate(rule.Project)), "all projects")
	forget := entry{label: "Forget", do: p.thenSurvey("Could not forget the rule", func() error { return brief.Forget(p.home, rule.ID) })}
	if rule.Status != brief.Proposed {
		return row{title: rule.Text, remarks: []remark{{textutil.Capitalised(scope), look.Soft}}, buttons: []entry{forget}}
	}
	accept := entry{label: "Accept", checked: true, do: p.thenSurvey("Could not accept the rule", func() error { return brief.Accept(p.home, rule.ID) })}
	return row{title: rule.Text, remarks: []remark{{"Proposed " + scope, look.Amber}}, buttons: []entry{forget, accept}}
}
